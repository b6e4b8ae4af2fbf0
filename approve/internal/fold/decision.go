package fold

import (
	"slices"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/strict"
	"example.com/assent/grants/decisions"
)

// The kinds of statement about decisions and memory, and their types of subject.
const (
	KindDecisionRules = "decision-rules"
	KindDecisionOpen  = "decision-open"
	KindDecisionStep  = "decision-step"
	KindMemoryPropose = "memory-propose"
	KindMemoryAccept  = "memory-accept"
	KindMemoryRemove  = "memory-remove"

	SubjectDecisionRules = "decision-rules"
	SubjectDecision      = "decision"
	SubjectMemory        = "memory"
)

const maxOpenDecisions = 100 // in one team

var decisionKinds = []kind{
	{name: KindDecisionRules, class: setting, content: func() content { return new(DecisionRules) }},
	{name: KindDecisionOpen, class: record, content: func() content { return new(DecisionOpen) }},
	{name: KindDecisionStep, class: record, content: func() content { return new(DecisionStep) }},
	{name: KindMemoryPropose, class: record, content: func() content { return new(MemoryPropose) }},
	{name: KindMemoryAccept, class: record, content: func() content { return new(MemoryAccept) }},
	{name: KindMemoryRemove, class: record, content: func() content { return new(MemoryRemove) }},
}

type decisionState struct {
	allDecisions []*Decision
	decisionByID map[approve.ID]*Decision
	// activeDecisions holds those that are open, or have answers still sealed.
	activeDecisions []*Decision
}

// A Decision is a decision in its team. Its id is that of the statement that opened it.
type Decision struct {
	*decisions.Decision
	ID   approve.ID
	Team approve.Subject
	// Agreement is the one under which it opened.
	Agreement *Grant

	rules      *Grant
	signatures []signature
	closedAt   int64 // the ledger's size then, since the time can go back
}

// Decisions returns every decision, oldest first.
func (ds *decisionState) Decisions() []*Decision { return ds.allDecisions }

// ActiveDecisions returns the decisions that are open, or have answers still sealed.
func (ds *decisionState) ActiveDecisions() []*Decision { return slices.Clone(ds.activeDecisions) }

// DecisionOpen puts a question.
type DecisionOpen decisions.Opening

func (c *DecisionOpen) check(s *State, e *Entry) error {
	_, err := c.open(s, e)
	return err
}

func (c *DecisionOpen) apply(s *State, e *Entry) {
	d, _ := c.open(s, e)
	if s.decisionByID == nil {
		s.decisionByID = map[approve.ID]*Decision{}
	}
	s.decisionByID[d.ID], s.allDecisions, s.activeDecisions = d, append(s.allDecisions, d), append(s.activeDecisions, d)
}

func (c *DecisionOpen) open(s *State, e *Entry) (*Decision, error) {
	actor, err := Speaker{}.actor(s, e)
	if err != nil {
		return nil, err
	}
	team, err := teamOfRecord(e, SubjectDecision)
	if err != nil {
		return nil, err
	}
	g, err := s.agreementFor(team, e)
	if err != nil {
		return nil, err
	}
	if _, err := s.InForce(team, s.when(e)); err != nil {
		return nil, err
	}
	if err := s.checkRoomToOpen(team, c); err != nil {
		return nil, err
	}
	stamp := decisions.Stamp{By: actor, Time: s.when(e)}
	opened, err := decisions.Open(decisions.Opening(*c), s.DecisionRule(g, c.Kind), policyIn(g).DecisionSeats(), stamp)
	return &Decision{Decision: opened, ID: e.ID, Team: team, Agreement: g, rules: s.rulesNow()}, denied(err, "`assent decide rules` lists the rules.")
}

func (ds *decisionState) checkRoomToOpen(team approve.Subject, c *DecisionOpen) error {
	open := 0
	for _, d := range ds.activeDecisions {
		if d.Team != team || d.Closed != nil {
			continue
		}
		if open++; d.Kind == c.Kind && d.State == c.State {
			return approve.Denied.Refuse("See it with: assent decide show "+d.ID.Short(), "decision %s is already open on this state", d.ID.Short())
		}
	}
	if open >= maxOpenDecisions {
		return approve.Denied.Refuse("Close some; `assent decide list` lists them.", "a team has at most %d open decisions", maxOpenDecisions)
	}
	return nil
}

// DecisionStep is one event of a decision.
type DecisionStep struct {
	Speaker
	Decision approve.ID      `json:"decision"`
	Event    decisions.Event `json:"event,omitzero"`
	// Unsealed opens the answer whose seal is its digest, in place of an Event.
	Unsealed *approve.Attachment `json:"unsealed,omitempty"`
}

func (c *DecisionStep) check(s *State, e *Entry) error {
	_, err := c.next(s, e)
	return err
}

func (c *DecisionStep) apply(s *State, e *Entry) {
	d := s.decisionByID[c.Decision]
	if d.Decision, _ = c.next(s, e); d.Closed != nil && d.closedAt == 0 {
		d.closedAt = s.head.Size
	}
	if !e.Signers.Told {
		d.signatures = append(d.signatures, signature{c.Signer, e.Signers, e.Raw.Time})
	}
	if d.Closed != nil && len(d.Revealable()) == 0 {
		s.activeDecisions = slices.DeleteFunc(s.activeDecisions, func(other *Decision) bool { return other == d })
	}
}

func (c *DecisionStep) next(s *State, e *Entry) (*decisions.Decision, error) {
	actor, err := c.actor(s, e)
	if err != nil {
		return nil, err
	}
	d := s.decisionByID[c.Decision]
	if team, err := teamOfRecord(e, SubjectDecision); err != nil || d == nil || d.Team != team {
		return nil, malformed("the step names no decision of this team")
	}
	g, err := s.agreementFor(d.Team, e)
	if err != nil {
		return nil, err
	}
	event, err := c.event(actor)
	if err != nil {
		return nil, err
	}
	if event.Again != "" && event.Again != d.State && !sameRule(d.Rule, s.DecisionRule(g, d.Kind)) {
		return nil, approve.Stale.Refuse("Withdraw it with `assent decide close "+d.ID.Short()+" none`, and open a new one.",
			"the rule for %s has changed since this decision opened, so it cannot move to another state", d.Kind)
	}
	stamp := decisions.Stamp{By: actor, Time: s.when(e)}
	if e.Signers.Told && e.Asker.Seat != "" {
		if err := d.checkSeatUnder(g, event, stamp); err != nil {
			return nil, err
		}
	}
	next, err := d.Apply(event, stamp)
	return next, denied(err, "See where it stands with: assent decide show "+d.ID.Short())
}

// checkSeatUnder holds a seat to the agreement in force. The decision keeps the
// seats as they stood, but must not count one under a lab that it has left, nor
// let it use a right that was taken away.
func (d *Decision) checkSeatUnder(agreement *Grant, event decisions.Event, stamp decisions.Stamp) error {
	name, policy := stamp.By.Name, policyIn(agreement)
	if policy.Seats[name].Lab != policyIn(d.Agreement).Seats[name].Lab {
		return approve.Stale.Refuse("Withdraw the decision and open it again.", "%s joined the team or changed its lab after this decision opened", name)
	}
	if d.Rule != nil || event.Close == nil || event.Close.Verdict == decisions.None {
		return nil
	}
	if today, err := decisions.Open(d.Opening, nil, policy.DecisionSeats(), stamp); err != nil || !today.MayClose(stamp.By) {
		return approve.Denied.Refuse("An owner can close it.", "%s does not hold the right to decide this", name)
	}
	return nil
}

// event keeps the opening of seals and the recording of silence to the verifier.
func (c *DecisionStep) event(actor decisions.Actor) (decisions.Event, error) {
	event := c.Event
	if event.Reveal != nil || (c.Unsealed != nil || event.Silence != nil) != (actor == decisions.Actor{}) {
		return event, malformed("the verifier opens answers and records silence, and no one else does")
	}
	if c.Unsealed == nil {
		return event, nil
	}
	event.Reveal = &decisions.Reveal{Seal: c.Unsealed.Digest().String()}
	if err := strict.Unmarshal(c.Unsealed.Data, &event.Reveal.Ballot); err != nil {
		return event, malformed("the answer is malformed: %v", err)
	}
	return event, nil
}
