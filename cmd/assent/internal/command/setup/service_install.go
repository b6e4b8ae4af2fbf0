package setup

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"syscall"

	"github.com/spf13/cobra"

	"example.com/assent/cmd/assent/internal/cli"
	"example.com/assent/cmd/assent/internal/setup"
	"example.com/assent/cmd/assent/internal/setup/listen"
	"example.com/assent/cmd/assent/internal/setup/selfinstall"
	"example.com/assent/cmd/assent/internal/setup/service"
)

func serviceInstallCommand(a *cli.App) *cobra.Command {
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
				return installSystemService(command.Context(), a, flags, printOnly)
			}
			return installUserService(command.Context(), a, flags, printOnly)
		},
	}
	addAddressFlags(command, &flags)
	command.Flags().BoolVar(&system, "system", false, "run under an account of its own (Linux)")
	command.Flags().BoolVar(&printOnly, "print", false, "print the unit file and change nothing")
	return command
}

func installUserService(ctx context.Context, a *cli.App, flags listen.Flags, printOnly bool) error {
	if !printOnly {
		if err := moveSomewhereLasting(a); err != nil {
			return err
		}
	}
	background, err := setup.Background()
	if err != nil {
		return err
	}
	want, err := setup.AddressesFor(background.Home, flags)
	if err != nil {
		return err
	}
	unit, err := service.UserUnit(background.Program, background.Home)
	if err != nil {
		return err
	}
	if printOnly {
		printUnit(a, unit)
		return nil
	}
	if err := background.Install(ctx, unit, want); err != nil {
		return err
	}
	a.Say("Wrote %s.", unit.Path)
	if runtime.GOOS == "darwin" {
		return reportRunning(a, background.Home, "The verifier now starts when you log in.")
	}
	if err := service.Linger(ctx); err != nil {
		a.Warn("To have it start at boot and outlast a logout: sudo loginctl enable-linger \"$USER\"")
		return reportRunning(a, background.Home, "The verifier now starts when you log in.")
	}
	return reportRunning(a, background.Home, "The verifier now starts at boot.")
}

func installSystemService(ctx context.Context, a *cli.App, flags listen.Flags, printOnly bool) error {
	settings, err := setup.WithAddressFlags(listen.Settings{}, flags)
	if err != nil {
		return err
	}
	// The service starts in another folder, so it needs the absolute paths.
	flags.TLSCert, flags.TLSKey = settings.TLSCert, settings.TLSKey
	unit := service.SystemUnit(flags.Args())
	if printOnly {
		printUnit(a, unit)
		return nil
	}
	if err := setup.CheckSystemRights("Run it with sudo, or see what it would write with --print."); err != nil {
		return err
	}
	if err := service.InstallSystem(ctx, unit); err != nil {
		return err
	}
	if err := reportRunning(a, service.SystemHome, "The verifier now starts at boot, under the account "+service.SystemAccount+"."); err != nil {
		return err
	}
	if settings, err = listen.Load(service.SystemHome); err != nil {
		return err
	}
	a.Say("Pair the owner:\n  sudo -u %s env ASSENT_HOME=%s %s pair", service.SystemAccount, service.SystemHome, service.SystemProgram)
	verifier := settings.Origin()
	if settings.Apart() {
		verifier = settings.LocalOrigin()
	}
	a.Say("Then, in each account where agents run:\n  assent connect %s", verifier)
	return nil
}

func printUnit(a *cli.App, unit service.Unit) {
	a.Emit(cli.Object{"status": "ok", "path": unit.Path, "text": unit.Text})
	if !a.JSON {
		a.Say("This would be written to %s:", unit.Path)
		fmt.Fprint(a.Stdout, unit.Text)
	}
}

// moveSomewhereLasting installs a program that `go run` built and starts that
// copy over, so that services and hooks name a path that will still be there.
func moveSomewhereLasting(a *cli.App) error {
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
	a.Tick("Installed %s", lasting)
	if !onPath {
		a.Warn("That folder is not on your PATH. Add to your shell's profile: export PATH=\"%s:$PATH\"", filepath.Dir(lasting))
	}
	return syscall.Exec(lasting, append([]string{lasting}, os.Args[1:]...), os.Environ())
}
