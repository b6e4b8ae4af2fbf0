package service

import (
	"context"
	"errors"

	"example.com/assent/approve/client"
	"example.com/assent/cmd/assent/internal/listen"
)

// A Background is the verifier of one state folder, run apart from any terminal.
type Background struct {
	// Program is the path of the assent program.
	Home, Program string
}

// Start has the verifier run with these addresses, restarting one that runs with
// others. If they do not work, everything is put back as it was. It reports
// whether it started anything.
func (b Background) Start(ctx context.Context, want listen.Settings) (bool, error) {
	before, err := listen.Load(b.Home)
	if err != nil {
		return false, err
	}
	_, running, err := Running(b.Home)
	switch {
	case err != nil:
		return false, err
	case want == before && running:
		return false, waitUntil(ctx, answers(ctx, b.Home))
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

// answers returns a test of whether the verifier of home answers on its socket.
func answers(ctx context.Context, home string) func() bool {
	return func() bool {
		c, err := client.New(client.Config{Verifier: "unix:" + client.SocketPath(home)})
		if err == nil {
			_, err = c.Health(ctx)
		}
		return err == nil
	}
}
