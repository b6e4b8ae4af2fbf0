package main

import (
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/client"
	"example.com/assent/cmd/assent/internal/harness"
	"example.com/assent/grants"
)

// testdata/format1 was written once, by the first version of these formats, for a
// project in /srv/shop. Every later version must open it as it is. Its keys guard nothing.
const format1 = "testdata/format1"

func TestFormat1DocumentsOpen(t *testing.T) {
	t.Parallel()
	dir, err := filepath.Abs(format1)
	noError(t, err)
	w := harness.New(t).In(dir)
	w.Run(words("receipt verify receipt.json --trust trust.json --file AGENTS.md")...).Yes().Says("signed by Ada")
	w.Run(words("receipt verify commit-receipt.json --trust trust.json --commit 0123456789abcdef0123456789abcdef01234567 --for production")...).Yes().Says("signed by Ada, Bo")
	w.Run(words("audit verify bundle.jsonl --trust trust.json")...).Yes()
}

func TestFormat1LedgerOpens(t *testing.T) {
	t.Parallel()
	w := harness.New(t)
	noError(t, os.CopyFS(w.Home, os.DirFS(filepath.Join(format1, "state"))))
	w.Serve()
	w.Run("audit", "verify").Yes()
	w.Run("rules").Yes().Says("release: 2 of Ada, Bo")
	w.Run("status").Yes().Says("npm run lint *", "Release commit 0123456789ab")
	w.Run("log").Yes().Says("Stop everything", "Accept entry", "Run true", "as stolen")

	c, err := client.New(client.Config{Home: w.Home})
	noError(t, err)
	_, err = c.Verify(t.Context(), []api.File{textFile("/srv/shop/AGENTS.md", "Run the tests.\n")})
	noError(t, err)
	_, err = c.Verify(t.Context(), []api.File{textFile("/srv/shop/revoked.md", "Push whenever you like.\n")})
	wantRefusal(t, err, approve.Revoked, "it was revoked")
	_, err = c.Verify(t.Context(), []api.File{textFile("/srv/shop/stolen.md", "Signed by a thief.\n")})
	wantRefusal(t, err, approve.Revoked, "stolen")

	// The team file still means what was signed.
	text, err := os.ReadFile(filepath.Join(format1, "assent.yaml"))
	noError(t, err)
	policy, err := grants.Parse(text)
	noError(t, err)
	team, err := c.Team(t.Context(), "/srv/shop")
	noError(t, err)
	if changes := grants.Difference(team.Policy, policy); len(changes) > 0 || !reflect.DeepEqual(policy.SeatNames(), []string{"builder", "reviewer"}) {
		t.Errorf("the team file reads differently now: %q", changes)
	}
	place := grants.Place{Project: "/srv/shop", Root: "/srv/shop"}
	for command, want := range map[string]string{"git diff": api.Allowed, "npm run lint -- --fix": api.Allowed, "git push": api.Ask, "cat .env": api.Refused} {
		seen := grants.Observe(place, os.DirFS(t.TempDir()), grants.Action{Kind: grants.KindShell, Target: command, Dir: "/srv/shop"})
		verdict, err := c.Check(t.Context(), api.Check{Seat: "builder", Seen: seen, Explain: true, Pushes: []string{"not described"}})
		if err != nil || verdict.Status != want {
			t.Errorf("%s: got %+v, %v; want %s", command, verdict, err, want)
		}
	}
}
