// Package hook speaks the hook protocols of agent programs: [Read] turns a payload
// into actions for the gate, and a [Reply] is written in the program's own form.
// Package answer takes a call from the one to the other.
package hook

import (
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
