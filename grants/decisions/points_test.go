package decisions

import (
	"encoding/json"
	"flag"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func reject(point int, reason string) Event {
	return Event{Ruling: &Ruling{Point: point, Reason: reason}}
}

func afterOnePoint(t *testing.T, returns int) *table {
	tb := open(t, Rule{Means: "rounds", Voices: voices("a1"), Returns: returns})
	tb.do("a1", tb.answer(No, Objection{Text: "No timeout"}))
	tb.refuses("builder", Event{Again: stateB}, "point 1 is waiting")
	tb.refuses("lead", tb.closing(No), "point 1 is waiting")
	tb.refuses("builder", reject(1, "I like it"), "only lead")
	tb.refuses("lead", reject(1, " "), "with a reason")
	tb.do("lead", reject(1, "the caller sets one"))
	tb.refuses("lead", tb.closing(Yes), "asked again")
	return tb
}

func TestRepeatingAPointDoesNotReopenIt(t *testing.T) {
	for name, c := range map[string]struct {
		state     string
		objection Objection
	}{
		"same words":                      {stateB, Objection{Text: "no  TIMEOUT"}},
		"by number":                       {stateB, Objection{Text: "still", Repeats: 1}},
		"contradiction with no new state": {stateA, Objection{Text: "still", Repeats: 1, Contradicts: true}},
	} {
		t.Run(name, func(t *testing.T) {
			tb := afterOnePoint(t, 2)
			tb.do("builder", Event{Again: c.state})
			tb.do("a1", tb.answer(No, c.objection))
			tb.refuses("lead", reject(1, "again"), "already decided")
			tb.refuses("builder", Event{Again: stateC}, "rounds have ended")
			tb.do("lead", tb.closing(Yes))
			if got := tb.d.Summary(tb.now).Dissent; !slices.Equal(got, voices("a1")) || len(tb.d.Points) != 1 {
				t.Fatalf("dissent %v, points %+v", got, tb.d.Points)
			}
		})
	}
}

func TestContradictionReopensAPointUntilItHasReturnedEnough(t *testing.T) {
	tb := afterOnePoint(t, 2)
	for _, state := range []string{stateB, stateC} {
		tb.refuses("lead", tb.closing(Yes), "asked again")
		tb.do("builder", Event{Again: state})
		tb.do("a1", tb.answer(No, Objection{Text: "the caller no longer does", Repeats: 1, Contradicts: true}))
		tb.refuses("lead", tb.closing(Yes), "point 1 is waiting")
		tb.do("lead", reject(1, "it does"))
	}
	tb.do("lead", tb.closing(Yes))
}

func TestSilentRoundDoesNotEndTheRounds(t *testing.T) {
	tb := afterOnePoint(t, 2)
	tb.do("builder", Event{Again: stateB})
	tb.passDeadlines(2)
	tb.refuses("lead", tb.closing(Yes), "too few answered")
	tb.do("builder", Event{Again: stateB})
	wantError(t, tb.d.CheckBallot(Ballot{Verdict: No}), "at least one point")
	wantError(t, tb.d.CheckBallot(Ballot{Verdict: No, Points: []Objection{{Text: "x", Repeats: 2}}}), "no point 2")
}

// Whatever is tried in whatever order, a yes rests on two labs' own answers in
// the last round, and no step changes an earlier value of the decision.
func TestYesAlwaysRestsOnIndependentAnswers(t *testing.T) {
	names := voices("builder peer lead a1 a2 b1 b2 c1")
	// The same cases every time, unless -rapid.seed asks for others.
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		_ = seed.Set("1")
	}
	rapid.Check(t, func(r *rapid.T) {
		tb := open(t, Rule{Voices: voices("peer a1 a2 b1"), StandIns: voices("b2 c1"), Number: 2})
		for range 40 {
			before := tb.d
			snapshot, _ := json.Marshal(before)
			name, verdict := rapid.SampledFrom(names).Draw(r, "name"), rapid.SampledFrom([]string{Yes, Yes, No}).Draw(r, "verdict")
			other := rapid.SampledFrom(names).Draw(r, "other")
			switch rapid.IntRange(0, 9).Draw(r, "step") {
			case 5:
				tb.passDeadlines(1)
			case 6:
				_ = tb.try(name, Event{Loan: &Loan{other}})
			case 7:
				_ = tb.try(name, tb.answerFor(other, verdict))
			case 8:
				_ = tb.try(name, Event{Again: rapid.SampledFrom([]string{stateA, stateB}).Draw(r, "state")})
			default:
				if waiting := tb.d.Waiting(); len(waiting) > 0 {
					_ = tb.try(rapid.SampledFrom(waiting).Draw(r, "voice"), tb.answer(verdict))
				}
			}
			_ = tb.try("lead", tb.closing(Yes))
			if after, _ := json.Marshal(before); string(after) != string(snapshot) {
				r.Fatal("a step changed the decision in place")
			}
		}
		labs := map[byte]bool{}
		for _, answer := range tb.d.Answers {
			if answer.Round == len(tb.d.Rounds) && answer.By.Name == answer.Voice && answer.Voice != "peer" && tb.ballots[answer.Seal].Verdict == Yes {
				labs[answer.Voice[0]] = true
			}
		}
		if tb.d.Closed != nil && len(labs) < 2 {
			r.Fatalf("a yes on %v", labs)
		}
	})
}
