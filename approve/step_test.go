package approve

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"
)

func TestAReportOfTheftDoesNotUndoARule(t *testing.T) {
	c := newChain(t)
	since := c.now.Add(time.Second)
	c.must(c.take(KindRuleSet, Change{Rule: twoOfTwo("release", "audience:production", ScopeKeys)}, c.ada))
	c.must(c.take(KindKeyStolen, Change{Target: c.ada.id(), Since: since}, c.adasTablet))

	lower, machine := &SigningRule{Name: "release", Need: 1, People: []string{"ada"}, AskerCounts: true}, &Machine{"new", "New", "ada", "token"}
	wantRefusal(t, checkRelease(c.release(c.adasTablet), c.Trust()), Unsigned, "2 of the people")
	wantRefusal(t, c.take(KindRuleRemove, Change{Target: "release"}, c.adasTablet), Unsigned, "2 of the people")
	wantRefusal(t, c.take(KindRuleSet, Change{Rule: lower}, c.adasTablet), Unsigned, "2 of the people")
	wantRefusal(t, c.take(KindMachineAdd, Change{Machine: machine}, c.adasTablet), Unsigned, "2 of the people")

	if rules := c.Rules(); len(rules) != 1 {
		t.Errorf("the rules that bind are listed as %v", rules)
	}

	c.must(c.take(KindRuleRemove, Change{Target: "release"}, c.adasTablet, c.bo))
	c.must(checkRelease(c.release(c.adasTablet), c.Trust()))
}

func TestEveryVoidVersionOfARuleBinds(t *testing.T) {
	c := newChain(t)
	since := c.now.Add(time.Second)
	c.must(c.take(KindRuleSet, Change{Rule: twoOfTwo("release", "audience:production")}, c.ada))
	alone := &SigningRule{Name: "release", Need: 1, People: []string{"ada"}, Covers: []string{"audience:production"}, AskerCounts: true}
	c.must(c.take(KindRuleSet, Change{Rule: alone}, c.adasTablet, c.bo))
	c.must(c.take(KindKeyStolen, Change{Target: c.bo.id(), Since: c.now}, c.adasTablet))
	wantRefusal(t, checkRelease(c.release(c.adasTablet), c.Trust()), Unsigned, "2 of the people")

	// Now both versions are void, and the newer must not hide the older.
	c.must(c.take(KindKeyStolen, Change{Target: c.ada.id(), Since: since}, c.adasTablet))
	wantRefusal(t, checkRelease(c.release(c.adasTablet), c.Trust()), Unsigned, "2 of the people")
}

func TestAReportOfTheftBringsBackNoLostKey(t *testing.T) {
	c, paper := newChain(t), seededKey(2)
	since := c.now.Add(time.Second)
	cy, cysNext := newPhone("cy"), newPhone("cy")
	c.must(c.take(KindPersonAdd, Change{Person: &Person{"cy", "Cy", Approver}, Key: cy.key()}, cy, c.adasTablet))
	c.must(c.take(KindPaperSet, Change{Target: "cy", PaperKey: publicOf(paper)}, c.ada, cy))
	c.must(c.vouch(ProofPaper, paper, KindRecoveryStart, Change{Key: cysNext.key(), Lost: []string{cy.id()}}, cysNext))
	finish := Change{Target: c.Last().String()}
	c.now = c.now.Add(recoveryDelay)
	c.must(c.vouch(ProofTold, c.verifier, KindRecoveryFinish, finish))
	c.must(c.take(KindKeyStolen, Change{Target: c.ada.id(), Since: since}, c.adasTablet))
	if live := c.liveKeys([]phone{cy, cysNext}); len(live) > 0 {
		t.Errorf("%d of the keys of a void recovery are live", len(live))
	}
}

func TestAThiefsRuleCannotBlockTheReport(t *testing.T) {
	c := newChain(t)
	since, stranger := c.now.Add(time.Second), newPhone("x")
	c.must(c.take(KindPersonAdd, Change{Person: &Person{"x", "X", Owner}, Key: stranger.key()}, stranger, c.ada))
	c.must(c.take(KindRuleSet, Change{Rule: &SigningRule{Name: "mine", Need: 1, People: []string{"x"}, Covers: []string{ScopeKeys}, AskerCounts: true}}, c.ada))
	theft := Change{Target: c.ada.id(), Since: since}
	wantRefusal(t, c.take(KindKeyStolen, theft, stranger), Unsigned, "an owner's passkey")
	c.must(c.take(KindKeyStolen, theft, c.adasTablet))
	if _, live := c.Key(stranger.id()); live {
		t.Error("the thief's own passkey outlived the report")
	}
}

func TestAMachineNeedsThePersonWhomItAsksFor(t *testing.T) {
	c := newChain(t)
	// Otherwise Ada could ask as Bo, and count under a rule that leaves out the asker.
	bos := Change{Machine: &Machine{"desk", "Desk", "bo", "token"}}
	wantRefusal(t, c.take(KindMachineAdd, bos, c.ada), Unsigned, "a passkey of Bo")
	c.must(c.take(KindMachineAdd, bos, c.bo))

	c.must(c.take(KindRuleSet, Change{Rule: &SigningRule{Name: "admin", Need: 1, People: []string{"ada", "bo"}, Covers: []string{ScopeKeys}}}, c.ada))
	adas := Change{Machine: &Machine{"spare", "Spare", "ada", "token"}}
	wantRefusal(t, c.take(KindMachineAdd, adas, c.ada), Unsigned, `"admin"`)
	c.must(c.take(KindMachineAdd, adas, c.ada, c.bo))
}

func TestNoKeyIsOpenForAQuorumThatCannotBeMet(t *testing.T) {
	c := newChain(t)
	c.must(c.take(KindRuleSet, Change{Rule: twoOfTwo("release")}, c.ada))
	open := func(rule string) int {
		return len(c.Quorum(Asker{}, []string{ScopeRule + rule}, Signers{}, c.now.Add(time.Second)).Open)
	}
	if open("release") != 3 || open("missing") != 0 {
		t.Errorf("open keys: %d under the rule, %d under one that does not exist", open("release"), open("missing"))
	}
	c.must(c.take(KindPersonRemove, Change{Target: "bo"}, c.ada))
	if open("release") != 0 {
		t.Error("keys are open although Bo is gone")
	}
}

func TestARecoveryWaitsAndCanBeCancelled(t *testing.T) {
	c, paper, fresh := newChain(t), seededKey(2), newPhone("ada")
	c.must(c.take(KindPaperSet, Change{Target: "ada", PaperKey: publicOf(paper)}, c.ada))
	wantRefusal(t, c.vouch(ProofPaper, paper, KindRecoveryStart, Change{Key: fresh.key(), Lost: []string{c.bo.id()}}, fresh), Denied, "its own person's")
	c.must(c.vouch(ProofPaper, paper, KindRecoveryStart, Change{Key: fresh.key(), Lost: []string{c.ada.id()}}, fresh))
	recovery := Change{Target: c.Last().String()}
	wantRefusal(t, c.vouch(ProofTold, c.verifier, KindRecoveryFinish, recovery), Denied, "not due")
	wantRefusal(t, c.take(KindRecoveryCancel, recovery, c.ada), Unsigned, "not named as lost")

	c.now = c.now.Add(recoveryDelay)
	cancelled := *c
	c.must(cancelled.take(KindRecoveryCancel, recovery, c.adasTablet))
	wantRefusal(t, cancelled.vouch(ProofTold, c.verifier, KindRecoveryFinish, recovery), Denied, "no such")

	c.must(c.vouch(ProofTold, c.verifier, KindRecoveryFinish, recovery))
	c.must(checkRelease(c.release(fresh), c.Trust()))
	wantRefusal(t, checkRelease(c.release(c.ada), c.Trust()), Unverifiable, "removed")
}

// A loner is Ada, who signs steps with every passkey and paper that she has made.
type loner struct {
	*chain
	random *rand.Rand
	held   []phone
	start  time.Time
}

func pick[T any](l *loner, from ...T) T { return from[l.random.IntN(len(from))] }

func (l *loner) sign(kind string, change Change, made ...phone) error {
	signers := l.liveKeys(l.held)
	// Which of her keys signed decides what a later report of theft voids.
	if len(signers) > 1 && l.random.IntN(2) == 0 {
		signers = []phone{pick(l, signers...)}
	}
	err := l.take(kind, change, append(signers, made...)...)
	if err == nil {
		l.held = append(l.held, made...)
	}
	return err
}

func (l *loner) tryStep() error {
	person, key, paper := pick(l, l.People()...).ID, pick(l, append(l.held, l.bo)...).id(), seededKey(2)
	since := l.start.Add(time.Duration(l.random.IntN(12)) * 30 * time.Second)
	switch made := newPhone(person); l.random.IntN(10) {
	case 0:
		return l.sign(KindKeyAdd, Change{Key: made.key()}, made)
	case 1:
		made.person = pick(l, "bo", fmt.Sprint("p", l.Len()))
		return l.sign(KindPersonAdd, Change{Person: &Person{made.person, made.person, Owner}, Key: made.key()}, made)
	case 2:
		return l.sign(KindKeyRetire, Change{Target: key})
	case 3, 4:
		return l.sign(KindKeyStolen, Change{Target: key, Since: since})
	case 5:
		return l.sign(KindPersonRemove, Change{Target: person})
	case 6:
		return l.sign(KindRuleRemove, Change{Target: pick(l, "release", "admin")})
	case 7:
		rule := SigningRule{Name: pick(l, "release", "Release", "admin"), Need: 1, People: []string{person}, Covers: []string{"audience:production"}, AskerCounts: true}
		return l.sign(KindRuleSet, Change{Rule: &rule})
	case 8:
		return l.sign(KindPaperSet, Change{Target: person, PaperKey: publicOf(paper)})
	default:
		if err := l.vouch(ProofPaper, paper, KindRecoveryStart, Change{Key: made.key(), Lost: []string{key}, Since: since}, made); err != nil {
			return err
		}
		l.now, l.held = l.now.Add(recoveryDelay), append(l.held, made)
		return l.vouch(ProofTold, l.verifier, KindRecoveryFinish, Change{Target: l.Last().String()})
	}
}

func TestOnePersonNeverMeetsARuleOfTwo(t *testing.T) {
	taken := 0
	for seed := range uint64(100) {
		c := newChain(t)
		l := &loner{c, rand.New(rand.NewPCG(seed, 0)), []phone{c.ada, c.adasTablet}, c.now.Add(-2 * time.Minute)}
		c.must(c.take(KindRuleSet, Change{Rule: twoOfTwo("release", "audience:production")}, c.ada))
		if seed%4 == 0 {
			c.must(c.take(KindRuleSet, Change{Rule: twoOfTwo("admin", ScopeKeys)}, c.ada))
		}
		for range 30 {
			if l.tryStep() != nil {
				continue
			}
			taken++
			if _, err := c.VerifySigned(c.release(c.liveKeys(l.held)...)); err == nil {
				t.Fatalf("seed %d: Ada alone can release after step %d, a %s", seed, c.Len(), c.step.statement.Kind)
			}
		}
	}
	if taken < 300 {
		t.Errorf("only %d steps were taken", taken)
	}
}
