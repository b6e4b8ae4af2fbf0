package decisions

import (
	"slices"
	"strings"
	"testing"
	"time"
)

func ran(state string, exit int) Event {
	return Event{Ground: &Ground{State: state, Runs: []Run{{Command: []string{"test"}, Exit: exit}}}}
}

func TestAnswersOnAnOlderStateAreKeptAndNotCounted(t *testing.T) {
	tb := open(t, Rule{Voices: voices("a1 b1"), Number: 1})
	tb.say(Yes, "a1")
	late, oldClosing := tb.answer(Yes), tb.closing(Yes)
	tb.refuses("a1", Event{Again: stateB}, "only the opener")
	tb.refuses("builder", Event{Again: stateA}, "has not changed")
	tb.do("builder", Event{Again: stateB})
	tb.do("b1", late)
	tb.waitsFor("a1 b1")
	if tb.d.Answers[0].Ballot != nil {
		t.Fatal("a new state opened an answer while voices are still asked")
	}
	tb.say(No, "a1 b1")
	tb.refuses("lead", oldClosing, "not on")
	tb.refuses("lead", tb.closing(Yes), "counted 0")
	if why := tb.d.Summary(tb.now).Uncounted[late.Answer.Seal]; why != "an older state" || tb.d.Answers[1].Ballot.Verdict != Yes {
		t.Fatalf("the late answer: %q, %+v", why, tb.d.Answers[1])
	}
}

func TestWithoutItsGroundThereIsNoDecision(t *testing.T) {
	tb := open(t, Rule{Fact: []string{"test"}, Voices: voices("a1")})
	tb.refuses("a1", tb.answer(Yes), "until the checks pass")
	tb.do("builder", ran(stateA, -1))
	tb.refuses("lead", tb.closing(Yes), "without its checks")
	tb.refuses("lead", tb.closing(No), "without its checks")
	tb.refuses("builder", ran(stateB, 0), "not on")
	tb.refuses("a1", ran(stateA, 0), "only the opener")
	tb.refuses("builder", Event{Ground: &Ground{State: stateA, Runs: []Run{{Command: []string{"true"}}}}}, "that the rule names")
	tb.do("builder", ran(stateA, 1))
	tb.waitsFor("")
	tb.refuses("lead", tb.closing(Yes), "fact failed")
	tb.do("builder", ran(stateA, 0))
	tb.waitsFor("a1")
	tb.notes("the checks were tried three times on this state")
	tb.do("builder", Event{Again: stateB})
	tb.refuses("lead", tb.closing(Yes), "without its checks")
}

func TestPassingRunIsNotAcceptance(t *testing.T) {
	tb := open(t, Rule{Fact: []string{"test"}})
	tb.do("builder", ran(stateA, 0))
	if got := tb.d.Summary(tb.now).Result; got != "open" {
		t.Fatalf("result %s", got)
	}
	tb.notes("the checks are the producer's own report")
	tb.refuses("builder", tb.closing(Yes), "only lead")
	tb.do("lead", tb.closing(No))
	tb.refuses("lead", tb.closing(Yes), "is closed")
}

func TestEachMeansNeedsItsOwnGround(t *testing.T) {
	for _, c := range []struct {
		rule        Rule
		short, full Ground
	}{
		{Rule{Trial: [][]string{{"a"}, {"b"}}}, Ground{Runs: []Run{{Command: []string{"a"}}}},
			Ground{Runs: []Run{{Command: []string{"a"}, Exit: 1}, {Command: []string{"b"}}}}},
		{Rule{Written: "RULES.md"}, Ground{Source: "RULES.md"}, Ground{Source: strings.Repeat("0", 64)}},
		{Rule{Shows: "x", Steps: []string{"y"}}, Ground{Result: "fine"}, Ground{Source: "survey", Result: "fine"}},
	} {
		tb := open(t, c.rule)
		c.short.State, c.full.State = stateA, stateA
		yes := Event{Close: &Closing{stateA, Yes, "it applies"}}
		tb.refuses("builder", Event{Ground: &c.short}, "must")
		tb.refuses("lead", yes, "without its checks")
		tb.do("builder", Event{Ground: &c.full})
		if c.rule.Written != "" {
			tb.refuses("lead", tb.closing(Yes), "how the written rule was applied")
		}
		tb.do("lead", yes)
	}
}

func TestAnswersStaySealedUntilTheRoundCloses(t *testing.T) {
	tb := open(t, Rule{Voices: voices("a1 b1"), Number: 1})
	answer := tb.answer(Yes)
	tb.do("a1", answer)
	tb.refuses("", Event{Reveal: &Reveal{answer.Answer.Seal, Ballot{Verdict: Yes}}}, "only after its round")
	tb.refuses("lead", tb.closing(Yes), "waiting for b1")
	tb.refuses("b1", answer, "seal of its own")
	tb.refuses("a1", tb.answer(No), "already answered")
	tb.refuses("c1", tb.answer(Yes), "was not asked")
	tb.say(No, "b1")
	tb.do("lead", tb.closing(Yes))
	if got := tb.d.Summary(tb.now).Dissent; !slices.Equal(got, voices("b1")) {
		t.Fatalf("dissent %v", got)
	}
}

func TestWhoIsHeardButNotCounted(t *testing.T) {
	for name, yes := range map[string]string{"one lab": "a1 a2", "producer": "a1 builder", "producer's lab": "a1 peer", "decider": "a1 lead"} {
		t.Run(name, func(t *testing.T) {
			tb := open(t, Rule{Voices: voices(yes + " b1"), Number: 2})
			tb.say(Yes, yes)
			tb.say(No, "b1")
			tb.refuses("lead", tb.closing(Yes), "needed 2, counted 1")
		})
	}
}

func TestLabThatDisagreesWithItselfIsNoYes(t *testing.T) {
	tb := open(t, Rule{Voices: voices("a1 a2")})
	tb.say(No, "a1")
	tb.say(Yes, "a2")
	tb.refuses("lead", tb.closing(Yes), "no yes from a")
}

func TestPersonIsNotCountedInWhatTheyCloseOrProduce(t *testing.T) {
	tb := open(t, Rule{Voices: voices("person:o2 a1"), Number: 2, Decider: Owner})
	tb.say(Yes, "person:o2 a1")
	tb.refuses("person:o2", tb.closing(Yes), "counted 1")
	tb.do("person:o1", tb.closing(Yes))

	tb = openOn(t, "k", set(Rule{Voices: voices("owner a1"), Decider: "lead"}), "person:o2", team())
	tb.refuses("person:o2", tb.answer(Yes), "was not asked")
}

func TestSeatCalledOwnerIsNoPerson(t *testing.T) {
	tb := open(t, Rule{Voices: voices("owner a1")})
	tb.refuses("owner", tb.answer(Yes), "was not asked")
	tb = open(t, Rule{Decider: Owner})
	tb.refuses("owner", tb.closing(Yes), "can close")
}

func TestBelowTheFloorThereIsNoDecision(t *testing.T) {
	for want, floor := range map[string]Floor{"votes needed 3, heard 2": {Voices: 3}, "labs needed 2, heard 1": {Labs: 2}} {
		tb := open(t, Rule{Who: "consult", Voices: voices("a1 b1 person:x"), Floor: floor})
		tb.say(Yes, "a1 person:x")
		tb.passDeadlines(2)
		tb.notes("asked three, heard two")
		tb.refuses("lead", tb.closing(Yes), want)
		tb.refuses("lead", tb.closing(No), want)
		tb.refuses("a1", tb.closing(None), "can withdraw")
		tb.do("lead", tb.closing(None))
	}
	_, err := Open(Opening{Kind: "k", State: stateA, Producer: "builder"}, set(Rule{Voices: voices("peer")}), team(), Stamp{By: actor("builder")})
	wantError(t, err, "too few voters")
}

func TestResultSaysWhatTheVoicesShare(t *testing.T) {
	seats := team()
	seats["a1"] = Seat{Lab: "a", Model: "M", Lead: "builder", From: []string{"REVIEW.md"}}
	seats["a2"] = Seat{Lab: "a", Model: "m", From: []string{"REVIEW.md"}}
	tb := openOn(t, "k", set(Rule{Voices: voices("a1 a2"), Decider: "lead"}), "builder", seats)
	for _, name := range voices("a1 a2") {
		answer := tb.answer(Yes)
		answer.Answer.Cost = 250_000
		tb.do(name, answer)
	}
	tb.now = start.Add(time.Minute)
	tb.do("lead", tb.closing(Yes))
	for _, note := range []string{"one lab's decision", "a1 and a2 share the model m",
		"a1 and a2 share the instruction file REVIEW.md", "a1 and builder share the lead builder"} {
		tb.notes(note)
	}
	if s := tb.d.Summary(start.Add(time.Hour)); s.Cost != 500_000 || s.Seconds != 60 {
		t.Fatalf("%+v", s)
	}
}

func TestSilenceIsNeverAYes(t *testing.T) {
	tb := open(t, Rule{Voices: voices("a1 b1"), StandIns: voices("peer lead a2")})
	tb.say(Yes, "a1")
	tb.refuses("", Event{Silence: &Silence{"b1", "impatience"}}, "has not missed")
	tb.passDeadlines(1)
	tb.waitsFor("b1")
	tb.passDeadlines(1)
	tb.waitsFor("") // none of the stand-ins would add a voice
	tb.refuses("b1", tb.answer(Yes), "no longer asked")
	tb.refuses("lead", tb.closing(Yes), "no yes from b")
	if missed := tb.d.Rounds[0].Asked[1].Missed; len(missed) != 2 || missed[0].Cause != "not running" {
		t.Fatalf("%+v", missed)
	}
}

func TestSilentVoiceIsReplacedFromItsOwnLabFirst(t *testing.T) {
	tb := open(t, Rule{Voices: voices("a1 b1"), StandIns: voices("c1 b2")})
	tb.say(Yes, "a1")
	tb.refuses("b2", tb.answer(Yes), "was not asked")
	tb.passDeadlines(2)
	tb.waitsFor("b2")
	tb.passDeadlines(2)
	tb.say(Yes, "c1")
	tb.do("lead", tb.closing(Yes))
	tb.notes("asked four, heard two")
}

func TestPersonIsNeverReplacedByAnAgent(t *testing.T) {
	tb := open(t, Rule{Voices: voices("a1 owner"), StandIns: voices("b1 person:x")})
	tb.say(Yes, "a1")
	tb.passDeadlines(2)
	tb.waitsFor("person:x")
	tb.passDeadlines(2)
	tb.waitsFor("")
	tb.refuses("lead", tb.closing(Yes), "no yes from person:x")
}

func TestLimitsOfLending(t *testing.T) {
	tb := open(t, Rule{Voices: voices("a1 b1 lead")})
	lend := func(to string) Event { return Event{Loan: &Loan{to}} }
	tb.refuses("a1", lend("builder"), "producer or its lab")
	tb.refuses("a1", lend("peer"), "producer or its lab")
	tb.refuses("a1", lend("a1"), "another seat")
	tb.refuses("c1", tb.answerFor("a1", Yes), "has not lent")
	tb.do("a1", lend("c1"))
	tb.refuses("a1", lend("d1"), "already lent")
	tb.refuses("c1", lend("d1"), "onward")
	tb.do("lead", lend("b1"))
	tb.do("b1", lend("d1"))
	tb.refuses("d1", tb.answerFor("lead", Yes), "has not lent")
	tb.do("c1", tb.answerFor("a1", Yes))
	tb.do("b1", tb.answerFor("lead", Yes))
	tb.say(Yes, "b1")
	tb.refuses("b1", tb.closing(Yes), "only lead")
	tb.do("lead", tb.closing(Yes))
	tb.notes("one lab's decision")
}

func TestLentVoiceNeverCountsAsIndependent(t *testing.T) {
	for want, rule := range map[string]Rule{"counted 1": {Number: 2}, "too few answered": {Floor: Floor{Voices: 2}}} {
		rule.Voices = voices("a1 b1")
		tb := open(t, rule)
		tb.do("a1", Event{Loan: &Loan{"c1"}})
		tb.do("c1", tb.answerFor("a1", Yes))
		tb.say(Yes, "b1")
		tb.refuses("lead", tb.closing(Yes), want)
	}
}
