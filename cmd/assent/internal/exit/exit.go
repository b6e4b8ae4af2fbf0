// Package exit turns the error that ends a command into its exit code.
package exit

import (
	"errors"
	"fmt"
	"net/http"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
)

// The exit codes. Only 0 is ever a yes.
const (
	Yes     = 0
	Fault   = 1
	Usage   = 2
	Refused = 3
	Ask     = 4
)

// An Code ends a command that has already said all there is to say.
type Code int

func (c Code) Error() string { return fmt.Sprintf("exit code %d", int(c)) }

// A UsageError is a wrong argument, or an invalid file.
type UsageError struct{ message, next string }

func (e *UsageError) Error() string { return e.message }

func Usagef(next, format string, args ...any) error {
	return &UsageError{fmt.Sprintf(format, args...), next}
}

// A failure is the last JSON line of a command that did not say yes.
type failure struct {
	Status  string         `json:"status"`
	Reason  approve.Reason `json:"reason,omitempty"`
	Message string         `json:"message"`
	Next    string         `json:"next,omitempty"`
}

func Classify(err error) (failure, int) {
	if refusal, ok := errors.AsType[*approve.Refusal](err); ok {
		return failure{"refused", refusal.Reason, refusal.Message, refusal.Next}, Refused
	}
	if usage, ok := errors.AsType[*UsageError](err); ok {
		return failure{Status: "error", Message: usage.message, Next: usage.next}, Usage
	}
	problem, ok := errors.AsType[*api.Error](err)
	if !ok {
		return failure{Status: "error", Message: err.Error()}, Fault
	}
	f := failure{Status: "error", Message: problem.Message, Next: problem.Next}
	if problem.Status == http.StatusBadRequest || problem.Status == http.StatusRequestEntityTooLarge {
		return f, Usage
	}
	return f, Fault
}
