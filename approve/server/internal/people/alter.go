package people

import (
	"fmt"
	"strings"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/internal/callers"
	"example.com/assent/approve/internal/display"
	"example.com/assent/approve/internal/ledger"
	"example.com/assent/approve/internal/problem"
	"example.com/assent/approve/internal/requests"
	"example.com/assent/approve/internal/safeguard"
	"example.com/assent/approve/internal/shown"
	"example.com/assent/approve/server/internal/answer"
)

// An alteration is a step with the words in which the owner reads it.
type alteration struct {
	change approve.Change
	title  string
	notes  []display.Note
}

// Alter opens a request for a change to people, keys, machines or rules.
func (h *Handlers) Alter(u *ledger.Update, caller callers.Caller, in api.Alter) (api.Request, error) {
	if err := u.Usable(); err != nil {
		return api.Request{}, err
	}
	a, err := alterationOf(u, caller, in)
	if err != nil {
		return api.Request{}, err
	}
	page := display.Page{Title: a.title, Facts: shown.Facts(shown.Asker(u.Authority(), caller.Asker()), "Every machine", "From now on"), Notes: a.notes}
	history := safeguard.Read(u.Authority())
	shown.AddLosses(&page, history.Now(), history.After(safeguard.Act{Kind: in.Kind, Change: a.change}))
	theft := in.Kind == approve.KindKeyStolen
	if theft {
		h.Records(u.View).AddTheft(&page, []string{a.change.Target}, a.change.Since, u.Now())
	}
	return answer.Request(h.Requests.Open(u, requests.Ask{Asking: requests.Asking(in.Asking), Asker: caller.Asker(), Warned: in.Insist || theft, Choices: requests.Only(u.Step(in.Kind, a.change, page))}))
}

func alterationOf(u *ledger.Update, caller callers.Caller, in api.Alter) (alteration, error) {
	switch in.Kind {
	case approve.KindKeyRetire, approve.KindKeyStolen:
		return keyRemoval(u.View, in)
	case approve.KindPersonRemove:
		person, err := personNamed(u.View, in.Target, "")
		return alteration{approve.Change{Target: person.ID}, "Remove " + person.Name,
			[]display.Note{shown.Narrows("Their passkeys and machines end. What they signed stays, and no signing rule asks for fewer people than before.")}}, err
	case approve.KindMachineRevoke:
		machine, err := one("machine", in.Target, u.Authority().Machines(), func(m approve.Machine) bool { return m.ID == in.Target || m.Name == in.Target })
		return alteration{approve.Change{Target: machine.ID}, "Revoke the machine " + machine.Name,
			[]display.Note{shown.Narrows("Its token and every grant to it end, for good. To come back it must connect as a new machine.")}}, err
	case approve.KindRuleSet:
		return ruleChange(u.View, in.Rule)
	case approve.KindRuleRemove:
		return alteration{approve.Change{Target: in.Target}, "Remove the signing rule " + in.Target,
			[]display.Note{shown.Widens("Where no other rule applies, one owner will be enough for what it covered. What a team file asks under this name is refused until a rule has the name again.")}}, nil
	case approve.KindPaperSet:
		return paperChange(u.View, caller, in.PaperKey)
	case approve.KindRecoveryCancel:
		recovery, err := one("pending recovery", in.Target, u.Authority().Recoveries(), func(r approve.Recovery) bool { return strings.HasPrefix(r.ID, in.Target) })
		return alteration{approve.Change{Target: recovery.ID}, "Cancel the recovery of " + shown.Person(u.Authority(), recovery.Key.Person),
			[]display.Note{shown.Warning("Someone used the paper key. If that was not its owner, make a new one: they can try again until the old one lapses.")}}, err
	case approve.KindVerifierReplace:
		successor, err := u.PrepareSuccessor()
		return alteration{approve.Change{VerifierKey: successor}, "Replace the verifier's key",
			[]display.Note{shown.Narrows("Every token ends: each machine must connect again, running seats end, and the page asks you to sign in. Grants stay.")}}, err
	}
	return alteration{}, problem.Invalid("See the API reference.", "%q is not a change that can be asked for here", in.Kind)
}

func ruleChange(v *ledger.View, asked *approve.SigningRule) (alteration, error) {
	if asked == nil {
		return alteration{}, problem.Invalid("See the API reference.", "no rule was given")
	}
	rule := *asked
	rule.People = nil
	for _, name := range asked.People {
		person, err := personNamed(v, name, "")
		if err != nil {
			return alteration{}, err
		}
		rule.People = append(rule.People, person.ID)
	}
	notes := []display.Note{shown.Warning("From now: %s", shown.SigningRule(v.State, rule))}
	for _, before := range v.Authority().Rules() {
		if before.Name == rule.Name {
			notes = append(notes, shown.Info("Until now: %s", shown.SigningRule(v.State, before)))
		}
	}
	if needed := safeguard.Read(v.Authority()).Now().Indispensable(rule); len(needed) > 0 {
		notes = append(notes, shown.Warning("The rule has no one to spare. If %s loses every passkey and has no paper key, it locks: what it covers is refused, and so is changing it.", strings.Join(needed, " or ")))
	}
	return alteration{approve.Change{Rule: &rule}, "Set the signing rule " + rule.Name, notes}, nil
}

// paperChange is for the page alone: a paper key made on the agents' machine would be theirs.
func paperChange(v *ledger.View, caller callers.Caller, key approve.Bytes) (alteration, error) {
	if caller.Role != callers.Session {
		return alteration{}, approve.Denied.Refuse("Sign in on the page, and make it there.", "a paper key is made on the page")
	}
	notes := []display.Note{shown.Warning("Whoever holds this paper can replace your passkeys after 24 hours, unless a passkey that they did not name as lost cancels. So paper outranks a lone phone.")}
	if v.Authority().HasPaperKey(caller.Person) {
		notes = append(notes, shown.Info("Your earlier paper key works for 7 more days, so that a thief with your passkey cannot disarm it at once."))
	}
	return alteration{approve.Change{Target: caller.Person, PaperKey: key}, "Set the paper key of " + shown.Person(v.Authority(), caller.Person), notes}, nil
}

func keyRemoval(v *ledger.View, in api.Alter) (alteration, error) {
	key, err := keyNamed(v, in.Target)
	if err != nil {
		return alteration{}, err
	}
	which := fmt.Sprintf("%s (%s) of %s", key.Name, safeguard.Handle(key.Key), shown.Person(v.Authority(), key.Person))
	if in.Kind == approve.KindKeyRetire {
		return alteration{approve.Change{Target: key.ID.String()}, "Retire " + which, []display.Note{shown.Narrows("It can sign no more. What it has signed stays in force.")}}, nil
	}
	since := in.Since.UTC().Truncate(time.Millisecond)
	if in.Since.IsZero() {
		since = v.Eras().Real(key.at)
	}
	return alteration{approve.Change{Target: key.ID.String(), Since: since}, "Report " + which + " as stolen", nil}, nil
}
