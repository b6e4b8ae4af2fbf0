package ledger

import (
	"errors"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/store"
)

func damaged(format string, args ...any) error {
	return approve.Unverifiable.Refuse("Put back an undamaged database, or restore a backup with `assent restore`. `assent audit verify` says more.", format, args...)
}

// NotRead refuses because the database gave an error. That is no sign of tampering.
func NotRead(cause error) error {
	return storeFailure(cause, "read",
		"Check the verifier's disk and the permissions of its folder, then try again. If that does not help, restart it, or restore a backup with `assent restore`.")
}

// NotWritten refuses because the database did not take a write.
func NotWritten(cause error) error {
	return storeFailure(cause, "write to", "Check the free space and permissions of the verifier's folder, then try again.")
}

func storeFailure(cause error, verb, next string) error {
	if errors.Is(cause, store.ErrRemote) {
		next = "Check that PostgreSQL is running, has free space and lets the verifier's user read and write, then try again. Its own log says more."
	}
	return storeError{cause, approve.Unverifiable.Refuse(next, "the verifier could not %s its database: %v", verb, cause)}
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
