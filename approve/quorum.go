package approve

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// Scopes say which signing rules cover a statement. All but ScopeKeys are
// followed by a name.
const (
	ScopeKeys     = "keys"
	ScopeAudience = "audience:"
	ScopeTeam     = "team:"
	ScopeRule     = "rule:"
)

// A Quorum says how far the signatures on a statement have come.
type Quorum struct {
	// Signed lists the people whose signatures count, each once.
	Signed []Person
	// Missing is the least number of further people who must sign.
	Missing int
	// Open lists the passkeys whose signature would help. It is empty if the
	// people there are cannot meet the quorum.
	Open []Key

	wanted []string
}

// Err returns nil if the quorum is met, and otherwise says what is missing.
func (q Quorum) Err() error {
	if q.Missing == 0 {
		return nil
	}
	return Unsigned.Refuse("Ask again, and have everyone who is needed sign.", "it still needs %s", strings.Join(q.wanted, ", and "))
}

// A demand is one condition of a quorum: so many of these people.
type demand struct {
	need   int
	people func(Person) bool
	words  string
}

func (d demand) among(people []Person) []Person {
	return slices.DeleteFunc(slices.Clone(people), func(p Person) bool { return !d.people(p) })
}

func anOwner() demand {
	return demand{1, func(p Person) bool { return p.Role == Owner }, "an owner's passkey"}
}

// Quorum weighs the signers of a statement recorded at t. Every rule that
// covers one of the scopes must be met; where none does, one owner is enough.
// The verifier's word never counts.
func (a *Authority) Quorum(asker Asker, scopes []string, signers Signers, t time.Time) Quorum {
	a = a.before(t)
	demands := a.ruleDemands(a.standingRules(), asker, scopes)
	if len(demands) == 0 {
		demands = append(demands, anOwner())
	}
	demands = append(demands, a.doubtedDemands(asker, scopes)...)
	for _, scope := range scopes {
		// A rule that is asked for by name and is gone must not fall back to one owner.
		if name, named := strings.CutPrefix(scope, ScopeRule); named && !a.hasRule(name) {
			demands = append(demands, demand{1, func(Person) bool { return false }, fmt.Sprintf("the signing rule %q, which does not exist", name)})
		}
	}
	return a.quorumAt(demands, signers, t)
}

// QuorumOf weighs the signers of a statement that this one person must sign.
func (a *Authority) QuorumOf(person string, signers Signers, t time.Time) Quorum {
	a = a.before(t)
	return a.quorumAt([]demand{a.personally(person)}, signers, t)
}

func (a *Authority) personally(person string) demand {
	return demand{1, func(p Person) bool { return p.ID == person }, "a passkey of " + a.people[person].Name}
}

func (a *Authority) ruleDemands(rules []SigningRule, asker Asker, scopes []string) []demand {
	if len(scopes) == 0 || len(rules) == 0 {
		return nil
	}
	var demands []demand
	askers := []string{asker.Person, a.machines[asker.Machine].Person}
	for _, rule := range rules {
		if !slices.ContainsFunc(scopes, rule.covers) {
			continue
		}
		demands = append(demands, demand{rule.Need, func(p Person) bool {
			return slices.Contains(rule.People, p.ID) && (rule.AskerCounts || !slices.Contains(askers, p.ID))
		}, fmt.Sprintf("%d of the people in the signing rule %q", rule.Need, rule.Name)})
	}
	return demands
}

func (a *Authority) doubtedDemands(asker Asker, scopes []string) []demand {
	demands := a.ruleDemands(a.doubted, asker, scopes)
	for i := range demands {
		demands[i].words += " (a theft voided its setting, and it still binds)"
	}
	return demands
}

func (r SigningRule) covers(scope string) bool {
	// Letter case must not be a way round a rule.
	return scope == ScopeRule+r.Name || slices.ContainsFunc(r.Covers, func(c string) bool { return strings.EqualFold(c, scope) })
}

func (a *Authority) quorumAt(demands []demand, signers Signers, t time.Time) Quorum {
	signed := a.peopleOf(signers, t)
	var q Quorum
	var unmet []demand
	for _, d := range demands {
		counted := d.among(signed)
		for _, p := range counted {
			if !slices.Contains(q.Signed, p) {
				q.Signed = append(q.Signed, p)
			}
		}
		if have := len(counted); have < d.need {
			unmet, q.wanted, q.Missing = append(unmet, d), append(q.wanted, d.words), max(q.Missing, d.need-have)
		}
	}
	if q.Missing > 0 {
		q.Open = a.keysThatHelp(unmet, signed, t)
	}
	return q
}

func (a *Authority) keysThatHelp(unmet []demand, signed []Person, t time.Time) []Key {
	var open []Key
	able := slices.Clone(signed)
	for _, key := range a.Keys() {
		p := a.people[key.Person]
		helps := slices.ContainsFunc(unmet, func(d demand) bool { return d.people(p) })
		if !helps || slices.Contains(signed, p) || a.isVoid(key.ID.String(), t) {
			continue
		}
		if open = append(open, key); !slices.Contains(able, p) {
			able = append(able, p)
		}
	}
	if slices.ContainsFunc(unmet, func(d demand) bool { return len(d.among(able)) < d.need }) {
		return nil
	}
	return open
}

// peopleOf returns who is behind the keys that counted at t, each person once.
func (a *Authority) peopleOf(signers Signers, t time.Time) []Person {
	var people []Person
	for _, id := range signers.Keys {
		key, live := a.keys[id]
		if p := a.people[key.Person]; live && !a.isVoid(id, t) && !slices.Contains(people, p) {
			people = append(people, p)
		}
	}
	return people
}

func (a *Authority) isVoid(key string, t time.Time) bool {
	since, stolen := a.voidFrom[key]
	return stolen && !t.Before(since)
}
