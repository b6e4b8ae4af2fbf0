package seat

import (
	"context"
	"errors"
	"os/exec"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/client"
	"example.com/assent/cmd/assent/internal/exit"
	"example.com/assent/cmd/assent/internal/files"
	"example.com/assent/cmd/assent/internal/oneoff"
	"example.com/assent/cmd/assent/internal/seat/contain"
	"example.com/assent/cmd/assent/internal/seat/outside"
	"example.com/assent/grants"
)

// SupervisorVariable names the supervisor's socket, in a contained seat alone.
const SupervisorVariable = "ASSENT_SUPERVISOR"

// SupervisorSocket is that socket's path in the sandbox.
const SupervisorSocket = contain.SupervisorFolder + "/" + outside.SocketName

// An Asker speaks to a seat's process that wants a command run outside the sandbox.
type Asker interface {
	// GrantOnce shows the request for the command, waits for its signature, and spends it.
	// The yes also covers the hidden values, which the owner is not shown.
	GrantOnce(ctx context.Context, seat *client.Client, command api.Command, hidden []string) (api.Request, error)
	// Running says that the signed command starts now.
	Running(signed api.Request)
	// Exit reports how the call ended, and returns its exit code.
	Exit(error) int
}

func (r *run) answerOutside(ctx context.Context, session *outside.Session) outside.Outcome {
	var outcome outside.Outcome
	asker := r.frontend.Asker(session)
	outcome.Code = asker.Exit(r.runOutside(ctx, asker, session, &outcome))
	return outcome
}

func (r *run) runOutside(ctx context.Context, asker Asker, session *outside.Session, outcome *outside.Outcome) error {
	if session.Fetch != nil {
		return r.fetch(ctx, session)
	}
	if outside.IsFetch(session.Command) {
		if outcome.Free = r.spec.Fetches; outcome.Free {
			return nil
		}
		return approve.NotListed.Refuse("Ask the owner to add \"git fetch *\" to `outside:` in the team file, and to run `assent agree`.", "%s is not agreed to fetch with the owner's credentials", r.Name)
	}
	listed, err := r.listsOutside(ctx, session.Command)
	if err != nil {
		return err
	}
	if !listed {
		if outcome.Inside = !outside.NeedsCredentials(session.Command); outcome.Inside {
			return nil
		}
		return approve.NotListed.Refuse("Ask the owner to add it to `outside:` in the team file.", "this needs credentials, and is not on the `outside:` list of %s", r.Name)
	}
	seat, err := client.New(client.Config{Home: r.spec.StateFolder, Verifier: r.machine.Verifier(), Token: r.Token})
	if err != nil {
		return err
	}
	request, err := session.Receive()
	if err != nil {
		return err
	}
	job, err := outside.Prepare(ctx, r.outsideSeat(), request)
	if err != nil {
		return approve.Denied.Refuse("Change the command, or ask the owner to run it.", "it cannot run outside the sandbox: %v", err)
	}
	defer job.Close()
	cmd := job.Command(ctx)
	program, err := files.Digest(cmd.Path)
	if err != nil {
		return err
	}
	shown, hidden, err := oneoff.HideArguments(session.Command)
	if err != nil {
		return err
	}
	// The run is named so that a yes kept after --no-wait serves no other.
	command := api.Command{Args: shown, Folder: r.spec.Folder, Program: program, Binds: append(job.Binds(), api.Fact{Label: "the id of the one “assent run” that may use this yes", Value: r.ID})}
	signed, err := asker.GrantOnce(ctx, seat, command, hidden)
	if err != nil {
		return err
	}
	if err := r.checkOutsideUnchanged(ctx, job, session.Command, program); err != nil {
		return err
	}
	asker.Running(signed)
	if err = job.Run(cmd, session.Stdout, session.Stderr); err == nil {
		outcome.Tracking = job.Tracking
	}
	if failed, ok := errors.AsType[*exec.ExitError](err); ok && failed.Exited() {
		return exit.Code(failed.ExitCode())
	}
	return err
}

// listsOutside reports whether the command is on the seat's list as it is agreed now.
func (r *run) listsOutside(ctx context.Context, command []string) (bool, error) {
	current, err := r.machine.WatchRun(ctx, r.ID, 0)
	if err != nil {
		return false, err
	}
	switch verdict := current.Seat.JudgeOutside(command); {
	case verdict.Outcome == grants.Ask:
		return true, nil
	case approve.Reason(verdict.Reason) == approve.NotListed:
		return false, nil
	default:
		return true, approve.Denied.Refuse(verdict.Next, "%s", verdict.Message)
	}
}

// checkOutsideUnchanged looks again at what the private copy could not fix while the owner read.
func (r *run) checkOutsideUnchanged(ctx context.Context, job *outside.Job, command []string, signed api.File) error {
	changed := func(what string) error {
		return approve.Changed.Refuse("Run it again to ask for it as it is now.", "%s changed after the owner was asked, so nothing was run", what)
	}
	listed, err := r.listsOutside(ctx, command)
	if err != nil {
		return err
	}
	if !listed {
		return changed("the seat's `outside:` list")
	}
	if program, err := files.Digest(signed.Path); err != nil || program.SHA256 != signed.SHA256 {
		return changed(signed.Path)
	}
	if job.Redirected(ctx) {
		return changed("the remote's address in git's settings")
	}
	return nil
}
