package safeguard

import (
	"testing"
	"time"

	"example.com/assent/approve"
)

const lost = "named it as lost"

func TestALostPhoneAndWhatItAdmitsCountForNothing(t *testing.T) {
	w := newWorld(t)
	tablet := w.add(newPhone("Ada"), w.ada)
	recovery := w.recovery(w.paper("Ada", w.ada), time.Time{}, w.ada)
	second, accomplice := w.add(newPhone("Ada"), w.ada), w.invite(newPhone("Mal"), approve.Owner)
	third, accomplicesPaper := w.add(newPhone("Ada"), second), w.paper("Mal", accomplice)
	for _, act := range []Act{aGrant, aStep, {Kind: approve.KindRecoveryCancel}, {approve.KindPaperSet, approve.Change{Target: "Ada"}}} {
		for _, p := range []phone{w.ada, second, third, accomplice} {
			want(t, w.guard().CheckSigner(p.id(), act, nil), lost)
			want(t, w.guard().CheckDecliner(p.id(), act, nil), lost)
		}
		want(t, w.guard().CheckSigner(tablet.id(), act, nil), "")
	}
	want(t, w.guard().CheckClaim(Claim{Person: "Mal", Paper: accomplicesPaper.public}), "named as lost")

	w.record(approve.KindRecoveryCancel, approve.Change{Target: recovery}, tablet)
	want(t, w.guard().CheckSigner(w.ada.id(), aStep, nil), "")
}

func TestALostPhoneCannotOutrunARecoveryThatIsBeingMade(t *testing.T) {
	w := newWorld(t)
	opening := Claim{Person: "Ada", Paper: w.paper("Ada", w.ada).public, Lost: []string{w.ada.id()}}
	want(t, w.guard(opening).CheckSigner(w.ada.id(), aStep, nil), lost)
	want(t, w.guard(opening).CheckSigner(w.ada.id(), aGrant, nil), "")
}

func TestAPaperKeyThatALostPhoneMadeIsOverruled(t *testing.T) {
	w := newWorld(t)
	tablet := w.add(newPhone("Ada"), w.ada)
	owners, thiefs := w.paper("Ada", w.ada), w.paper("Ada", w.ada)
	first, second := w.recovery(thiefs, time.Time{}, tablet), w.recovery(owners, time.Time{}, w.ada)
	if !w.guard().MayFinish(second) {
		t.Error("the owner's recovery is held back")
	}
	check := func() {
		t.Helper()
		if g := w.guard(); g.MayFinish(first) || g.HasPaperKey("Ada") {
			t.Error("the thief's paper key still works")
		}
		want(t, w.guard().CheckSigner(tablet.id(), aStep, nil), "")
		want(t, w.guard().CheckClaim(Claim{Person: "Ada", Paper: thiefs.public}), "named as lost")
	}
	check()
	w.now = w.now.Add(24 * time.Hour)
	w.record(approve.KindRecoveryFinish, approve.Change{Target: second}, w.verifier)
	check()
	next := w.paper("Ada", tablet)
	want(t, w.guard().CheckClaim(Claim{Person: "Ada", Paper: next.public}), "")
}

func TestARecoveryThatVoidsItsOwnPaperHoldsNoOneBack(t *testing.T) {
	w := newWorld(t)
	since := w.now
	paper := w.paper("Ada", w.ada)
	hopeless := Claim{"Ada", paper.public, []string{w.ada.id()}, since}
	want(t, w.guard().CheckClaim(hopeless), "would become void too")
	want(t, w.guard(hopeless).CheckSigner(w.ada.id(), aStep, nil), "")
}

func TestAStolenPaperKeyCanBeReplacedOnceAfterACancelling(t *testing.T) {
	w := newWorld(t)
	bo, paper := w.invite(newPhone("Bo"), approve.Approver), w.paper("Ada", w.ada)
	w.record(approve.KindRecoveryCancel, approve.Change{Target: w.recovery(paper, time.Time{}, w.ada)}, bo)
	w.recovery(paper, time.Time{}, w.ada)
	replace := Act{approve.KindPaperSet, approve.Change{Target: "Ada"}}
	want(t, w.guard().CheckSigner(w.ada.id(), replace, nil), "")
	w.paper("Ada", w.ada)
	want(t, w.guard().CheckSigner(w.ada.id(), replace, nil), lost)
}
