package decisions

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A Summary says where a decision stands and what it is worth.
type Summary struct {
	// Result is "open", [Yes], [No] or [None].
	Result string `json:"result"`
	// Standing says in words what was decided, or what is awaited.
	Standing string `json:"standing"`
	// Notes say what weakens the result.
	Notes []string `json:"notes,omitempty"`
	// Dissent lists the voices whose last answer is against the result.
	Dissent []string `json:"dissent,omitempty"`
	// Uncounted says, by seal, why an answer does not count.
	Uncounted map[string]string `json:"uncounted,omitempty"`
	// Seconds is the time taken so far, and Cost what was reported, in millionths.
	Seconds int64 `json:"seconds"`
	Cost    int64 `json:"cost"`
}

// Summary describes the decision at the given time.
func (d *Decision) Summary(now time.Time) Summary {
	words := describer{d}
	s := Summary{Result: "open", Standing: words.standing(), Uncounted: map[string]string{}}
	var closer Actor
	if d.Closed != nil {
		s.Result, closer, now = d.Closed.Verdict, d.Closed.By, d.Closed.Time
	}
	s.Seconds = int64(now.Sub(d.Opened.Time) / time.Second)
	s.Notes = slices.Concat(words.countNotes(closer), words.sharingNotes(), words.checkNotes(), words.actorNotes())
	for _, answer := range d.Answers {
		s.Cost += answer.Cost
		if why := d.whyUncounted(answer, closer); why != "" {
			s.Uncounted[answer.Seal] = why
		}
		if (s.Result == Yes || s.Result == No) && answer.Round == len(d.Rounds) && answer.Ballot != nil && answer.Ballot.Verdict != s.Result {
			s.Dissent = append(s.Dissent, answer.Voice)
		}
	}
	for _, round := range d.Rounds {
		for _, ground := range round.Grounds {
			s.Cost += ground.Cost
		}
	}
	return s
}

// A describer puts a decision into words. No rule depends on it.
type describer struct{ *Decision }

func (d describer) standing() string {
	switch {
	case d.Closed != nil && d.Closed.Verdict == None:
		return "no decision, withdrawn by " + d.Closed.By.Name
	case d.Closed != nil:
		return d.Closed.Verdict + ", decided by " + d.Closed.By.Name
	}
	if err := d.obstacle(Yes, Actor{}); err != nil {
		return err.Error()
	}
	return "ready for " + d.deciderInWords() + " to close"
}

func (d describer) countNotes(closer Actor) (notes []string) {
	c := d.count(closer)
	labs, _ := c.totals()
	if labs == 1 && len(c.agrees) == 1 || d.rule().Who == whoOne && d.isSeat(closer.Name) && d.Closed.Verdict != None {
		notes = append(notes, "one lab's decision")
	}
	asked, heard := len(d.round().Asked), len(d.heard())
	if !d.round().Closed.IsZero() && heard < asked {
		notes = append(notes, fmt.Sprintf("asked %s, heard %s", inWords(asked), inWords(heard)))
	}
	return notes
}

// heard lists who answered in this round in their own voice.
func (d describer) heard() (names []string) {
	for _, answer := range d.Answers {
		if answer.Round == len(d.Rounds) && !answer.Lent {
			names = append(names, answer.By.Name)
		}
	}
	return names
}

func inWords(n int) string {
	if words := strings.Fields("none one two three four five six seven eight nine ten"); n < len(words) {
		return words[n]
	}
	return strconv.Itoa(n)
}

// sharingNotes names what the seats that answered have in common, with each other or with the producer.
func (d describer) sharingNotes() (notes []string) {
	names := d.heard()
	if !slices.Contains(names, d.Producer) {
		names = append(names, d.Producer)
	}
	var things []string
	sharers := map[string][]string{}
	for _, name := range names {
		for _, thing := range d.traits(name) {
			if sharers[thing] == nil {
				things = append(things, thing)
			}
			sharers[thing] = append(sharers[thing], name)
		}
	}
	for _, thing := range things {
		if who := slices.Compact(sharers[thing]); len(who) > 1 {
			notes = append(notes, fmt.Sprintf("%s and %s share %s", strings.Join(who[:len(who)-1], ", "), who[len(who)-1], thing))
		}
	}
	return notes
}

func (d describer) traits(name string) (traits []string) {
	seat, isSeat := d.seats[name]
	if !isSeat {
		return nil
	}
	if seat.Model != "" {
		traits = append(traits, "the model "+strings.ToLower(seat.Model))
	}
	// A lead shares itself with those it leads.
	traits = append(traits, "the lead "+cmp.Or(seat.Lead, name))
	for _, file := range seat.From {
		traits = append(traits, "the instruction file "+file)
	}
	return traits
}

func (d describer) checkNotes() (notes []string) {
	grounds := d.round().Grounds
	if len(grounds) > 0 && grounds[len(grounds)-1].By.is(d.Producer) {
		notes = append(notes, "the checks are the producer's own report")
	}
	if len(grounds) > 0 && len(grounds[len(grounds)-1].Untracked) > 0 {
		notes = append(notes, "the checks ran beside files that are not in the commit, such as "+grounds[len(grounds)-1].Untracked[0])
	}
	if len(grounds) > 1 {
		notes = append(notes, fmt.Sprintf("the checks were tried %s times on this state", inWords(len(grounds))))
	}
	return notes
}

// Claimed names the seats whose word the result rests on, and that showed no token.
func (d *Decision) Claimed() (names []string) {
	note := func(by Actor) {
		if by.Claimed {
			names = append(names, by.Name)
		}
	}
	for _, answer := range d.Answers {
		if answer.Round != len(d.Rounds) {
			continue
		}
		note(answer.By)
		for _, loan := range d.Loans {
			if answer.Lent && loan.Voice == answer.Voice {
				note(loan.By)
			}
		}
	}
	for _, point := range d.Points {
		for _, ruling := range point.Rulings {
			note(ruling.By)
		}
	}
	if d.Closed != nil {
		note(d.Closed.By)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (d describer) actorNotes() (notes []string) {
	if claimed := d.Claimed(); len(claimed) > 0 {
		notes = append(notes, "names not verified, for lack of a seat token: "+strings.Join(claimed, ", "))
	}
	if d.Closed != nil && d.Closed.Verdict != None && d.Closed.By.is(d.Producer) {
		notes = append(notes, "decided by its producer")
	}
	return notes
}
