// Package promises_test holds this version to the release that .ci/release names.
package promises_test

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"example.com/assent/cmd/assent/internal/harness"
)

const repository = "../../../.."

var scratch string

func TestMain(m *testing.M) {
	var err error
	if scratch, err = os.MkdirTemp("", "assent-release-"); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	code := harness.Main(m)
	os.RemoveAll(scratch)
	os.Exit(code)
}

func output(dir string, args ...string) (string, error) {
	var complaint bytes.Buffer
	command := exec.Command(args[0], args[1:]...)
	command.Dir, command.Stderr = dir, &complaint
	out, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%s", strings.Join(args, " "), err, &complaint)
	}
	return string(out), nil
}

func mustOutput(t *testing.T, dir string, args ...string) string {
	t.Helper()
	out, err := output(dir, args...)
	noError(t, err)
	return out
}

func noError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func need(t *testing.T, what string, err error) {
	t.Helper()
	if err != nil && os.Getenv("CI") == "true" {
		t.Fatalf("this needs %s: %v", what, err)
	} else if err != nil {
		t.Skipf("this needs %s: %v", what, err)
	}
}

var unpack = sync.OnceValue(func() error {
	_, err := output(repository, "sh", "-ec", `git archive -o "$1/source.tar" "$(cat .ci/release)"; tar -xf "$1/source.tar" -C "$1"`, "sh", scratch)
	return err
})

func releasedSource(t *testing.T) string {
	t.Helper()
	if testing.Short() {
		t.Skip("-short leaves out the tests that need the released commit")
	}
	need(t, "git's history back to the commit in .ci/release", unpack())
	return scratch
}

var build = sync.OnceValue(func() error {
	_, err := output(scratch, "go", "build", "-buildvcs=false", "-ldflags=-s -w", "-o", "assent", "./cmd/assent")
	return err
})

func releasedProgram(t *testing.T) string {
	t.Helper()
	source := releasedSource(t)
	noError(t, build())
	return filepath.Join(source, "assent")
}
