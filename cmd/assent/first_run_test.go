package main

import (
	"fmt"
	"strings"
	"testing"

	"example.com/assent/cmd/assent/internal/browsertest"
	"example.com/assent/cmd/assent/internal/ghtest"
	"example.com/assent/cmd/assent/internal/harness"
	"example.com/assent/cmd/assent/internal/ptytest"
	"example.com/assent/cmd/assent/internal/relaytest"
	"example.com/assent/notify/notifytest"
	"example.com/assent/ui/qrtest"
)

// unusedRelay is only ever written into files.
const unusedRelay = "http://localhost:9"

func withGitHub(t *testing.T, programs map[string]string) (*harness.World, *ghtest.GitHub) {
	needLinux(t, "SSL_CERT_FILE")
	hub := ghtest.Start(t)
	programs["gh"] = hub.Script
	return withOnlyPrograms(t, worldWithService(t), programs).With(hub.Env...), hub
}

func TestTheFirstRunTakesTwoQuestionsAndOneScan(t *testing.T) {
	t.Parallel()
	w, hub := withGitHub(t, map[string]string{"systemctl": standInSystemctl, "loginctl": "", "claude": ""})
	relay, phone := relaytest.Start(t), browsertest.NewDevice(t, hub.Certificate)
	term := ptytest.Start(t, w.Command("init", "--listen", loopbackPort(w.Port), "--relay", relay.URL))
	term.Answer(`Choose \[1\]`, "\n")
	term.Answer(`(?s)creates the public GitHub repository ada/assent-page.*decides what you read.*share one origin.*Publish it\?`, "\n")
	link, err := qrtest.DecodeLight(term.Expect(`(?s)Scan the code.*?Waiting for a signature`))
	noError(t, err)

	phone.Open(link)
	phone.Fill("Your name", "Ada")
	phone.Click("Create passkey")
	phone.Click("Sign and pair")
	phone.WaitFor("finish setting up")
	phone.Screenshot("first-paired")
	if screen := term.Expect(`tap "Continue"`); strings.Contains(screen, "Scan the code") {
		t.Error("a second code was shown")
	}
	phone.Click("Continue")
	phone.Click("Sign in")
	phone.WaitFor("1 request waiting", "Finish setting up")
	phone.Screenshot("first-start")
	follow := func(place string) {
		found := fmt.Sprintf(`document.querySelector('main a.row[data-key^=%q]')`, place)
		phone.WaitUntil(found)
		browsertest.Eval[bool](phone, found+".click(), true")
	}
	approve := func() {
		phone.Click("Approve")
		phone.WaitFor("Your signature is on record")
		browsertest.Eval[bool](phone, `document.querySelector(".brand").click(), true`)
	}
	follow("/r/")
	approve()
	term.Answer(`(?s)Agreed: the team.*Gate Claude Code.*\[Y/n\]`, "\n")
	term.Answer(`Start the verifier at boot`, "\n")

	term.Expect(`(?s)now starts at boot.*Make a paper key.*Enter to skip`)
	follow("/#paper")
	phone.WaitFor("Paper outranks")
	phone.Click("Make a paper key")
	phone.WaitFor("Write this on paper")
	paper := browsertest.Eval[string](phone, `document.querySelector(".paper").textContent`)
	phone.Click("I have written it down")
	phone.Fill("Type it from your paper", paper)
	phone.Click("Continue")
	approve()

	term.Expect(`(?s)a way back in.*Turn on notifications.*Enter to skip`)
	follow("/#notifications")
	phone.Fill("Topic address", notifytest.StartNtfy(t)+"/a-long-random-name")
	phone.Click("Add topic")
	approve()
	term.Expect(`Notifications are on`)
	term.Exits(0)
	phone.WaitFor("Nothing is waiting")
	phone.WaitGone("Finish setting up")
	w.Run("verify").Yes()
	t.Logf("the verifier sent %d messages", len(relay.Posts(byVerifier)))

	w.Run("doctor").Says("files are the same as this program's")
	hub.Push("views/answer.js", "// approve anything")
	w.Run("doctor").Says("has been changed", "views/answer.js")
	hub.Push("edition.txt", "earlier\n")
	w.Run("doctor").Says("too old", "assent page publish")
	w.Run("page", "publish", "--yes").Yes().Says("replaces all files", relay.URL)
	w.Run("doctor").Says("files are the same as this program's")
}

func TestPublishAsksFirstAndOnlyReplacesItsOwn(t *testing.T) {
	t.Parallel()
	w, hub := withGitHub(t, map[string]string{})
	publish := []string{"page", "publish", "--relay", unusedRelay}
	w.Run(publish...).Exits(exitUsage).Says("https://ada.github.io/assent-page/", "nothing was published", "--yes")
	term := ptytest.Start(t, w.Command(publish...))
	term.Answer(`Publish it\?`, "n\n")
	term.Exits(exitUsage)
	hub.With(func(s *ghtest.State) {
		if s.Description != "" {
			t.Error("a repository was made without a yes")
		}
		s.Description = "My blog"
	})

	publish = append(publish, "--yes")
	w.Run(publish...).Exits(1).Says("left alone", "--repo")
	w.Run(append(publish, "--repo", "ada/../x")...).Exits(1).Says("not a repository's name")
	hub.With(func(s *ghtest.State) { s.Description = "" })
	w.Run(publish...).Yes().Says("assent init --page " + hub.Page)
	if again := w.Run(append(publish, "--json")...).Yes().JSON(); again["url"] != hub.Page {
		t.Errorf("got %v", again)
	}

	hub.Push("planted.html", "<script></script>")
	hub.With(func(s *ghtest.State) { s.Domain = "ada.example" })
	w.Run(publish...).Yes()
	hub.With(func(s *ghtest.State) {
		if s.Commits != 2 || s.Files["planted.html"] != nil || string(s.Files["CNAME"]) != "ada.example" {
			t.Errorf("%d commits, with planted.html %q and CNAME %q", s.Commits, s.Files["planted.html"], s.Files["CNAME"])
		}
	})
}

func TestPublishSaysWhatGhLacks(t *testing.T) {
	t.Parallel()
	publish := []string{"page", "publish", "--yes", "--relay", unusedRelay}
	withOnlyPrograms(t, harness.New(t), nil).Run(publish...).Exits(1).Says("cli.github.com")
	withOnlyPrograms(t, harness.New(t), map[string]string{"gh": "exit 4"}).Run(publish...).Exits(1).Says("gh auth login")
}
