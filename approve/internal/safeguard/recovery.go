package safeguard

import (
	"bytes"
	"slices"
	"time"

	"example.com/assent/approve"
)

// A Claim is a paper key's word that passkeys of its person are lost.
type Claim struct {
	Person string
	Paper  approve.Bytes
	Lost   []string
	// Since is the point of a theft, or zero.
	Since time.Time
}

// A claim has come some way.
type claim struct {
	Claim
	id       string    // empty until it has started
	started  time.Time // zero until then
	finished time.Time // zero until then
	// suspects holds the lost passkeys and, until it has finished, those that rest on
	// them. It is empty for a claim that an older paper key overrules.
	suspects []string
	// without is the authority less what the lost passkeys did. It is nil once finished or overruled.
	without *approve.Authority
}

// claims returns the recoveries that are being made, are pending or have
// finished, leaving out those that could never take effect.
func (h History) claims(opening []Claim) []claim {
	var claims []claim
	for _, c := range opening {
		claims = append(claims, claim{Claim: c})
	}
	pending := h.authority.Recoveries()
	for _, s := range h.steps {
		if s.kind != approve.KindRecoveryStart {
			continue
		}
		c := claim{Claim: Claim{s.Key.Person, h.PaperBehind(s.id, s.proofs...), s.Lost, s.Since}, id: s.id.String(), started: s.time}
		if end := slices.IndexFunc(h.steps, func(f step) bool { return f.kind == approve.KindRecoveryFinish && f.Target == c.id }); end >= 0 {
			c.finished = h.steps[end].time
		} else if !slices.ContainsFunc(pending, func(r approve.Recovery) bool { return r.ID == c.id }) {
			continue
		}
		claims = append(claims, c)
	}
	claims = slices.DeleteFunc(claims, func(c claim) bool { return c.finished.IsZero() && h.checkAttainable(c.Claim) != nil })
	slices.SortStableFunc(claims, func(a, b claim) int { return h.making(a.Paper).time.Compare(h.making(b.Paper).time) })
	for i := range claims {
		if !h.overruled(claims[i].Paper, claims[:i]) {
			h.findSuspects(&claims[i])
		}
	}
	return claims
}

func (h History) findSuspects(c *claim) {
	if c.suspects = slices.Clone(c.Lost); !c.finished.IsZero() {
		return
	}
	from := c.Since
	if from.IsZero() {
		from = c.started
	}
	c.without = h.voiding(c.Lost, from)
	for _, key := range h.authority.Keys() {
		if _, stands := c.without.Key(key.ID.String()); !stands {
			c.suspects = append(c.suspects, key.ID.String())
		}
	}
}

func (h History) voiding(keys []string, since time.Time) *approve.Authority {
	if since.IsZero() {
		return h.authority
	}
	return h.authority.Voiding(keys, since)
}

// checkAttainable refuses a recovery whose own point of theft would defeat it.
func (h History) checkAttainable(c Claim) error {
	const next = "Start again, and choose a later point for the theft."
	after := h.AfterRecovery(c, approve.Key{Person: c.Person})
	switch {
	case !containsKey(after.papers[c.Person], c.Paper):
		return approve.Denied.Refuse(next, "this paper key was made after that point of theft, so it would become void too")
	case !slices.ContainsFunc(after.keys, func(k approve.Key) bool { return after.person(k.Person).Role == approve.Owner }):
		return approve.Denied.Refuse(next, "that point of theft would leave no owner with a passkey")
	}
	return nil
}

// overruled reports whether a paper key was made by a passkey that an older paper
// key calls lost. Otherwise whoever has the phone could answer with a recovery of their own.
func (h History) overruled(paper approve.Bytes, claims []claim) bool {
	made := h.making(paper)
	return slices.ContainsFunc(claims, func(c claim) bool {
		return made.Target == c.Person && made.time.After(h.making(c.Paper).time) &&
			slices.ContainsFunc(made.proofs, func(p approve.Proof) bool { return slices.Contains(c.suspects, p.CredentialID.String()) })
	})
}

// making returns the step that first set a paper key.
func (h History) making(paper approve.Bytes) step {
	for _, s := range h.steps {
		if s.kind == approve.KindPaperSet && bytes.Equal(s.PaperKey, paper) {
			return s
		}
	}
	return step{}
}

// mayReplacePaper keeps a stolen paper key from making itself irreplaceable by
// claiming a loss again and again. It holds until the paper has been replaced
// once, and only while no recovery has started or after one was cancelled.
func (h History) mayReplacePaper(c claim) bool {
	papers := h.authority.PaperKeys(c.Person)
	if len(papers) == 0 || !bytes.Equal(papers[len(papers)-1], c.Paper) {
		return false
	}
	return c.started.IsZero() || slices.ContainsFunc(h.steps, func(s step) bool {
		return s.kind == approve.KindRecoveryStart && h.has(approve.KindRecoveryCancel, s.id.String()) && bytes.Equal(h.PaperBehind(s.id, s.proofs...), c.Paper)
	})
}

func containsKey(keys []approve.Bytes, key approve.Bytes) bool {
	return slices.ContainsFunc(keys, func(k approve.Bytes) bool { return bytes.Equal(k, key) })
}
