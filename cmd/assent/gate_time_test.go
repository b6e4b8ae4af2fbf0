package main

import (
	"testing"
	"time"

	"example.com/assent/cmd/assent/internal/harness"
)

// gatedWorldWithClock starts at the next noon, UTC, to keep clear of the turn of the day.
func gatedWorldWithClock(t *testing.T, teamFile string) (w *harness.World, pass func(time.Duration)) {
	t.Parallel()
	w = harness.New(t)
	clock := serveWithClock(t, w, time.Until(time.Now().Truncate(24*time.Hour).Add(36*time.Hour)))
	w.Pair()
	w.Write("assent.yaml", teamFile)
	w.Signed("agree")
	return w, clock.pass
}

func permit(t *testing.T, w *harness.World, label, line string) {
	t.Helper()
	if err := w.Owner.Approve(w.Run("check", "--no-wait", "--seat", "builder", "shell", line).Exits(exitAsk).Link(), label); err != nil {
		t.Fatal(err)
	}
}

func TestPermitsRunOut(t *testing.T) {
	w, pass := gatedWorldWithClock(t, oneSeatTeam)
	permit(t, w, "Once", "make a")
	permit(t, w, "One hour", "make b")
	permit(t, w, "Until revoked", "make c")
	pass(50 * time.Minute)
	w.Run("explain", "--seat", "builder", "shell", "make a").Yes()
	w.Run("check", "--seat", "builder", "shell", "make b -j2").Yes()
	pass(11 * time.Minute)
	w.Run("explain", "--seat", "builder", "shell", "make a").Exits(exitAsk)
	w.Run("explain", "--seat", "builder", "shell", "make b").Exits(exitAsk)
	w.Run("check", "--seat", "builder", "shell", "make c").Yes()
}

func TestAnUnattendedTeamWaitsForItsOwner(t *testing.T) {
	w, pass := gatedWorldWithClock(t, oneSeatTeam+"envelope: {unattended: 10h}\n")
	read := []string{"check", "--no-wait", "--seat", "builder", "read", "a"}
	pass(8 * time.Hour)
	permit(t, w, "Once", "make")
	pass(9*time.Hour + 10*time.Minute)
	w.Run(read...).Yes().Says("Warning", "of 10 hours")
	pass(time.Hour)
	if err := w.Owner.Approve(w.Run(read...).Exits(exitAsk).Says("Renew the limits").Link()); err != nil {
		t.Fatal(err)
	}
	w.Run(read...).Yes()
}

func TestANewDayStartsTheDailyCountAfresh(t *testing.T) {
	w, pass := gatedWorldWithClock(t, oneSeatTeam+"envelope: {actions: {day: 2, run: 3}}\n")
	if allowed := allowedOf(w, 3, "--run", "one", "read", "a"); allowed != 2 {
		t.Errorf("%d checks were allowed on the first day", allowed)
	}
	pass(24 * time.Hour)
	if allowed := allowedOf(w, 3, "--run", "one", "read", "a"); allowed != 1 {
		t.Errorf("%d checks were allowed on the second day of the run", allowed)
	}
}

func TestNoRenewalAdmitsACostOverTheLimit(t *testing.T) {
	w, _ := gatedWorldWithClock(t, oneSeatTeam+"envelope: {spend: {day: 50}}\n")
	spend := func(cost string) harness.Result {
		return w.Run(words("check --json --no-wait --seat builder read a --cost " + cost)...)
	}
	spend("50.01").Refused("envelope")
	spend("30").Exits(0)
	noError(t, w.Owner.Approve(spend("50").Exits(exitAsk).Link()))
	spend("5000").Refused("envelope")
	spend("50").Exits(0)
}
