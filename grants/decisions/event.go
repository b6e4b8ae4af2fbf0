package decisions

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"
)

// Verdicts. None closes a decision without deciding it.
const (
	Yes  = "yes"
	No   = "no"
	None = "none"
)

const (
	maxText   = 2000
	maxPoints = 10   // in one answer
	maxEvents = 2000 // in one decision
	maxCost   = 1e12 // millionths
)

// An Actor is who an event comes from: a seat, "person:NAME" or "machine:NAME".
type Actor struct {
	Name string `json:"name"`
	// Owner is set for a person who owns the ledger.
	Owner bool `json:"owner,omitempty"`
	// Claimed is set when a machine named the seat, which showed no token.
	Claimed bool `json:"claimed,omitempty"`
}

// is reports whether a rule's name for someone fits the actor.
func (a Actor) is(name string) bool {
	if name == Owner {
		return a.Owner // and not a seat that took the name
	}
	return name != "" && a.Name == name
}

// An Event is one step of an open decision. Exactly one field is set.
type Event struct {
	Ground  *Ground  `json:"ground,omitempty"`
	Answer  *Answer  `json:"answer,omitempty"`
	Reveal  *Reveal  `json:"reveal,omitempty"`
	Silence *Silence `json:"silence,omitempty"`
	Loan    *Loan    `json:"loan,omitempty"`
	Ruling  *Ruling  `json:"ruling,omitempty"`
	// Again starts the next round, on this state.
	Again string   `json:"again,omitempty"`
	Close *Closing `json:"close,omitempty"`
}

// Ground is what a decision rests on before anyone is asked.
type Ground struct {
	State string `json:"state"`
	// Runs holds the rule's fact, then its trial commands.
	Runs []Run `json:"runs,omitempty"`
	// Untracked names some files that lay beside the commit during the runs.
	Untracked []string `json:"untracked,omitempty"`
	// Source is the digest of a written rule, or where a project's own means got its result.
	Source string `json:"source,omitempty"`
	// Result is what a project's own means showed.
	Result string `json:"result,omitempty"`
	// Cost is as reported, in millionths.
	Cost int64 `json:"cost,omitempty"`
}

// A Run is one command and what came of it.
type Run struct {
	Command []string `json:"command"`
	// Exit is -1 if the command could not start or did not finish.
	Exit         int   `json:"exit"`
	Milliseconds int64 `json:"milliseconds"`
	// Output is the end of what it printed.
	Output string `json:"output,omitempty"`
}

// An Answer commits a voice to a [Ballot] without showing it.
type Answer struct {
	// Voice is the lender, when a lent voice is cast.
	Voice string `json:"voice,omitempty"`
	State string `json:"state"`
	// Seal is the ballot's salted digest.
	Seal string `json:"seal"`
	// Cost is as reported, in millionths.
	Cost int64 `json:"cost,omitempty"`
}

// A Ballot is the hidden part of an answer.
type Ballot struct {
	Verdict string      `json:"verdict"`
	Reason  string      `json:"reason,omitempty"`
	Points  []Objection `json:"points,omitempty"`
}

// An Objection raises a point in rounds, or brings one back.
type Objection struct {
	Text string `json:"text"`
	// Repeats is the number of an earlier point.
	Repeats int `json:"repeats,omitempty"`
	// Contradicts claims that the new state contradicts itself or that point's ruling.
	Contradicts bool `json:"contradicts,omitempty"`
}

// A Reveal opens one answer. The caller checks the ballot against the seal.
type Reveal struct {
	Seal   string `json:"seal"`
	Ballot Ballot `json:"ballot"`
}

// A Silence records that a voice missed its deadline, and why.
type Silence struct {
	Voice string `json:"voice"`
	Cause string `json:"cause"`
}

// A Loan lets another cast the actor's voice in this decision.
type Loan struct {
	To string `json:"to"`
}

// A Ruling decides one point.
type Ruling struct {
	Point  int    `json:"point"`
	Upheld bool   `json:"upheld"`
	Reason string `json:"reason"`
}

// A Closing ends a decision.
type Closing struct {
	State   string `json:"state"`
	Verdict string `json:"verdict"`
	Reason  string `json:"reason,omitempty"`
}

func (e Event) fieldsSet() (n int) {
	for _, set := range []bool{e.Ground != nil, e.Answer != nil, e.Reveal != nil, e.Silence != nil,
		e.Loan != nil, e.Ruling != nil, e.Again != "", e.Close != nil} {
		if set {
			n++
		}
	}
	return n
}

func checkState(state string) error {
	kind, sum, _ := strings.Cut(state, ":")
	fits := kind == "commit" && len(sum) == 40 || (kind == "commit" || kind == "sha256") && len(sum) == 64
	if !fits || strings.Trim(sum, "0123456789abcdef") != "" {
		return fmt.Errorf("a state is commit:SHA or sha256:CHECKSUM, in full and in lower case, not %.80q", state)
	}
	return nil
}

func checkTexts(texts ...string) error {
	size := 0
	for _, text := range texts {
		if !utf8.ValidString(text) {
			return errors.New("the text is not valid UTF-8")
		}
		size += len(text)
	}
	if size > maxText {
		return fmt.Errorf("the text has %d bytes, and the limit is %d", size, maxText)
	}
	return nil
}

func checkCost(cost int64) error {
	if cost < 0 || cost > maxCost {
		return errors.New("a reported cost is from 0 to 1,000,000")
	}
	return nil
}

func isBlank(text string) bool { return strings.TrimSpace(text) == "" }
