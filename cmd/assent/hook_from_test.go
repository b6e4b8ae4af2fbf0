package main

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"example.com/assent/approve/api"
	"example.com/assent/cmd/assent/internal/harness"
)

const instructedTeam = `version: 1
team: shop
seats:
  builder: {lab: anthropic, launch: [claude], from: [CLAUDE.md, notes.md], ask: {shell: ["deploy *"]}}
  coder: {lab: openai, launch: [codex], from: [AGENTS.md]}
`

func writeInstructedTeam(t *testing.T, w *harness.World) {
	t.Helper()
	w.Write("assent.yaml", instructedTeam)
	w.Write("AGENTS.md", "one\ntwo\n")
	w.Write("notes.md", "notes\n")
	noError(t, os.Symlink("AGENTS.md", w.Dir+"/CLAUDE.md"))
}

func instructedWorld(t *testing.T) *harness.World {
	t.Helper()
	w := harness.Paired(t)
	writeInstructedTeam(t, w)
	w.Signed("agree")
	return w
}

var editOfFrom = sentCall{program: "claude", tool: "Edit", input: `{"file_path":"AGENTS.md","old_string":"two","new_string":"2"}`}

func TestASignedEditOfAFromFileIsAgreed(t *testing.T) {
	t.Parallel()
	w := instructedWorld(t)
	running, deploy := w.Seat("builder"), words("check --no-wait --seat builder shell deploy")
	approveLink(t, w, w.Run(deploy...).Exits(exitAsk).Link(), "Until revoked")

	link := editOfFrom.ask(t, w)
	expectShown(t, w.Owner.Text(link), "agree to the team shop", "-two\n+2\n", "later runs start from it")
	approveLink(t, w, link)
	w.Run("verify").Refused("changed")
	otherText, otherSession, atTheDesk := editOfFrom, editOfFrom, editOfFrom
	otherText.input, otherSession.session, atTheDesk.event = strings.Replace(editOfFrom.input, `"2"`, `"3"`, 1), "other", "PermissionRequest"
	otherText.ask(t, w)
	otherSession.ask(t, w)
	hookReplied(t, editOfFrom.start(t, w), hookAllows)
	hookReplied(t, atTheDesk.start(t, w), hookAllows)
	editOfFrom.ask(t, w)
	w.Write("AGENTS.md", "one\n2\n")
	w.Run("verify").Yes()
	w.Run(deploy...).Yes()
	running.Run("check", "read", "notes.md").Yes()
	w.Run("log").Yes().Says("AGENTS.md")

	// Another file's change is not signed along with it.
	w.Write("notes.md", "unread\n")
	patch := sentCall{program: "codex", tool: "apply_patch", input: `{"command":"*** Begin Patch\n*** Update File: AGENTS.md\n@@\n-one\n+1\n*** End Patch"}`}.start(t, w)
	approveLink(t, w, patch.Link())
	hookReplied(t, patch, standsAside)
	w.Write("AGENTS.md", "1\n2\n")
	w.Run("verify").Refused("changed").Says("notes.md")
	w.Write("notes.md", "notes\n")
	w.Run("verify").Yes()

	write := sentCall{program: "claude", tool: "Write", input: `{"file_path":"` + w.Dir + `/CLAUDE.md","content":"new\n"}`}
	link = write.ask(t, w)
	expectShown(t, w.Owner.Text(link), "agree to the team shop")
	approveLink(t, w, link)
	noError(t, w.Owner.Revoke("team"))
	hookReplied(t, write.start(t, w), `"deny".*revoked`)
	w.Write("AGENTS.md", "new\n")
	w.Run("verify").Refused("revoked")
}

func TestAnEditOfAFromFileMeetsTheTeamsSigningRule(t *testing.T) {
	t.Parallel()
	w := instructedWorld(t)
	bo := addPhone(t, w, words("devices invite Bo"), w.Owner)
	w.Signed(words("rules set pair --need 2 --of Ada,Bo --team shop --asker-counts")...)
	link := editOfFrom.ask(t, w)
	approveLink(t, w, link)
	w.Run("verify").Yes()
	hook := editOfFrom.start(t, w)
	if hook.Link() != link {
		t.Fatal("the request did not wait for its second signature")
	}
	noError(t, bo.Approve(link))
	hookReplied(t, hook, hookAllows)
	w.Write("AGENTS.md", "one\n2\n")
	w.Run("verify").Yes()
}

func TestAnUncertainEditOfAFromFileAgreesToNothing(t *testing.T) {
	t.Parallel()
	w := instructedWorld(t)
	w.Write("notes.md", "unread\n")
	for _, c := range [][2]string{
		{"Edit", `{"file_path":"notes.md","old_string":"unread","new_string":"still unread"}`},
		{"Edit", `{"file_path":"AGENTS.md","old_string":"deux","new_string":"2"}`},
		{"Write", `{"file_path":"AGENTS.md","content":"password: zq7secretA\n"}`},
		{"Write", `{"file_path":"AGENTS.md","content":"new\n","mode":"append"}`},
		{"Write", `{"file_path":"assent.yaml","content":"version: 1\n"}`},
		{"Bash", `{"command":"echo more >>AGENTS.md"}`},
		{"MultiEdit", `{"file_path":"AGENTS.md","edits":[{"old_string":"two","new_string":"one"},{"old_string":"one","new_string":"1"}]}`},
	} {
		link := sentCall{program: "claude", tool: c[0], input: c[1]}.ask(t, w)
		expectShown(t, w.Owner.Text(link, "Once"), "!agree to the team")
	}
}

func TestThePageSignsAnEditOfAFromFile(t *testing.T) {
	t.Parallel()
	w, phone := pairedInBrowser(t)
	writeInstructedTeam(t, w)
	agreeInBrowser(w, phone, "assent.yaml")
	hook := editOfFrom.start(t, w)
	phone.Open(hook.Link())
	phone.WaitUntil(`document.querySelector("del")?.textContent === "two"`)
	phone.Screenshot("from-edit")
	phone.Click("Approve")
	hookReplied(t, hook, hookAllows)
	w.Write("AGENTS.md", "one\n2\n")
	w.Run("verify").Yes()
}

func TestAResumeBringsBackNoEditOfAFromFile(t *testing.T) {
	t.Parallel()
	w := instructedWorld(t)
	approveLink(t, w, editOfFrom.ask(t, w))
	w.Run("stop").Yes()
	var resume api.Request
	noError(t, w.Owner.Call("/v1/resume", struct{}{}, &resume))
	approveLink(t, w, resume.URL)
	expectShown(t, w.Owner.Text(editOfFrom.ask(t, w), "Once"), "-two\n+2\n", "!agree to the team")
}

func patchCall(body string) sentCall {
	input, _ := json.Marshal(map[string]string{"command": "*** Begin Patch\n" + body + "*** End Patch"})
	return sentCall{program: "codex", tool: "apply_patch", input: string(input)}
}

func TestEditsOfFromFilesAreAgreedOneAfterAnother(t *testing.T) {
	t.Parallel()
	w := instructedWorld(t)
	w.Write("assent.yaml", instructedTeam+"  helper: {lab: google, launch: [gemini]}\n")
	w.Signed("agree")
	for _, step := range []struct {
		call          sentCall
		agents, notes string
	}{
		{sentCall{program: "claude", tool: "MultiEdit", input: `{"file_path":"AGENTS.md","edits":[{"old_string":"one\n","new_string":""},{"old_string":"two","new_string":"a $& a"}]}`}, "a $& a\n", "notes\n"},
		{sentCall{program: "claude", tool: "Edit", input: `{"file_path":"CLAUDE.md","old_string":"a","new_string":"b","replace_all":true}`}, "b $& b\n", "notes\n"},
		{sentCall{program: "gemini", tool: "replace", input: `{"file_path":"AGENTS.md","instruction":"x","old_string":"b","new_string":"c","allow_multiple":true,"wait_for_previous":true}`}, "c $& c\n", "notes\n"},
		{sentCall{program: "gemini", tool: "write_file", input: `{"file_path":"notes.md","content":"later\n"}`}, "c $& c\n", "later\n"},
		{patchCall("*** Update File: notes.md\n@@\n-later\n+last\n*** Add File: code.go\n+package code\n*** Update File: AGENTS.md\n@@\n-c $& c\n+d\n"), "d\n", "last\n"},
	} {
		hook := step.call.start(t, w)
		expectShown(t, w.Owner.Text(hook.Link()), "agree to the team shop")
		approveLink(t, w, hook.Link())
		if reply := hook.Wait().Yes().Stdout; strings.Contains(reply, "deny") {
			t.Fatalf("%s: %s", step.call.input, reply)
		}
		w.Run("verify").Refused("changed")
		w.Write("AGENTS.md", step.agents)
		w.Write("notes.md", step.notes)
		w.Run("verify").Yes()
	}
	// Nothing that needs a yes of its own comes along unread.
	for _, other := range []string{"*** Add File: .claude/settings.json\n+{}\n", "*** Update File: CLAUDE.md\n@@\n-d\n+f\n", "*** Delete File: notes.md\n", "*** Add File: assent.yaml\n+x\n"} {
		expectShown(t, w.Owner.Text(patchCall("*** Update File: AGENTS.md\n@@\n-d\n+e\n"+other).ask(t, w), "Once"), "!agree to the team")
	}
}

func TestAWaitingEditOfAFromFileBringsNoTeamBack(t *testing.T) {
	t.Parallel()
	w := instructedWorld(t)
	for reason, takeBack := range map[string][]string{"stopped": {"stop"}, "revoked": {"revoke", "assent.yaml"}} {
		link := editOfFrom.ask(t, w)
		w.Run(takeBack...).Yes()
		if w.Owner.Approve(link) == nil {
			t.Errorf("the edit was signed once the team was %s", reason)
		}
		w.Run("verify").Refused(reason)
		w.Signed("agree")
	}
	// Nor does it bring back rules that the owner has replaced since.
	link := editOfFrom.ask(t, w)
	w.Write("assent.yaml", strings.Replace(instructedTeam, "ask:", "deny:", 1))
	w.Signed("agree")
	if w.Owner.Approve(link) == nil {
		t.Error("the edit was signed under an older agreement")
	}
}
