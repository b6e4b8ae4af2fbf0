package main

import (
	"errors"
	"fmt"
	"net/http"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
)

// The exit codes. Only 0 is ever a yes.
const (
	exitYes     = 0
	exitFault   = 1
	exitUsage   = 2
	exitRefused = 3
	exitAsk     = 4
)

// An exitCode ends a command that has already said all there is to say.
type exitCode int

func (c exitCode) Error() string { return fmt.Sprintf("exit code %d", int(c)) }

// A usageError is a wrong argument, or an invalid file.
type usageError struct{ message, next string }

func (e *usageError) Error() string { return e.message }

func usagef(next, format string, args ...any) error {
	return &usageError{fmt.Sprintf(format, args...), next}
}

// A failure is the last JSON line of a command that did not say yes.
type failure struct {
	Status  string         `json:"status"`
	Reason  approve.Reason `json:"reason,omitempty"`
	Message string         `json:"message"`
	Next    string         `json:"next,omitempty"`
}

func classify(err error) (failure, int) {
	if refusal, ok := errors.AsType[*approve.Refusal](err); ok {
		return failure{"refused", refusal.Reason, refusal.Message, refusal.Next}, exitRefused
	}
	if usage, ok := errors.AsType[*usageError](err); ok {
		return failure{Status: "error", Message: usage.message, Next: usage.next}, exitUsage
	}
	problem, ok := errors.AsType[*api.Error](err)
	if !ok {
		return failure{Status: "error", Message: err.Error()}, exitFault
	}
	f := failure{Status: "error", Message: problem.Message, Next: problem.Next}
	if problem.Status == http.StatusBadRequest || problem.Status == http.StatusRequestEntityTooLarge {
		return f, exitUsage
	}
	return f, exitFault
}

// exit reports how a command ended, and returns its exit code.
func (a *app) exit(err error) int {
	if err == nil {
		return exitYes
	}
	if code, ok := errors.AsType[exitCode](err); ok {
		return int(code)
	}
	f, code := classify(err)
	if a.json {
		a.emit(f)
		return code
	}
	label := "Error:"
	if f.Reason != "" {
		label = fmt.Sprintf("Refused (%s):", f.Reason)
	}
	a.say("%s %s", paint(red, label), lines(f.Message))
	if f.Next != "" {
		a.say("%s", lines(f.Next))
	}
	return code
}
