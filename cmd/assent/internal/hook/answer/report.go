package answer

import (
	"context"

	"example.com/assent/cmd/assent/internal/hook"
	"example.com/assent/cmd/assent/internal/usage"
)

// report tells the verifier what the call's session has used.
func (c *check) report(ctx context.Context, call hook.Call) error {
	if call.Session == "" {
		return nil
	}
	reporter := usage.Reporter{Folder: usage.Folder(), Send: c.client.Report}
	session := usage.Session{
		Program: string(call.Program), ID: call.Session, Seat: c.Seat, Transcript: call.Transcript,
		Project: c.project.Folder, Checkout: c.project.Checkout,
	}
	if call.Event == hook.WorkDone {
		return reporter.AfterWork(ctx, session)
	}
	return reporter.BeforeCall(ctx, session)
}

func (c *check) workDone(ctx context.Context, call hook.Call) (hook.Reply, error) {
	if err := c.report(ctx, call); err != nil {
		c.Say("This session's tokens and changes were not reported: %v", err)
	}
	return abstain, nil
}
