package seat

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/cmd/assent/internal/seat/admission"
	"example.com/assent/cmd/assent/internal/seat/contain"
	"example.com/assent/cmd/assent/internal/seat/launch"
	"example.com/assent/cmd/assent/internal/seat/outside"
	"example.com/assent/cmd/assent/internal/seat/supervise"
)

// Options are what the owner can choose for one run.
type Options struct {
	// Patience is how long the seat goes on without word from the verifier.
	Patience   time.Duration
	NoSnapshot bool
	// Streams are the seat's input, output and errors.
	Streams [3]*os.File
}

// A run is one start of a seat, as the verifier has recorded it.
type run struct {
	Seat
	Options
	api.StartedRun

	folder  *launch.Folder
	sandbox *contain.Sandbox
	door    *admission.Door // nil unless the network is closed
	// saved waits for the snapshot, and pruned also until the oldest ones are dropped, which the seat does not wait for.
	saved, pruned func() error
}

// Run starts the seat and waits for its end. It returns the seat's exit code.
func (s *Seat) Run(ctx context.Context, options Options) (code int, err error) {
	nothing := func() error { return nil }
	r := &run{Seat: *s, Options: options, saved: nothing, pruned: nothing}
	// From here a signal must not end this process before the run is closed. Once the seat runs, it gets them.
	preparing, stop := signal.NotifyContext(ctx, supervise.Heeded(os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)...)
	defer stop()
	r.StartedRun, err = r.machine.StartRun(ctx, api.StartRun{Project: r.project.Folder, Checkout: r.project.Checkout, Seat: r.Name, Agreement: r.team.ID})
	if err != nil {
		return 0, err
	}
	defer r.close()
	allowed, end := context.WithCancelCause(ctx)
	defer end(nil)
	go func() { end(launch.Watch(allowed, r.machine, r.ID, r.Patience)) }()

	wayOut, err := r.connect(allowed)
	if err != nil {
		return 0, approve.Denied.Refuse("Put that right, and run it again.", "the network of %s cannot be closed: %v", r.Name, err)
	}
	start, err := r.prepare(preparing)
	if err != nil {
		return 0, unlessInterrupted(preparing, cmp.Or(r.saved(), err))
	}
	start.Bridge = wayOut
	start.Ready = func() error {
		if err := cmp.Or(unlessInterrupted(preparing, r.ready(preparing)), context.Cause(allowed)); err != nil {
			return err
		}
		r.frontend.Starting(&r.Seat, r.ID)
		return nil
	}
	return r.supervise(allowed, start)
}

func unlessInterrupted(preparing context.Context, err error) error {
	if preparing.Err() != nil {
		return approve.Declined.Refuse("", "interrupted before the seat was started")
	}
	return err
}

func (r *run) close() {
	if r.door != nil {
		r.door.Close()
	}
	var ending sync.WaitGroup
	defer ending.Wait()
	ending.Go(func() {
		ctx, cancel := context.WithTimeout(context.Background(), time.Second)
		defer cancel()
		_ = r.machine.EndRun(ctx, r.ID) // a verifier that misses this finds the run silent
	})
	if r.sandbox != nil {
		for _, note := range r.sandbox.GitNotes(context.Background()) {
			r.frontend.Warn("%s.", note)
		}
		r.sandbox.Close()
	}
	if r.folder != nil {
		r.folder.Close()
	}
	if err := r.pruned(); err != nil {
		r.frontend.Warn("Old snapshots could not be dropped: %v.", err)
	}
}

// supervise runs the seat for as long as allowed lasts.
func (r *run) supervise(allowed context.Context, start supervise.Spec) (int, error) {
	if r.Contained {
		stop, err := outside.Serve(allowed, r.folder.Shared(), r.answerOutside)
		if err != nil {
			return 0, err
		}
		defer stop()
		defer r.sandbox.MaskLaterFiles(allowed)()
	}
	process, err := supervise.Start(start)
	if err != nil {
		return 0, err
	}
	spare := context.AfterFunc(allowed, process.End)
	code, err := process.Wait()
	if refusal, ok := errors.AsType[*approve.Refusal](context.Cause(allowed)); !spare() && ok {
		return 0, refusal.Reason.Refuse(refusal.Next, "%s was ended: %s", r.Name, refusal.Message)
	}
	if err != nil && r.Contained && !r.spec.Unguarded { // the system may have changed since the last rehearsal
		contain.ForgetRehearsal(r.spec.StateFolder)
		err = cmp.Or(r.checkContainment(context.WithoutCancel(allowed)), err)
	}
	return code, err
}
