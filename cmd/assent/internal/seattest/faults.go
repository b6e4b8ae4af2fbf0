package seattest

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// BeforeGit returns a PATH whose git first runs the script, which sees git's arguments. It makes things happen at an exact step.
func BeforeGit(t *testing.T, script string) string {
	t.Helper()
	git, err := exec.LookPath("git")
	Must(t, err)
	dir := ShortDir(t)
	Write(t, dir, "text", fmt.Sprintf("#!/bin/sh\n%s\nexec '%s' \"$@\"\n", script, git))
	Run(t, dir, "install", "text", "git") // a program that this process wrote could be busy in a parallel test's fork
	return dir + string(filepath.ListSeparator) + os.Getenv("PATH")
}

// NeedMounts skips the test where it cannot have mounts of its own, except in CI.
func NeedMounts(t *testing.T) {
	t.Helper()
	if err := exec.Command("unshare", "-Urm", "true").Run(); err != nil {
		if os.Getenv("CI") == "true" {
			t.Fatalf("no user namespaces: %v", err)
		}
		t.Skipf("this test needs Linux user namespaces: %v", err)
	}
}

// RanWithMounts runs this top-level test again where it may mount, and returns true: the caller should then return.
func RanWithMounts(t *testing.T) bool {
	t.Helper()
	const inside = "SEATTEST_HAS_MOUNTS"
	if os.Getenv(inside) != "" {
		return false
	}
	NeedMounts(t)
	self, err := os.Executable()
	Must(t, err)
	cmd := exec.CommandContext(t.Context(), "unshare", "-Urm", self, "-test.v", "-test.run=^"+t.Name()+"$")
	cmd.Env = append(os.Environ(), inside+"=1")
	if out, err := cmd.CombinedOutput(); err != nil || !bytes.Contains(out, []byte("--- PASS: "+t.Name()+" ")) {
		t.Fatalf("with mounts: %v\n%s", err, out)
	}
	return true
}
