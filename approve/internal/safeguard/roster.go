package safeguard

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"reflect"
	"slices"

	"example.com/assent/approve"
)

// A Roster is who and what there is, now or after a change that no one has signed yet.
type Roster struct {
	history    History
	people     []approve.Person
	keys       []approve.Key
	machines   []approve.Machine
	rules      []approve.SigningRule
	recoveries []approve.Recovery
	papers     map[string][]approve.Bytes
}

func (h History) rosterOf(a *approve.Authority) Roster {
	r := Roster{h, a.People(), a.Keys(), a.Machines(), a.Rules(), a.Recoveries(), map[string][]approve.Bytes{}}
	for _, person := range r.people {
		r.papers[person.ID] = a.PaperKeys(person.ID)
	}
	return r
}

// Now returns the roster as it is.
func (h History) Now() Roster { return h.rosterOf(h.authority) }

// After returns the roster after a removal, a report of theft or a new signing
// rule. Other acts take no signer away, and leave it as it is.
func (h History) After(act Act) Roster {
	c, r := act.Change, h.Now()
	switch act.Kind {
	case approve.KindKeyRetire:
		return r.withoutKeys(c.Target)
	case approve.KindKeyStolen:
		r = h.rosterOf(h.voiding([]string{c.Target}, c.Since)).withoutKeys(c.Target)
		r.keys = slices.DeleteFunc(r.keys, func(k approve.Key) bool { return h.hasTwinAmong(k, []string{c.Target}) })
	case approve.KindPersonRemove:
		r.people = slices.DeleteFunc(r.people, func(p approve.Person) bool { return p.ID == c.Target })
		r.keys = slices.DeleteFunc(r.keys, func(k approve.Key) bool { return k.Person == c.Target })
		r.machines = slices.DeleteFunc(r.machines, func(m approve.Machine) bool { return m.Person == c.Target })
		r.recoveries = slices.DeleteFunc(r.recoveries, func(p approve.Recovery) bool { return p.Key.Person == c.Target })
		delete(r.papers, c.Target)
	case approve.KindRuleSet:
		r.rules = append(slices.DeleteFunc(r.rules, func(rule approve.SigningRule) bool { return rule.Name == c.Rule.Name }), *c.Rule)
	}
	return r
}

// AfterRecovery returns the roster once a recovery has brought in its passkey.
func (h History) AfterRecovery(c Claim, key approve.Key) Roster {
	r := h.rosterOf(h.voiding(c.Lost, c.Since)).withoutKeys(c.Lost...)
	r.keys = append(r.keys, key)
	return r
}

func (r Roster) withoutKeys(ids ...string) Roster {
	r.keys = slices.DeleteFunc(r.keys, func(k approve.Key) bool { return slices.Contains(ids, k.ID.String()) })
	return r
}

// HasKey reports whether the passkey with this id is on the roster.
func (r Roster) HasKey(id string) bool {
	return slices.ContainsFunc(r.keys, func(k approve.Key) bool { return k.ID.String() == id })
}

func (r Roster) person(id string) approve.Person {
	for _, person := range r.people {
		if person.ID == id {
			return person
		}
	}
	return approve.Person{}
}

// Ended names, one on each line, all that is on this roster and not on a later one.
func (r Roster) Ended(after Roster) []string {
	var lines []string
	add := func(format string, args ...any) { lines = append(lines, fmt.Sprintf(format, args...)) }
	for _, p := range missing(r.people, after.people) {
		add("%s, an %s", p.Name, p.Role)
	}
	for _, k := range missing(r.keys, after.keys) {
		add("The passkey %s", r.history.describeKey(k))
	}
	for _, p := range r.people {
		if papers := r.papers[p.ID]; len(papers) > 0 && !containsKey(after.papers[p.ID], papers[len(papers)-1]) {
			add("The paper key of %s", p.Name)
		}
	}
	for _, m := range missing(r.machines, after.machines) {
		if slices.ContainsFunc(after.machines, func(kept approve.Machine) bool { return kept.ID == m.ID }) {
			add("The present token of the machine %s", m.Name)
		} else {
			add("The machine %s, with every grant to it", m.Name)
		}
	}
	for _, recovery := range missing(r.recoveries, after.recoveries) {
		add("The pending recovery of %s", r.history.name(recovery.Key.Person))
	}
	return lines
}

// Returning lists the signing rules that bind under a later authority and not now.
func Returning(now, after *approve.Authority) []approve.SigningRule {
	return missing(after.Rules(), now.Rules())
}

// Regained says what works under a later authority and not now. Voiding a step undoes all of it, also where it replaced something.
func Regained(now, after *approve.Authority) []string {
	h := Read(now)
	var lines []string
	for _, key := range missing(after.Keys(), now.Keys()) {
		lines = append(lines, "The passkey "+h.describeKey(key)+" works again.")
	}
	for _, p := range after.People() {
		if newestPaper(after, p.ID) != nil && !bytes.Equal(newestPaper(after, p.ID), newestPaper(now, p.ID)) {
			lines = append(lines, "An earlier paper key of "+p.Name+" works again, and no longer lapses. If someone else may have it, make a new one.")
		}
	}
	for _, m := range missing(after.Machines(), now.Machines()) {
		lines = append(lines, "An earlier token of the machine "+m.Name+" works again. If someone else may have it, give the machine a new one with assent connect.")
	}
	return lines
}

func newestPaper(authority *approve.Authority, person string) approve.Bytes {
	if papers := authority.PaperKeys(person); len(papers) > 0 {
		return papers[len(papers)-1]
	}
	return nil
}

// Outliving names the passkeys of this roster that are on a later one too.
func (r Roster) Outliving(after Roster) []string {
	var lines []string
	for _, key := range r.keys {
		if slices.ContainsFunc(after.keys, func(k approve.Key) bool { return bytes.Equal(k.ID, key.ID) }) {
			lines = append(lines, r.history.describeKey(key))
		}
	}
	return lines
}

func (h History) describeKey(key approve.Key) string {
	return fmt.Sprintf("%s (%s) of %s", key.Name, Handle(key), h.name(key.Person))
}

// Handle is a passkey's short name. Unlike its id, it never starts with a dash.
func Handle(key approve.Key) string {
	digest := sha256.Sum256(key.ID)
	return hex.EncodeToString(digest[:4])
}

func missing[T any](all, kept []T) []T {
	return slices.DeleteFunc(slices.Clone(all), func(one T) bool {
		return slices.ContainsFunc(kept, func(other T) bool { return reflect.DeepEqual(one, other) })
	})
}
