package bubblewrap

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"

	"example.com/assent/cmd/assent/internal/seat/contain/pathrules"
)

// decoy is a file that every system has and anyone may read.
const decoy = "/etc/passwd"

// A Rehearsal is what the first process of a trial sandbox found.
type Rehearsal struct {
	// Mounts is true if the Guard can add mounts. A security module may deny it the capability.
	Mounts bool
	// Masks is true if a hidden file could not be read.
	Masks bool
}

// Rehearse starts a sandbox with a run's namespaces and capabilities. The command must call [Act].
func (p Program) Rehearse(ctx context.Context, command ...string) (found Rehearsal, err error) {
	mask := mount(pathrules.Rule{Access: pathrules.Hidden, Path: decoy})
	cmd := exec.CommandContext(ctx, string(p), slices.Concat(namespaces(), []string{"--ro-bind", "/", "/", "--proc", "/proc", "--dev", "/dev"}, mask, command)...)
	var complaint strings.Builder
	cmd.Stderr = &complaint
	out, err := cmd.Output()
	if err != nil {
		return found, fmt.Errorf("bubblewrap cannot start a sandbox (%w): %s", err, strings.Join(strings.Fields(complaint.String()), " "))
	}
	return found, json.Unmarshal(out, &found)
}

// Act is the part of a rehearsal inside the sandbox.
func Act(out io.Writer) error {
	if os.Getpid() != 1 {
		return errors.New("this command is started by `assent run` and `assent doctor`")
	}
	if _, err := (Guard{}).Enter(); err != nil {
		return err
	}
	seen, _ := os.ReadFile(decoy)
	return json.NewEncoder(out).Encode(Rehearsal{Mounts: CanMount(), Masks: len(seen) == 0})
}
