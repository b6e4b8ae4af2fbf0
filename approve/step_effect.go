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

// A draft is a copy of an authority that no one else holds yet. Only a draft can be altered.
type draft struct{ *Authority }

// apply makes a step's change.
func (d draft) apply(s step) {
	c := s.change
	switch s.statement.Kind {
	case KindGenesis:
		d.ledger, d.verifierKey = s.id, c.VerifierKey
		d.people[c.Person.ID], d.keys[c.Key.ID.String()], d.machines[c.Machine.ID] = *c.Person, *c.Key, *c.Machine
	case KindPersonAdd:
		d.people[c.Person.ID], d.keys[c.Key.ID.String()] = *c.Person, *c.Key
	case KindPersonRemove:
		d.removePerson(c.Target)
	case KindKeyAdd:
		d.keys[c.Key.ID.String()] = *c.Key
	case KindKeyRetire, KindKeyStolen:
		delete(d.keys, c.Target)
	case KindMachineAdd:
		d.machines[c.Machine.ID] = *c.Machine
	case KindMachineRevoke:
		delete(d.machines, c.Target)
	case KindRuleSet:
		d.removeRule(c.Rule.Name)
		d.rules[c.Rule.Name] = *c.Rule
	case KindRuleRemove:
		d.removeRule(c.Target)
	case KindPaperSet:
		d.setPaper(c.Target, c.PaperKey, s.entry.Time)
	case KindRecoveryStart:
		id := s.id.String()
		d.recoveries[id] = Recovery{ID: id, Key: *c.Key, Lost: c.Lost, Since: c.Since, Due: s.entry.Time.Add(recoveryDelay)}
	case KindRecoveryCancel:
		delete(d.recoveries, c.Target)
	case KindRecoveryFinish:
		d.finishRecovery(c.Target)
	case KindVerifierReplace:
		d.verifierKey = c.VerifierKey
	case KindEpoch:
		d.epoch = c.Epoch
	}
}

// applyVoid keeps what a void step took away, so that telling of a theft gives no one more.
func (d draft) applyVoid(s step) {
	switch s.statement.Kind {
	case KindRuleSet:
		d.doubted = append(d.doubted, *s.change.Rule)
	case KindRecoveryFinish:
		for _, start := range d.steps() {
			if start.id.String() == s.change.Target {
				d.removeKeys(start.change.Lost)
			}
		}
	}
}

func (d draft) removeRule(name string) {
	delete(d.rules, name)
	d.doubted = slices.DeleteFunc(d.doubted, func(r SigningRule) bool { return r.Name == name })
}

func (d draft) removeKeys(ids []string) {
	for _, id := range ids {
		delete(d.keys, id)
	}
}

// removePerson leaves the rules as they are: a lost person never lowers a number.
func (d draft) removePerson(id string) {
	delete(d.people, id)
	maps.DeleteFunc(d.keys, func(_ string, k Key) bool { return k.Person == id })
	maps.DeleteFunc(d.machines, func(_ string, m Machine) bool { return m.Person == id })
	maps.DeleteFunc(d.recoveries, func(_ string, r Recovery) bool { return r.Key.Person == id })
	d.papers = slices.DeleteFunc(d.papers, func(p paper) bool { return p.person == id })
}

func (d draft) setPaper(person string, key Bytes, t time.Time) {
	for i, old := range d.papers {
		if old.person == person && old.until.IsZero() {
			d.papers[i].until = t.Add(paperOverlap)
		}
	}
	d.papers = append(d.papers, paper{person: person, key: key})
}

func (d draft) finishRecovery(id string) {
	recovery, pending := d.recoveries[id]
	if !pending {
		return
	}
	delete(d.recoveries, id)
	d.removeKeys(recovery.Lost)
	d.keys[recovery.Key.ID.String()] = recovery.Key
}
