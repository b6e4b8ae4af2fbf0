package outside

import (
	"context"
	"errors"
	"strings"

	"example.com/assent/approve/api"
	"example.com/assent/cmd/assent/internal/gitcmd"
	"example.com/assent/ui"
)

const (
	maxTexts    = 16
	maxTextSize = 128 << 10 // of all texts together
)

// Binds returns what the owner reads and signs: every fact, then as many of the texts as a request has room for.
func (j *Job) Binds() []api.Fact {
	var facts strings.Builder
	for _, fact := range j.Facts {
		facts.WriteString(fact.Label + ": " + ui.Line(fact.Value) + "\n")
	}
	binds := []api.Fact{{Label: "what leaves the sandbox, with your credentials", Value: facts.String()}}
	var omitted []string
	room := maxTextSize
	for _, text := range j.Texts {
		if len(binds) > maxTexts || len(text.Value) > room {
			omitted = append(omitted, ui.Line(text.Label))
			continue
		}
		binds, room = append(binds, api.Fact(text)), room-len(text.Value)
	}
	if omitted != nil {
		binds = append(binds, api.Fact{Label: "texts that are too much to show here", Value: strings.Join(omitted, "\n")})
	}
	return binds
}

// Track runs inside the sandbox after a push, and tells the seat's repository what the remote now has.
func Track(ctx context.Context, tracking map[string]string) error {
	var failures []error
	for ref, object := range tracking {
		args := []string{"update-ref", "-m", "update by push", ref, object}
		if object == "" {
			args = []string{"update-ref", "-d", ref}
		}
		_, err := gitcmd.Git{}.Output(ctx, args...)
		failures = append(failures, err)
	}
	return errors.Join(failures...)
}

// NeedsCredentials reports whether a command is of no use inside a sandbox.
func NeedsCredentials(command []string) bool {
	return publishesToNpm(command) || len(command) > 1 && command[0] == "git" && command[1] == "push"
}
