package main

import (
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"example.com/assent/cmd/assent/internal/browsertest"
	"example.com/assent/cmd/assent/internal/cli"
	"example.com/assent/cmd/assent/internal/harness"
)

// jargon finds what means nothing without the manual: our own terms, raw codes, Go's durations and patterns of choices.
var jargon = regexp.MustCompile(`(?i)(^|[^-\w/])(ledger|digest|landed|claimed|weighty|voices|envelope|permits?|statements?|audiences?|hooked|stale|` +
	`not_listed|unknown_seat|rolled_back|someone on|; (seen|told))\b|\d[hm]\d+[ms]|\{[^{} ]*,[^{} ]*\}`)

// links end in random letters.
var links = regexp.MustCompile(`https?://\S+`)

// quotedLines are the lines of a file or command, which the terminal shows as they are.
var quotedLines = regexp.MustCompile(`(?m)^│.*`)

func expectPlain(t *testing.T, where, text string) {
	t.Helper()
	if word := jargon.FindString(links.ReplaceAllString(text, "")); word != "" {
		t.Errorf("%s says %q:\n%s", where, word, text)
	}
}

// expectPlainPage leaves out the files, commands and signed bytes, which are shown as they are.
func expectPlainPage(t *testing.T, phone *browsertest.Device, name string) {
	t.Helper()
	phone.Screenshot("words-" + name)
	text := browsertest.Eval[string](phone, `(() => {
		const exact = [...document.querySelectorAll(".lines")];
		exact.forEach((each) => each.style.display = "none");
		const text = document.body.innerText;
		exact.forEach((each) => each.style.display = "");
		return text;
	})()`)
	expectPlain(t, "the page ("+name+")", text)
	expectShown(t, text, "!`")
}

func TestThePageUsesPlainWords(t *testing.T) {
	t.Parallel()
	w, phone := pairedInBrowser(t)
	w.Write("config.yml", "host: db\nport: 5432\n")
	w.Write("assent.yaml", wordsTeam)
	agree := w.Start("agree")
	phone.Open(agree.Link())
	phone.WaitFor("Agree to the team shop")
	expectPlainPage(t, phone, "team")
	phone.Click("Approve")
	agree.Wait().Yes()

	push := w.Start("check", "--seat", "builder", "shell", "git push origin main")
	phone.Open(push.Link())
	phone.WaitFor("Pushing always asks.")
	expectPlainPage(t, phone, "push")
	expectShown(t, browsertest.Eval[string](phone, "document.body.innerText"), "!ask.shell")
	expectShown(t, browsertest.Eval[string](phone, `document.querySelector(".source").textContent`), `ask.shell "git push *"`)
	phone.Click("One hour")
	phone.WaitFor("Without this signature, pushing always asks.")
	expectPlainPage(t, phone, "push-hour")
	phone.Click("Approve")
	push.Wait().Yes()

	edit := sentCall{program: "gemini", tool: "replace", input: `{"file_path":"config.yml","instruction":"Use the new port","old_string":"5432","new_string":"6543"}`}.start(t, w)
	phone.Open(edit.Link())
	phone.WaitFor("port: 6543")
	expectPlainPage(t, phone, "edit")
	if !browsertest.Eval[bool](phone, `document.querySelector(".line.add").getBoundingClientRect().bottom < document.querySelector(".choices").getBoundingClientRect().top`) {
		t.Error("the change is not on the first screen")
	}
	phone.Click("Decline")
	edit.Wait()

	w.Run("check", "--seat", "reader", "shell", "make").Refused("not_listed")
	phone.SignIn(w.Origin)
	phone.WaitFor("in force")
	expectPlainPage(t, phone, "start")
	for _, title := range browsertest.Eval[[]string](phone, `import("/sections.js").then((m) => m.sections.filter((s) => !s.onStart).map((s) => s.title))`) {
		phone.Click("More")
		phone.WaitFor("Tamper check")
		expectPlainPage(t, phone, "more")
		phone.Click(title)
		expectScreen(phone, title)
		expectPlainPage(t, phone, title)
	}
}

func TestTheTerminalUsesPlainWords(t *testing.T) {
	t.Parallel()
	w := harness.Paired(t)
	w.Write("assent.yaml", wordsTeam)
	expect := func(r harness.Result) {
		t.Helper()
		expectPlain(t, "the terminal", quotedLines.ReplaceAllString(r.Stdout+r.Stderr, ""))
	}
	expect(w.Signed("agree"))
	expect(w.Signed("check", "--seat", "builder", "shell", "git push origin main"))
	expect(w.Run("check", "--seat", "builder", "read", "~/.ssh/id").Refused("denied"))
	expect(w.Run("check", "--seat", "reader", "shell", "make").Refused("not_listed"))
	expect(w.Run("check", "--seat", "nobody", "shell", "make").Refused("unknown_seat"))
	expect(w.Run("explain", "--seat", "builder", "shell", "make").Exits(4))
	for _, command := range []string{"status", "log", "doctor", "devices", "audit verify", "revoke assent.yaml", "verify", "log"} {
		expect(w.Run(strings.Fields(command)...))
	}
}

func TestHelpUsesPlainWords(t *testing.T) {
	t.Parallel()
	var walk func(*cobra.Command)
	walk = func(command *cobra.Command) {
		expectPlain(t, "the help of "+command.CommandPath(), strings.Join([]string{command.Use, command.Short, command.Long, command.Example, command.Flags().FlagUsages()}, "\n"))
		for _, below := range command.Commands() {
			walk(below)
		}
	}
	walk(rootCommand(&cli.App{}))
}

const wordsTeam = `version: 1
team: shop
envelope: {unattended: 90m, actions: 1000}
seats:
  builder:
    lab: anthropic
    launch: [gemini]
    allow: {shell: ["go {build,test} *"]}
    ask: {shell: ["git push *"], write: [config.yml]}
    deny: {read: ["~/.{ssh,aws}/**"]}
  reader:
    lab: openai
    launch: [codex]
    mode: read-only
`
