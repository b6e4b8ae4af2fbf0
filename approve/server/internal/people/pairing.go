package people

import (
	"cmp"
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
	"example.com/assent/approve/internal/seal"
	"example.com/assent/approve/server/internal/answer"
)

// Pair opens a pairing. The first needs only the verifier's socket; every later
// one needs a credential to ask and an owner's signature to land.
func (h *Handlers) Pair(u *ledger.Update, caller callers.Caller, in api.Pair) (api.Admission, error) {
	if err := u.Usable(); err != nil {
		return api.Admission{}, err
	}
	first := u.Head().Size == 0
	switch {
	case first && caller.Local:
		return h.pairFirst(u, in)
	case first:
		return api.Admission{}, approve.Denied.Refuse("Run `assent pair` as the verifier's own user.", "the first pairing can only be started over the verifier's socket")
	case caller.Role == callers.Anyone:
		return api.Admission{}, approve.Denied.Refuse("Run `assent connect` and have an owner sign.", "this verifier has an owner, and does not know this machine")
	case in.Role != "":
		if in.Role != approve.Owner && in.Role != approve.Approver || strings.TrimSpace(in.Person) == "" {
			return api.Admission{}, problem.Invalid("Give a name, and the role owner or approver.", "an invitation needs a person's name and a role")
		}
		if _, err := personNamed(u.View, in.Person, ""); err == nil {
			return api.Admission{}, problem.Invalid("Choose another name, or add a passkey for them instead.", "there is already someone called %q", in.Person)
		}
		person := approve.Person{ID: seal.RandomID(), Name: strings.TrimSpace(in.Person), Role: in.Role}
		return h.openPairing(u, in.Asking, caller.Asker(), approve.KindPersonAdd, "Invite "+person.Name+" as "+person.Role, requests.Pairing{Person: person})
	}
	person, err := personNamed(u.View, in.Person, caller.Person)
	if err != nil {
		return api.Admission{}, err
	}
	return h.openPairing(u, in.Asking, caller.Asker(), approve.KindKeyAdd, "Add a passkey for "+person.Name, requests.Pairing{Person: person})
}

// pairFirst leaves only the newest link alive.
func (h *Handlers) pairFirst(u *ledger.Update, in api.Pair) (api.Admission, error) {
	all := func(*requests.Request) bool { return true }
	if err := h.Requests.Supersede(u, all, approve.Declined.Refuse("Use the newest link.", "a newer pairing link replaced this one")); err != nil {
		return api.Admission{}, err
	}
	person := approve.Person{ID: seal.RandomID(), Name: strings.TrimSpace(in.Person), Role: approve.Owner}
	machine := approve.Machine{ID: seal.RandomID(), Name: cmp.Or(in.Machine, "this computer"), Person: person.ID, Token: seal.RandomID()}
	admission, err := h.openPairing(u, in.Asking, approve.Asker{}, approve.KindGenesis, "Pair your passkey with "+machine.Name, requests.Pairing{Person: person, Machine: &machine})
	if err != nil {
		return api.Admission{}, err
	}
	admission.Token, err = h.Tokens.Issue(callers.Machine, machine.ID, machine.Token, time.Time{})
	return admission, err
}

func (h *Handlers) openPairing(u *ledger.Update, asking api.Asking, asker approve.Asker, kind, title string, p requests.Pairing) (api.Admission, error) {
	request, err := answer.Request(h.Requests.OpenPairing(u, requests.Asking(asking), asker, kind, title, p))
	return api.Admission{Request: request, Ledger: u.Authority().Ledger()}, err
}

// NewKey is a passkey that a device has just made.
type NewKey struct {
	ID                string        `param:"id" json:"-"`
	PersonName        string        `json:"person_name"`
	KeyName           string        `json:"key_name"`
	ClientDataJSON    approve.Bytes `json:"client_data_json"`
	AttestationObject approve.Bytes `json:"attestation_object"`
}

// OfferKey writes a pairing's statement. A link takes one passkey, once.
func (h *Handlers) OfferKey(u *ledger.Update, caller callers.Caller, in NewKey) (answer.View, error) {
	key := requests.NewKey{PersonName: in.PersonName, KeyName: in.KeyName, ClientDataJSON: in.ClientDataJSON, AttestationObject: in.AttestationObject}
	status, err := h.Requests.OfferKey(u, caller, in.ID, key, func(r *requests.Request) ledger.Draft { return h.pairingDraft(u.View, r) })
	return answer.Page{Ledger: h.Ledger, Requests: h.Requests, Caller: caller}.View(u.View, status, err)
}

func (h *Handlers) pairingDraft(v *ledger.View, r *requests.Request) ledger.Draft {
	p := r.Pairing
	change := approve.Change{Key: p.Key}
	power := fmt.Sprintf("This passkey will sign as %s.", p.Person.Name)
	switch r.Kind {
	case approve.KindGenesis:
		change.Person, change.Machine, change.VerifierKey = &p.Person, p.Machine, h.Ledger.PublicKey()
		power = "From now on, nothing is granted here without this passkey."
	case approve.KindRecoveryStart:
		change.Lost, change.Since, power = p.Lost, p.Since, "In 24 hours this passkey is added, and will sign as "+p.Person.Name+"."
	case approve.KindPersonAdd:
		change.Person = &p.Person
		power = p.Person.Name + " will be able to sign where a signing rule names them."
		if p.Person.Role == approve.Owner {
			power = p.Person.Name + " will be an owner, able to grant and revoke as you can."
		}
	}
	page := display.Page{
		Title: r.Title,
		Facts: []display.Fact{{Label: "Who", Value: p.Person.Name}, {Label: "Passkey", Value: p.Key.Name}, {Label: "Where", Value: p.Origin}, {Label: "For how long", Value: "Until it is removed"}},
		Notes: []display.Note{{Tone: "widen", Text: power}},
	}
	if r.Kind == approve.KindRecoveryStart {
		h.Records(v).AddRecovery(&page, p.Claim(), *p.Key, v.Now())
	}
	return v.Step(r.Kind, change, page)
}
