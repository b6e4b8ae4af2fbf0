package main

import (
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
