package fold

import (
	"slices"
	"time"

	"example.com/assent/approve"
)

// The kinds of statement with which an owner answers the gate. Each is also the
// type of its one subject.
const (
	KindPermit  = "permit"
	KindRenewal = "renewal"
)

var gateKinds = []kind{
	{name: KindPermit, class: grant, content: func() content { return new(Permit) }, outlastsStop: true},
	{name: KindRenewal, class: setting, content: func() content { return new(Renewal) }},
}

// gateState holds what owners have answered, by team.
type gateState map[subjectKey]*answers

type answers struct {
	lasting []*Grant // the permits that are not for one use, oldest first
	latest  *Grant   // an owner's last answer
}

// A Permit lets one seat do what its team's lists would ask about.
type Permit struct {
	// Terms names the attachment with the checkout, the actions asked about and the rules.
	Terms approve.Digest `json:"terms"`
	// Once is set if its first use spends it.
	Once bool `json:"once,omitzero"`
	// Seconds is how long it lasts; zero means until it is revoked.
	Seconds int64 `json:"seconds,omitzero"`
	// Signers is the signing rule that an ask rule named.
	Signers string `json:"signers,omitempty"`
}

func (c *Permit) check(s *State, e *Entry) error {
	if e.Asker.Seat == "" || c.Terms.IsZero() || c.Seconds < 0 || c.Seconds > int64(maxPermit/time.Second) {
		return malformed("an approved action names a seat, its terms and a time of at most a year")
	}
	if c.Signers != "" && !slices.ContainsFunc(s.authority.Rules(), func(rule approve.SigningRule) bool { return rule.Name == c.Signers }) {
		return approve.Denied.Refuse("An owner must set that signing rule, or take it out of the team file.",
			"the team file asks for the signing rule %q, which does not exist", c.Signers)
	}
	return s.checkAnswer(e)
}

const maxPermit = 365 * 24 * time.Hour

func (c *Permit) isOnce() bool { return c.Once }

func (c *Permit) expires(landed time.Time, _ approve.Statement) time.Time {
	if c.Seconds == 0 {
		return time.Time{}
	}
	return landed.Add(time.Duration(c.Seconds) * time.Second)
}

// scopes keeps one owner from widening a team that takes several to agree,
// unless the agreed file itself names who answers.
func (c *Permit) scopes(s *State, e *Entry) []string {
	if c.Signers != "" {
		return []string{approve.ScopeRule + c.Signers}
	}
	return s.grants[e.Via].scopes
}

func (c *Permit) apply(s *State, e *Entry) {
	answered := s.answersTo(e)
	if !c.Once {
		answered.lasting = append(answered.lasting, s.grants[e.ID])
		s.noteEverywhere(e)
	}
	// The people of a named rule need not be owners.
	if c.Signers == "" {
		answered.latest = s.grants[e.ID]
	}
}

// A Renewal starts a team's envelope afresh.
type Renewal struct{}

func (c *Renewal) check(s *State, e *Entry) error {
	if err := s.checkAnswer(e); err != nil {
		return err
	}
	if e.Subjects[0].Name != s.grants[e.Via].Subjects[0].Name {
		return malformed("a renewal is about the project of its team")
	}
	return nil
}

func (c *Renewal) scopes(s *State, e *Entry) []string { return s.grants[e.Via].scopes }

func (c *Renewal) apply(s *State, e *Entry) { s.answersTo(e).latest = s.grants[e.ID] }

// checkAnswer demands the team's newest agreement, since the question came from its lists.
func (s *State) checkAnswer(e *Entry) error {
	team := s.grants[e.Via]
	if team == nil || team.Kind() != approve.KindTeam || len(e.Subjects) != 1 || e.Subjects[0].Type != e.Kind ||
		e.Subjects[0].Machine != e.Asker.Machine || team.Subjects[0].Machine != e.Asker.Machine {
		return malformed("a %s has one subject, and relies on a team of the machine that asks", e.Kind)
	}
	if s.Current(team.Subjects[0]) != team {
		return stale("the team was agreed anew after this was asked")
	}
	return nil
}

func (s *State) answersTo(e *Entry) *answers {
	team := keyOf(s.grants[e.Via].Subjects[0])
	if s.gate == nil {
		s.gate = gateState{}
	}
	if s.gate[team] == nil {
		s.gate[team] = &answers{}
	}
	return s.gate[team]
}

// LastingPermits returns every permit of a team that was not for one use, oldest
// first. Later entries only add to the list; [State.InForce] says which still hold.
func (s *State) LastingPermits(team *Grant) []*Grant {
	if answered := s.gate[keyOf(team.Subjects[0])]; answered != nil {
		return answered.lasting
	}
	return nil
}

// LastSigned returns the stamp of an owner's last signature for a team: its agreement, a permit
// or a renewal. What a seat agreed through a right does not count, nor a thief's answer.
func (s *State) LastSigned(team *Grant) time.Time {
	signed, _ := team.Signature()
	if answered := s.gate[keyOf(team.Subjects[0])]; answered != nil {
		if latest := answered.latest; latest != nil && latest.Time.After(signed.Time) && !s.void(latest) {
			return latest.Time
		}
	}
	return signed.Time
}
