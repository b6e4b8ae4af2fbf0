package verifier

import (
	"context"
	"strings"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
)

func (k signingKey) machineToken(m approve.Machine) (string, error) {
	return k.issue(scopeMachine, m.ID, m.Token, time.Time{})
}

// Connect asks an owner to admit a machine. Anyone may ask; the token they get
// is worth nothing until a statement that names it is signed.
func (v *Verifier) Connect(_ context.Context, _ Caller, in api.Connect) (api.Admission, error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if err := v.usable(); err != nil {
		return api.Admission{}, err
	}
	authority := v.state.Authority()
	if authority.Len() == 0 {
		return api.Admission{}, approve.Unsigned.Refuse("Run `assent pair` where the verifier runs.", "no owner has paired with this verifier")
	}
	machine := approve.Machine{ID: randomID(), Name: strings.TrimSpace(in.Name), Token: randomID()}
	title, note := "Admit the machine "+machine.Name, "It will be able to ask you for grants. It cannot approve any, or see another machine's."
	if known, admitted := authority.Machine(in.Machine); admitted {
		machine.ID, machine.Name, machine.Person = known.ID, known.Name, known.Person
		title, note = "Give "+known.Name+" a new token", "Whoever asked takes over this machine's grants, and its old token ends."
	} else {
		person, err := v.personNamed(in.Person, v.onlyOwner())
		if err != nil {
			return api.Admission{}, err
		}
		machine.Person = person.ID
	}
	request, err := v.open(ask{Asking: in.Asking, Options: []draft{v.stepDraft(approve.KindMachineAdd, approve.Change{Machine: &machine}, api.Shown{
		Title: title,
		Facts: []api.Fact{
			{Label: "Who", Value: "Someone who calls their machine " + machine.Name}, {Label: "Asks as", Value: v.personName(machine.Person)},
			{Label: "Code", Value: machine.Token}, {Label: "For how long", Value: "Until revoked"},
		},
		Notes: []api.Note{{Tone: "widen", Text: note}, {Tone: "warn", Text: "Anyone who can reach this verifier can ask this. Approve only if your own terminal shows the same code."}},
	})}})
	if err != nil {
		return api.Admission{}, err
	}
	token, err := v.keys.current.machineToken(machine)
	return api.Admission{Request: request, Token: token, Ledger: authority.Ledger()}, err
}

// onlyOwner returns the owner's id if there is just one.
func (v *Verifier) onlyOwner() (id string) {
	for _, p := range v.state.Authority().People() {
		if p.Role == approve.Owner && id != "" {
			return ""
		} else if p.Role == approve.Owner {
			id = p.ID
		}
	}
	return id
}

// personNamed finds a person by name or id. Without a name it finds the fallback id.
func (v *Verifier) personNamed(name, fallback string) (approve.Person, error) {
	name = strings.TrimSpace(name)
	for _, p := range v.state.Authority().People() {
		if strings.EqualFold(p.Name, name) || p.ID == name || name == "" && p.ID == fallback {
			return p, nil
		}
	}
	if name == "" {
		return approve.Person{}, api.Invalid("Name one with --person.", "there are several owners")
	}
	return approve.Person{}, api.Invalid("`assent devices` lists the people.", "no one here is called %q", name)
}
