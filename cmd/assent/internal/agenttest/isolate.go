//go:build agents

package agenttest

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const isolatedVar = "ASSENT_TEST_ISOLATED"

// Isolate runs the calling top-level test again under bubblewrap: not as root,
// with loopback only, an empty environment, the machine's files read-only, and
// an /etc of its own that has no agent's settings. It reports whether this
// process is the isolated one; the other should return.
func Isolate(t *testing.T, env ...string) bool {
	t.Helper()
	if os.Getenv(isolatedVar) != "" {
		return true
	}
	if os.Getenv(installVar) == "" {
		t.Fatalf("set %s to the folder where npm installed the agent programs; .ci/run shows how", installVar)
	}
	// Short, because socket paths are made below it.
	scratch, err := os.MkdirTemp("", "agents")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { os.RemoveAll(scratch) })
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	var screenshots []string
	if folder := os.Getenv("SCREENSHOTS"); folder != "" {
		screenshots, env = []string{"--bind", folder, folder}, append(env, "SCREENSHOTS="+folder)
	}
	args := slices.Concat([]string{
		"--unshare-user", "--uid", "1000", "--gid", "1000", "--unshare-net", "--unshare-pid", "--die-with-parent",
		"--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc", "--bind", scratch, scratch,
	}, screenshots, privateEtc(t), []string{self, "-test.v", "-test.run=^" + t.Name() + "$" + subtests()})
	cmd := exec.CommandContext(t.Context(), "bwrap", args...)
	cmd.Env = append(env, isolatedVar+"=1", installVar+"="+os.Getenv(installVar), "PATH="+os.Getenv("PATH"), "HOME="+scratch, "TMPDIR="+scratch)
	output, err := cmd.CombinedOutput()
	t.Logf("%s", output)
	if err != nil || !strings.Contains(string(output), "--- PASS: "+t.Name()) {
		t.Fatalf("the isolated test failed: %v", err)
	}
	return false
}

// subtests is the part of the -run flag that selects subtests.
func subtests() string {
	for _, arg := range os.Args {
		if i := strings.Index(arg, "/"); i >= 0 && strings.HasPrefix(arg, "-test.run=") {
			return arg[i:]
		}
	}
	return ""
}

func privateEtc(t *testing.T) []string {
	entries, err := os.ReadDir("/etc")
	if err != nil {
		t.Fatal(err)
	}
	args := []string{"--tmpfs", "/etc"}
	for _, entry := range entries {
		if !slices.Contains([]string{"claude-code", "codex", "gemini-cli", "cursor"}, entry.Name()) {
			path := filepath.Join("/etc", entry.Name())
			args = append(args, "--ro-bind-try", path, path)
		}
	}
	return args
}
