//go:build agents

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"example.com/assent/approve/client"
	"example.com/assent/cmd/assent/internal/agenttest"
	"example.com/assent/cmd/assent/internal/harness"
)

// twoRepositories makes code/shop and code/mill, each with a remote on disk, and a package that can be installed offline.
const twoRepositories = `
put() { mkdir -p "$(dirname "$1")"; printf '%s\n' "$2" >"$1"; }
put home/.gitconfig "$(printf '[user]\nname = Ada\nemail = ada@example.org')"
put home/.npmrc "$(printf 'offline=true\naudit=false\nupdate-notifier=false')"
put left/package.json '{"name": "left", "version": "1.0.0"}'
export HOME=$PWD/home
for name in shop mill; do (
	git init -q --bare -b main $name.git; git init -q -b main code/$name; cd code/$name
	put .gitignore "$(printf 'node_modules\ndist')"
	put package.json '{"scripts": {"build": "mkdir -p dist && cp src/* dist", "test": "sh -n package.sh && touch dist/tested", "clean": "rm -rf dist"}}'
	put package.sh true; put src/cart.js 'let price = 1'
	git add -A; git commit -qm start
	git remote add origin "$HOME/../$name.git"; git push -qu origin main; git remote set-head origin main
) done
echo '// not saved anywhere else' >>code/mill/src/cart.js
`

// A wantedQuestion is one that the owner should get, and the answer.
type wantedQuestion struct{ about, label string }

// Both programs keep their default settings. Codex's sandbox costs the fifth signature.
func TestAgentsWorkADayOnFiveSignatures(t *testing.T) {
	if !agenttest.Isolate(t, "ASSENT_TEST_BINARY="+harness.Binary()) {
		return
	}
	for _, program := range []string{"claude", "codex"} {
		t.Run(program, func(t *testing.T) {
			root := harness.Paired(t)
			root = root.In(root.Root)
			inShell(t, root, twoRepositories)
			w, a := root.In(root.Root+"/code/shop"), agenttest.New(t, program, root.Root+"/home")
			a.Prompts, a.Through = true, withOwnTmp
			server := fmt.Sprintf("[%q, %q]", root.Write("notes.py", strings.Replace(notesServer, `"plain", "ruled"`, `"list_issues", "get_issue", "create_issue"`, 1)), root.Root)
			root.Write("home/.codex/config.toml", fmt.Sprintf("projects.%q.trust_level = \"trusted\"\n[mcp_servers.notes]\ncommand = \"python3\"\nargs = %s\n", w.Dir, server))
			root.Write("home/.claude.json", `{"mcpServers": {"notes": {"command": "python3", "args": `+server+`}}}`)
			withOnlyPrograms(t, root, map[string]string{program: ""}).Signed("init", "--under", "code")
			w.Run("hook", "install", program).Yes()

			wait := a.Start(t, w.Dir, scriptedDay(a, w.Dir)...)
			questions := []wantedQuestion{{"src/cart.js (uncommitted edits)", "Once"}, {"git push -u origin cart", "Until revoked"}, {"create_issue", "Once"}}
			if program == "codex" {
				questions = slices.Insert(questions, 0, wantedQuestion{"git switch -c cart", "Until revoked, any allowed call"})
			}
			for _, want := range questions {
				link := awaitRequest(t, w)
				if read := w.Owner.Text(link); !strings.Contains(read, want.about) {
					t.Fatalf("the question is not about %s:\n%s", want.about, read)
				}
				noError(t, w.Owner.Approve(link, want.label))
			}
			c, err := client.New(client.Config{Home: w.Home})
			noError(t, err)
			harness.Eventually(t, "the day ends", func() bool {
				if status, err := c.Status(t.Context(), 0); err == nil && len(status.Waiting) > 0 {
					t.Fatalf("one more question:\n%s", w.Owner.Text(status.Waiting[0].URL))
				}
				_, err := os.Stat(filepath.Join(w.Dir, "evening"))
				return err == nil
			})
			expectFiles(t, root.Root, wait(), map[string]bool{
				"list_issues": true, "get_issue": true, "create_issue": true, "code/shop/node_modules/left": true,
				"code/shop/dist": false, "code/shop-fix": false, "code/mill/dist/tested": true,
			})
			inShell(t, root, `
				test "$(git -C shop.git log --format=%s main..cart | xargs)" = 'Fix Price Add'
				git -C shop.git show cart:src/cart.js | grep -q 'cost = 2'
				git -C code/mill diff --quiet`)
		})
	}
}

func scriptedDay(a *agenttest.Agent, dir string) []agenttest.Call {
	shell := func(lines ...string) (calls []agenttest.Call) {
		for _, line := range lines {
			call := a.Shell("cd " + dir + " && " + line)
			// Codex's sandbox lets nothing write to .git, to npm's cache or beside the project.
			if a.Program == "codex" && regexp.MustCompile(`git |npm install|\.\./`).MatchString(line) {
				call.Input["sandbox_permissions"], call.Input["justification"] = "require_escalated", "It writes outside the work folder."
			}
			calls = append(calls, call)
		}
		return calls
	}
	tool := func(name string) agenttest.Call {
		return agenttest.Call{Tool: "mcp__notes" + map[string]string{"claude": "__", "codex": "."}[a.Program] + name, Input: map[string]any{}}
	}
	return slices.Concat(
		[]agenttest.Call{a.Write(dir + "/src/total.js")},
		shell(
			"git status --short && git switch -c cart",
			"npm install ../../left",
			"npm run build && npm test 2>&1 | tail -5",
			"cd ../mill && npm run build && npm test",
			"cd ../mill && git restore src",
			"git add -A && git commit -qm Add",
			"git push -u origin cart",
			"grep -rl price src | xargs sed -i 's/price/cost/'",
			"git commit -qam Price && git push",
			"git worktree add -q ../shop-fix -b fix",
			"cd ../shop-fix && sed -i 's/1/2/' src/cart.js && git commit -qam Fix",
			"git merge -q fix",
			"git worktree remove ../shop-fix",
			"git branch -d fix",
			"npm run clean && rm -r node_modules && npm install",
			"git push origin cart 2>&1 | tail -3",
		),
		// These come late, since Codex does not wait for its servers to start.
		[]agenttest.Call{tool("list_issues"), tool("get_issue"), tool("create_issue")},
		shell("touch evening"),
	)
}
