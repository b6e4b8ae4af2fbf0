package approve

import (
	"cmp"
	"crypto/ed25519"
	"net/url"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

const maxNameLength = 100

// A stepChecker holds changes against an authority, whoever signed them.
type stepChecker struct{ *Authority }

// checkChange refuses a change that makes no sense under this authority.
func (k stepChecker) checkChange(s step) error {
	c := s.change
	switch s.statement.Kind {
	case KindGenesis:
		if c.Person.Role != Owner || c.Machine.Person != c.Person.ID {
			return invalidStep("the first person must be an owner, and own the first machine")
		}
		return cmp.Or(k.checkNewPerson(*c.Person, *c.Key), checkNames(c.Machine.ID, c.Machine.Name, c.Machine.Token), checkEd25519(c.VerifierKey))
	case KindPersonAdd:
		return k.checkNewPerson(*c.Person, *c.Key)
	case KindKeyAdd:
		return cmp.Or(exists(k.people, c.Key.Person, "person"), k.checkNewKey(*c.Key))
	case KindKeyRetire:
		return exists(k.keys, c.Target, "passkey")
	case KindKeyStolen:
		if _, ever := k.everAdded(c.Target); !ever {
			return invalidStep("there is no such passkey")
		}
		return checkPast(c.Since, s.entry.Time)
	case KindPersonRemove:
		return exists(k.people, c.Target, "person")
	case KindMachineAdd:
		return k.checkMachine(*c.Machine)
	case KindMachineRevoke:
		return exists(k.machines, c.Target, "machine")
	case KindRuleSet:
		return k.checkRule(*c.Rule)
	case KindRuleRemove:
		if !k.hasRule(c.Target) {
			return invalidStep("there is no such signing rule")
		}
	case KindPaperSet:
		return cmp.Or(exists(k.people, c.Target, "person"), checkEd25519(c.PaperKey))
	case KindRecoveryStart:
		return k.checkRecovery(c, s.entry.Time)
	case KindRecoveryCancel:
		return exists(k.recoveries, c.Target, "pending recovery")
	case KindRecoveryFinish:
		if due := k.recoveries[c.Target].Due; s.entry.Time.Before(due) {
			return invalidStep("the recovery is not due before %s", due.Format(time.RFC3339))
		}
		return exists(k.recoveries, c.Target, "pending recovery")
	case KindVerifierReplace:
		return checkEd25519(c.VerifierKey)
	case KindEpoch:
		if c.Epoch <= k.epoch {
			return invalidStep("epoch %d does not follow epoch %d", c.Epoch, k.epoch)
		}
	}
	return nil
}

func (k stepChecker) checkNewPerson(p Person, key Key) error {
	if p.Role != Owner && p.Role != Approver {
		return invalidStep("a person is an owner or an approver, not %q", p.Role)
	}
	if key.Person != p.ID {
		return invalidStep("the passkey belongs to someone else")
	}
	for _, other := range k.people {
		if strings.EqualFold(other.Name, p.Name) {
			return invalidStep("there is already someone called %q", other.Name)
		}
	}
	// Rules keep the ids of people who left, so an id is never given out again.
	for _, s := range k.steps() {
		if s.change.Person != nil && s.change.Person.ID == p.ID {
			return invalidStep("that person's id has been used before")
		}
	}
	return cmp.Or(checkNames(p.ID, p.Name), k.checkNewKey(key))
}

func (k stepChecker) checkNewKey(key Key) error {
	if _, used := k.everAdded(key.ID.String()); used {
		return invalidStep("this passkey has been added before")
	}
	if origin, err := url.Parse(key.Origin); err != nil || key.RPID == "" || origin.Hostname() != key.RPID {
		return invalidStep("the passkey's origin %q and RP ID %q do not belong together", key.Origin, key.RPID)
	}
	if len(key.ID) == 0 {
		return invalidStep("the passkey has no id")
	}
	return checkNames(key.Name)
}

// everAdded finds a key even if it was removed since.
func (a *Authority) everAdded(id string) (Key, bool) {
	for ; a.length > 0; a = a.prev {
		if key := a.step.change.Key; key != nil && key.ID.String() == id {
			return *key, true
		}
	}
	return Key{}, false
}

// checkMachine lets an admitted machine come again with a new token. A revoked
// one must take a new id, or its old grants would return with it.
func (k stepChecker) checkMachine(m Machine) error {
	if _, admitted := k.machines[m.ID]; !admitted {
		for _, s := range k.steps() {
			if s.change.Machine != nil && s.change.Machine.ID == m.ID {
				return invalidStep("that machine was revoked; it must connect as a new one")
			}
		}
	}
	if k.people[m.Person].Role != Owner {
		return invalidStep("a machine belongs to an owner")
	}
	return checkNames(m.ID, m.Name, m.Token)
}

func (k stepChecker) checkRule(r SigningRule) error {
	able, mayAsk := 0, false
	for i, id := range r.People {
		if err := exists(k.people, id, "person"); err != nil {
			return err
		}
		if slices.Contains(r.People[:i], id) {
			return invalidStep("the rule names %s twice", k.people[id].Name)
		}
		if k.hasKey(id) {
			able++
		}
		mayAsk = mayAsk || k.people[id].Role == Owner
	}
	if mayAsk && !r.AskerCounts {
		able--
	}
	if r.Need < 1 || r.Need > min(able, maxProofs-1) {
		return Denied.Refuse("Name more people, ask for fewer, or let the asker count.",
			"the rule asks for %d people, and %d could be counted on to sign", r.Need, max(able, 0))
	}
	for _, scope := range r.Covers {
		audience, _ := strings.CutPrefix(scope, ScopeAudience)
		team, _ := strings.CutPrefix(scope, ScopeTeam)
		if scope != ScopeKeys && (audience == "" || team == "" || audience == team) {
			return invalidStep("a rule covers keys, audience:NAME or team:NAME, not %q", scope)
		}
	}
	return checkNames(r.Name)
}

func (k stepChecker) checkRecovery(c Change, t time.Time) error {
	for _, id := range c.Lost {
		if key, _ := k.everAdded(id); key.Person != c.Key.Person {
			return invalidStep("a paper key can only replace its own person's passkeys")
		}
	}
	return cmp.Or(exists(k.people, c.Key.Person, "person"), k.checkNewKey(*c.Key), checkPast(c.Since, t))
}

func checkPast(since, now time.Time) error {
	if since.After(now) {
		return invalidStep("the point of the theft lies in the future")
	}
	return nil
}

func checkEd25519(key Bytes) error {
	if len(key) != ed25519.PublicKeySize {
		return invalidStep("an Ed25519 key has %d bytes, not %d", ed25519.PublicKeySize, len(key))
	}
	return nil
}

func checkNames(names ...string) error {
	for _, name := range names {
		if name == "" || utf8.RuneCountInString(name) > maxNameLength || strings.ContainsFunc(name, unicode.IsControl) {
			return invalidStep("a name has 1 to %d characters, on one line", maxNameLength)
		}
	}
	return nil
}

func exists[V any](m map[string]V, id, what string) error {
	if _, ok := m[id]; !ok {
		return invalidStep("there is no such %s", what)
	}
	return nil
}

func invalidStep(format string, args ...any) error {
	return Denied.Refuse("`assent devices` lists the people, passkeys and machines there are.", format, args...)
}
