package decisions

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
)

var (
	stateA = "commit:" + strings.Repeat("a", 40)
	stateB = "commit:" + strings.Repeat("b", 40)
	stateC = "commit:" + strings.Repeat("c", 40)
	start  = time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
)

// In this team a seat's first letter is its lab; builder shares lab p with peer.
func team() map[string]Seat {
	return map[string]Seat{
		"builder": {Lab: "p"}, "peer": {Lab: "P"}, "lead": {Lab: "l", May: []string{"accept", "release"}},
		"a1": {Lab: "a"}, "a2": {Lab: "A"}, "b1": {Lab: "b"}, "b2": {Lab: "b"}, "c1": {Lab: "c"}, "d1": {Lab: "d"},
	}
}

// actor makes people whose name starts with o owners.
func actor(name string) Actor { return Actor{Name: name, Owner: strings.HasPrefix(name, "person:o")} }

func set(rule Rule) *SetRule {
	return &SetRule{Rule: rule, SetBy: []Actor{actor("person:o1")}, SetAt: start}
}

func voices(names string) []string { return strings.Fields(names) }

// A table plays one decision, and does the verifier's part of opening seals.
type table struct {
	*testing.T
	d       *Decision
	now     time.Time
	ballots map[string]Ballot
}

func open(t *testing.T, rule Rule) *table {
	t.Helper()
	if rule.Decider == "" {
		rule.Decider = "lead"
	}
	return openOn(t, "release", set(rule), "builder", team())
}

func openOn(t *testing.T, kind string, rule *SetRule, producer string, seats map[string]Seat) *table {
	t.Helper()
	d, err := Open(Opening{Kind: kind, State: stateA, Producer: producer}, rule, seats, Stamp{actor(producer), start})
	if err != nil {
		t.Fatal(err)
	}
	return &table{t, d, start, map[string]Ballot{}}
}

func (tb *table) try(by string, event Event) error {
	next, err := tb.d.Apply(event, Stamp{actor(by), tb.now})
	if err != nil {
		return err
	}
	tb.d = next
	if seals := next.Revealable(); len(seals) > 0 {
		return tb.try("", Event{Reveal: &Reveal{seals[0], tb.ballots[seals[0]]}})
	}
	return nil
}

func (tb *table) do(by string, event Event) {
	tb.Helper()
	if err := tb.try(by, event); err != nil {
		tb.Fatalf("%s: %v", by, err)
	}
}

func (tb *table) refuses(by string, event Event, want string) {
	tb.Helper()
	wantError(tb.T, tb.try(by, event), want)
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Fatalf("got %v, want a refusal with %q", err, want)
	}
}

func (tb *table) answer(verdict string, points ...Objection) Event {
	seal := fmt.Sprintf("%064x", len(tb.ballots))
	tb.ballots[seal] = Ballot{Verdict: verdict, Points: points}
	return Event{Answer: &Answer{State: tb.d.State, Seal: seal}}
}

func (tb *table) answerFor(lender, verdict string) Event {
	event := tb.answer(verdict)
	event.Answer.Voice = lender
	return event
}

func (tb *table) say(verdict, names string) {
	tb.Helper()
	for _, name := range voices(names) {
		tb.do(name, tb.answer(verdict))
	}
}

func (tb *table) closing(verdict string) Event {
	return Event{Close: &Closing{State: tb.d.State, Verdict: verdict}}
}

func (tb *table) passDeadlines(n int) {
	tb.Helper()
	for range n {
		tb.now = tb.now.Add(time.Hour)
		for _, voice := range tb.d.Overdue(tb.now) {
			tb.do("", Event{Silence: &Silence{voice, "not running"}})
		}
	}
}

func (tb *table) waitsFor(names string) {
	tb.Helper()
	if got := tb.d.Waiting(); !slices.Equal(got, voices(names)) {
		tb.Fatalf("waiting for %v, want %q", got, names)
	}
}

func (tb *table) notes(want string) {
	tb.Helper()
	if got := tb.d.Summary(tb.now).Notes; !slices.Contains(got, want) {
		tb.Fatalf("notes are %q, want %q", got, want)
	}
}
