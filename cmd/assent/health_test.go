package main

import (
	"fmt"
	"os"
	"strings"
	"syscall"
	"testing"

	"example.com/assent/cmd/assent/internal/harness"
)

func TestAFrozenVerifierIsNamedAndReplaced(t *testing.T) {
	t.Parallel()
	w := hookedWorld(t)
	t.Cleanup(func() { w.Run("service", "stop").Yes() })
	w.Verifier.Signal(syscall.SIGSTOP)
	hook := startHook(t, w, "claude-shell", "go test ./...")
	for _, p := range []*harness.Process{w.Start("service", "status"), w.Start("service", "start"), w.Start("verify")} {
		p.Wait().Refused("unreachable").Says("frozen", "assent service restart")
	}
	hookReplied(t, hook, `:"deny".*"systemMessage":".*frozen.*assent service restart`)
	w.Run("service", "restart").Yes()
	w.Run("verify").Yes()
}

func TestWithoutAVerifierTheOwnerIsToldAndNoneIsStarted(t *testing.T) {
	t.Parallel()
	w := hookedWorld(t)
	w.Kill()
	for payload, forOwner := range map[string]string{"claude-shell": "systemMessage", "codex-shell": "systemMessage", "gemini-shell": "systemMessage", "cursor-shell": "user_message"} {
		reply := hookSays(t, w, payload, "assent service start", `"`+forOwner+`":"Assent refuses every call.*assent service start`).Says(`:"deny"`, "tell the owner")
		if strings.Count(reply.Stdout, "assent service start") != 1 {
			t.Errorf("the agent is told to start it: %s", reply)
		}
	}
	w.Run("service", "status").Refused("unreachable")
}

func TestTheVerifierTakesNoVariablesFromAnAgent(t *testing.T) {
	t.Parallel()
	needLinux(t, "it reads /proc")
	w := worldWithService(t).With("ANTHROPIC_API_KEY=secret", "NO_PROXY=example.org")
	environment := func(started harness.Result) string {
		data, err := os.ReadFile(fmt.Sprintf("/proc/%.0f/environ", started.Yes().JSON()["pid"]))
		noError(t, err)
		return string(data)
	}
	if got := environment(w.Run("service", "start", "--listen", loopbackPort(w.Port), "--json")); strings.Contains(got, "secret") || !strings.Contains(got, "NO_PROXY=example.org") {
		t.Errorf("from the owner's shell it has %q", got)
	}
	if got := environment(w.With("CLAUDECODE=1").Run("service", "restart", "--json")); got != "ASSENT_HOME="+w.Home+"\x00" {
		t.Errorf("from an agent's shell it has %q", got)
	}
}
