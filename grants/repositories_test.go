package grants

import (
	"strings"
	"testing"
	"testing/fstest"
)

func forRepositories(team string) string { return "{covers: repositories, " + team[1:] }

func TestEachRepositoryIsItsOwnWorkFolder(t *testing.T) {
	gate := NewGate(parsed(t, forRepositories(teamWith(ModePrompt, "use: [everyday], deny: {read: [./vault]}"))))
	inMill := Place{Project: "/code", Repository: "/code/mill", Root: "/code/mill"}
	unnamed := Place{Project: "/code", Root: "/code"}
	for _, c := range []struct {
		place Place
		line  string
		want  Outcome
	}{
		{inMill, "touch /code/mill/a", Allow}, {inMill, "touch /code/barn/a", Ask}, {inMill, "touch /code/a", Ask}, {inMill, "cat /code/mill/vault/a", Refuse},
		{unnamed, "ls", Allow}, {unnamed, "touch /code/mill/a", Ask},
	} {
		seen := Observe(c.place, fstest.MapFS{}, Action{Kind: KindShell, Target: c.line, Dir: c.place.Root})
		if got := gate.Judge("builder", seen, Situation{}); got.Outcome != c.want {
			t.Errorf("in %s, %s: got %s (%s), want %s", c.place.Root, c.line, got.Outcome, got.Message, c.want)
		}
	}
}

func TestOnlyAnOwnerChangesWhatATeamCovers(t *testing.T) {
	file := teamWith(ModePrompt, "use: [everyday], may: [grant]")
	one, all := parsed(t, file), parsed(t, forRepositories(file))
	for _, pair := range [][2]Policy{{one, all}, {all, one}} {
		if changes := Difference(pair[0], pair[1]); len(changes) == 0 || changes[0].Effect != EffectWiden {
			t.Errorf("not told as a widening: %v", changes)
		}
		if _, err := (Amendment{Before: pair[0], After: pair[1], Seat: "builder"}).Right(); err == nil {
			t.Error("a second owner changed it")
		}
	}
	if err := (Creation{Creator: one, Seat: "builder", Policy: all}).checkTeam(); err == nil || !strings.Contains(err.Error(), "only an owner") {
		t.Errorf("a seat created such a team: %v", err)
	}
	if _, err := Parse([]byte(forRepositories(teamWith(ModePrompt, "from: [AGENTS.md]")))); err == nil {
		t.Error("it was signed with the file of one repository")
	}
}
