package evidence

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"example.com/assent/grants/decisions"
	"example.com/assent/grants/secrets"
)

const (
	maxRunTime   = time.Hour
	maxUntracked = 5
	keptOutput   = 1000
	// Secrets are looked for in more than is kept, so that the cut does not split one.
	searchedOutput = 16 << 10
)

// Gather runs what the rule names on the state, and digests its written rule.
// The checkout must be in that state before and after. Output is copied to progress.
func Gather(ctx context.Context, checkout string, on decisions.Opening, rule decisions.Rule, progress io.Writer) (decisions.Ground, error) {
	ground := decisions.Ground{State: on.State}
	if rule.Written != "" {
		digest, err := File(filepath.Join(checkout, rule.Written))
		if err != nil {
			return ground, fmt.Errorf("the written rule cannot be read: %w", err)
		}
		ground.Source = strings.TrimPrefix(digest, "sha256:")
	}
	if len(rule.Commands()) == 0 {
		return ground, nil
	}
	untracked, err := checkAt(ctx, checkout, on.File, on.State)
	if err != nil {
		return ground, err
	}
	for _, name := range untracked[:min(len(untracked), maxUntracked)] {
		ground.Untracked = append(ground.Untracked, end(name, 200))
	}
	for _, command := range rule.Commands() {
		fmt.Fprintf(progress, "Running %q\n", command)
		ground.Runs = append(ground.Runs, run(ctx, checkout, command, progress))
	}
	if _, err := checkAt(ctx, checkout, on.File, on.State); err != nil {
		return ground, fmt.Errorf("the state moved during the run: %w", err)
	}
	return ground, nil
}

func run(ctx context.Context, dir string, command []string, progress io.Writer) decisions.Run {
	ctx, cancel := context.WithTimeout(ctx, maxRunTime)
	defer cancel()
	var output tail
	cmd := exec.CommandContext(ctx, command[0], command[1:]...)
	cmd.Dir, cmd.WaitDelay = dir, 5*time.Second
	cmd.Stdout = io.MultiWriter(&output, progress)
	cmd.Stderr = cmd.Stdout
	started := time.Now()
	if err, exit := cmd.Run(), new(exec.ExitError); err != nil && (!errors.As(err, &exit) || exit.ExitCode() < 0) {
		fmt.Fprintln(cmd.Stdout, err)
	}
	return decisions.Run{
		Command:      command,
		Exit:         cmd.ProcessState.ExitCode(), // -1 if it never started
		Milliseconds: time.Since(started).Milliseconds(),
		Output:       end(secrets.Redact(strings.TrimSpace(string(output))), keptOutput),
	}
}

// A tail keeps the end of what is written to it.
type tail []byte

func (t *tail) Write(p []byte) (int, error) {
	*t = append(*t, p...)
	*t = (*t)[max(0, len(*t)-searchedOutput):]
	return len(p), nil
}

// end returns at most size bytes from the end of text, as valid UTF-8.
func end(text string, size int) string {
	return strings.ToValidUTF8(text[max(0, len(text)-size):], "?")
}
