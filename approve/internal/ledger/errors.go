package ledger

import (
	"errors"

	"example.com/assent/approve"
)

func damaged(format string, args ...any) error {
	return approve.Unverifiable.Refuse("Put back an undamaged database, or restore a backup with `assent restore`. `assent audit verify` says more.", format, args...)
}

// NotRead refuses because the database gave an error. That is no sign of tampering.
func NotRead(cause error) error {
	return storeError{cause, approve.Unverifiable.Refuse("Check the verifier's disk and the permissions of its folder, then try again. If that does not help, restart it, or restore a backup with `assent restore`.",
		"the verifier could not read its database: %v", cause)}
}

// NotWritten refuses because the database did not take a write.
func NotWritten(cause error) error {
	return storeError{cause, approve.Unverifiable.Refuse("Check the free space and permissions of the verifier's folder, then try again.",
		"the verifier could not write to its database: %v", cause)}
}

// refusalFor takes an error that is no refusal for one of the database.
func refusalFor(err error) error {
	if err == nil || errors.As(err, new(*approve.Refusal)) {
		return err
	}
	return NotRead(err)
}

// A storeError is a refusal that keeps its cause.
type storeError struct {
	cause   error
	refusal *approve.Refusal
}

func (e storeError) Error() string { return e.refusal.Error() }

func (e storeError) Unwrap() []error { return []error{e.refusal, e.cause} }
