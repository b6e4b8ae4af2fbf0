//go:build agents

package agenttest

import (
	"fmt"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/assent/cmd/assent/internal/harness"
)

// A Desk is a session as a person sees it, in tmux.
type Desk struct {
	t      *testing.T
	socket string
}

// AtDesk starts the program as a person does, past its first-run questions.
func (a *Agent) AtDesk(t *testing.T, dir string, calls ...Call) *Desk {
	t.Helper()
	server := httptest.NewServer(&model{calls: calls})
	t.Cleanup(server.Close)
	args, env := a.launch(server.URL)
	switch a.Program {
	case "claude":
		args = slices.DeleteFunc(args, func(arg string) bool { return arg == "-p" || strings.HasPrefix(arg, "--dangerously") })
		writeFile(t, filepath.Join(a.Home, ".claude.json"), fmt.Sprintf(
			`{"hasCompletedOnboarding": true, "customApiKeyResponses": {"approved": ["dummy"]}, "projects": {%q: {"hasTrustDialogAccepted": true}}}`, dir))
	case "codex":
		args = slices.DeleteFunc(args, func(arg string) bool { return arg == "exec" || arg == "--skip-git-repo-check" })
		writeFile(t, filepath.Join(a.Home, ".codex", "config.toml"), fmt.Sprintf("[projects.%q]\ntrust_level = \"trusted\"\n", dir))
	default:
		args[slices.Index(args, "-p")] = "-i"
	}
	desk := &Desk{t, filepath.Join(a.Home, "tmux")}
	start := exec.Command("tmux", append([]string{"-u", "-S", desk.socket, "new-session", "-d", "-x", "120", "-y", "30"}, args...)...)
	start.Dir, start.Env = dir, append(env, "PATH="+os.Getenv("PATH"), "HOME="+a.Home, "TMPDIR="+t.TempDir(), "SHELL=/bin/bash", "LANG=C.UTF-8")
	if output, err := start.CombinedOutput(); err != nil {
		t.Fatalf("tmux: %v: %s", err, output)
	}
	t.Cleanup(func() {
		t.Log(desk.screen())
		_ = exec.Command("tmux", "-S", desk.socket, "kill-server").Run() // it has ended if the program has
	})
	return desk
}

func (d *Desk) screen() string {
	screen, _ := exec.Command("tmux", "-S", d.socket, "capture-pane", "-p", "-J").CombinedOutput()
	return string(screen)
}

// Expect waits until the text is on the screen.
func (d *Desk) Expect(text string) {
	d.t.Helper()
	harness.Eventually(d.t, "the screen shows "+text, func() bool { return strings.Contains(d.screen(), text) })
	d.t.Log(d.screen())
}
