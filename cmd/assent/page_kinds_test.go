package main

import (
	"path/filepath"
	"strings"
	"testing"

	"example.com/assent/cmd/assent/internal/browsertest"
)

// The other tests of the page sign pairings, recoveries, resumes, permits, decisions and memory.
func TestPageSaysWhatEachKindIs(t *testing.T) {
	t.Parallel()
	w, phone := pairedInBrowser(t)
	reads := func(link, meaning string) {
		t.Helper()
		phone.Open(link)
		phone.WaitUntil(`document.querySelector("h1")`)
		if got := browsertest.Eval[string](phone, `(document.querySelector(".meaning") ?? document.body).textContent`); !strings.HasPrefix(got, "You sign "+meaning) {
			t.Fatalf("want %q, and the page says: %.400s", meaning, got)
		}
	}
	signs := func(meaning, line string) {
		t.Helper()
		command := w.Start(words(line)...)
		reads(command.Link(), meaning)
		phone.Click("Approve")
		command.Wait().Yes()
	}

	w.Write("empty", "")
	w.Write("sub/logo.png", "\x00\xff")
	w.Write("saved.md", "\ufeffone\r\ntwo")
	signs("an agreement to 3 files; unread: logo.png.", "agree empty sub/logo.png saved.md")
	w.Write("saved.md", "\ufeffone\r\n\r\nthree")
	w.Write("empty", "no longer\n")
	signs("an agreement to 2 files.", "agree saved.md empty")
	w.Run("revoke", "empty").Yes()
	w.Write("empty", "")
	signs("an agreement to 1 file.", "agree empty")

	team := pageTeam + "    from: [saved.md]\nenvelope: {actions: {run: 1}}\n"
	w.Write("assent.yaml", "\xff\xfe"+strings.Join(strings.Split(strings.ReplaceAll(team, "\n", "\r\n"), ""), "\x00")+"\x00")
	signs("the team shop, with the agent builder.", "agree")
	w.Write("assent.yaml", strings.Replace(team, "[sh]", "[sh]\n    contain: false", 1))
	signs("the team shop, with the agent builder; not sandboxed: builder.", "agree")
	w.Run(words("check --seat builder --run one read a")...).Yes()
	signs("a fresh start of the limits of the team in shop.", "check --seat builder --run one read a")
	signs("a right for builder to create 2 teams.", "allow-create builder --under ../new --teams 2")
	signs("the end of the team in shop", "release")

	w.Write("ship.sh", "DB_PASSWORD=hunter2hunter2 ./migrate\n")
	signs("one run of true; parts of ship.sh are hidden", "exec -- true ship.sh sub/logo.png it's --password=hunter2hunter2")
	signs("one run of true.", "exec -- true "+strings.Repeat("long ", 30))
	startShell(t, w, `git init -q; git -c user.name=é -c user.email=a@example.test commit -q --allow-empty -m "Café"`).Wait().Yes()
	signs("commit ", "agree --commit HEAD --for production")
	signs("a token for the pipeline deploy, to ask about production", "pipeline-token deploy --for production")

	w.Write("rules.yaml", "decisions: {release: {decider: judge}}\n")
	signs("the rules for every team's decisions.", "decide rules rules.yaml")
	signs("to send notifications to webhook", "notify add webhook "+pageProxy(t, w, nil))
	signs("to end notifications to webhook.", "notify remove webhook")
	signs("to keep activity (redacted) for 1.5 days.", "audit settings --keep 36h")
	signs("an export of the records.", "audit export all.jsonl --countersign")
	signs("to delete the activity log so far.", "audit prune")
	signs("the signing rule ship: 1 of 1 person, for audience production", "rules set ship --need 1 --of Owner --for production --asker-counts")
	signs("to remove the signing rule ship.", "rules remove ship")
	signs("to admit the machine ", "connect")
	reads(w.Run(words("devices replace-verifier-key --no-wait")...).Link(), "a new key for the verifier.")

	backup := filepath.Join(w.Root, "assent.backup")
	w.Run("backup", backup).Yes()
	w.Stop()
	w.Run("restore", backup)
	w.Serve()
	phone.Open(w.Origin)
	phone.Click("Sign in")
	phone.Click("Accept the restore from a backup")
	phone.WaitFor("You sign to accept the backup of ")
}
