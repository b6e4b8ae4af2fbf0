package safeguard

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"example.com/assent/approve"
)

func removing(person string) Act {
	return Act{approve.KindPersonRemove, approve.Change{Target: person}}
}

func retiring(p phone) Act { return Act{approve.KindKeyRetire, approve.Change{Target: p.id()}} }

func TestARemovalThatLocksARuleNeedsInsisting(t *testing.T) {
	w := newWorld(t)
	bo := w.invite(newPhone("Bo"), approve.Approver)
	w.invite(newPhone("Cy"), approve.Approver)
	rule := w.rule(2, true, "Ada", "Bo")
	if names := w.guard().Now().Indispensable(rule); !slices.Equal(names, []string{"Ada", "Bo"}) {
		t.Errorf("the rule cannot spare %v", names)
	}
	want(t, w.guard().CheckLocks(removing("Cy"), false), "")
	for _, act := range []Act{removing("Bo"), retiring(bo)} {
		want(t, w.guard().CheckLocks(act, false), `"release": it needs 2, and only Ada could sign. Refused for good`)
		want(t, w.guard().CheckLocks(act, true), "")
	}

	w.paper("Bo", bo, w.ada)
	want(t, w.guard().CheckLocks(retiring(bo), false), "until Bo recovers")
	spare := w.add(newPhone("Bo"), bo, w.ada)
	want(t, w.guard().CheckLocks(retiring(bo), false), "")
	for _, p := range []phone{bo, spare} {
		w.record(approve.KindKeyRetire, retiring(p).Change, w.ada)
	}
	if way := w.guard().WayOut(approve.KindCommit, errors.New(`the rule "release"`)); !strings.Contains(way, "once Bo has recovered") {
		t.Errorf("the advice is: %s", way)
	}
	want(t, w.guard().CheckLocks(removing("Cy"), false), "")
	want(t, w.guard().CheckLocks(removing("Bo"), false), "for good")
}

func TestARuleThatLeavesOutTheAskerNeedsOneMore(t *testing.T) {
	for askerCounts, refusal := range map[bool]string{true: "", false: "Whoever asks does not count"} {
		w := newWorld(t)
		w.invite(newPhone("Bo"), approve.Approver)
		w.invite(newPhone("Cy"), approve.Approver)
		w.rule(2, askerCounts, "Ada", "Bo", "Cy")
		want(t, w.guard().CheckLocks(removing("Cy"), false), refusal)
	}
}

func TestATheftNamesWhatItEndsAndLocks(t *testing.T) {
	w := newWorld(t)
	w.add(newPhone("Ada"), w.ada)
	w.paper("Ada", w.ada)
	report := Act{approve.KindKeyStolen, approve.Change{Target: w.ada.id(), Since: w.now}}
	bo := w.invite(newPhone("Bo"), approve.Approver)
	w.paper("Ada", w.ada)
	w.rule(2, true, "Ada", "Bo")
	w.record(approve.KindMachineAdd, approve.Change{Machine: &approve.Machine{ID: "m", Name: "Laptop", Person: "Ada", Token: "new"}}, w.ada)
	w.record(approve.KindMachineAdd, approve.Change{Machine: &approve.Machine{ID: "n", Name: "Desk", Person: "Ada", Token: "t"}}, w.ada)

	g := w.guard()
	ended, expected := g.Now().Ended(g.After(report)), []string{
		"Bo, an approver", "The passkey Phone (" + Handle(w.ada.Key) + ") of Ada", "The passkey Phone (" + Handle(bo.Key) + ") of Bo",
		"The paper key of Ada", "The machine Desk, with every grant to it", "The present token of the machine Laptop",
	}
	if !slices.Equal(slices.Sorted(slices.Values(ended)), slices.Sorted(slices.Values(expected))) {
		t.Errorf("it ends %q", ended)
	}
	if locks := g.Now().Locks(g.After(report)); len(locks) != 1 || locks[0].severity != forGood {
		t.Errorf("it locks %v", locks)
	}
	want(t, g.CheckLocks(report, false), "")
	for _, p := range []phone{w.ada, bo} {
		want(t, g.CheckDecliner(p.id(), report, []string{p.Person}), "would end it")
	}
}
