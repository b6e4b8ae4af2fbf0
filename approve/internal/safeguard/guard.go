package safeguard

import (
	"slices"

	"example.com/assent/approve"
)

// A Guard says which keys may still act.
type Guard struct {
	History
	claims []claim
}

// New returns the guard of an authority. Opening holds the recoveries whose
// request is still waiting.
func New(authority *approve.Authority, opening []Claim) Guard {
	h := Read(authority)
	return Guard{h, h.claims(opening)}
}

// An Act is what a statement does. Change is zero unless it is a step.
type Act struct {
	Kind   string
	Change approve.Change
}

// ActOf reads a statement's act.
func ActOf(data []byte) (Act, error) {
	statement, err := approve.ParseStatement(data)
	act := Act{Kind: statement.Kind}
	if err == nil && statement.IsStep() {
		err = statement.ReadContent(&act.Change)
	}
	return act, err
}

// IsStep reports whether the act changes people, keys, machines or rules.
func (a Act) IsStep() bool { return approve.Statement{Kind: a.Kind}.IsStep() }

// CheckSigner refuses a passkey whose signature must not count on an act,
// beside those of the others. Revoking and stopping are not asked about.
func (g Guard) CheckSigner(id string, act Act, others []string) error {
	key, live := g.authority.Key(id)
	if !live {
		return nil // the fold judges it
	}
	if err := g.checkNotLost(key, act); err != nil {
		return err
	}
	compromised := g.compromised()
	if act.Kind == approve.KindKeyStolen {
		compromised = append(compromised, act.Change.Target)
	}
	mends := act.Kind == approve.KindKeyAdd && act.Change.Key != nil && act.Change.Key.Person == key.Person
	switch lender := g.lender(key); {
	case g.hasTwinAmong(key, compromised):
		return doesNotCount("Sign with another passkey, and report this one stolen too.", "it has the same public key as one that is stolen or lost")
	case g.hasTwinAmong(key, others):
		return doesNotCount("Sign with another passkey.", "the same public key has signed already")
	case lender != "" && !mends:
		return doesNotCount("Add a passkey of "+g.name(key.Person)+"'s own with `assent pair --person`, then retire this one.",
			"it has the same public key as a passkey of "+g.name(lender))
	}
	return nil
}

func (g Guard) checkNotLost(key approve.Key, act Act) error {
	for _, c := range g.claims {
		switch suspect := slices.Contains(c.suspects, key.ID.String()) || g.hasTwinAmong(key, c.suspects); {
		case !suspect || !c.finished.IsZero():
		case c.started.IsZero() && !act.IsStep():
			// Only a step could make the recovery's own request stale.
		case act.Kind == approve.KindPaperSet && act.Change.Target == c.Person && g.mayReplacePaper(c):
		default:
			return doesNotCount("Use a passkey that was not named as lost; it can also cancel the recovery. This one can still revoke and stop.",
				"the paper key of "+g.name(c.Person)+" has named it as lost, or the passkey that admitted it")
		}
	}
	return nil
}

func doesNotCount(next, why string) error {
	return approve.Denied.Refuse(next, "this passkey does not count: %s", why)
}

// Counting returns the proofs that may count on an act.
func (g Guard) Counting(act Act, proofs []approve.Proof) []approve.Proof {
	var kept []approve.Proof
	var signed []string
	for _, proof := range proofs {
		if id := proof.CredentialID.String(); g.CheckSigner(id, act, signed) == nil {
			kept, signed = append(kept, proof), append(signed, id)
		}
	}
	return kept
}

// CheckClaim refuses a recovery that must not start or finish.
func (g Guard) CheckClaim(c Claim) error {
	if g.overruled(c.Paper, g.claims) || slices.ContainsFunc(g.claims, func(other claim) bool { return other.without != nil && !hasPerson(other.without, c.Person) }) {
		return approve.Denied.Refuse("Use the earlier paper key. Once you have a passkey again, make a new one.",
			"this paper key rests on a passkey that another paper key has named as lost")
	}
	return g.checkAttainable(c)
}

func hasPerson(authority *approve.Authority, id string) bool {
	_, has := authority.Person(id)
	return has
}

// MayFinish reports whether a pending recovery may take effect.
func (g Guard) MayFinish(id string) bool {
	return !slices.ContainsFunc(g.claims, func(c claim) bool { return c.id == id && g.CheckClaim(c.Claim) != nil })
}

// HasPaperKey reports whether the person's newest paper key can start a recovery.
func (g Guard) HasPaperKey(person string) bool {
	papers := g.authority.PaperKeys(person)
	return len(papers) > 0 && !g.overruled(papers[len(papers)-1], g.claims)
}

// Overrules reports whether a recovery would end a newer paper key of its person.
func (h History) Overrules(c Claim) bool {
	made := claim{Claim: c}
	h.findSuspects(&made)
	return slices.ContainsFunc(h.authority.PaperKeys(c.Person), func(paper approve.Bytes) bool { return h.overruled(paper, []claim{made}) })
}

// CheckDecliner refuses a signed-in passkey that may not say no to an act. An
// owner may, and so may anyone who is concerned: who asked, or whose signature counts.
func (g Guard) CheckDecliner(id string, act Act, concerned []string) error {
	key, _ := g.authority.Key(id)
	if err := g.CheckSigner(id, act, nil); err != nil {
		return err
	}
	if act.Kind == approve.KindKeyStolen && !g.After(act).HasKey(id) {
		return doesNotCount("Use a passkey that outlives the report, or let the request run out.", "this report of a theft would end it")
	}
	if person, _ := g.authority.Person(key.Person); person.Role != approve.Owner && !slices.Contains(concerned, person.ID) {
		return approve.Denied.Refuse("Leave it to an owner, or tell one what you think.", "this request is not yours to answer: your signature would not count on it")
	}
	return nil
}
