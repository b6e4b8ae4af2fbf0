package fold

import (
	"slices"
	"strings"
	"time"

	"example.com/assent/approve"
)

// A Pending is an entry that the state has accepted and not yet applied. At most
// one may exist at a time.
type Pending struct {
	Entry *Entry
	// Head and Authority are as they will be after Commit.
	Head      approve.Head
	Authority *approve.Authority

	state *State
	tree  tree
}

// A Writer alone can change its state, so a *State can be handed to any reader.
type Writer struct{ state *State }

// Prepare checks that an entry can be the next one. It changes nothing.
func (w Writer) Prepare(e *Entry) (*Pending, error) {
	s := w.state
	e, err := s.verified(e)
	if err != nil {
		return nil, err
	}
	switch _, repeated := s.Position(e.ID); {
	case e.Raw.Position != s.head.Size:
		return nil, malformed("entry %d stands where entry %d should", e.Raw.Position, s.head.Size)
	case !e.Raw.Time.Equal(e.Raw.Time.Truncate(time.Millisecond)):
		return nil, malformed("the time of entry %d is not in whole milliseconds", e.Raw.Position)
	case !e.Raw.Time.After(s.time):
		return nil, malformed("the time of entry %d does not rise", e.Raw.Position)
	case repeated:
		return nil, approve.Stale.Refuse("Ask again.", "%s is already in the signed record", e.ID.Short())
	}
	p := &Pending{Entry: e, Head: approve.Head{Epoch: s.head.Epoch, Size: s.head.Size + 1}, Authority: s.authority, state: s}
	if e.IsStep() {
		if p.Authority, err = s.authority.Extend(e.Raw); err != nil {
			return nil, err
		}
		p.Head.Epoch = max(p.Head.Epoch, p.Authority.Epoch())
	} else if err := s.accept(e); err != nil {
		return nil, err
	}
	if e.Kind == KindRestore {
		p.Head.Epoch++
	}
	p.tree, p.Head.Root, err = s.tree.with(s.head.Size, e.leaf)
	return p, err
}

// verified checks an entry's proofs again if the authority has changed since they were.
func (s *State) verified(e *Entry) (*Entry, error) {
	if e.authority == s.authority {
		return e, nil
	}
	return Verify(s.authority, e.Raw)
}

func (s *State) accept(e *Entry) error {
	quorum, err := s.Quorum(e)
	if err != nil {
		return err
	}
	return quorum.Err()
}

// Commit applies the entry.
func (p *Pending) Commit() {
	s, e := p.state, p.Entry
	if e.IsStep() {
		s.noteRuleChanges(p.Authority, p.Head.Size)
	} else if e.kind.class == grant || e.kind.class == setting {
		s.addGrant(e)
	}
	s.authority, s.tree, s.head, s.time = p.Authority, p.tree, p.Head, e.Raw.Time
	if s.grants[e.ID] == nil {
		s.positions[e.ID] = e.Raw.Position
	}
	if content, ok := e.content.(applier); ok {
		content.apply(s, e)
	}
}

// noteRuleChanges makes open requests stale under every rule that is not the
// same in the next authority.
func (s *State) noteRuleChanges(next *approve.Authority, size int64) {
	before, after := s.authority.Rules(), next.Rules()
	for _, rule := range slices.Concat(before, after) {
		same := func(other approve.SigningRule) bool {
			return rule.Name == other.Name && rule.Need == other.Need && rule.AskerCounts == other.AskerCounts &&
				slices.Equal(rule.People, other.People) && slices.Equal(rule.Covers, other.Covers)
		}
		if slices.ContainsFunc(before, same) && slices.ContainsFunc(after, same) {
			continue
		}
		for _, scope := range append([]string{approve.ScopeRule + rule.Name}, rule.Covers...) {
			s.ruleMoved[strings.ToLower(scope)] = size
		}
	}
}
