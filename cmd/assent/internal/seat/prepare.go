package seat

import (
	"context"
	"errors"
	"slices"

	"example.com/assent/approve"
	"example.com/assent/cmd/assent/internal/caller"
	"example.com/assent/cmd/assent/internal/projects"
	"example.com/assent/cmd/assent/internal/seat/contain"
	"example.com/assent/cmd/assent/internal/seat/launch"
	"example.com/assent/cmd/assent/internal/seat/snapshot"
	"example.com/assent/cmd/assent/internal/seat/supervise"
)

// prepare saves the work folder and builds the sandbox. It returns what to start.
func (r *run) prepare(ctx context.Context) (start supervise.Spec, err error) {
	if r.folder, err = launch.NewFolder(r.spec.StateFolder, r.ID, r.spec.Folder); err != nil {
		return start, err
	}
	if err := r.snapshot(ctx); err != nil {
		return start, errors.Join(err, errors.New("the work folder could not be saved; --no-snapshot starts the seat without"))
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
	// Again, since a snapshot takes time.
	_, err = projects.Verify(ctx, r.machine, r.project)
	return start, err
}

func (r *run) snapshot(ctx context.Context) error {
	if r.NoSnapshot {
		return nil
	}
	store, err := snapshot.Open(ctx, r.spec.StateFolder, r.spec.Folder)
	if err != nil {
		return err
	}
	defer store.Close()
	unfinished, err := store.Recover(ctx)
	if err != nil {
		return err
	}
	if r.frontend.Recovered(unfinished); unfinished.Before != "" {
		r.frontend.Warn("An undo of this folder was not finished. The folder as it was before that is in the snapshot %s.", unfinished.Before)
	}
	stop := store.Report("Saving the folder", r.frontend.Progress)
	taken, err := store.Take(ctx, r.ID, "before the run of "+r.Name)
	stop()
	if err != nil {
		return err
	}
	for _, name := range taken.Skipped {
		r.frontend.Warn("%s is not in the snapshot: it is unreadable, or larger than %d MiB.", name, snapshot.MaxFileSize>>20)
	}
	return store.Prune(ctx)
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
