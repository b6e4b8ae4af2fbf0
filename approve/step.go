package approve

import (
	"slices"
	"time"
)

const maxSteps = 4096

// Extend checks one more step against this authority, and returns the next.
func (a *Authority) Extend(entry Entry) (*Authority, error) {
	s, err := a.readStep(entry)
	if err != nil {
		return nil, err
	}
	informed, next, err := a.attempt(s)
	if err != nil {
		return nil, err
	}
	if s.change.Key != nil && !s.signers.newKey {
		return nil, unverifiable("the new passkey has not signed the request that adds it")
	}
	if err := informed.stepQuorum(s).Err(); err != nil {
		return nil, err
	}
	return next, nil
}

// StepQuorum weighs the proofs that a step has so far. It refuses a step that
// could not be taken whoever signed it.
func (a *Authority) StepQuorum(entry Entry) (Quorum, error) {
	s, err := a.readStep(entry)
	if err != nil {
		return Quorum{}, err
	}
	informed, _, err := a.attempt(s)
	if err != nil {
		return Quorum{}, err
	}
	return informed.stepQuorum(s), nil
}

func (a *Authority) readStep(entry Entry) (step, error) {
	statement, err := ParseStatement(entry.Statement)
	if err != nil {
		return step{}, err
	}
	switch subject := statement.Subjects[0]; {
	case !statement.IsStep():
		return step{}, Unverifiable.Refuse("Upgrade Assent.", "the change %q to people and keys is not known to this program", statement.Kind)
	case (statement.Kind == KindGenesis) != (a.length == 0):
		return step{}, unverifiable("the history of people and keys has one %q entry, at its start", KindGenesis)
	case len(statement.Subjects) != 1 || subject != Subject{Type: "authority", Base: subject.Base} || !statement.Via.IsZero():
		return step{}, unverifiable("a change to people and keys has the one subject \"authority\", and relies on no right")
	case subject.Base != a.step.id:
		return step{}, Stale.Refuse("Ask again.", "people, keys, machines or rules changed after this was asked")
	case entry.Time.After(statement.Deadline):
		return step{}, Expired.Refuse("Ask again.", "it was signed after its deadline")
	case !entry.Time.After(a.step.entry.Time) || !entry.Time.Equal(entry.Time.Truncate(time.Millisecond)):
		return step{}, unverifiable("the times in the history of people and keys do not rise in whole milliseconds")
	}
	s := step{entry: entry, id: StatementID(entry.Statement), statement: statement}
	if s.change, err = readChange(statement); err != nil {
		return step{}, err
	}
	if a.length >= maxSteps && !takesAway(statement.Kind) {
		return step{}, Denied.Refuse("Start a new signed record.", "the history of people and keys has at most %d changes", maxSteps)
	}
	s.signers, err = a.VerifyProofs(entry.Statement, statement, entry.Proofs)
	return s, err
}

// attempt takes a step without asking who signed. It also returns the authority
// that must weigh the signers: a step that tells of a theft is weighed as if the
// theft were known, so that nothing the thief made can sign it.
func (a *Authority) attempt(s step) (informed, next *Authority, err error) {
	if err := (stepChecker{a}).checkChange(s); err != nil {
		return nil, nil, err
	}
	informed, base := a, a
	if keys, since := a.theftIn(s); !since.IsZero() {
		informed = a.Voiding(keys, since)
		if s.statement.Kind == KindKeyStolen || s.statement.Kind == KindRecoveryFinish {
			base = informed
		}
	}
	drafted := base.followedBy(s)
	drafted.apply(s)
	next = drafted.Authority
	if !slices.ContainsFunc(next.Keys(), func(k Key) bool { return next.people[k.Person].Role == Owner }) {
		return nil, nil, Denied.Refuse("Add another passkey with `assent pair` first, or choose a later point for the theft.",
			"this would remove the last passkey of the last owner")
	}
	return informed, next, nil
}

// theftIn returns the keys that a step calls stolen, and since when.
func (a *Authority) theftIn(s step) (keys []string, since time.Time) {
	switch s.statement.Kind {
	case KindKeyStolen:
		return []string{s.change.Target}, s.change.Since
	case KindRecoveryStart:
		return s.change.Lost, s.change.Since
	case KindRecoveryCancel, KindRecoveryFinish:
		recovery := a.recoveries[s.change.Target]
		return recovery.Lost, recovery.Since
	}
	return nil, time.Time{}
}

// Voiding returns the authority as it would be if these keys were known to be
// stolen. A step that no longer has its signatures stays in the chain and has no
// effect, unless it took something away.
func (a *Authority) Voiding(keys []string, since time.Time) *Authority {
	replayed := &Authority{voidFrom: copyOf(a.voidFrom)}
	for _, key := range keys {
		if !replayed.isVoid(key, since) {
			replayed.voidFrom[key] = since
		}
	}
	for _, s := range a.steps() {
		stands := takesAway(s.statement.Kind) || stepChecker{replayed}.checkChange(s) == nil && replayed.stepQuorum(s).Missing == 0
		next := replayed.followedBy(s)
		if stands {
			next.apply(s)
		} else {
			next.applyVoid(s)
		}
		replayed = next.Authority
	}
	return replayed
}

// takesAway lists the steps that stand even if their signer was a thief. A new
// verifier key or epoch ends tokens, and the entries after it depend on it.
func takesAway(kind string) bool {
	switch kind {
	case KindKeyRetire, KindKeyStolen, KindPersonRemove, KindMachineRevoke, KindRecoveryCancel, KindVerifierReplace, KindEpoch:
		return true
	}
	return false
}

// stepQuorum says who must sign each kind of step.
func (a *Authority) stepQuorum(s step) Quorum {
	c, t, asker := s.change, s.entry.Time, s.statement.Asker
	scopes, demands := []string{ScopeKeys}, []demand{anOwner()}
	switch s.statement.Kind {
	case KindGenesis:
		return provedBy(s.signers.newKey, "the new passkey")
	case KindRecoveryStart:
		return provedBy(a.paperHolds(c.Key.Person, s.signers.paper, t), "the paper key")
	case KindRecoveryFinish:
		return provedBy(s.signers.Told, "the verifier's word")
	case KindRecoveryCancel:
		return a.withoutKeys(a.recoveries[c.Target].Lost).quorumAt(
			[]demand{{1, func(Person) bool { return true }, "a passkey that was not named as lost"}}, s.signers, t)
	case KindKeyStolen:
		// A rule that a thief set must not keep the theft from being told.
		return a.quorumAt(append(demands, a.ruleDemands(a.standingRules(), asker, scopes)...), s.signers, t)
	case KindMachineAdd:
		// Its person counts as the asker, of this step and of all that it asks later.
		asker.Person = c.Machine.Person
		scopes, demands = a.speakingFor(c.Machine.Person, scopes, demands)
	case KindMachineRevoke:
		scopes = nil // doing less takes one owner, whatever rule applies
	case KindRuleSet:
		scopes = append(scopes, ScopeRule+c.Rule.Name)
	case KindRuleRemove:
		scopes = append(scopes, ScopeRule+c.Target)
	case KindKeyAdd:
		scopes, demands = a.speakingFor(c.Key.Person, scopes, demands)
	case KindPaperSet:
		scopes, demands = a.speakingFor(c.Target, scopes, demands)
	}
	return a.quorumAt(slices.Concat(demands, a.ruleDemands(a.standingRules(), asker, scopes), a.doubtedDemands(asker, scopes)), s.signers, t)
}

// speakingFor adds what it takes to make a key or machine that speaks for a person,
// so that one owner cannot become two: their own signature or, if they have no
// passkey left, that of every rule they count in.
func (a *Authority) speakingFor(person string, scopes []string, demands []demand) ([]string, []demand) {
	if a.hasKey(person) {
		return scopes, append(demands, a.personally(person))
	}
	for _, rule := range a.Rules() {
		if slices.Contains(rule.People, person) {
			scopes = append(scopes, ScopeRule+rule.Name)
		}
	}
	return scopes, demands
}

func provedBy(proved bool, words string) Quorum {
	if proved {
		return Quorum{}
	}
	return Quorum{Missing: 1, wanted: []string{words}}
}

func (a *Authority) withoutKeys(ids []string) *Authority {
	without := *a
	without.keys = copyOf(a.keys)
	draft{&without}.removeKeys(ids)
	return &without
}

func (a *Authority) hasKey(person string) bool {
	return slices.ContainsFunc(a.Keys(), func(k Key) bool { return k.Person == person })
}

func (a *Authority) paperHolds(person string, key Bytes, t time.Time) bool {
	return slices.ContainsFunc(a.papers, func(p paper) bool {
		return p.person == person && slices.Equal(p.key, key) && (p.until.IsZero() || t.Before(p.until))
	})
}
