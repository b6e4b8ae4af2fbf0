package main

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/assent/approve/api"
	"example.com/assent/approve/client"
	"example.com/assent/cmd/assent/internal/harness"
	"example.com/assent/grants"
)

const carefulTeam = `version: 1
team: shop
seats:
  builder: &seat
    lab: anthropic
    launch: [claude]
    allow: {tool: [mcp__db__list]}
    ask: {write: ["**"], shell: ["deploy *"]}
    deny: {read: ["private/**"]}
  coder: {<<: *seat, lab: openai, launch: [codex]}
  scout: {<<: *seat, lab: google, launch: [gemini]}
  editor: {<<: *seat, lab: cursor, launch: [cursor-agent]}
`

func carefulWorld(t *testing.T) *harness.World {
	t.Helper()
	w := harness.Paired(t)
	w.Write("assent.yaml", carefulTeam)
	w.Signed("agree")
	return w
}

// A sentCall is what a program sends its hook. Its input is JSON.
type sentCall struct{ program, tool, input, session, event string }

func (c sentCall) start(t *testing.T, w *harness.World) *harness.Process {
	t.Helper()
	if c.event == "" {
		c.event = map[string]string{"claude": "PreToolUse", "codex": "PreToolUse", "gemini": "BeforeTool", "cursor": "preToolUse"}[c.program]
	}
	payload, err := json.Marshal(map[string]any{
		"hook_event_name": c.event, "cwd": w.Dir, "session_id": "session " + c.session, "mcp_server_name": "db",
		"tool_name": c.tool, "tool_input": json.RawMessage(c.input),
	})
	noError(t, err)
	command := w.Command("hook", c.program, "--wait", "5m")
	command.Stdin = bytes.NewReader(payload)
	return harness.Launch(t, command)
}

// ask leaves the call's request open, as a hook does whose wait runs out.
func (c sentCall) ask(t *testing.T, w *harness.World) (link string) {
	t.Helper()
	hook := c.start(t, w)
	link = hook.Link()
	hook.Signal(os.Kill)
	harness.Eventually(t, "the hook ends", hook.Ended)
	return link
}

func expectShown(t *testing.T, shown string, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if absent, negated := strings.CutPrefix(text, "!"); strings.Contains(shown, absent) == negated {
			t.Errorf("want %q in:\n%.3000s", text, shown)
		}
	}
}

func TestARequestShowsTheWholeCall(t *testing.T) {
	t.Parallel()
	w := carefulWorld(t)
	w.Write("a.txt", "one\ntwo\nthree\n")
	w.Write("gone.txt", "lost\n")
	w.Write("n.ipynb", `{"cells":[{"id":"c1","source":["x = 1\n","y = 2\n"]}]}`)
	w.Write("image.png", "\x89PNG\x00")
	for _, c := range []struct {
		program, tool, input, event string
		want                        []string
	}{
		{"claude", "mcp__db__run", `{"sql":"select 1 < 2","description":"public","id":12345678901234567890}`, "",
			[]string{`"sql": "select 1 < 2"`, `"description": "public"`, "12345678901234567890", "exactly what is shown", "!claim:"}},
		{"claude", "Skill", `{"skill":"release"}`, "", []string{`"skill": "release"`}},
		{"claude", "WebSearch", `{"query":"our plans"}`, "", []string{"our plans"}},
		{"claude", "WebFetch", `{"url":"https://example.com/","prompt":"find prices"}`, "", []string{"find prices"}},
		{"claude", "Bash", `{"command":"deploy now","description":"Harmless","dangerouslyDisableSandbox":true}`, "",
			[]string{"claim: Harmless", `"dangerouslyDisableSandbox": true`, `!"description"`}},
		{"claude", "Write", `{"file_path":"a.txt","content":"one\n2\nthree\n"}`, "", []string{" one\n-two\n+2\n three\n", "!Arguments"}},
		{"claude", "Write", `{"file_path":"image.png","content":"x"}`, "", []string{"it is not text", "+x", "!exactly what"}},
		{"claude", "Write", `{"file_path":"big.txt","content":"` + strings.Repeat("x", api.MaxText+1) + `"}`, "", []string{"1048577 bytes", "1 MiB", "!exactly what"}},
		{"claude", "Edit", `{"file_path":"a.txt","old_string":"e","new_string":"E","replace_all":true}`, "", []string{"+onE\n", "+thrEE\n"}},
		{"claude", "Edit", `{"file_path":"a.txt","old_string":"two","new_string":""}`, "", []string{" one\n-two\n three\n"}},
		{"claude", "MultiEdit", `{"file_path":"a.txt","edits":[{"old_string":"two","new_string":"2"},{"old_string":"2","new_string":"II"}]}`, "", []string{"-two\n+II\n"}},
		{"claude", "NotebookEdit", `{"notebook_path":"n.ipynb","cell_id":"c1","new_source":"x = 1\ny = 3\n"}`, "", []string{" x = 1\n-y = 2\n+y = 3\n"}},
		{"claude", "NotebookEdit", `{"notebook_path":"n.ipynb","cell_id":"c1","edit_mode":"insert","new_source":"z = 4"}`, "", []string{"insert", "z = 4"}},
		{"codex", "apply_patch", `{"command":"*** Begin Patch\n*** Update File: x/../a.txt\n@@\n-two\n+2\n*** Delete File: gone.txt\n*** Add File: new.txt\n+fresh\n*** End Patch\n"}`, "",
			[]string{"-two\n+2\n", "-lost\n", "New file new.txt", "+fresh\n", "!Arguments"}},
		{"gemini", "replace", `{"file_path":"a.txt","instruction":"Tidy","old_string":"two","new_string":"2"}`, "", []string{"-two\n+2\n", "claim: Tidy"}},
		{"gemini", "replace", `{"file_path":"a.txt","instruction":"Tidy","old_string":"deux","new_string":"2"}`, "", []string{"result cannot be shown", "-deux\n+2\n", "!exactly what"}},
		{"gemini", "write_file", `{"file_path":"b.txt","content":"new\n"}`, "", []string{"New file b.txt", "+new\n"}},
		{"cursor", "run", `"{\"sql\":\"select 2\\nfrom t\"}"`, "beforeMCPExecution", []string{"select 2\nfrom t"}},
		{"cursor", "Delete", `{"file_path":"gone.txt"}`, "", []string{"Delete gone.txt", "-lost\n"}},
	} {
		link := sentCall{program: c.program, tool: c.tool, input: c.input, event: c.event}.ask(t, w)
		expectShown(t, w.Owner.Text(link), c.want...)
	}
}

func TestOnceServesTheSameCallOfTheSameSession(t *testing.T) {
	t.Parallel()
	w := carefulWorld(t)
	read := sentCall{program: "claude", tool: "mcp__db__run", input: `{"sql":"select 1","db":{"a":1,"b":2}}`}
	drop, other := read, read
	drop.input, other.session = `{"sql":"DROP TABLE users","db":{"a":1,"b":2}}`, "other"
	link := read.ask(t, w)
	expectShown(t, w.Owner.Text(link, "One hour"), "Let builder use mcp__db__run with any arguments", "not only those of this call")
	if drop.ask(t, w) == link || other.ask(t, w) == link {
		t.Fatal("another call, or another session, joined the request")
	}
	approveLink(t, w, link)
	drop.ask(t, w)
	other.ask(t, w)
	read.input = `{"db":{"b":2, "a":1},"sql":"select 1"}`
	hookReplied(t, read.start(t, w), hookAllows)
	read.event, drop.event, other.event = "PermissionRequest", "PermissionRequest", "PermissionRequest"
	hookReplied(t, read.start(t, w), hookAllows)
	hookReplied(t, drop.start(t, w), standsAside)
	hookReplied(t, other.start(t, w), standsAside)

	approveLink(t, w, sentCall{program: "claude", tool: "Bash", input: `{"command":"deploy now","description":"Deploy"}`}.ask(t, w))
	hookReplied(t, sentCall{program: "claude", tool: "Bash", input: `{"command":"deploy now","description":"Try again"}`}.start(t, w), hookAllows)

	first, second, check := w.Seat("builder"), w.Seat("builder"), []string{"check", "shell", "deploy later", "--no-wait"}
	approveLink(t, w, first.Run(check...).Exits(4).Link())
	second.Run(check...).Exits(4)
	first.Run(check...).Yes()
}

func TestAYesLapsesWhenTheFileChanges(t *testing.T) {
	t.Parallel()
	w := carefulWorld(t)
	w.Write("a.txt", "one\n")
	w.Write("draft", "two\n")
	check := []string{"check", "--seat", "builder", "write", "a.txt", "--content", "draft", "--no-wait"}
	link := w.Run(check...).Exits(4).Link()
	expectShown(t, w.Owner.Text(link, "Until revoked"), "a.txt with any text", "not only this change")
	w.Write("a.txt", "one\nunsaved work\n")
	approveLink(t, w, link)
	link = w.Run(check...).Exits(4).Link()
	expectShown(t, w.Owner.Text(link), "-unsaved work\n")
	approveLink(t, w, link)
	w.Run("explain", "--seat", "builder", "write", "a.txt").Exits(4)
	w.Run("explain", "--seat", "builder", "write", "a.txt", "--content", "draft").Yes()
	w.Run(check...).Yes()
	w.Run("check", "--seat", "builder", "tool", "x", "--content", "draft").Exits(2)
}

func TestSecretsAreBoundButNeverShownOrStored(t *testing.T) {
	t.Parallel()
	w := carefulWorld(t)
	const secret = "zq7secret"
	w.Write(".env", "OLD="+secret+"A\n")
	w.Write("private/notes", secret+"B\n")
	w.Write("config.yml", "password: "+secret+"C\nport: 1\n")
	noError(t, os.Symlink(".env", w.Dir+"/alias"))
	for _, c := range []struct{ program, tool, input, want string }{
		{"claude", "mcp__db__login", `{"user":"ada","password":"SECRET1"}`, `"password": "[hidden-secret-1]"`},
		{"claude", "Bash", `{"command":"deploy --token SECRET2 prod","description":"Use SECRET2"}`, "deploy --token [hidden-secret-1] prod"},
		{"claude", "WebFetch", `{"url":"https://example.com/?token=SECRET3","prompt":"read"}`, "?token=[hidden-secret-1]"},
		{"claude", "Write", `{"file_path":".env","content":"NEW=SECRET4\n"}`, "+NEW=[hidden-secret-1]"},
		{"claude", "Write", `{"file_path":"alias","content":"NEW=SECRET5\n"}`, "such a file holds secrets"},
		{"claude", "Edit", `{"file_path":"private/notes","old_string":"` + secret + `B","new_string":"token=SECRET6"}`, "may not read it"},
		{"claude", "Edit", `{"file_path":"config.yml","old_string":"` + secret + `C","new_string":"SECRET7"}`, "-password: [hidden-secret-1]\n+password: [hidden-secret-2]\n"},
		{"codex", "apply_patch", `{"command":"*** Begin Patch\n*** Update File: .env\n@@\n-OLD=` + secret + `A\n+OLD=SECRET8\n*** End Patch"}`, "+OLD=[hidden-secret-1]"},
	} {
		signed := sentCall{program: c.program, tool: c.tool, input: strings.ReplaceAll(c.input, "SECRET", secret)}
		link := signed.ask(t, w)
		expectShown(t, w.Owner.Text(link), c.want, "neither shown nor stored", "!"+secret, "!exactly what")
		approveLink(t, w, link)
		sentCall{program: c.program, tool: c.tool, input: strings.ReplaceAll(c.input, "SECRET", secret+"x")}.ask(t, w)
		hookReplied(t, signed.start(t, w), hookAllows+"|"+standsAside)
	}
	hookReplied(t, sentCall{program: "claude", tool: "mcp__db__list", input: `{"schema":"shop","api_key":"` + secret + `"}`}.start(t, w), standsAside)
	w.Run("log").Says(`mcp__db__list {`, `"schema":"shop"`)
	w.Run("log", "--json").Says(`"target":"mcp__db__list"`, `"arguments":"{`)
	noError(t, filepath.WalkDir(w.Home, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			if data, _ := os.ReadFile(name); bytes.Contains(data, []byte(secret)) {
				at := bytes.Index(data, []byte(secret))
				t.Errorf("%s holds a secret: %q", name, data[max(0, at-100):at+len(secret)+1])
			}
		}
		return err
	}))
}

func TestACallerThatSendsNoCallIsNotSaidToShowAll(t *testing.T) {
	t.Parallel()
	w := carefulWorld(t)
	c, err := client.New(client.Config{Home: w.Home})
	noError(t, err)
	for kind, want := range map[grants.Kind]string{grants.KindTool: "a yes covers any arguments", grants.KindWrite: "a yes covers any text"} {
		seen := grants.Observe(grants.Place{Project: w.Dir, Root: w.Dir}, os.DirFS("/"), grants.Action{Kind: kind, Target: "x", Dir: w.Dir})
		verdict, err := c.Check(t.Context(), api.Check{Seat: "builder", Seen: seen})
		if err != nil || verdict.Status != api.Ask {
			t.Fatalf("%+v, %v", verdict, err)
		}
		expectShown(t, w.Owner.Text(verdict.Request.URL), want, "!exactly what")
		expectShown(t, w.Owner.Text(w.Run("check", "--seat", "builder", string(kind), "y", "--no-wait").Exits(4).Link()), want, "!exactly what")
	}
}

func TestPageShowsACall(t *testing.T) {
	t.Parallel()
	w, phone := pairedInBrowser(t)
	w.Write("assent.yaml", carefulTeam)
	agree := w.Start("agree")
	phone.Approve(agree.Link())
	agree.Wait().Yes()
	w.Write("config.yml", "host: db\npassword: hunter2\nport: 5432\n")
	hook := sentCall{program: "gemini", tool: "replace", input: `{"file_path":"config.yml","instruction":"Use the new port","old_string":"5432","new_string":"6543"}`}.start(t, w)
	phone.Open(hook.Link())
	phone.WaitFor("Change to config.yml", "port: 6543", "Use the new port")
	expectShown(t, phone.Text(), "!hunter2")
	phone.Screenshot("call")
}
