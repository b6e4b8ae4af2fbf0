// Package ptytest runs a program on a terminal of 80 by 24, and types answers to it.
package ptytest

import (
	"os"
	"os/exec"
	"regexp"
	"testing"
	"time"

	"github.com/creack/pty"
)

const patience = 90 * time.Second

// A Terminal has one program running on it.
type Terminal struct {
	t       *testing.T
	command *exec.Cmd
	keys    *os.File
	chunks  chan string
	unread  string
}

// Start starts command. It is killed when the test ends.
func Start(t *testing.T, command *exec.Cmd) *Terminal {
	t.Helper()
	file, err := pty.StartWithSize(command, &pty.Winsize{Cols: 80, Rows: 24})
	if err != nil {
		t.Fatal(err)
	}
	term := &Terminal{t: t, command: command, keys: file, chunks: make(chan string, 4096)}
	go func() {
		defer close(term.chunks)
		buffer := make([]byte, 4096)
		for {
			n, err := file.Read(buffer)
			if term.chunks <- string(buffer[:n]); err != nil {
				return
			}
		}
	}()
	t.Cleanup(func() {
		_ = command.Process.Kill()
		_ = command.Wait()
		file.Close()
	})
	return term
}

// Expect waits for pattern, and returns the output since the last call up to the match's end.
func (term *Terminal) Expect(pattern string) string {
	term.t.Helper()
	expression, deadline := regexp.MustCompile(pattern), time.After(patience)
	for {
		if match := expression.FindStringIndex(term.unread); match != nil {
			seen := term.unread[:match[1]]
			term.unread = term.unread[match[1]:]
			term.t.Log(seen)
			return seen
		}
		select {
		case chunk, open := <-term.chunks:
			if term.unread += chunk; !open {
				term.t.Fatalf("the program ended without writing %s:\n%s", pattern, term.unread)
			}
		case <-deadline:
			term.t.Fatalf("the program did not write %s:\n%s", pattern, term.unread)
		}
	}
}

// Answer waits for a prompt and types keys.
func (term *Terminal) Answer(prompt, keys string) {
	term.t.Helper()
	term.Expect(prompt)
	if _, err := term.keys.WriteString(keys); err != nil {
		term.t.Fatal(err)
	}
}

// Exits waits for the program to end with this exit code.
func (term *Terminal) Exits(code int) {
	term.t.Helper()
	defer time.AfterFunc(patience, func() { _ = term.command.Process.Kill() }).Stop()
	for chunk := range term.chunks {
		term.unread += chunk
	}
	if err := term.command.Wait(); term.command.ProcessState.ExitCode() != code {
		term.t.Fatalf("ended with %v, want exit code %d:\n%s", err, code, term.unread)
	}
}
