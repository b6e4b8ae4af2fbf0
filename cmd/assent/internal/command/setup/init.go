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
	"example.com/assent/cmd/assent/internal/command/devices"
	"example.com/assent/cmd/assent/internal/command/hook"
	"example.com/assent/cmd/assent/internal/doctor"
	"example.com/assent/cmd/assent/internal/exit"
	"example.com/assent/cmd/assent/internal/listen"
	"example.com/assent/cmd/assent/internal/service"
)

type initFlags struct {
	cli.AskFlags
	route
	from string
}

func InitCommand(a *cli.App) *cobra.Command {
	var flags initFlags
	command := &cobra.Command{
		Use:   "init [DIR]",
		Short: "Set up whatever is missing",
		Long: `Start the verifier, pair a passkey, write a starter team file in DIR and ask for
the first agreement. What is there already is left alone, so it is safe to repeat.
DIR defaults to the project around the current folder, or else that folder.

Without a terminal it asks nothing and takes the defaults.`,
		Example: `  assent init
  assent init ~/shop --tailscale
  assent init --url https://assent.example.org`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			return setUp(command.Context(), a, cmp.Or(strings.Join(args, ""), projectHere()), flags)
		},
	}
	flags.AddTo(command)
	addAddressFlags(command, &flags.addresses)
	command.Flags().BoolVar(&flags.tailscale, "tailscale", false, "reach the phone through Tailscale Serve")
	command.Flags().StringVar(&flags.from, "from", "", "convert this TeamCLI team `file` instead of writing a starter")
	command.MarkFlagsMutuallyExclusive("tailscale", "url")
	command.MarkFlagsMutuallyExclusive("tailscale", "domain")
	command.MarkFlagsMutuallyExclusive("tailscale", "tls-cert")
	return command
}

func setUp(ctx context.Context, a *cli.App, dir string, flags initFlags) error {
	if err := moveSomewhereLasting(a); err != nil {
		return err
	}
	talk := a.NewDialogue(!flags.NoWait)
	if err := makeProjectFolder(a, dir, talk); err != nil {
		return err
	}
	background, err := thisBackground()
	if err != nil {
		return err
	}
	c, err := caller.Client()
	if err != nil {
		return err
	}
	// This takes up a `connect` that was signed since. A failure shows again below.
	_ = c.Sync(ctx)
	local := c.Verifier() == "unix:"+client.SocketPath(background.Home)
	if local {
		err = setUpVerifier(ctx, a, c, background, flags, talk)
	} else if flags.route != (route{}) {
		err = exit.Usagef("Change its address where it runs.", "this machine uses the verifier at %s", c.Verifier())
	}
	if err != nil {
		return err
	}
	if err := initTeam(ctx, a, c, dir, flags.from, flags.AskFlags); err != nil {
		return err
	}
	if err := hook.OfferHooks(a, dir, talk.Confirm); err != nil {
		return err
	}
	adviseOnWhatIsMissing(ctx, a, c, background.Program)
	if !local {
		return nil
	}
	return offerStartAtBoot(ctx, a, background, talk)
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
		a.Say("%s Created the folder %s.", cli.Paint(cli.Green, "✓"), dir)
	}
	return nil
}

// adviseOnWhatIsMissing is only advice, so what it cannot find out it leaves unsaid.
func adviseOnWhatIsMissing(ctx context.Context, a *cli.App, c *client.Client, program string) {
	if authority, err := c.Authority(ctx); err == nil {
		if recovery := doctor.Recovery(authority); recovery.Result != doctor.OK {
			a.Say("%s %s", recovery.Message, recovery.Next)
		}
	}
	if channels, err := c.Channels(ctx); err == nil && len(channels) == 0 {
		a.Say("To hear of requests, turn on Notifications on the page, or run `assent notify add`.")
	}
	if !cli.IsOnPath("assent") {
		a.Say("%s `assent` is not on your PATH. Add to your shell's profile: export PATH=\"%s:$PATH\"", cli.Paint(cli.Yellow, "!"), filepath.Dir(program))
	}
}

// setUpVerifier leaves this machine's verifier running, with a passkey that works at its origin.
func setUpVerifier(ctx context.Context, a *cli.App, c *client.Client, background service.Background, flags initFlags, talk cli.Dialogue) error {
	health, err := startOnRoute(ctx, a, c, background, flags.route)
	if err != nil {
		return err
	}
	newOwner := health.Status == "unpaired"
	if newOwner && !flags.named() && talk.Possible && cli.IsLocalhost(health.Origin) {
		if health, err = askForRoute(ctx, a, c, background, talk); err != nil {
			return err
		}
	}
	a.Say("%s The verifier is running. Its page is %s", cli.Paint(cli.Green, "✓"), health.Origin)
	if cli.IsLocalhost(health.Origin) {
		a.Say("%s %s", cli.Paint(cli.Yellow, "!"), cli.Lines(cli.LocalhostAdvice))
	}
	if !newOwner {
		status, err := c.Status(ctx, 0)
		if err != nil {
			return err
		}
		if slices.Contains(status.KeyOrigins, health.Origin) {
			a.Say("%s Paired with %s.", cli.Paint(cli.Green, "✓"), strings.Join(status.Owners, ", "))
			return nil
		}
	}
	// A route given just now has been checked; a remembered one has not.
	if !flags.named() {
		if err := checkReach(ctx, background.Home, health); err != nil {
			return err
		}
	}
	a.Say("")
	return devices.Pair(ctx, a, c, api.Pair{}, flags.AskFlags)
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
