package hook

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/client"
	"example.com/assent/cmd/assent/internal/caller"
	"example.com/assent/cmd/assent/internal/cli"
	"example.com/assent/cmd/assent/internal/command/decide"
	"example.com/assent/cmd/assent/internal/exit"
	"example.com/assent/cmd/assent/internal/gate"
	"example.com/assent/cmd/assent/internal/home"
	"example.com/assent/cmd/assent/internal/hook"
	"example.com/assent/cmd/assent/internal/hook/settings"
	"example.com/assent/cmd/assent/internal/project"
	"example.com/assent/cmd/assent/internal/projects"
	"example.com/assent/grants"
)

// hookJudge takes one call of an agent program to the gate.
type hookJudge struct {
	*cli.App
	program hook.Program
	seat    string
	paired  bool

	state   string // empty for a seat with a token
	project project.Project
	client  *client.Client
}

var abstain = hook.Outcome{Decision: hook.Abstain}

func (j *hookJudge) judge(ctx context.Context, call hook.Call) hook.Outcome {
	if call.Borrowed {
		if state, err := home.Dir(); err == nil && settings.GatesCursor(call.Workspace, state) {
			return abstain
		}
		j.program = hook.Cursor
	}
	err := j.findProject(ctx, call)
	switch {
	case errors.Is(err, project.ErrNone):
		return abstain
	case err != nil:
		return denial(err)
	case call.Invalid != nil:
		return hook.Failure(call.Invalid)
	case call.Unclear != "":
		return hook.Outcome{Decision: hook.Deny, Text: cli.Format(false, "Assent refused this call because it cannot tell which file is meant: %s", call.Unclear)}
	case j.paired && call.Repeated, len(call.Actions) == 0 && call.Event != hook.SessionStart:
		return abstain
	}
	if j.client, err = caller.Client(); err != nil {
		return denial(err)
	}
	step := j.beforeTool
	switch call.Event {
	case hook.SessionStart:
		step = j.sessionStart
	case hook.DeskPrompt:
		step = j.deskPrompt
	}
	outcome, err := step(ctx, call)
	switch {
	case err == nil:
		return outcome
	case j.wasReleased(ctx, err):
		// The call may still lie in a project further out.
		return j.judge(ctx, call)
	}
	return denial(err)
}

func (j *hookJudge) findProject(ctx context.Context, call hook.Call) (err error) {
	if os.Getenv(caller.SeatTokenVariable) == "" {
		if j.state, err = home.Dir(); err != nil {
			return err
		}
		confirm := projects.Confirm(ctx, j.state)
		j.project, err = call.Project(func(dir string) (project.Project, error) { return agreedOrMoved(j.state, dir, confirm) })
		return err
	}
	// The token names seat and project, so a seat is judged wherever it works.
	j.seat = ""
	if j.project, err = call.Project(project.Nearest); errors.Is(err, project.ErrNone) {
		j.project, err = project.At(call.Dir)
	}
	return err
}

// agreedOrMoved keeps the renaming of a folder from standing in for a release.
func agreedOrMoved(state, dir string, confirm project.Confirm) (project.Project, error) {
	p, err := project.AgreedOrMoved(state, dir, confirm)
	if moved, ok := errors.AsType[*project.MovedError](err); ok {
		return p, approve.Unsigned.Refuse("Ask the owner to do this: "+moved.Next(), "%v", moved)
	}
	if err == nil {
		_ = project.Remember(state, p.Folder) // the call can be judged without
	}
	return p, err
}

func (j *hookJudge) pass(ctx context.Context, call hook.Call, actions []grants.Action, await gate.Await) (api.Verdict, error) {
	in := api.Check{Seat: j.seat, Program: string(j.program), Run: call.Session, Explain: await == nil}
	verdict, err := gate.Pass(ctx, j.client, j.project, in, actions, call.Carried, await)
	if err != nil {
		return verdict, err
	}
	return verdict, verdict.Err()
}

func (j *hookJudge) beforeTool(ctx context.Context, call hook.Call) (hook.Outcome, error) {
	var link string
	verdict, err := j.pass(ctx, call, call.GateActions(), func(asked api.Verdict) error {
		link = asked.Request.URL
		j.Say("Waiting for the owner's signature: %s", link)
		hook.NotifyDesktop(j.program.Title()+" waits for your signature", cli.Format(false, "%s\n%s", asked.Request.Title, link))
		_, err := j.client.Wait(ctx, *asked.Request, nil)
		return err
	})
	switch {
	case err != nil && ctx.Err() != nil && link != "":
		return hook.Outcome{Decision: hook.Deny, Text: "This call needs the owner's signature, which has not come yet. The request stays open at " + link +
			" . Go on with other work, and try exactly the same call again later: it runs once the owner has signed."}, nil
	case err != nil:
		return hook.Outcome{}, err
	case verdict.Signed:
		return hook.Outcome{Decision: hook.Signed}, nil
	}
	return abstain, nil
}

// deskPrompt answers the program's own question only where the owner already has.
// It neither asks nor spends: beforeTool has just done that.
func (j *hookJudge) deskPrompt(ctx context.Context, call hook.Call) (hook.Outcome, error) {
	verdict, err := j.pass(ctx, call, call.GateActions(), nil)
	switch {
	case err != nil:
		return hook.Outcome{}, err
	case verdict.JustSpent, verdict.Status == api.Allowed && verdict.Signed:
		return hook.Outcome{Decision: hook.Signed}, nil
	}
	return abstain, nil
}

func (j *hookJudge) sessionStart(ctx context.Context, call hook.Call) (hook.Outcome, error) {
	// Any verdict names the seat; only an explanation names the agreement.
	verdict, err := j.pass(ctx, call, []grants.Action{{Kind: grants.KindRead, Target: ".", Dir: j.project.Checkout}}, nil)
	if verdict.Agreement == nil || verdict.Reason == approve.UnknownSeat {
		return abstain, err
	}
	j.project.Folder = verdict.Agreement.Subjects[0].Name
	team, err := j.client.Team(ctx, j.project.Folder)
	if err != nil {
		return hook.Outcome{}, err
	}
	seat, _ := team.Policy.Seat(verdict.Seat)
	memory, err := decide.MemoryBrief(ctx, j.App, j.client, j.project, verdict.Seat)
	if err != nil {
		j.Say("The team's memory is left out: %v", err)
	}
	text := hook.Briefing(team.Policy, verdict.Seat, seat.Contain && !verdict.Claimed, memory)
	return hook.Outcome{Decision: hook.Abstain, Text: text}, nil
}

// wasReleased notices a release that was signed while no command waited for it.
func (j *hookJudge) wasReleased(ctx context.Context, err error) bool {
	refusal, ok := errors.AsType[*approve.Refusal](err)
	if !ok || j.state == "" || refusal.Reason != approve.Revoked && refusal.Reason != approve.Unsigned {
		return false
	}
	released, err := projects.ApplyRelease(ctx, j.client, j.state, j.project.Folder)
	return released && err == nil
}

func denial(err error) hook.Outcome {
	f, _ := exit.Classify(err)
	if f.Reason == "" && f.Next == "" {
		return hook.Failure(err)
	}
	label := "Assent refused this"
	if f.Reason != "" {
		label += fmt.Sprintf(" (%s)", f.Reason)
	}
	return hook.Outcome{Decision: hook.Deny, Text: cli.Format(false, "%s: %s. %s", label, strings.TrimSuffix(f.Message, "."), f.Next)}
}
