// Package setup gets a machine ready: it runs the verifier, finds it a route to
// the phone, and writes a project's first team file.
package setup

import (
	"io"
	"os"
	"runtime"

	"example.com/assent/approve/client"
	"example.com/assent/cmd/assent/internal/exit"
	"example.com/assent/cmd/assent/internal/home"
	"example.com/assent/cmd/assent/internal/setup/listen"
	"example.com/assent/cmd/assent/internal/setup/service"
)

// Progress is told of the steps of work that takes a while.
type Progress interface {
	Say(layout string, args ...any)
	Tick(layout string, args ...any)
}

// Local is the verifier of this account.
type Local struct {
	service.Background
	Client   *client.Client
	Progress Progress
	// ToolOutput takes what Tailscale has to tell the person.
	ToolOutput io.Writer
}

// Background is how this program runs the verifier of this account.
func Background() (service.Background, error) {
	dir, err := home.Dir()
	if err != nil {
		return service.Background{}, err
	}
	program, err := os.Executable()
	return service.Background{Home: dir, Program: program}, err
}

// AddressesFor returns the remembered addresses, changed by the flags.
func AddressesFor(home string, flags listen.Flags) (listen.Settings, error) {
	remembered, err := listen.Load(home)
	if err != nil {
		return remembered, err
	}
	return WithAddressFlags(remembered, flags)
}

func WithAddressFlags(settings listen.Settings, flags listen.Flags) (listen.Settings, error) {
	settings, err := settings.With(flags)
	if err != nil {
		return settings, exit.Usagef("`assent serve --help` shows the ways to give the verifier an address.", "%v", err)
	}
	return settings, nil
}

// CheckSystemRights says why the system's service cannot be changed from here.
func CheckSystemRights(nextWithoutRoot string) error {
	switch {
	case runtime.GOOS != "linux":
		return exit.Usagef("Use `assent service` in another account, and `assent connect` in this one.", "--system needs systemd")
	case os.Geteuid() != 0:
		return exit.Usagef(nextWithoutRoot, "--system needs root")
	}
	return nil
}
