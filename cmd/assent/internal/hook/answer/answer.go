// Package answer takes one call of an agent program through the hook: from its
// payload to actions, to the gate's verdict, to the program's reply.
//
// Left to themselves these programs run the tool when a hook is late, crashes
// or answers in the wrong form. So [Hook.Answer] always replies, in time, and
// whatever goes wrong is a denial.
package answer

import (
	"context"
	"fmt"
	"io"
	"strings"
	"time"

	"example.com/assent/cmd/assent/internal/exit"
	"example.com/assent/cmd/assent/internal/hook"
	"example.com/assent/cmd/assent/internal/words"
	"example.com/assent/grants"
	"example.com/assent/ui"
)

// Hook is a hook as it was installed.
type Hook struct {
	Program hook.Program
	// Seat stands in for the project's default seat. A seat's token overrides it.
	Seat string
	// Paired leaves Cursor's shell and MCP calls to the hook on their own events.
	Paired bool
	// Wait is how long to wait for a signature.
	Wait time.Duration
	// Say writes a line of progress for the person at the desk.
	Say func(layout string, args ...any)
}

// Answer reads one payload and returns the reply to print.
func (h Hook) Answer(ctx context.Context, in io.Reader) []byte {
	return h.inTime(ctx, in, hook.Grace, h.replyTo)
}

// inTime denies the call if replyTo panics, or outlasts the wait by more than grace.
func (h Hook) inTime(ctx context.Context, in io.Reader, grace time.Duration, replyTo func(context.Context, hook.Call) hook.Reply) []byte {
	ctx, cancel := context.WithTimeout(ctx, h.Wait)
	defer cancel()
	events, replies := make(chan hook.Event, 1), make(chan hook.Reply, 1)
	go func() {
		defer func() {
			if cause := recover(); cause != nil {
				replies <- failure(fmt.Errorf("internal error: %v", cause))
			}
		}()
		call, err := hook.Read(h.Program, in)
		if err != nil {
			replies <- failure(err)
			return
		}
		events <- call.Event
		replies <- replyTo(ctx, call)
	}()

	// The work may hang on something that ignores its context.
	late := time.NewTimer(h.Wait + grace)
	defer late.Stop()
	var reply hook.Reply
	select {
	case reply = <-replies:
	case <-late.C:
		reply = failure(fmt.Errorf("no answer within %s", grants.DurationInWords(h.Wait+grace)))
	}
	event := hook.BeforeTool
	if len(events) > 0 {
		event = <-events
	}
	return reply.Encode(h.Program, event)
}

var abstain = hook.Reply{Decision: hook.Abstain}

// failure is the denial of a call that could not be checked.
func failure(err error) hook.Reply {
	return hook.Reply{Decision: hook.Deny, Text: fmt.Sprintf("Assent refused this call because it could not check it: %v. Ask the owner to run `assent doctor`.", err)}
}

func denial(err error) hook.Reply {
	f, _ := exit.Classify(err)
	if f.Reason == "" && f.Next == "" {
		return failure(err)
	}
	label := "Assent refused this"
	if f.Reason != "" {
		label += fmt.Sprintf(" (%s)", words.Reason(f.Reason))
	}
	return hook.Reply{Decision: hook.Deny, Text: label + ": " + ui.Line(strings.TrimSuffix(f.Message, ".")) + ". " + ui.Line(f.Next)}
}
