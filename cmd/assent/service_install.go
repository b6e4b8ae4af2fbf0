package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"syscall"

	"github.com/spf13/cobra"

	"example.com/assent/cmd/assent/internal/listen"
	"example.com/assent/cmd/assent/internal/selfinstall"
	"example.com/assent/cmd/assent/internal/service"
)

func (a *app) serviceInstallCommand() *cobra.Command {
	var flags listen.Flags
	var system, printOnly bool
	command := &cobra.Command{
		Use:   "install",
		Short: "Have systemd or launchd start the verifier",
		Long: `Have systemd or launchd run the verifier under your account, from now on.

With --system, systemd runs a new verifier under an account of its own, where
agents that run as you cannot touch it. That takes root.`,
		Example: `  assent service install
  sudo assent service install --system --domain assent.example.org
  assent service install --system --print`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if system {
				return a.installSystemService(command.Context(), flags, printOnly)
			}
			return a.installUserService(command.Context(), flags, printOnly)
		},
	}
	addAddressFlags(command, &flags)
	command.Flags().BoolVar(&system, "system", false, "run under an account of its own (Linux)")
	command.Flags().BoolVar(&printOnly, "print", false, "print the unit file and change nothing")
	return command
}

func (a *app) installUserService(ctx context.Context, flags listen.Flags, printOnly bool) error {
	if !printOnly {
		if err := a.moveSomewhereLasting(); err != nil {
			return err
		}
	}
	background, err := thisBackground()
	if err != nil {
		return err
	}
	want, err := addressesFor(background.Home, flags)
	if err != nil {
		return err
	}
	unit, err := service.UserUnit(background.Program, background.Home)
	if err != nil {
		return err
	}
	if printOnly {
		a.printUnit(unit)
		return nil
	}
	if err := background.Install(ctx, unit, want); err != nil {
		return err
	}
	a.say("Wrote %s.", unit.Path)
	if runtime.GOOS == "darwin" {
		return a.reportRunning(background.Home, "The verifier now starts when you log in.")
	}
	if err := service.Linger(ctx); err != nil {
		a.say("%s To have it start at boot and outlast a logout: sudo loginctl enable-linger \"$USER\"", paint(yellow, "!"))
		return a.reportRunning(background.Home, "The verifier now starts when you log in.")
	}
	return a.reportRunning(background.Home, "The verifier now starts at boot.")
}

func (a *app) installSystemService(ctx context.Context, flags listen.Flags, printOnly bool) error {
	settings, err := withAddressFlags(listen.Settings{}, flags)
	if err != nil {
		return err
	}
	// The service starts in another folder, so it needs the absolute paths.
	flags.TLSCert, flags.TLSKey = settings.TLSCert, settings.TLSKey
	unit := service.SystemUnit(flags.Args())
	if printOnly {
		a.printUnit(unit)
		return nil
	}
	if err := checkSystemRights("Run it with sudo, or see what it would write with --print."); err != nil {
		return err
	}
	if err := service.InstallSystem(ctx, unit); err != nil {
		return err
	}
	if err := a.reportRunning(service.SystemHome, "The verifier now starts at boot, under the account "+service.SystemAccount+"."); err != nil {
		return err
	}
	if settings, err = listen.Load(service.SystemHome); err != nil {
		return err
	}
	a.say("Pair the owner:\n  sudo -u %s env ASSENT_HOME=%s %s pair", service.SystemAccount, service.SystemHome, service.SystemProgram)
	a.say("Then, in each account where agents run:\n  assent connect %s", settings.Origin())
	return nil
}

func checkSystemRights(nextWithoutRoot string) error {
	switch {
	case runtime.GOOS != "linux":
		return usagef("Use `assent service` in another account, and `assent connect` in this one.", "--system needs systemd")
	case os.Geteuid() != 0:
		return usagef(nextWithoutRoot, "--system needs root")
	}
	return nil
}

func (a *app) printUnit(unit service.Unit) {
	a.emit(object{"status": "ok", "path": unit.Path, "text": unit.Text})
	if !a.json {
		a.say("This would be written to %s:", unit.Path)
		fmt.Fprint(a.stdout, unit.Text)
	}
}

// moveSomewhereLasting installs a program that `go run` built and starts that
// copy over, so that services and hooks name a path that will still be there.
func (a *app) moveSomewhereLasting() error {
	program, err := os.Executable()
	if err != nil || !selfinstall.Temporary(program) {
		return err
	}
	lasting, onPath, err := selfinstall.Destination()
	if err == nil {
		err = selfinstall.Copy(program, lasting)
	}
	if err != nil {
		return fmt.Errorf("cannot install the program: %w", err)
	}
	a.say("%s Installed %s", paint(green, "✓"), lasting)
	if !onPath {
		a.say("%s That folder is not on your PATH. Add to your shell's profile: export PATH=\"%s:$PATH\"", paint(yellow, "!"), filepath.Dir(lasting))
	}
	return syscall.Exec(lasting, append([]string{lasting}, os.Args[1:]...), os.Environ())
}
