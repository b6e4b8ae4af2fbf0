package decisions

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
)

// An Opening is the question put.
type Opening struct {
	Kind     string `json:"kind"`
	Question string `json:"question,omitempty"`
	// State is "commit:SHA" or "sha256:DIGEST".
	State string `json:"state"`
	// File is the project file that a digest was taken of, if any.
	File string `json:"file,omitempty"`
	// Producer is whose work is decided on.
	Producer string `json:"producer"`
}

// A SetRule is a rule with who set it, when, and where.
type SetRule struct {
	Rule
	SetBy []Actor   `json:"set_by"`
	SetAt time.Time `json:"set_at"`
	// OwnerWide is false for a rule of the team file.
	OwnerWide bool `json:"owner_wide,omitempty"`
}

// A Stamp says who did something and when.
type Stamp struct {
	By   Actor     `json:"by"`
	Time time.Time `json:"time"`
}

// A Decision is the whole trace of one question. It holds nothing of a sealed
// answer but the seal, so it can be shown to anyone. It is never changed in place.
type Decision struct {
	// Opening.State is the state of the latest round.
	Opening
	Opened Stamp `json:"opened"`
	// Rule is nil when none was set: the holder of the right decides.
	Rule    *SetRule       `json:"rule,omitempty"`
	Rounds  []round        `json:"rounds"`
	Answers []castAnswer   `json:"answers,omitempty"`
	Loans   []recordedLoan `json:"loans,omitempty"`
	Points  []point        `json:"points,omitempty"`
	Closed  *closing       `json:"closed,omitempty"`

	seats  map[string]Seat
	events int
}

type closing struct {
	Closing
	Stamp
}

// Open starts a decision under the rule and the seats as they stand; later
// changes to either do not reach it.
func Open(opening Opening, rule *SetRule, seats map[string]Seat, opened Stamp) (*Decision, error) {
	d := &Decision{Opening: opening, Opened: opened, seats: map[string]Seat{}}
	maps.Copy(d.seats, seats)
	if rule != nil {
		d.Rule = new(*rule)
		d.Rule.Rule = rule.Resolved()
	}
	if err := cmp.Or(checkState(d.State), checkTexts(d.Question, d.File), d.rule().Validate(d.Kind, d.seats), d.checkProducer()); err != nil {
		return nil, err
	}
	d.startRound(d.State, opened)
	if err := d.checkEnoughVoters(); err != nil {
		return nil, err
	}
	return d, nil
}

func (d *Decision) checkProducer() error {
	opener := d.Opened.By
	if !d.knows(d.Producer) {
		return fmt.Errorf("the producer %.80q is not a seat of this team, owner or person:NAME", d.Producer)
	}
	// A seat that could name another as producer would get its own lab counted.
	if d.isSeat(opener.Name) && opener.Name != d.Producer && !d.MayClose(opener) {
		return fmt.Errorf("%s can open a decision on its own work only; the decider may open one on another's", opener.Name)
	}
	if d.Rule != nil && slices.ContainsFunc(d.Rule.SetBy, func(setter Actor) bool { return setter.is(d.Producer) }) {
		return fmt.Errorf("%s set the rule for %s, so it cannot be used on their own work", d.Producer, d.Kind)
	}
	return nil
}

func (d *Decision) rule() Rule {
	if d.Rule == nil {
		return Rule{}.Resolved()
	}
	return d.Rule.Rule
}

func (d *Decision) isSeat(name string) bool {
	_, found := d.seats[name]
	return found
}

func (d *Decision) knows(name string) bool {
	return d.isSeat(name) || isPerson(name) && name != personPrefix && len(name) <= 4*maxName
}

// MayClose reports whether the actor is this decision's decider. With no rule
// that is an owner, or a seat other than the producer that holds the right.
func (d *Decision) MayClose(actor Actor) bool {
	if d.Rule != nil {
		return actor.is(d.Rule.Decider)
	}
	if actor.Owner {
		return true
	}
	may := d.seats[actor.Name].May
	holds := slices.Contains(may, d.Kind) || slices.Contains(may, "decide")
	if right := rightFor(d.Kind); right != "" {
		holds = slices.Contains(may, right)
	}
	return holds && !actor.Claimed && actor.Name != d.Producer
}

// conducts reports whether the actor may run the checks, ask again or withdraw.
func (d *Decision) conducts(actor Actor) bool {
	isMachine := strings.HasPrefix(actor.Name, "machine:") // which could claim any of the others
	return isMachine || actor.Owner || actor.is(d.Opened.By.Name) || actor.is(d.Producer) || d.MayClose(actor)
}

// Apply returns the decision after one event, or why the event is refused.
func (d *Decision) Apply(event Event, stamp Stamp) (*Decision, error) {
	switch {
	case event.fieldsSet() != 1:
		return nil, errors.New("an event holds exactly one step")
	case d.Closed != nil && event.Reveal == nil:
		return nil, errors.New("this decision is closed")
	case d.events >= maxEvents && event.Close == nil && event.Reveal == nil:
		return nil, fmt.Errorf("this decision has reached its limit of %d steps and can only be closed", maxEvents)
	}
	next := d.clone()
	next.events++
	if err := next.apply(event, stamp); err != nil {
		return nil, err
	}
	next.closeRoundIfNobodyIsAwaited(stamp.Time)
	return next, nil
}

func (d *Decision) apply(event Event, stamp Stamp) error {
	switch {
	case event.Ground != nil:
		return d.recordChecks(*event.Ground, stamp)
	case event.Answer != nil:
		return d.answer(*event.Answer, stamp)
	case event.Reveal != nil:
		return d.reveal(*event.Reveal)
	case event.Silence != nil:
		return d.recordSilence(*event.Silence, stamp.Time)
	case event.Loan != nil:
		return d.lend(*event.Loan, stamp)
	case event.Ruling != nil:
		return d.rulePoint(*event.Ruling, stamp)
	case event.Close != nil:
		return d.close(*event.Close, stamp)
	}
	return d.askAgain(event.Again, stamp)
}

// clone copies what events change in place, and clips what they append to.
func (d *Decision) clone() *Decision {
	next := *d
	next.Rounds, next.Answers = slices.Clone(d.Rounds), slices.Clone(d.Answers)
	next.Loans, next.Points = slices.Clip(d.Loans), slices.Clone(d.Points)
	current := next.round()
	current.Asked, current.Grounds = slices.Clone(current.Asked), slices.Clip(current.Grounds)
	return &next
}

func (d *Decision) close(c Closing, stamp Stamp) error {
	if err := cmp.Or(checkTexts(c.Reason), d.checkCurrent(c.State)); err != nil {
		return err
	}
	switch {
	case c.Verdict != Yes && c.Verdict != No && c.Verdict != None:
		return fmt.Errorf("a decision closes with yes, no or none, not %.20q", c.Verdict)
	case c.Verdict == None && !d.conducts(stamp.By):
		return errors.New("only the opener, the producer, the decider or an owner can withdraw a decision")
	case c.Verdict == None:
	case !d.MayClose(stamp.By):
		return fmt.Errorf("only %s can close this decision", d.deciderInWords())
	case d.rule().Means == byRule && isBlank(c.Reason):
		return errors.New("give a reason that says how the written rule was applied")
	default:
		if err := d.obstacle(c.Verdict, stamp.By); err != nil {
			return err
		}
	}
	d.Closed = &closing{c, stamp}
	return nil
}

func (d *Decision) checkCurrent(state string) error {
	if state != d.State {
		return fmt.Errorf("this decision is on %s, not on %.80q", d.State, state)
	}
	return nil
}

func (d *Decision) deciderInWords() string {
	if d.Rule == nil {
		return "an owner, or a seat that holds the right and is not the producer,"
	}
	return d.Rule.Decider
}

// obstacle says why the closer cannot yet give this verdict.
func (d *Decision) obstacle(verdict string, closer Actor) error {
	switch d.checks() {
	case missing:
		return errors.New("there is no decision without its checks, which have not been recorded for this state")
	case failed:
		if verdict == Yes {
			return errors.New("the fact failed on this state, so there can be no yes")
		}
		return nil
	}
	if d.rule().Who == whoOne {
		return nil
	}
	if waiting := d.Waiting(); len(waiting) > 0 {
		return fmt.Errorf("the round is open: waiting for %s", strings.Join(waiting, ", "))
	}
	if len(d.Revealable()) > 0 {
		return errors.New("the answers have not been opened yet")
	}
	count := d.count(closer)
	if err := cmp.Or(count.checkFloor(d.rule()), d.checkPointsRuled()); err != nil || verdict == No {
		return err
	}
	if d.rule().Means == byRounds && !d.roundsEnded() {
		return errors.New("this round raised a new point, so the voters must be asked again")
	}
	return count.checkAgreement(d.rule())
}
