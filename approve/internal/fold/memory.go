package fold

import (
	"time"

	"example.com/assent/approve"
	"example.com/assent/grants"
	"example.com/assent/grants/decisions"
	"example.com/assent/grants/memory"
)

const (
	seeMemory = "`assent memory list` shows the entries."
	// MemoryDecision is the kind of decision that governs a seat's acceptance.
	MemoryDecision = "memory"
)

type memoryState struct {
	book        memory.Book
	acceptances map[string]acceptance // by entry
	// authority is the one under which the book's signatures were last weighed.
	authority *approve.Authority
}

func (s *State) keepMemory(book memory.Book) {
	s.decisions.memory.book, s.decisions.memory.authority = book, s.authority
}

// An acceptance is what an entry rests on: a signature, or a seat's right under an agreement.
type acceptance struct {
	signature
	agreement *Grant
	basis     basis
}

// Memory returns every entry. One whose acceptance no longer stands is a proposal again.
func (s *State) Memory(now time.Time) memory.Book {
	type right struct {
		agreement *Grant
		seat      string
		basis     basis
	}
	state, held := &s.decisions.memory, map[right]bool{}
	return state.book.Lapse(func(entry memory.Entry) bool {
		if entry.Accepted.Owner {
			return state.authority == s.authority || state.acceptances[entry.ID].stands(s)
		}
		accepted := state.acceptances[entry.ID]
		used := right{accepted.agreement, entry.Accepted.By, accepted.basis}
		if _, known := held[used]; !known {
			held[used] = s.heldAcceptSince(used.agreement, used.seat, now) &&
				s.theftOfBasis(used.basis) == "" && s.theftBehind(used.basis.decision, used.agreement) == ""
		}
		return held[used]
	})
}

// heldAcceptSince looks at every agreement since, so that giving the right back revives nothing.
func (s *State) heldAcceptSince(since *Grant, seat string, now time.Time) bool {
	for g := s.Current(since.Subjects[0]); g != since; g = s.grants[g.Subjects[0].Base] {
		if g == nil || !policyIn(g).Seats[seat].Holds(grants.RightAccept) {
			return false
		}
	}
	return s.rightHolds(since, now) == nil
}

// MemoryTeam is the name under which memory knows a team.
func MemoryTeam(team approve.Subject) string { return team.Machine + ":" + team.Name }

// MemberOf returns an actor as the memory of the agreed team knows it.
func MemberOf(agreement *Grant, actor decisions.Actor) memory.Member {
	policy := policyIn(agreement)
	seat, isSeat := policy.Seats[actor.Name]
	isSeat = isSeat && !actor.Owner
	return memory.Member{
		Name: actor.Name, Team: MemoryTeam(agreement.Subjects[0]), Owner: actor.Owner, Seat: isSeat, Claimed: actor.Claimed,
		Role: seat.Role, Clearance: seat.Clearance, Proposes: policy.Memory.MayPropose(actor.Name), Accepts: seat.Holds(grants.RightAccept),
	}
}

func (c Speaker) member(s *State, e *Entry) (memory.Member, *Grant, error) {
	actor, err := c.actor(s, e)
	if err != nil {
		return memory.Member{}, nil, err
	}
	team, err := teamOfRecord(e, SubjectMemory)
	if err != nil {
		return memory.Member{}, nil, err
	}
	g, err := s.agreementFor(team, e)
	if err != nil {
		return memory.Member{}, nil, err
	}
	return MemberOf(g, actor), g, nil
}

// MemoryPropose proposes an entry, whose id is the statement's.
type MemoryPropose memory.Proposal

func (c *MemoryPropose) next(s *State, e *Entry) (memory.Book, error) {
	member, _, err := Speaker{}.member(s, e)
	if err != nil {
		return nil, err
	}
	book, err := s.Memory(e.Raw.Time).Propose(e.ID.String(), memory.Proposal(*c), member, e.Raw.Time)
	return book, denied(err, seeMemory)
}

func (c *MemoryPropose) check(s *State, e *Entry) error {
	_, err := c.next(s, e)
	return err
}

func (c *MemoryPropose) apply(s *State, e *Entry) {
	book, _ := c.next(s, e)
	s.keepMemory(book)
}

// MemoryEntries is the content of an acceptance or a removal.
type MemoryEntries struct {
	Speaker
	Entries []approve.ID `json:"entries"`
}

func (c MemoryEntries) ids() (ids []string) {
	for _, id := range c.Entries {
		ids = append(ids, id.String())
	}
	return ids
}

// MemoryAccept makes entries count.
type MemoryAccept struct{ MemoryEntries }

func (c *MemoryAccept) next(s *State, e *Entry) (memory.Book, *Grant, error) {
	member, g, err := c.member(s, e)
	if err != nil {
		return nil, nil, err
	}
	book, err := s.Memory(e.Raw.Time).Accept(c.ids(), member, e.Raw.Time)
	return book, g, denied(err, seeMemory)
}

func (c *MemoryAccept) check(s *State, e *Entry) error {
	_, g, err := c.next(s, e)
	for _, id := range c.Entries {
		if err == nil && e.Signers.Told {
			err = s.checkDecided(g, MemoryDecision, id, e.Raw.Time)
		}
	}
	return err
}

func (c *MemoryAccept) apply(s *State, e *Entry) {
	book, g, _ := c.next(s, e)
	s.keepMemory(book)
	state := &s.decisions.memory
	if state.acceptances == nil {
		state.acceptances = map[string]acceptance{}
	}
	for _, id := range c.Entries {
		state.acceptances[id.String()] = acceptance{signature{c.Signer, e.Signers, e.Raw.Time}, g, s.basisOf(g, MemoryDecision, id)}
	}
}

// MemoryRemove takes entries out.
type MemoryRemove struct{ MemoryEntries }

func (c *MemoryRemove) next(s *State, e *Entry) (memory.Book, error) {
	member, _, err := c.member(s, e)
	if err != nil {
		return nil, err
	}
	book, err := s.Memory(e.Raw.Time).Remove(c.ids(), member, e.Raw.Time)
	return book, denied(err, seeMemory)
}

func (c *MemoryRemove) check(s *State, e *Entry) error {
	_, err := c.next(s, e)
	return err
}

func (c *MemoryRemove) apply(s *State, e *Entry) {
	book, _ := c.next(s, e)
	s.keepMemory(book)
}
