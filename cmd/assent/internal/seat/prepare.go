package seat

import (
	"context"
	"errors"
	"slices"
	"sync"

	"example.com/assent/approve"
	"example.com/assent/cmd/assent/internal/caller"
	"example.com/assent/cmd/assent/internal/projects"
	"example.com/assent/cmd/assent/internal/seat/contain"
	"example.com/assent/cmd/assent/internal/seat/launch"
	"example.com/assent/cmd/assent/internal/seat/snapshot"
	"example.com/assent/cmd/assent/internal/seat/supervise"
)

// prepare begins to save the work folder, and plans the sandbox meanwhile. It returns what to start once [run.ready] agrees.
func (r *run) prepare(ctx context.Context) (start supervise.Spec, err error) {
	if r.folder, err = launch.NewFolder(r.spec.StateFolder, r.ID, r.spec.Folder); err != nil {
		return start, err
	}
	if err := r.beginSnapshot(ctx); err != nil {
		return start, unsaved(err)
	}
	start = supervise.Spec{Command: r.command, Dir: r.spec.Folder, Env: r.spec.Environ, Streams: r.Streams}
	verifier := r.machine.Verifier()
	if r.Contained {
		if verifier, err = r.contain(ctx); err != nil {
			return start, approve.Denied.Refuse("Put that right, and run it again.", "%s cannot be contained: %v", r.Name, err)
		}
		start.Sandbox, start.Env = r.sandbox, append(r.sandbox.Env, SupervisorVariable+"="+SupervisorSocket)
	}
	start.Env = slices.Concat(start.Env, []string{"PWD=" + r.spec.Folder, caller.SeatTokenVariable + "=" + r.Token, caller.VerifierVariable + "=" + verifier})
	for _, problem := range launch.HookProblems(r.spec, start.Env, r.Contained) {
		r.frontend.Warn("The hook may not gate %s: %s. %s", r.Name, problem.What, problem.Next)
	}
	return start, nil
}

// ready waits for the snapshot. That takes time, so it then checks the agreement again.
func (r *run) ready(ctx context.Context) error {
	if err := r.saved(); err != nil {
		return err
	}
	_, err := projects.Verify(ctx, r.machine, r.project)
	return err
}

func unsaved(err error) error {
	if err == nil {
		return nil
	}
	return errors.Join(err, errors.New("the work folder could not be saved; --no-snapshot starts the seat without"))
}

// beginSnapshot returns once the snapshot only reads the work folder, so that the sandbox is planned for a folder at rest.
func (r *run) beginSnapshot(ctx context.Context) error {
	if r.NoSnapshot {
		return nil
	}
	store, err := snapshot.Open(ctx, r.spec.StateFolder, r.spec.Folder)
	if err != nil {
		return err
	}
	unfinished, err := store.Recover(ctx)
	if err != nil {
		store.Close()
		return err
	}
	if r.frontend.Recovered(unfinished); unfinished.Before != "" {
		r.frontend.Warn("An undo of this folder was not finished. The folder as it was before that is in the snapshot %s.", unfinished.Before)
	}
	r.saved = sync.OnceValue(func() error { return unsaved(r.snapshot(ctx, store)) })
	r.pruned = sync.OnceValue(func() error {
		defer store.Close()
		if r.saved() != nil {
			return nil //nolint:nilerr // the run tells of that
		}
		return store.Prune(context.WithoutCancel(ctx)) // a signal is meant for the seat by now
	})
	go r.pruned() //nolint:errcheck // later calls return it
	return nil
}

func (r *run) snapshot(ctx context.Context, store *snapshot.Store) error {
	stop := store.Report("Saving the folder", r.frontend.Progress)
	taken, err := store.Take(ctx, r.ID, "before the run of "+r.Name)
	stop()
	if err != nil {
		return err
	}
	for _, name := range taken.Skipped {
		r.frontend.Warn("%s is not in the snapshot: it is unreadable, or larger than %d MiB.", name, snapshot.MaxFileSize>>20)
	}
	return nil
}

// contain prepares the sandbox, and returns the verifier's address in it.
func (r *run) contain(ctx context.Context) (verifier string, err error) {
	if verifier, r.spec.SocketFolder, err = launch.Reach(r.machine.Verifier()); err != nil {
		return "", err
	}
	r.spec.RunFolder = r.folder.Shared()
	if r.sandbox, err = contain.Prepare(ctx, r.spec); err != nil {
		return "", err
	}
	for _, warning := range r.sandbox.Warnings {
		r.frontend.Warn("%s.", warning)
	}
	return verifier, nil
}
