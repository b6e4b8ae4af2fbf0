package setup

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"example.com/assent/approve/api"
	"example.com/assent/approve/client"
	"example.com/assent/cmd/assent/internal/caller"
	"example.com/assent/cmd/assent/internal/cli"
	"example.com/assent/cmd/assent/internal/exit"
	"example.com/assent/cmd/assent/internal/files"
	"example.com/assent/cmd/assent/internal/project"
	"example.com/assent/cmd/assent/internal/setup"
	"example.com/assent/cmd/assent/internal/setup/listen"
	"example.com/assent/cmd/assent/internal/setup/service"
)

type initFlags struct {
	cli.AskFlags
	route setup.Route
	team  teamFlags
}

// Steps are the parts of init that other commands carry out.
type Steps struct {
	Pair       func(context.Context, *cli.App, *client.Client, api.Pair, cli.AskFlags) error
	AgreeTeam  func(context.Context, *cli.App, *client.Client, project.Project, cli.AskFlags) error
	OfferHooks func(a *cli.App, dir string, confirm func(question string) bool) error
}

func InitCommand(a *cli.App, steps Steps) *cobra.Command {
	var flags initFlags
	command := &cobra.Command{
		Use:   "init [DIR]",
		Short: "Set up whatever is missing",
		Long: `Start the verifier, pair a passkey, write a starter team file in DIR and ask for
the first agreement. What is there already is left alone, so it is safe to repeat.
DIR defaults to the project around the current folder, or else that folder.

The starter brings along the permissions that Claude Code, Codex and Gemini CLI
have in your home folder and in DIR, and lists those that it could not carry.

On a terminal it offers the routes to a phone that are at hand: Tailscale, or
GitHub Pages through gh. It ends with the hook, starting at boot, a paper key and
notifications, each of which you can skip. Without a terminal it asks nothing
and takes the defaults.`,
		Example: `  assent init
  assent init ~/shop --tailscale
  assent init --under ~/code
  assent init --url https://assent.example.org`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			if command.Flags().Changed("under") && (len(args) > 0 || flags.team.under == "") {
				return exit.Usagef("Write it like: assent init --under ~/code", "--under takes the one folder to set up")
			}
			flags.team.under, flags.team.from = fromHome(flags.team.under), fromHome(flags.team.from)
			return setUp(command.Context(), a, cmp.Or(flags.team.under, strings.Join(args, ""), setup.ProjectHere()), flags, steps)
		},
	}
	flags.AddTo(command)
	addAddressFlags(command, &flags.route.Addresses)
	command.Flags().BoolVar(&flags.route.Tailscale, "tailscale", false, "reach the phone through Tailscale Serve")
	flags.team.addTo(command)
	command.MarkFlagsMutuallyExclusive("tailscale", "url")
	command.MarkFlagsMutuallyExclusive("tailscale", "page")
	command.MarkFlagsMutuallyExclusive("tailscale", "domain")
	command.MarkFlagsMutuallyExclusive("tailscale", "page")
	command.MarkFlagsMutuallyExclusive("tailscale", "tls-cert")
	return command
}

// fromHome expands the ~ that a shell leaves alone in --under=~/code.
func fromHome(name string) string {
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(name+"/", "~/") {
		return home + name[1:]
	}
	return name
}

func setUp(ctx context.Context, a *cli.App, dir string, flags initFlags, steps Steps) error {
	if err := moveSomewhereLasting(a); err != nil {
		return err
	}
	talk := a.NewDialogue(!flags.NoWait)
	if err := makeProjectFolder(a, dir, talk); err != nil {
		return err
	}
	background, err := setup.Background()
	if err != nil {
		return err
	}
	c, err := caller.Client()
	if err != nil {
		return err
	}
	// This takes up a `connect` that was signed since. A failure shows again below.
	_ = c.Sync(ctx)
	local := caller.IsLocal(c, background.Home)
	firstRun := false
	if local {
		firstRun, err = setUpVerifier(ctx, a, setup.Local{Background: background, Client: c, Progress: a, ToolOutput: a.Stderr}, flags, talk, steps)
	} else if flags.route != (setup.Route{}) {
		err = exit.Usagef("Change its address where it runs.", "this machine uses the verifier at %s", c.Verifier())
	}
	if err != nil {
		return err
	}
	pageInHand := firstRun && talk.Possible
	if pageInHand {
		flags.OnOpenPage = `On the page, tap "Continue" and sign in to read this.`
	}
	if err := initTeam(ctx, a, c, dir, flags.team, flags.AskFlags, steps); err != nil {
		return err
	}
	if err := steps.OfferHooks(a, dir, talk.Confirm); err != nil {
		return err
	}
	if local {
		err = offerStartAtBoot(ctx, a, background, talk)
	}
	finishOnPhone(ctx, a, c, talk, pageInHand && err == nil)
	if !files.IsOnPath("assent") {
		a.Warn("`assent` is not on your PATH. Add to your shell's profile: export PATH=\"%s:$PATH\"", filepath.Dir(background.Program))
	}
	return err
}

func makeProjectFolder(a *cli.App, dir string, talk cli.Dialogue) error {
	const next = "Name the project's folder."
	_, err := os.Stat(dir)
	missing := errors.Is(err, fs.ErrNotExist)
	if missing && talk.Possible && !talk.Confirm(dir+" does not exist. Create it?") {
		return exit.Usagef(next, "%s does not exist", dir)
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return exit.Usagef(next, "%s cannot be a project folder: %v", dir, err)
	}
	if missing {
		a.Tick("Created the folder %s.", dir)
	}
	return nil
}

// setUpVerifier leaves this machine's verifier running, with a passkey that works at its origin.
// It reports whether it has paired the first owner.
func setUpVerifier(ctx context.Context, a *cli.App, local setup.Local, flags initFlags, talk cli.Dialogue, steps Steps) (bool, error) {
	health, checked, err := startVerifier(ctx, a, local, flags.route, talk)
	if err != nil {
		return false, err
	}
	a.Tick("The verifier is running. Its page is %s", cli.PageOf(health))
	if cli.IsLocalhost(health.Origin) {
		a.Warn("%s", cli.Lines(cli.LocalhostAdvice))
	}
	newOwner := health.Status == unpaired
	if !newOwner {
		status, err := local.Client.Status(ctx, 0)
		if err != nil {
			return false, err
		}
		if slices.Contains(status.KeyOrigins, health.Origin) {
			a.Tick("Paired with %s.", strings.Join(status.Owners, ", "))
			return false, nil
		}
	}
	if !checked {
		if err := setup.CheckReach(ctx, local.Home, health); err != nil {
			return false, err
		}
	}
	a.Say("")
	return newOwner, steps.Pair(ctx, a, local.Client, api.Pair{}, flags.AskFlags)
}

func offerStartAtBoot(ctx context.Context, a *cli.App, background service.Background, talk cli.Dialogue) error {
	unit, err := service.UserUnit(background.Program, background.Home)
	if err != nil || unit.Installed() {
		return nil //nolint:nilerr // without a home folder there is nowhere to put a unit
	}
	if talk.Possible && unit.CheckManager(ctx) == nil && talk.Confirm("Start the verifier at boot?") {
		return installUserService(ctx, a, listen.Flags{}, false)
	}
	a.Say("After a reboot, run `assent service start`; or `assent service install` once.")
	return nil
}
