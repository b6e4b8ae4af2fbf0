package answer

import (
	"context"
	"errors"
	"slices"

	"example.com/assent/approve/api"
	"example.com/assent/approve/client"
	"example.com/assent/cmd/assent/internal/caller"
	"example.com/assent/cmd/assent/internal/gate"
	"example.com/assent/cmd/assent/internal/home"
	"example.com/assent/cmd/assent/internal/hook"
	"example.com/assent/cmd/assent/internal/hook/settings"
	"example.com/assent/cmd/assent/internal/project"
	"example.com/assent/grants"
	"example.com/assent/ui"
)

// A check is one call on its way through the gate.
type check struct {
	Hook
	state   string // empty for a seat with a token
	project project.Project
	client  *client.Client
	// prompted is set once the program's own question is put to the owner.
	prompted bool
}

func (h Hook) replyTo(ctx context.Context, call hook.Call) hook.Reply {
	if call.Borrowed {
		if state, err := home.Dir(); err == nil && settings.GatesCursor(call.Workspace, state) {
			return abstain
		}
	}
	c := check{Hook: h}
	err := c.findProject(ctx, call)
	switch {
	case errors.Is(err, project.ErrNone):
		return abstain
	case err != nil:
		return denial(err)
	case call.Invalid != nil:
		return failure(call.Invalid)
	case call.Unclear != "":
		return hook.Reply{Decision: hook.Deny, Text: "Assent refused this call because it cannot tell which file is meant: " + ui.Line(call.Unclear)}
	case c.Paired && call.Repeated, len(call.Actions) == 0 && call.Event != hook.SessionStart && call.Event != hook.WorkDone:
		return abstain
	}
	if c.client, err = caller.Client(); err != nil {
		return denial(err)
	}
	step := c.beforeTool
	switch call.Event {
	case hook.SessionStart:
		step = c.sessionStart
	case hook.WorkDone:
		step = c.workDone
	case hook.DeskPrompt:
		step = c.deskPrompt
	}
	reply, err := step(ctx, call)
	switch {
	case err == nil:
		return reply
	case c.wasReleased(ctx, err):
		// The call may still lie in a project further out.
		return h.replyTo(ctx, call)
	}
	return c.refuse(err)
}

// pass puts the call to the gate. Without await it only explains.
func (c *check) pass(ctx context.Context, call hook.Call, actions []grants.Action, await gate.Await) (api.Verdict, error) {
	in := api.Check{Seat: c.Seat, Program: string(call.Program), Run: call.Session, Explain: await == nil, Prompt: c.prompted}
	in.NoRuleAsks = c.prompted && noRuleAsks(call)
	verdict, err := gate.Pass(ctx, c.client, c.project, in, actions, call.Carried, await)
	if err != nil {
		return verdict, err
	}
	return verdict, verdict.Err()
}

// passOrAsk waits for the owner where the gate asks. allowed gives the reply to a yes.
func (c *check) passOrAsk(ctx context.Context, call hook.Call, allowed func(api.Verdict) hook.Decision) (hook.Reply, error) {
	var link string
	verdict, err := c.pass(ctx, call, call.Actions, func(asked api.Verdict) error {
		link = asked.Request.URL
		c.Say("Waiting for the owner's signature: %s", link)
		notifyDesktop(call.Program.Title()+" waits for your signature", ui.Line(asked.Request.Title)+"\n"+ui.Line(link))
		defer showWait(link)()
		_, err := c.client.Wait(ctx, *asked.Request, nil)
		return err
	})
	switch {
	case err != nil && ctx.Err() != nil && link != "":
		return hook.Reply{Decision: hook.Deny, Text: "This call needs the owner's signature, which has not come yet. The request stays open at " + link +
			" . Go on with other work, and try exactly the same call again later: it runs once the owner has signed."}, nil
	case err != nil:
		return hook.Reply{}, err
	case verdict.Signed:
		err = openSignedFiles(call)
	}
	return hook.Reply{Decision: allowed(verdict)}, err
}

// beforeTool spares the desk where the owner has agreed to that. Claude Code applies its own deny
// and ask rules even after a hook's yes, and what it then asks comes to deskPrompt.
func (c *check) beforeTool(ctx context.Context, call hook.Call) (hook.Reply, error) {
	if err := c.report(ctx, call); err != nil {
		return hook.Reply{}, err
	}
	return c.passOrAsk(ctx, call, func(verdict api.Verdict) hook.Decision {
		switch answers := verdict.AnswersPrompts && call.Program == hook.Claude; {
		case answers && !call.Routine:
			return hook.Abstain
		case verdict.Signed:
			return hook.Signed
		case answers:
			return hook.Listed
		}
		return hook.Abstain
	})
}

// deskPrompt answers the program's own question where the owner already has, and
// otherwise sends it to the phone, or leaves it to the desk, as the agreement says.
func (c *check) deskPrompt(ctx context.Context, call hook.Call) (hook.Reply, error) {
	verdict, err := c.pass(ctx, call, call.Actions, nil)
	allowed := verdict.Status == api.Allowed
	switch {
	case err != nil:
		return hook.Reply{}, err
	case !verdict.AnswersPrompts && (verdict.JustSpent || allowed && verdict.Signed), verdict.JustSpent && !allowed:
		return hook.Reply{Decision: hook.Signed}, nil
	case !verdict.AnswersPrompts:
		return abstain, nil
	case allowed && call.Program == hook.Codex && call.Routine && !inCodexsFolders(call, settings.CodexAsksAboutTools):
		return hook.Reply{Decision: hook.Listed}, nil
	}
	c.prompted = true
	return c.passOrAsk(ctx, call, func(api.Verdict) hook.Decision { return hook.Signed })
}

// noRuleAsks reports whether a prompt cannot come from a rule of the program's own. Only Codex's rules are read.
func noRuleAsks(call hook.Call) bool {
	return call.Program == hook.Codex && !slices.ContainsFunc(call.Actions, func(a grants.Action) bool {
		return a.Kind == grants.KindTool || a.Kind == grants.KindShell &&
			inCodexsFolders(call, func(dir string) bool { return settings.CodexAsksAboutCommand(dir, a.Target) })
	})
}

// inCodexsFolders reports whether a rule may ask. Codex loads its rules from the session's folder, and the model chooses the call's.
func inCodexsFolders(call hook.Call, asks func(dir string) bool) bool {
	return call.Workspace == "" || slices.ContainsFunc(slices.Compact([]string{call.Workspace, call.Dir}), asks)
}
