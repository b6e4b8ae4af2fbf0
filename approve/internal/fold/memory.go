package fold

import (
	"maps"
	"slices"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/fold/shelf"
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
	shelf.Shelf
	acceptances map[string]acceptance // of the entries that are accepted
	// resting has those entries by what they rest on. The zero right stands for a signature.
	resting map[acceptRight]map[string]bool
	// authority is the one under which the signatures were last weighed.
	authority *approve.Authority
}

// An acceptance is what an entry rests on: a signature, or a seat's right under an agreement.
type acceptance struct {
	signature
	right acceptRight
}

type acceptRight struct {
	agreement *Grant
	seat      string
	basis     basis
}

// lapsed lists the entries whose acceptance no longer stands.
func (s *State) lapsed(now time.Time) (ids []string) {
	state := &s.memory
	for used, entries := range state.resting {
		switch {
		case used.agreement != nil:
			if !s.heldAcceptSince(used.agreement, used.seat, now) || s.theftOfBasis(used.basis) != "" || s.theftBehind(used.basis.decision, used.agreement) != "" {
				ids = slices.AppendSeq(ids, maps.Keys(entries))
			}
		case state.authority != s.authority:
			for id := range entries {
				if !state.acceptances[id].stands(s) {
					ids = append(ids, id)
				}
			}
		}
	}
	return ids
}

// Memory returns every entry. One whose acceptance no longer stands is a proposal again.
func (s *State) Memory(now time.Time) memory.Book {
	return s.memory.All(s.lapsed(now)...)
}

// memoryFor returns as much of Memory as a member's step about some entries needs.
func (s *State) memoryFor(by memory.Member, ids []string, now time.Time) memory.Book {
	if len(s.lapsed(now)) > 0 {
		return s.Memory(now)
	}
	return s.memory.Excerpt(by.Team, ids)
}

// keepMemory takes in what a step has made of memoryFor.
func (s *State) keepMemory(book memory.Book) {
	state := &s.memory
	state.authority = s.authority
	for _, entry := range book {
		if state.Get(entry.ID) == entry {
			continue
		}
		state.Put(entry)
		if before, was := state.acceptances[entry.ID]; was {
			delete(state.acceptances, entry.ID)
			if delete(state.resting[before.right], entry.ID); len(state.resting[before.right]) == 0 {
				delete(state.resting, before.right)
			}
		}
	}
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
	book, err := s.memoryFor(member, []string{c.Overrides, c.Replaces}, s.when(e)).Propose(e.ID.String(), memory.Proposal(*c), member, s.when(e))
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
	book, err := s.memoryFor(member, c.ids(), s.when(e)).Accept(c.ids(), member, s.when(e))
	return book, g, denied(err, seeMemory)
}

func (c *MemoryAccept) check(s *State, e *Entry) error {
	_, g, err := c.next(s, e)
	for _, id := range c.Entries {
		if err == nil && e.Signers.Told {
			err = s.checkDecided(g, MemoryDecision, id, s.when(e))
		}
	}
	return err
}

func (c *MemoryAccept) apply(s *State, e *Entry) {
	book, g, _ := c.next(s, e)
	s.keepMemory(book)
	state := &s.memory
	if state.acceptances == nil {
		state.acceptances, state.resting = map[string]acceptance{}, map[acceptRight]map[string]bool{}
	}
	for _, id := range c.Entries {
		entry, accepted := state.Get(id.String()), acceptance{signature: signature{c.Signer, e.Signers, e.Raw.Time}}
		// A later one of the same step may have replaced it.
		if entry.State != memory.Accepted {
			continue
		}
		if !entry.Accepted.Owner {
			accepted.right = acceptRight{g, entry.Accepted.By, s.basisOf(g, MemoryDecision, id)}
		}
		state.acceptances[entry.ID] = accepted
		if state.resting[accepted.right] == nil {
			state.resting[accepted.right] = map[string]bool{}
		}
		state.resting[accepted.right][entry.ID] = true
	}
}

// MemoryRemove takes entries out.
type MemoryRemove struct{ MemoryEntries }

func (c *MemoryRemove) next(s *State, e *Entry) (memory.Book, error) {
	member, _, err := c.member(s, e)
	if err != nil {
		return nil, err
	}
	book, err := s.memoryFor(member, c.ids(), s.when(e)).Remove(c.ids(), member, s.when(e))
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
