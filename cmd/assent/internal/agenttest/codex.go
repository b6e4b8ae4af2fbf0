//go:build agents

package agenttest

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// TrustHooks records the trust that a user gives with /hooks, under the keys that Codex itself reports.
func (a *Agent) TrustHooks(t *testing.T, dir, config string) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), filepath.Join(os.Getenv(installVar), "node_modules", ".bin", "codex"), "app-server")
	cmd.Dir, cmd.Env = dir, append([]string{"PATH=" + os.Getenv("PATH"), "HOME=" + a.Home}, a.Env...)
	in, _ := cmd.StdinPipe()
	out, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	defer func() { in.Close(); _ = cmd.Wait() }()
	fmt.Fprintf(in, `{"id":1,"method":"initialize","params":{"clientInfo":{"name":"test","version":"1"}}}
{"method":"initialized"}
{"id":2,"method":"hooks/list","params":{"cwds":[%q]}}
`, dir)
	var reply struct {
		ID     int
		Result struct {
			Data []struct {
				Hooks []struct{ Key, CurrentHash string }
			}
		}
	}
	for replies := json.NewDecoder(out); reply.ID != 2; {
		if err := replies.Decode(&reply); err != nil {
			t.Fatal(err)
		}
	}
	var text string
	for _, h := range reply.Result.Data[0].Hooks {
		text += fmt.Sprintf("[hooks.state.%q]\ntrusted_hash = %q\n", h.Key, h.CurrentHash)
	}
	writeFile(t, config, text)
	a.Untrusted = true
}
