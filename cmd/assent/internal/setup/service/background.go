package service

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"syscall"

	"example.com/assent/approve/api"
	"example.com/assent/approve/client"
	"example.com/assent/cmd/assent/internal/setup/listen"
)

// A Background is the verifier of one state folder, run apart from any terminal.
type Background struct {
	// Program is the path of the assent program.
	Home, Program string
}

// Start has the verifier run with these addresses, restarting one that runs with
// others. If they do not work, everything is put back as it was. It reports
// whether it started anything. Empty settings leave the choice to the verifier.
func (b Background) Start(ctx context.Context, want listen.Settings) (bool, error) {
	turn, err := b.takeTurn()
	if err != nil {
		return false, err
	}
	defer turn.Close()
	before, err := listen.Load(b.Home)
	if err != nil {
		return false, err
	}
	want = cmp.Or(want, before)
	_, running, err := Running(b.Home)
	switch {
	case err != nil:
		return false, err
	case want == before && running:
		_, err := Health(ctx, b.Home)
		return false, err
	case want == before:
		return true, b.launch(ctx)
	}
	if err = b.restartWith(ctx, want); err == nil {
		return true, nil
	}
	if running {
		return false, errors.Join(err, b.restartWith(ctx, before))
	}
	return false, errors.Join(err, before.Save(b.Home))
}

// Install hands the verifier over to the system's service manager.
func (b Background) Install(ctx context.Context, unit Unit, want listen.Settings) error {
	if err := unit.Install(ctx); err != nil {
		return err
	}
	if _, err := Stop(ctx, b.Home); err != nil {
		return err
	}
	_, err := b.Start(ctx, want)
	return err
}

// takeTurn keeps one start from stopping the verifier that another is waiting for.
func (b Background) takeTurn() (io.Closer, error) {
	if err := os.MkdirAll(b.Home, 0o700); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(filepath.Join(b.Home, "start.lock"), os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	if err := syscall.Flock(int(file.Fd()), syscall.LOCK_EX); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}

func (b Background) restartWith(ctx context.Context, settings listen.Settings) error {
	if _, err := Stop(ctx, b.Home); err != nil {
		return err
	}
	if err := settings.Save(b.Home); err != nil {
		return err
	}
	return b.launch(ctx)
}

func (b Background) launch(ctx context.Context) error {
	if unit, err := UserUnit(b.Program, b.Home); err == nil && unit.Installed() && unit.CheckManager(ctx) == nil {
		return unit.Start(ctx, answers(ctx, b.Home))
	}
	return detach(ctx, b.Home, b.Program, answers(ctx, b.Home))
}

// Health asks the verifier that has claimed home. It waits for one that is starting, but not for one that is frozen.
func Health(ctx context.Context, home string) (health api.Health, err error) {
	late := waitUntil(ctx, func() bool {
		health, err = askHealth(ctx, home)
		_, running, _ := Running(home)
		return err == nil || !running || errors.Is(err, os.ErrDeadlineExceeded)
	})
	return health, cmp.Or(err, late)
}

func askHealth(ctx context.Context, home string) (api.Health, error) {
	c, err := client.New(client.Config{Verifier: "unix:" + client.SocketPath(home)})
	if err != nil {
		return api.Health{}, err
	}
	return c.Health(ctx)
}

// answers returns a test of whether the verifier of home answers on its socket.
func answers(ctx context.Context, home string) func() bool {
	return func() bool {
		_, err := askHealth(ctx, home)
		return err == nil
	}
}
