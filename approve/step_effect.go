package approve

import (
	"maps"
	"slices"
	"time"
)

const (
	// recoveryDelay is how long other keys have to cancel a paper key's recovery.
	recoveryDelay = 24 * time.Hour
	// paperOverlap keeps a replaced paper key alive, so that whoever takes a
	// phone cannot use it to disarm the paper at once.
	paperOverlap = 7 * 24 * time.Hour
)

// apply makes a step's change. Only followedBy's fresh copy may be altered.
func (a *Authority) apply(s step) {
	c := s.change
	switch s.statement.Kind {
	case KindGenesis:
		a.ledger, a.verifierKey = s.id, c.VerifierKey
		a.people[c.Person.ID], a.keys[c.Key.ID.String()], a.machines[c.Machine.ID] = *c.Person, *c.Key, *c.Machine
	case KindPersonAdd:
		a.people[c.Person.ID], a.keys[c.Key.ID.String()] = *c.Person, *c.Key
	case KindPersonRemove:
		a.removePerson(c.Target)
	case KindKeyAdd:
		a.keys[c.Key.ID.String()] = *c.Key
	case KindKeyRetire, KindKeyStolen:
		delete(a.keys, c.Target)
	case KindMachineAdd:
		a.machines[c.Machine.ID] = *c.Machine
	case KindMachineRevoke:
		delete(a.machines, c.Target)
	case KindRuleSet:
		a.removeRule(c.Rule.Name)
		a.rules[c.Rule.Name] = *c.Rule
	case KindRuleRemove:
		a.removeRule(c.Target)
	case KindPaperSet:
		a.setPaper(c.Target, c.PaperKey, s.entry.Time)
	case KindRecoveryStart:
		id := s.id.String()
		a.recoveries[id] = Recovery{ID: id, Key: *c.Key, Lost: c.Lost, Since: c.Since, Due: s.entry.Time.Add(recoveryDelay)}
	case KindRecoveryCancel:
		delete(a.recoveries, c.Target)
	case KindRecoveryFinish:
		a.finishRecovery(c.Target)
	case KindVerifierReplace:
		a.verifierKey = c.VerifierKey
	case KindEpoch:
		a.epoch = c.Epoch
	}
}

// applyVoid keeps what a void step took away, so that telling of a theft gives no one more.
func (a *Authority) applyVoid(s step) {
	switch s.statement.Kind {
	case KindRuleSet:
		a.doubted = append(a.doubted, *s.change.Rule)
	case KindRecoveryFinish:
		for _, start := range a.steps() {
			if start.id.String() == s.change.Target {
				a.removeKeys(start.change.Lost)
			}
		}
	}
}

func (a *Authority) removeRule(name string) {
	delete(a.rules, name)
	a.doubted = slices.DeleteFunc(a.doubted, func(r SigningRule) bool { return r.Name == name })
}

func (a *Authority) removeKeys(ids []string) {
	for _, id := range ids {
		delete(a.keys, id)
	}
}

// removePerson leaves the rules as they are: a lost person never lowers a number.
func (a *Authority) removePerson(id string) {
	delete(a.people, id)
	maps.DeleteFunc(a.keys, func(_ string, k Key) bool { return k.Person == id })
	maps.DeleteFunc(a.machines, func(_ string, m Machine) bool { return m.Person == id })
	maps.DeleteFunc(a.recoveries, func(_ string, r Recovery) bool { return r.Key.Person == id })
	a.papers = slices.DeleteFunc(a.papers, func(p paper) bool { return p.person == id })
}

func (a *Authority) setPaper(person string, key Bytes, t time.Time) {
	for i, old := range a.papers {
		if old.person == person && old.until.IsZero() {
			a.papers[i].until = t.Add(paperOverlap)
		}
	}
	a.papers = append(a.papers, paper{person: person, key: key})
}

func (a *Authority) finishRecovery(id string) {
	recovery, pending := a.recoveries[id]
	if !pending {
		return
	}
	delete(a.recoveries, id)
	a.removeKeys(recovery.Lost)
	a.keys[recovery.Key.ID.String()] = recovery.Key
}
