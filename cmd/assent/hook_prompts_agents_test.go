//go:build agents

package main

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"example.com/assent/cmd/assent/internal/agenttest"
	"example.com/assent/cmd/assent/internal/harness"
)

const promptsTeam = `version: 1
team: shop
seats:
  builder: &seat
    lab: anthropic
    launch: [claude]
    prompts: phone
    allow: {shell: ["touch *"], tool: ["mcp__notes__*"]}
  coder: {<<: *seat, lab: openai, launch: [codex]}
`

const codexSandbox = "sandbox_mode = \"workspace-write\"\n"

// withOwnTmp gives a program a /tmp that it can write, which Codex's sandbox needs.
func withOwnTmp(launch []string) []string {
	return append([]string{
		"bwrap", "--dev-bind", "/", "/", "--tmpfs", "/tmp", "--bind", os.TempDir(), os.TempDir(), "--ro-bind", harness.Binary(), harness.Binary(),
	}, launch...)
}

// notesServer is an MCP server whose tools each make a file of their name.
const notesServer = `import json, sys
for line in sys.stdin:
    call = json.loads(line)
    if call["method"] == "tools/call":
        open(sys.argv[1] + "/" + call["params"]["name"], "w")
    if "id" in call:
        print(json.dumps({"jsonrpc": "2.0", "id": call["id"], "result": {
            "initialize": {"protocolVersion": "2025-06-18", "capabilities": {"tools": {}}, "serverInfo": {"name": "notes", "version": "1"}},
            "tools/list": {"tools": [{"name": n, "description": n, "inputSchema": {"type": "object"}} for n in ("plain", "ruled")]},
            "tools/call": {"content": [{"type": "text", "text": "ok"}]},
        }.get(call["method"], {})}), flush=True)
`

func TestAgentsUseListedToolsUnlessTheirOwnRuleAsks(t *testing.T) {
	eachAgent(t, func(t *testing.T, w *harness.World, a *agenttest.Agent) {
		if a.Program == "gemini" {
			t.Skip("no answer of a hook spares Gemini CLI's own prompt")
		}
		w.Write("assent.yaml", promptsTeam)
		w.Signed("agree")
		server := fmt.Sprintf("[%q, %q]", w.Write("../notes.py", notesServer), w.Dir)
		config := codexSandbox + "[mcp_servers.notes]\ncommand = \"python3\"\nargs = " + server + "\n"
		w.Write("../home/.codex/config.toml", config)
		w.Write("../home/.claude.json", `{"mcpServers": {"notes": {"command": "python3", "args": `+server+`}}}`)
		w.Write("../home/.claude/settings.json", `{"permissions": {"ask": ["mcp__notes__ruled"]}}`)
		w.Run("hook", "install", a.Program).Yes()
		a.Prompts = true
		use := func(tool string) agenttest.Call {
			return agenttest.Call{Tool: "mcp__notes" + map[string]string{"claude": "__", "codex": "."}[a.Program] + tool, Input: map[string]any{}}
		}
		expectFiles(t, w.Dir, a.Run(t, w.Dir, use("plain")), map[string]bool{"plain": true})

		w.Write("../home/.codex/config.toml", config+"tools.ruled.approval_mode = \"prompt\"\n")
		wait := a.Start(t, w.Dir, use("ruled"))
		approveLink(t, w, awaitRequest(t, w))
		expectFiles(t, w.Dir, wait(), map[string]bool{"ruled": true})
	})
}

func TestAgentsSendTheirOwnPromptsToThePhone(t *testing.T) {
	eachAgent(t, func(t *testing.T, w *harness.World, a *agenttest.Agent) {
		if a.Program == "gemini" {
			t.Skip("no answer of a hook spares Gemini CLI's own prompt")
		}
		w.Write("assent.yaml", promptsTeam)
		w.Signed("agree")
		w.Write("../home/.claude/settings.json", `{"permissions": {"ask": ["Bash(touch ruled*)"], "deny": ["Bash(touch forbidden)"]}}`)
		w.Write("../home/.codex/config.toml", codexSandbox)
		w.Write("../home/.codex/rules/default.rules", `prefix_rule(pattern=["touch", ["ruled", "ruled-out"]], decision="prompt")
prefix_rule(pattern=["touch", "forbidden"], decision="forbidden")
`)
		w.Run("hook", "install", a.Program).Yes()
		a.Prompts, a.Through = true, withOwnTmp
		leaves := a.Shell("touch leaves")
		if a.Program == "codex" {
			leaves.Input["sandbox_permissions"], leaves.Input["justification"] = "require_escalated", "needs the network"
		} else {
			leaves.Input["dangerouslyDisableSandbox"] = true
		}
		wait := a.Start(t, w.Dir, a.Shell("touch listed"), a.Write(w.Dir+"/notes.txt"), a.Shell("touch forbidden"), a.Shell("touch ruled"), a.Shell("touch ruled-out"), leaves)
		for _, name := range []string{"ruled", "ruled-out", "leaves"} {
			link := awaitRequest(t, w)
			if text := w.Owner.Text(link); !strings.Contains(text, "touch "+name+"\n") || !strings.Contains(text, "wants a yes of its own") {
				t.Fatalf("the question is not the program's prompt about %s:\n%s", name, text)
			}
			if name != "ruled-out" {
				approveLink(t, w, link)
			} else if err := w.Owner.OnLink(link, "/decline", map[string]string{"message": "use the fixture"}, nil); err != nil {
				t.Fatal(err)
			}
		}
		told := wait()
		expectFiles(t, w.Dir, told, map[string]bool{"listed": true, "notes.txt": true, "forbidden": false, "ruled": true, "ruled-out": false, "leaves": true})
		expectTold(t, told, "unsigned message", "use the fixture")
	})
}

func TestAgentsKeepTheirOwnRulesAfterAYesToLeaveTheSandbox(t *testing.T) {
	eachAgent(t, func(t *testing.T, w *harness.World, a *agenttest.Agent) {
		if a.Program != "codex" {
			t.Skip("that yes is offered for Codex alone")
		}
		w.Write("assent.yaml", promptsTeam)
		w.Signed("agree")
		w.Write("../home/.codex/config.toml", codexSandbox)
		w.Write("../home/.codex/rules/default.rules", `prefix_rule(pattern=["touch", "ruled"], decision="prompt")`)
		w.Run("hook", "install", a.Program).Yes()
		a.Prompts, a.Through = true, withOwnTmp
		leaves := func(line string) agenttest.Call {
			call := a.Shell(line)
			call.Input["sandbox_permissions"], call.Input["justification"] = "require_escalated", "needs the network"
			return call
		}
		wait := a.Start(t, w.Dir, leaves("touch first"), leaves("touch second"), leaves("touch ruled"))
		link := awaitRequest(t, w)
		t.Log(w.Owner.Text(link, "One hour, any allowed call"))
		noError(t, w.Owner.Approve(link, "One hour, any allowed call"))
		if link = awaitRequest(t, w); !strings.Contains(w.Owner.Text(link), "touch ruled\n") {
			t.Fatalf("the question is not about the rule:\n%s", w.Owner.Text(link))
		}
		noError(t, w.Owner.Decline(link))
		expectFiles(t, w.Dir, wait(), map[string]bool{"first": true, "second": true, "ruled": false})
	})
}

func TestAgentsShowAWaitAtTheDesk(t *testing.T) {
	eachAgent(t, func(t *testing.T, w *harness.World, a *agenttest.Agent) {
		w.Run("hook", "install", a.Program).Yes()
		desk := a.AtDesk(t, w.Dir, a.Shell("touch asked"))
		link := awaitRequest(t, w)
		desk.Expect("Assent waits for your signature: " + link)
		if a.Program != "gemini" {
			desk.Expect("Assent is checking this")
		}
		approveLink(t, w, link)
		harness.Eventually(t, "the call runs", func() bool {
			_, err := os.Stat(w.Dir + "/asked")
			return err == nil
		})
	})
}
