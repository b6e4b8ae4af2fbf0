package people

import (
	"strings"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/internal/callers"
	"example.com/assent/approve/internal/display"
	"example.com/assent/approve/internal/ledger"
	"example.com/assent/approve/internal/problem"
	"example.com/assent/approve/internal/requests"
	"example.com/assent/approve/internal/seal"
	"example.com/assent/approve/internal/shown"
	"example.com/assent/approve/server/internal/answer"
)

// Connect asks an owner to admit a machine. Anyone may ask; the token they get
// is worth nothing until a statement that names it is signed.
func (h *Handlers) Connect(u *ledger.Update, _ callers.Caller, in api.Connect) (api.Admission, error) {
	if err := u.Usable(); err != nil {
		return api.Admission{}, err
	}
	authority := u.Authority()
	if authority.Len() == 0 {
		return api.Admission{}, approve.Unsigned.Refuse("Run `assent pair` where the verifier runs.", "no owner has paired with this verifier")
	}
	machine := approve.Machine{ID: seal.RandomID(), Name: strings.TrimSpace(in.Name), Token: seal.RandomID()}
	title, note := "Admit the machine "+machine.Name, "It will be able to ask you for grants. It cannot approve any, or see another machine's."
	if known, admitted := authority.Machine(in.Machine); admitted {
		machine.ID, machine.Name, machine.Person = known.ID, known.Name, known.Person
		title, note = "Give "+known.Name+" a new token", "Whoever asked takes over this machine's grants, and its old token ends."
	} else {
		person, err := personNamed(u.View, in.Person, onlyOwner(u.View))
		if err != nil {
			return api.Admission{}, err
		}
		machine.Person = person.ID
	}
	request, err := answer.Request(h.Requests.Open(u, requests.Ask{Asking: requests.Asking(in.Asking), Choices: requests.Only(u.Step(approve.KindMachineAdd, approve.Change{Machine: &machine}, display.Page{
		Title: title,
		Facts: []display.Fact{
			{Label: "Who", Value: "A program on a machine that calls itself " + machine.Name}, {Label: "Asks as", Value: shown.Person(u.Authority(), machine.Person)},
			{Label: "Code", Value: machine.Token}, {Label: "For how long", Value: "Until revoked"},
		},
		Notes: []display.Note{{Tone: "widen", Text: note}, {Tone: "warn", Text: "Anyone who can reach this verifier can ask this. Approve only if your own terminal shows the same code."}},
	}))}))
	if err != nil {
		return api.Admission{}, err
	}
	token, err := h.Tokens.Issue(callers.Machine, machine.ID, machine.Token, time.Time{})
	return api.Admission{Request: request, Token: token, Ledger: authority.Ledger()}, err
}

// onlyOwner returns the owner's id if there is just one.
func onlyOwner(v *ledger.View) (id string) {
	for _, p := range v.Authority().People() {
		if p.Role == approve.Owner && id != "" {
			return ""
		} else if p.Role == approve.Owner {
			id = p.ID
		}
	}
	return id
}

// personNamed finds a person by name or id. Without a name it finds the fallback id.
func personNamed(v *ledger.View, name, fallback string) (approve.Person, error) {
	name = strings.TrimSpace(name)
	for _, p := range v.Authority().People() {
		if strings.EqualFold(p.Name, name) || p.ID == name || name == "" && p.ID == fallback {
			return p, nil
		}
	}
	if name == "" {
		return approve.Person{}, problem.Invalid("Name one with --person.", "there are several owners")
	}
	return approve.Person{}, problem.Invalid("`assent devices` lists the people.", "no one here is called %q", name)
}
