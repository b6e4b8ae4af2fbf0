package main

import (
	"os"
	"strings"
	"testing"

	"example.com/assent/cmd/assent/internal/seattest"
)

func TestContainedSeatPushesBySignature(t *testing.T) {
	if ranAsUser(t) {
		return
	}
	w := newContainedWorkshop(t)
	remote := w.Root + "/remote.git"
	w.shell("git init -q --bare " + remote + "; git remote add origin " + remote)
	nothingLanded := func(when string) {
		t.Helper()
		if refs := w.shell("git ls-remote origin"); refs != "" {
			t.Fatalf("%s, the remote has %s", when, refs)
		}
	}
	w.start("builder", "git commit -q --allow-empty -m work; git push origin main").Wait().Exits(128)
	w.start("builder", "assent exec -- git push --force origin main").Wait().Refused("denied")
	w.start("builder", "assent exec --no-wait -- touch x").Wait().Exits(4).Says("inside the sandbox")

	const push = "assent exec -- git push origin main"
	seat := w.start("builder", push)
	seattest.Must(t, w.Owner.Decline(seat.Link()))
	seat.Wait().Refused("declined")
	seat = w.start("builder", push)
	link := seat.Link()
	w.Run("stop").Yes()
	seat.Wait().Refused("stopped")
	if w.Owner.Approve(link) == nil {
		t.Error("the request of a stopped seat could be signed")
	}
	nothingLanded("without a signature")

	w.Signed("agree")
	seat = w.start("builder", push+" && git rev-parse origin/main; assent exec --no-wait -- git push origin main; echo again=$?")
	link, commit := seat.Link(), w.shell("git rev-parse HEAD")
	for _, want := range []string{"Agent builder in shop", remote, commit, "work"} {
		if shown := w.Owner.Text(link); !strings.Contains(shown, want) {
			t.Errorf("the owner is not shown %q:\n%s", want, shown)
		}
	}
	w.shell("git commit -q --allow-empty -m later")
	nothingLanded("while the request waits")
	seattest.Must(t, w.Owner.Approve(link))
	seat.Wait().Says("Signed by Ada", commit+"\n", "again=4")
	if got := w.shell("git -C " + remote + " rev-parse main"); got != commit {
		t.Errorf("the remote has %s, not the signed %s", got, commit)
	}
}

func TestLateSignatureRunsAnOutsideCommandOnce(t *testing.T) {
	if ranAsUser(t) {
		return
	}
	w := newContainedWorkshop(t)
	w.Write("../home/key", "reached outside\n")
	seat := w.start("builder", `try() { assent exec --no-wait --json -- cat ~/key; echo "try$1=$?"; }
		try 1; until test -e signed; do sleep 0.02; done; try 2; try 3`)
	seat.Await("try1=4")
	seattest.Must(t, w.Owner.Approve(seat.Link()))
	w.Write("signed", "")
	if result := seat.Wait().Says("reached outside\ntry2=0", "try3=4"); strings.Count(result.Stdout, "reached outside") != 1 {
		t.Errorf("%s", result)
	}
}

func TestAnOutsideCommandIsCheckedAgainOnceSigned(t *testing.T) {
	if ranAsUser(t) {
		return
	}
	w := newContainedWorkshop(t)
	team := strings.Replace(workshopTeam, `"cat *"`, `"cat *", "tool *", "sh *"`, 1)
	w.Write("assent.yaml", team)
	w.Signed("agree")
	w.shell(`mkdir ../tools; echo '#!/bin/sh' >../tools/tool; chmod +x ../tools/tool; git init -q --bare ../a.git; git init -q --bare ../b.git`)
	w.World = w.With("PATH=" + os.Getenv("PATH") + ":" + w.Root + "/tools")
	w.start("reader", "assent exec -- sh $PWD/deploy.sh").Wait().Refused("denied")
	for _, step := range []struct {
		command   string
		meanwhile func()
	}{
		{"tool x", func() { w.shell("echo true >>../tools/tool") }},
		{"git push " + w.Root + "/a.git main", func() { w.shell("git config --global url." + w.Root + "/b.git.insteadOf " + w.Root + "/a.git") }},
		{"cat docs/AGENTS.md", func() { w.Write("assent.yaml", strings.Replace(team, `"cat *", `, "", 1)); w.Signed("agree") }},
	} {
		seat := w.start("builder", "assent exec -- "+step.command)
		link := seat.Link()
		step.meanwhile()
		seattest.Must(t, w.Owner.Approve(link))
		seat.Wait().Refused("changed")
	}
}
