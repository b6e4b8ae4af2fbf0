package verifier

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/internal/fold"
	"example.com/assent/approve/internal/safeguard"
)

const (
	// maxSeeds bounds the keys that wait to replace the verifier's.
	maxSeeds = 8
	// minuteLayout is for times inside a sentence.
	minuteLayout = "2006-01-02 15:04 UTC"
)

// An alteration is a step with the words in which the owner reads it.
type alteration struct {
	change approve.Change
	title  string
	notes  []api.Note
}

func noted(tone, format string, args ...any) []api.Note {
	return []api.Note{{Tone: tone, Text: fmt.Sprintf(format, args...)}}
}

// Alter opens a request for a change to people, keys, machines or rules.
func (v *Verifier) Alter(_ context.Context, caller Caller, in api.Alter) (api.Request, error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if err := v.usable(); err != nil {
		return api.Request{}, err
	}
	a, err := v.alteration(caller, in)
	if err != nil {
		return api.Request{}, err
	}
	shown := api.Shown{Title: a.title, Facts: facts(v.describeAsker(caller.asker()), "This whole ledger", "From now on"), Notes: a.notes}
	history := safeguard.Read(v.state.Authority())
	showLosses(&shown, history.Now(), history.After(safeguard.Act{Kind: in.Kind, Change: a.change}))
	theft := in.Kind == approve.KindKeyStolen
	if theft {
		v.showTheft(&shown, []string{a.change.Target}, a.change.Since)
	}
	return v.open(ask{Asking: in.Asking, Asker: caller.asker(), Warned: in.Insist || theft, Options: []draft{v.stepDraft(in.Kind, a.change, shown)}})
}

func (v *Verifier) alteration(caller Caller, in api.Alter) (alteration, error) {
	switch in.Kind {
	case approve.KindKeyRetire, approve.KindKeyStolen:
		return v.keyRemoval(in)
	case approve.KindPersonRemove:
		person, err := v.personNamed(in.Target, "")
		return alteration{approve.Change{Target: person.ID}, "Remove " + person.Name,
			noted("narrow", "Their passkeys and machines end. What they signed stays, and no signing rule asks for fewer people than before.")}, err
	case approve.KindMachineRevoke:
		machine, err := one("machine", in.Target, v.state.Authority().Machines(), func(m approve.Machine) bool { return m.ID == in.Target || m.Name == in.Target })
		return alteration{approve.Change{Target: machine.ID}, "Revoke the machine " + machine.Name,
			noted("narrow", "Its token and every grant to it end, for good. To come back it must connect as a new machine.")}, err
	case approve.KindRuleSet:
		return v.ruleChange(in.Rule)
	case approve.KindRuleRemove:
		return alteration{approve.Change{Target: in.Target}, "Remove the signing rule " + in.Target,
			noted("widen", "Where no other rule applies, one owner will be enough for what it covered. What a team file asks under this name is refused until a rule has the name again.")}, nil
	case approve.KindPaperSet:
		return v.paperChange(caller, in.PaperKey)
	case approve.KindRecoveryCancel:
		recovery, err := one("pending recovery", in.Target, v.state.Authority().Recoveries(), func(r approve.Recovery) bool { return strings.HasPrefix(r.ID, in.Target) })
		return alteration{approve.Change{Target: recovery.ID}, "Cancel the recovery of " + v.personName(recovery.Key.Person),
			noted("warn", "Someone used the paper key. If that was not its owner, make a new one: they can try again until the old one lapses.")}, err
	case approve.KindVerifierReplace:
		return v.keyReplacement()
	}
	return alteration{}, api.Invalid("See the API reference.", "%q is not a change that can be asked for here", in.Kind)
}

func (v *Verifier) ruleChange(asked *approve.SigningRule) (alteration, error) {
	if asked == nil {
		return alteration{}, api.Invalid("See the API reference.", "no rule was given")
	}
	rule := *asked
	rule.People = nil
	for _, name := range asked.People {
		person, err := v.personNamed(name, "")
		if err != nil {
			return alteration{}, err
		}
		rule.People = append(rule.People, person.ID)
	}
	notes := noted("warn", "From now: %s", v.describeRule(rule))
	for _, before := range v.state.Authority().Rules() {
		if before.Name == rule.Name {
			notes = append(notes, noted("info", "Until now: %s", v.describeRule(before))...)
		}
	}
	if needed := safeguard.Read(v.state.Authority()).Now().Indispensable(rule); len(needed) > 0 {
		notes = append(notes, noted("warn", "The rule has no one to spare. If %s loses every passkey and has no paper key, it locks: what it covers is refused, and so is changing it.", strings.Join(needed, " or "))...)
	}
	return alteration{approve.Change{Rule: &rule}, "Set the signing rule " + rule.Name, notes}, nil
}

func (v *Verifier) describeRule(rule approve.SigningRule) string {
	people := make([]string, len(rule.People))
	for i, id := range rule.People {
		people[i] = v.personName(id)
	}
	asker := "Whoever asks does not count."
	if rule.AskerCounts {
		asker = "Whoever asks counts."
	}
	return fmt.Sprintf("%d of %s must sign %s. %s", rule.Need, strings.Join(people, ", "), safeguard.Covered(rule), asker)
}

// paperChange is for the page alone: a paper key made on the agents' machine would be theirs.
func (v *Verifier) paperChange(caller Caller, key approve.Bytes) (alteration, error) {
	if caller.Role != Session {
		return alteration{}, approve.Denied.Refuse("Sign in on the page, and make it there.", "a paper key is made on the page")
	}
	notes := noted("warn", "Whoever holds this paper can replace your passkeys after 24 hours, unless a passkey that they did not name as lost cancels. So paper outranks a lone phone.")
	if v.state.Authority().HasPaperKey(caller.Person) {
		notes = append(notes, noted("info", "Your earlier paper key works for 7 more days, so that a thief with your phone cannot disarm it at once.")...)
	}
	return alteration{approve.Change{Target: caller.Person, PaperKey: key}, "Set the paper key of " + v.personName(caller.Person), notes}, nil
}

// keyReplacement puts the successor on disk first, so that the ledger never names a key that is lost.
func (v *Verifier) keyReplacement() (alteration, error) {
	seed := randomBytes()
	ring := v.keys
	waiting := slices.DeleteFunc(slices.Clone(ring.Seeds), func(s approve.Bytes) bool { return slices.Equal(s, ring.current.private.Seed()) })
	ring.Seeds = slices.Concat([]approve.Bytes{ring.current.private.Seed()}, waiting[max(0, len(waiting)-maxSeeds):], []approve.Bytes{seed})
	if err := ring.save(v.config.Dir); err != nil {
		return alteration{}, notWritten(err)
	}
	v.keys = ring
	return alteration{approve.Change{VerifierKey: newSigningKey(seed).public()}, "Replace the verifier's key",
		noted("narrow", "Every token ends: each machine must connect again, running seats end, and the page asks you to sign in. Grants stay.")}, nil
}

// forgetOldKeys runs once the verifier's key has been replaced.
func (v *Verifier) forgetOldKeys(e *fold.Entry) {
	if e.Kind != approve.KindVerifierReplace {
		return
	}
	v.keys.Seeds = []approve.Bytes{v.keys.current.private.Seed()}
	if err := v.keys.save(v.config.Dir); err != nil {
		v.config.Log.Warn("the old key was not deleted", "error", err)
	}
}

func (v *Verifier) startAuthority() error {
	v.onLanded = append(v.onLanded, v.forgetOldKeys)
	v.every(time.Second, v.finishDueRecoveries)
	v.every(time.Minute, func() {
		v.mu.Lock()
		defer v.mu.Unlock()
		v.askForEpochOrLog()
	})
	v.askForEpochOrLog()
	return nil
}
