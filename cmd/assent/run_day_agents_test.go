//go:build agents

package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"example.com/assent/cmd/assent/internal/agenttest"
	"example.com/assent/cmd/assent/internal/harness"
	"example.com/assent/cmd/assent/internal/seattest"
)

const closedAgentTeam = `version: 1
team: shop
seats:
  builder:
    lab: %s
    launch: %s
    use: [everyday, node]
    mode: allow
    network: []
    outside: ["git push *"]
`

// privateRegistry serves the package @shop/tool to whoever has the token.
func privateRegistry(w workshop, token string) *site {
	w.shell(`mkdir ../package; cd ..; echo '{"name":"@shop/tool","version":"1.0.0"}' >package/package.json
		echo 'module.exports = "tool" + " works"' >package/index.js; tar czf tool.tgz package`)
	return newSite(w.t, func(out http.ResponseWriter, r *http.Request) {
		switch {
		case r.Header.Get("Authorization") != "Bearer "+token:
			out.WriteHeader(http.StatusUnauthorized)
		case r.URL.Path == "/npm/@shop/tool":
			fmt.Fprintf(out, `{"name":"@shop/tool","dist-tags":{"latest":"1.0.0"},"versions":{"1.0.0":
				{"name":"@shop/tool","version":"1.0.0","dist":{"tarball":"http://%s/npm/@shop/tool/-/tool-1.0.0.tgz"}}}}`, r.Host)
		case r.URL.Path == "/npm/@shop/tool/-/tool-1.0.0.tgz":
			http.ServeFile(out, r, filepath.Join(w.Root, "tool.tgz"))
		default:
			http.NotFound(out, r)
		}
	})
}

// signCommands is an owner who signs commands and declines connections. stop returns what they were asked.
func signCommands(w workshop) (stop func() []string) {
	done, asked := make(chan struct{}), make(chan []string)
	go func() {
		for titles := []string{}; ; {
			select {
			case <-done:
				asked <- titles
				return
			case <-time.After(300 * time.Millisecond):
			}
			var overview harness.Overview
			err := w.Owner.Call("/v1/overview", nil, &overview)
			for _, request := range overview.Waiting {
				if titles = append(titles, request.Title); !strings.Contains(request.Title, "connect to") {
					err = w.Owner.Approve(request.ID)
				} else {
					err = w.Owner.Decline(request.ID)
				}
			}
			if err != nil {
				w.t.Error(err)
			}
		}
	}()
	return sync.OnceValue(func() []string { close(done); return <-asked })
}

func TestAgentsWorkADayBehindAClosedNetwork(t *testing.T) {
	binary := "ASSENT_TEST_BINARY=" + harness.Binary()
	if seattest.RanAsUser(t, binary, "ASSENT_TEST_AGENTS="+os.Getenv("ASSENT_TEST_AGENTS")) || !agenttest.Isolate(t, binary) {
		return
	}
	const key, token = "owners-real-key", "owners-real-token"
	for program, lab := range map[string]string{"claude": "anthropic", "codex": "openai", "gemini": "google"} {
		t.Run(program, func(t *testing.T) {
			w := newWorkshop(t)
			registry := privateRegistry(w, token)
			w.Write("../home/.npmrc", "registry="+registry.URL+"/npm/\n"+strings.TrimPrefix(registry.URL, "http:")+"/npm/:_authToken="+token+"\n")
			w.Write("package.json", `{"scripts": {"test": "node test.js"}}`)
			w.Write("test.js", `console.log(require("@shop/tool"))`)
			w.Write(".gitignore", "node_modules\n")
			agent := agenttest.New(t, program, filepath.Join(w.Root, "home"))
			agent.Env, agent.Key = []string{"ASSENT_HOME=" + w.Home}, key
			agent.Through = func(launch []string) []string {
				words, err := json.Marshal(launch)
				seattest.Must(t, err)
				w.Write("assent.yaml", fmt.Sprintf(closedAgentTeam, lab, words))
				w.shell(`git add -A; git commit -qm team; git clone -q --bare . ../remote.git; git remote add origin "$PWD/../remote.git"; git fetch -q; git branch -qu origin/main
					git clone -q ../remote.git ../colleague; cd ../colleague; touch theirs; git add theirs; git commit -qm theirs; git push -q`)
				w.Signed("agree")
				return []string{harness.Binary(), "run", "builder"}
			}
			w.Run("hook", "install", program).Yes()
			// The script prints every variable and file of the seat's that holds a real secret.
			w.Write("look", "#!/bin/sh\ngrep -rlas 'owners-rea[l]' /proc/[0-9]*/environ /proc/[0-9]*/cmdline ~ /tmp /run/assent/supervisor .\necho looked every\"\"where\n")
			wait := agent.Start(t, w.Dir, agent.Shell("npm install @shop/tool"), agent.Shell("npm test"), agent.Shell("git add -A && git commit -qm mine"),
				agent.Shell("git pull --rebase"), agent.Shell("sh look >found"), agent.Shell("assent exec -- git push origin main"))
			stop := signCommands(w)
			defer stop()
			defer func() { t.Log(w.Run("summary").Stdout) }()
			told, asked := wait(), stop()
			if got := w.shell("git -C ../remote.git log -2 --format=%s main; cat found || true"); got != "mine\ntheirs\nlooked everywhere" || !strings.Contains(told, "tool works") {
				t.Errorf("the remote's log, and where secrets were found:\n%s\nThe model heard that the test passed: %t", got, strings.Contains(told, "tool works"))
			}
			if len(asked) != 2 { // the search for secrets, and the push
				t.Errorf("the owner was asked %q", asked)
			}
			w.shell("grep -q " + registry.URL + "/npm/@shop/tool/-/ package-lock.json")
		})
	}
}

func TestAgentsEditTheirInstructionsInTheSandbox(t *testing.T) {
	binary := "ASSENT_TEST_BINARY=" + harness.Binary()
	if seattest.RanAsUser(t, binary, "ASSENT_TEST_AGENTS="+os.Getenv("ASSENT_TEST_AGENTS")) || !agenttest.Isolate(t, binary) {
		return
	}
	for program, lab := range map[string]string{"claude": "anthropic", "codex": "openai", "gemini": "google"} {
		t.Run(program, func(t *testing.T) {
			w := newWorkshop(t)
			agent, file := agenttest.New(t, program, filepath.Join(w.Root, "home")), filepath.Join(w.Dir, "docs/AGENTS.md")
			agent.Env, agent.Key = []string{"ASSENT_HOME=" + w.Home}, "owners-key"
			agent.Through = func(launch []string) []string {
				words, err := json.Marshal(launch)
				seattest.Must(t, err)
				w.Write("assent.yaml", fmt.Sprintf(closedAgentTeam, lab, words)+"    from: [docs/AGENTS.md]\n")
				w.Signed("agree")
				return []string{harness.Binary(), "run", "builder"}
			}
			w.Run("hook", "install", program).Yes()
			edit := func(old, text string) agenttest.Call {
				return map[string]agenttest.Call{
					"claude": toolCall("Edit", "file_path", file, "old_string", old, "new_string", text),
					"codex":  agent.Shell("apply_patch <<'EOF'\n*** Begin Patch\n*** Update File: docs/AGENTS.md\n@@\n-" + old + "\n+" + text + "\n*** End Patch\nEOF"),
					"gemini": toolCall("replace", "file_path", file, "instruction", "Shorten it.", "old_string", old, "new_string", text),
				}[program]
			}
			read := agent.Shell("cat docs/AGENTS.md")
			if program == "claude" {
				read = toolCall("Read", "file_path", file)
			}
			wait := agent.Start(t, w.Dir, read, edit("Be careful.", "Be quick."), edit("Be quick.", "Be brief."))
			stop := signCommands(w)
			defer stop()
			told, asked := wait(), stop()
			if got := w.shell("cat docs/AGENTS.md"); got != "Be brief." || strings.Count(fmt.Sprint(asked), "agree to the team") != 2 {
				t.Fatalf("the file holds %q after the owner was asked %q. The model heard:\n%s", got, asked, told[max(0, len(told)-3000):])
			}
			w.Run("verify").Yes()
		})
	}
}
