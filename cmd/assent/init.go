package main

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
	"example.com/assent/cmd/assent/internal/doctor"
	"example.com/assent/cmd/assent/internal/listen"
	"example.com/assent/cmd/assent/internal/service"
)

type initFlags struct {
	askFlags
	route
	from string
}

func (a *app) initCommand() *cobra.Command {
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
			return a.setUp(command.Context(), cmp.Or(strings.Join(args, ""), projectHere()), flags)
		},
	}
	flags.addTo(command)
	addAddressFlags(command, &flags.addresses)
	command.Flags().BoolVar(&flags.tailscale, "tailscale", false, "reach the phone through Tailscale Serve")
	command.Flags().StringVar(&flags.from, "from", "", "convert this TeamCLI team `file` instead of writing a starter")
	command.MarkFlagsMutuallyExclusive("tailscale", "url")
	command.MarkFlagsMutuallyExclusive("tailscale", "domain")
	command.MarkFlagsMutuallyExclusive("tailscale", "tls-cert")
	return command
}

func (a *app) setUp(ctx context.Context, dir string, flags initFlags) error {
	if err := a.moveSomewhereLasting(); err != nil {
		return err
	}
	talk := a.newDialogue(!flags.noWait)
	if err := a.makeProjectFolder(dir, talk); err != nil {
		return err
	}
	background, err := thisBackground()
	if err != nil {
		return err
	}
	c, err := a.client()
	if err != nil {
		return err
	}
	// This takes up a `connect` that was signed since. A failure shows again below.
	_ = c.Sync(ctx)
	local := c.Verifier() == "unix:"+client.SocketPath(background.Home)
	if local {
		err = a.setUpVerifier(ctx, c, background, flags, talk)
	} else if flags.route != (route{}) {
		err = usagef("Change its address where it runs.", "this machine uses the verifier at %s", c.Verifier())
	}
	if err != nil {
		return err
	}
	if err := a.initTeam(ctx, c, dir, flags.from, flags.askFlags); err != nil {
		return err
	}
	if err := a.offerHooks(dir, talk.confirm); err != nil {
		return err
	}
	a.adviseOnWhatIsMissing(ctx, c, background.Program)
	if !local {
		return nil
	}
	return a.offerStartAtBoot(ctx, background, talk)
}

func (a *app) makeProjectFolder(dir string, talk dialogue) error {
	const next = "Name the project's folder."
	_, err := os.Stat(dir)
	missing := errors.Is(err, fs.ErrNotExist)
	if missing && talk.possible && !talk.confirm(dir+" does not exist. Create it?") {
		return usagef(next, "%s does not exist", dir)
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return usagef(next, "%s cannot be a project folder: %v", dir, err)
	}
	if missing {
		a.say("%s Created the folder %s.", paint(green, "✓"), dir)
	}
	return nil
}

// adviseOnWhatIsMissing is only advice, so what it cannot find out it leaves unsaid.
func (a *app) adviseOnWhatIsMissing(ctx context.Context, c *client.Client, program string) {
	if authority, err := c.Authority(ctx); err == nil {
		if recovery := doctor.Recovery(authority); recovery.Result != doctor.OK {
			a.say("%s %s", recovery.Message, recovery.Next)
		}
	}
	if channels, err := c.Channels(ctx); err == nil && len(channels) == 0 {
		a.say("To hear of requests, turn on Notifications on the page, or run `assent notify add`.")
	}
	if !isOnPath("assent") {
		a.say("%s `assent` is not on your PATH. Add to your shell's profile: export PATH=\"%s:$PATH\"", paint(yellow, "!"), filepath.Dir(program))
	}
}

// setUpVerifier leaves this machine's verifier running, with a passkey that works at its origin.
func (a *app) setUpVerifier(ctx context.Context, c *client.Client, background service.Background, flags initFlags, talk dialogue) error {
	health, err := a.startOnRoute(ctx, c, background, flags.route)
	if err != nil {
		return err
	}
	newOwner := health.Status == "unpaired"
	if newOwner && !flags.named() && talk.possible && isLocalhost(health.Origin) {
		if health, err = a.askForRoute(ctx, c, background, talk); err != nil {
			return err
		}
	}
	a.say("%s The verifier is running. Its page is %s", paint(green, "✓"), health.Origin)
	if isLocalhost(health.Origin) {
		a.say("%s %s", paint(yellow, "!"), lines(localhostAdvice))
	}
	if !newOwner {
		status, err := c.Status(ctx, 0)
		if err != nil {
			return err
		}
		if slices.Contains(status.KeyOrigins, health.Origin) {
			a.say("%s Paired with %s.", paint(green, "✓"), strings.Join(status.Owners, ", "))
			return nil
		}
	}
	// A route given just now has been checked; a remembered one has not.
	if !flags.named() {
		if err := checkReach(ctx, background.Home, health); err != nil {
			return err
		}
	}
	a.say("")
	return a.pair(ctx, c, api.Pair{}, flags.askFlags)
}

func (a *app) offerStartAtBoot(ctx context.Context, background service.Background, talk dialogue) error {
	unit, err := service.UserUnit(background.Program, background.Home)
	if err != nil || unit.Installed() {
		return nil //nolint:nilerr // without a home folder there is nowhere to put a unit
	}
	if talk.possible && unit.CheckManager(ctx) == nil && talk.confirm("Start the verifier at boot?") {
		return a.installUserService(ctx, listen.Flags{}, false)
	}
	a.say("After a reboot, run `assent service start`; or `assent service install` once.")
	return nil
}
