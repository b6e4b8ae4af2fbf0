// Package run holds the run, exec and undo commands.
package run

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/client"
	"example.com/assent/cmd/assent/internal/caller"
	"example.com/assent/cmd/assent/internal/cli"
	"example.com/assent/cmd/assent/internal/contain"
	"example.com/assent/cmd/assent/internal/exit"
	"example.com/assent/cmd/assent/internal/home"
	"example.com/assent/cmd/assent/internal/launch"
	"example.com/assent/cmd/assent/internal/outside"
	"example.com/assent/cmd/assent/internal/project"
	"example.com/assent/cmd/assent/internal/projects"
	"example.com/assent/cmd/assent/internal/snapshot"
	"example.com/assent/cmd/assent/internal/supervise"
)

// supervisorVariable names the supervisor's socket, in a contained seat alone.
const supervisorVariable = "ASSENT_SUPERVISOR"

func Commands(a *cli.App) []*cobra.Command {
	shim := &cobra.Command{
		Use: supervise.ShimCommand, Hidden: true,
		RunE: func(*cobra.Command, []string) error { return exit.Code(supervise.Shim()) },
	}
	return []*cobra.Command{runCommand(a), undoCommand(a), shim}
}

func runCommand(a *cli.App) *cobra.Command {
	r := &seatRun{App: a, patience: cli.Lifetime(launch.MaxPatience)}
	command := &cobra.Command{
		Use:   "run SEAT",
		Short: "Start an agreed seat, contained, and end it at a stop",
		Long: `Check the team's agreement, snapshot the work folder, and start exactly the
seat's agreed launch command. The exit code is that command's. A stop, a
revocation or the loss of the verifier ends every process of the seat.

Unless the signed file says "contain: false", the seat runs in a sandbox: it
writes its folder, and sees none of your credentials. The network stays open.`,
		Example: `  assent run builder
  echo "fix the failing test" | assent run builder`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return exit.Usagef("For example: assent run builder. `assent status` lists the seats; their arguments are in the team file.", "run takes the name of one seat, and nothing else")
			}
			return nil
		},
		RunE: func(command *cobra.Command, args []string) error {
			if time.Duration(r.patience) > launch.MaxPatience {
				return exit.Usagef("Give a shorter time.", "--patience is at most %s", launch.MaxPatience)
			}
			if err := r.find(command.Context(), args[0]); err != nil {
				return err
			}
			return r.run(command.Context())
		},
	}
	command.Flags().Var(&r.patience, "patience", "end the seat after this long without the verifier; it can only be shortened")
	command.Flags().BoolVar(&r.noSnapshot, "no-snapshot", false, "take no snapshot, so that the run cannot be undone")
	return command
}

// A seatRun is one `assent run`.
type seatRun struct {
	*cli.App
	api.StartedRun
	patience   cli.Lifetime
	noSnapshot bool

	machine   *client.Client
	project   project.Project
	team      approve.AgreedTeam
	name      string
	contained bool
	spec      contain.Spec
	folder    *launch.Folder
	sandbox   *contain.Sandbox
}

func stateFolder() (string, error) {
	state, err := home.Dir()
	if err != nil {
		return "", err
	}
	return project.Resolve(state)
}

// find checks the agreement, and that this machine can start the seat as agreed.
func (r *seatRun) find(ctx context.Context, name string) error {
	state, err := stateFolder()
	if err != nil {
		return err
	}
	if r.project, err = projects.Enclosing(); err != nil {
		return err
	}
	if r.machine, err = caller.Machine(ctx, r.project, "run"); err != nil {
		return err
	}
	if r.team, err = projects.Verify(ctx, r.machine, r.project); err != nil {
		return err
	}
	policy := r.team.Policy
	seat, known := policy.Seat(name)
	if !known {
		return approve.UnknownSeat.Refuse("Its seats are: "+strings.Join(policy.SeatNames(), ", "), "the team %s has no seat %q", policy.Team, name)
	}
	r.name, r.contained = strings.ToLower(name), seat.Contain
	if r.spec, err = launch.Place(state, r.project, policy, r.name); err != nil {
		return approve.Denied.Refuse("Correct the folder, or the team file.", "%v", err)
	}
	if err := launch.DistrustPath(r.spec.Written); err != nil || !r.contained {
		return err
	}
	support := contain.Probe(ctx)
	if support.Problem != "" {
		return approve.Denied.Refuse(support.Next+" Or give the seat `contain: false`, and agree again.", "%s is agreed to run contained, and %s", r.name, support.Problem)
	}
	if !support.AbstractSockets {
		r.Say("%s This kernel cannot keep a seat from abstract sockets, such as X11's. Linux 6.12 can.", cli.Paint(cli.Yellow, "!"))
	}
	return nil
}

func (r *seatRun) run(ctx context.Context) (err error) {
	// From here a signal must not end this process before the run is closed. Once the seat runs, it gets them.
	preparing, stop := signal.NotifyContext(ctx, supervise.Heeded(os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)...)
	defer stop()
	r.StartedRun, err = r.machine.StartRun(ctx, api.StartRun{Project: r.project.Folder, Checkout: r.project.Checkout, Seat: r.name, Agreement: r.team.ID})
	if err != nil {
		return err
	}
	defer r.close()
	allowed, end := context.WithCancelCause(ctx)
	defer end(nil)
	go func() { end(launch.Watch(allowed, r.machine, r.ID, time.Duration(r.patience))) }()

	start, err := r.prepare(preparing)
	if preparing.Err() != nil {
		return approve.Declined.Refuse("", "interrupted before the seat was started")
	}
	if err != nil {
		return err
	}
	return r.supervise(allowed, start)
}

func (r *seatRun) close() {
	if r.sandbox != nil {
		r.sandbox.Close()
	}
	if r.folder != nil {
		r.folder.Close()
	}
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	_ = r.machine.EndRun(ctx, r.ID) // a verifier that misses this finds the run silent
}

func (r *seatRun) prepare(ctx context.Context) (start supervise.Spec, err error) {
	if r.folder, err = launch.NewFolder(r.spec.StateFolder, r.ID, r.spec.Folder); err != nil {
		return start, err
	}
	if err := r.snapshot(ctx); err != nil {
		return start, errors.Join(err, errors.New("the work folder could not be saved; --no-snapshot starts the seat without"))
	}
	start = supervise.Spec{Command: r.spec.Launch, Dir: r.spec.Folder, Env: r.spec.Environ, Streams: [3]*os.File{os.Stdin, r.Stdout, r.Stderr}}
	verifier := r.machine.Verifier()
	if r.contained {
		if verifier, err = r.contain(ctx); err != nil {
			return start, approve.Denied.Refuse("Put that right, and run it again.", "%s cannot be contained: %v", r.name, err)
		}
		socket := filepath.Join(contain.SupervisorFolder, outside.SocketName)
		start.Sandbox, start.Env = r.sandbox, append(r.sandbox.Env, supervisorVariable+"="+socket)
	}
	start.Env = slices.Concat(start.Env, []string{"PWD=" + r.spec.Folder, caller.SeatTokenVariable + "=" + r.Token, caller.VerifierVariable + "=" + verifier})
	for _, problem := range launch.HookProblems(r.spec, start.Env, r.contained) {
		r.Say("%s The hook may not gate %s: %s. %s", cli.Paint(cli.Yellow, "!"), r.name, problem.What, problem.Next)
	}
	// Again, since a snapshot takes time.
	_, err = projects.Verify(ctx, r.machine, r.project)
	return start, err
}

func (r *seatRun) snapshot(ctx context.Context) error {
	if r.noSnapshot {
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
	if sayKept(r.App, unfinished); unfinished.Before != "" {
		r.Say("%s An undo of this folder was not finished. The folder as it was before that is in the snapshot %s.", cli.Paint(cli.Yellow, "!"), unfinished.Before)
	}
	taken, err := store.Take(ctx, r.ID, "before the run of "+r.name)
	if err != nil {
		return err
	}
	for _, name := range taken.Skipped {
		r.Say("%s %s is not in the snapshot: it is unreadable, or larger than %d MiB.", cli.Paint(cli.Yellow, "!"), name, snapshot.MaxFileSize>>20)
	}
	return store.Prune(ctx)
}

// contain prepares the sandbox, and returns the verifier's address in it.
func (r *seatRun) contain(ctx context.Context) (verifier string, err error) {
	if verifier, r.spec.SocketFolder, err = launch.Reach(r.machine.Verifier()); err != nil {
		return "", err
	}
	r.spec.RunFolder = r.folder.Shared()
	if r.sandbox, err = contain.Prepare(ctx, r.spec); err != nil {
		return "", err
	}
	for _, warning := range r.sandbox.Warnings {
		r.Say("%s %s.", cli.Paint(cli.Yellow, "!"), warning)
	}
	return verifier, nil
}

// supervise runs the seat for as long as allowed lasts.
func (r *seatRun) supervise(allowed context.Context, start supervise.Spec) error {
	if r.contained {
		stop, err := outside.Serve(allowed, r.folder.Shared(), r.answerOutside)
		if err != nil {
			return err
		}
		defer stop()
	}
	if allowed.Err() != nil {
		return context.Cause(allowed)
	}
	r.announce()
	seat, err := supervise.Start(start)
	if err != nil {
		return err
	}
	spare := context.AfterFunc(allowed, seat.End)
	code, err := seat.Wait()
	if refusal, ok := errors.AsType[*approve.Refusal](context.Cause(allowed)); !spare() && ok {
		return refusal.Reason.Refuse(refusal.Next, "%s was ended: %s", r.name, refusal.Message)
	}
	if err != nil {
		return err
	}
	return exit.Code(code)
}

func (r *seatRun) announce() {
	r.Emit(cli.Object{"status": api.Allowed, "run": r.ID, "team": r.team.Policy.Team, "seat": r.name, "folder": r.spec.Folder, "contained": r.contained})
	if r.JSON {
		return
	}
	how := "contained; the network is not"
	if !r.contained {
		how = "not contained"
	}
	r.Say("%s Starting %s of %s in %s (%s). Run %s.", cli.Paint(cli.Green, "✓"), r.name, r.team.Policy.Team, r.spec.Folder, how, r.ID)
}
