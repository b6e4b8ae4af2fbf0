// Package problem has the errors that are the caller's to mend, beside refusals.
// The server gives each kind its HTTP status.
package problem

import (
	"fmt"

	"example.com/assent/approve"
)

// A Kind says what was wrong with a call.
type Kind int

// The kinds.
const (
	BadInput Kind = iota
	BadCredential
	NotFound
	TooMany
	// MustInsist is for a change that is only made if the asker insists.
	MustInsist
)

// An Error says what is wrong, and what to do next. With a reason it is also a refusal.
type Error struct {
	Kind          Kind
	Reason        approve.Reason
	Message, Next string
}

func (e *Error) Error() string { return e.Message }

// Unwrap returns the refusal, if the error is one.
func (e *Error) Unwrap() error {
	if e.Reason == "" {
		return nil
	}
	return &approve.Refusal{Reason: e.Reason, Message: e.Message, Next: e.Next}
}

// Invalid is for input that the caller must correct.
func Invalid(next, format string, args ...any) error {
	return &Error{Kind: BadInput, Message: fmt.Sprintf(format, args...), Next: next}
}

// Unauthorised is for a credential that does not hold.
func Unauthorised(reason approve.Reason, next, message string) error {
	return &Error{Kind: BadCredential, Reason: reason, Message: message, Next: next}
}

// OverLimit is for a caller that must wait before it asks again.
func OverLimit(next, message string) error {
	return &Error{Kind: TooMany, Reason: approve.Denied, Message: message, Next: next}
}
