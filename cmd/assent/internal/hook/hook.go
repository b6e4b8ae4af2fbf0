// Package hook speaks the hook protocols of agent programs: it turns a payload
// into actions for the gate, and the gate's answer into the program's reply.
//
// Left to themselves these programs run the tool when a hook is late, crashes
// or answers in the wrong form. So [Answer] always replies, in time, and
// whatever goes wrong is a denial.
package hook

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"
)

// Program is an agent program.
type Program string

// The programs that Assent has a hook for.
const (
	Claude Program = "claude"
	Codex  Program = "codex"
	Gemini Program = "gemini"
	Cursor Program = "cursor"
)

// Programs lists them all.
func Programs() []Program { return []Program{Claude, Codex, Gemini, Cursor} }

// ParseProgram reads a program's name as typed on the command line.
func ParseProgram(name string) (Program, bool) {
	program := Program(strings.ToLower(name))
	return program, slices.Contains(Programs(), program)
}

// Title is the name that people know the program by.
func (p Program) Title() string {
	switch p {
	case Claude:
		return "Claude Code"
	case Codex:
		return "Codex"
	case Gemini:
		return "Gemini CLI"
	}
	return "Cursor"
}

// DefaultWait is how long a hook may wait for the owner under the program's
// default time-out: 600 s in Claude Code and Codex, 60 s in Gemini CLI, and
// unpublished in Cursor.
func (p Program) DefaultWait() time.Duration {
	switch p {
	case Claude, Codex:
		return 9 * time.Minute
	case Gemini:
		return 45 * time.Second
	}
	return 20 * time.Second
}

// Grace is how long after its wait a hook has answered at the latest.
const Grace = 5 * time.Second

// Decision is what the hook tells the program to do.
type Decision int

// The zero Decision denies.
const (
	Deny Decision = iota
	// Abstain leaves the call to the program's own settings.
	Abstain
	// Signed says that the owner signed this call, so the desk need not be asked.
	Signed
)

// Outcome is a decision with the text for the agent: the reason of a denial, or
// what it should know at start-up.
type Outcome struct {
	Decision Decision
	Text     string
}

// Judge decides a call. Its context ends when the wait is over.
type Judge func(context.Context, Call) Outcome

// Answer reads one payload and returns the reply to print.
func Answer(ctx context.Context, program Program, in io.Reader, wait time.Duration, judge Judge) []byte {
	return answer(ctx, program, in, wait, Grace, judge)
}

func answer(ctx context.Context, program Program, in io.Reader, wait, grace time.Duration, judge Judge) []byte {
	ctx, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	events, outcomes := make(chan Event, 1), make(chan Outcome, 1)
	go func() {
		defer func() {
			if cause := recover(); cause != nil {
				outcomes <- Failure(fmt.Errorf("internal error: %v", cause))
			}
		}()
		call, err := read(program, in)
		if err == nil && call.Borrowed {
			err = call.settle(Cursor)
		} else if err == nil {
			err = call.settle(program)
		}
		if err != nil {
			outcomes <- Failure(err)
			return
		}
		events <- call.Event
		outcomes <- judge(ctx, call)
	}()

	// The judge may hang on something that ignores its context.
	late := time.NewTimer(wait + grace)
	defer late.Stop()
	var outcome Outcome
	select {
	case outcome = <-outcomes:
	case <-late.C:
		outcome = Failure(fmt.Errorf("no answer within %s", wait+grace))
	}
	event := BeforeTool
	if len(events) > 0 {
		event = <-events
	}
	return reply(program, event, outcome)
}

// Failure is the denial of a call that could not be judged.
func Failure(err error) Outcome {
	return Outcome{Deny, fmt.Sprintf("Assent refused this call because it could not check it: %v. Ask the owner to run `assent doctor`.", err)}
}
