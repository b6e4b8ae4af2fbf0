package verifier

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/internal/safeguard"
	"example.com/assent/webauthn"
)

// The steps of a pairing.
const (
	stepCreate  = "create"  // the device makes a passkey
	stepProve   = "prove"   // the new passkey signs the statement that names it
	stepApprove = "approve" // those who may admit it sign the same statement
)

// A pairing is the part of a request that makes a passkey. Its statement can
// only be written once the passkey exists.
type pairing struct {
	Origin    string           `json:"origin"`
	RPID      string           `json:"rp_id"`
	Challenge approve.Bytes    `json:"challenge"`
	Person    approve.Person   `json:"person"`
	Machine   *approve.Machine `json:"machine,omitempty"`
	Reason    string           `json:"reason,omitempty"`
	Key       *approve.Key     `json:"key,omitempty"`
	// Paper, Lost and Since are set in a recovery.
	Paper approve.Bytes `json:"paper,omitempty"`
	Lost  []string      `json:"lost,omitempty"`
	Since time.Time     `json:"since,omitzero"`
}

func (p *pairing) claim() safeguard.Claim {
	return safeguard.Claim{Person: p.Person.ID, Paper: p.Paper, Lost: p.Lost, Since: p.Since}
}

// made reports whether this pairing made the passkey. It may be called on nil.
func (p *pairing) made(credential approve.Bytes) bool {
	return p != nil && p.Key != nil && bytes.Equal(p.Key.ID, credential)
}

func (r *request) pairingStep() string {
	switch {
	case r.Pairing == nil:
		return ""
	case r.Pairing.Key == nil:
		return stepCreate
	}
	for _, proof := range r.Options[0].Proofs {
		if r.Pairing.made(proof.CredentialID) {
			return stepApprove
		}
	}
	return stepProve
}

// fingerprint lets a person see that page and terminal speak of the same passkey.
func (r *request) fingerprint() string {
	if r.Pairing == nil || r.Pairing.Key == nil {
		return ""
	}
	digits := strings.ToUpper(approve.StatementID(r.Options[0].Statement).Short())
	return digits[:4] + "-" + digits[4:8] + "-" + digits[8:]
}

// Pair opens a pairing. The first needs only the verifier's socket; every later
// one needs a credential to ask and an owner's signature to land.
func (v *Verifier) Pair(_ context.Context, caller Caller, in api.Pair) (api.Admission, error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if err := v.usable(); err != nil {
		return api.Admission{}, err
	}
	first := v.state.Head().Size == 0
	switch {
	case first && caller.Local:
		return v.pairFirst(in)
	case first:
		return api.Admission{}, approve.Denied.Refuse("Run `assent pair` as the verifier's own user.", "the first pairing can only be started over the verifier's socket")
	case caller.Role == Anyone:
		return api.Admission{}, approve.Denied.Refuse("Run `assent connect` and have an owner sign.", "this verifier has an owner, and does not know this machine")
	case in.Role != "":
		if in.Role != approve.Owner && in.Role != approve.Approver || strings.TrimSpace(in.Person) == "" {
			return api.Admission{}, api.Invalid("Give a name, and the role owner or approver.", "an invitation needs a person's name and a role")
		}
		if _, err := v.personNamed(in.Person, ""); err == nil {
			return api.Admission{}, api.Invalid("Choose another name, or add a passkey for them instead.", "there is already someone called %q", in.Person)
		}
		person := approve.Person{ID: randomID(), Name: strings.TrimSpace(in.Person), Role: in.Role}
		return v.openPairing(in.Asking, caller.asker(), approve.KindPersonAdd, "Invite "+person.Name+" as "+person.Role, pairing{Person: person})
	}
	person, err := v.personNamed(in.Person, caller.Person)
	if err != nil {
		return api.Admission{}, err
	}
	return v.openPairing(in.Asking, caller.asker(), approve.KindKeyAdd, "Add a passkey for "+person.Name, pairing{Person: person})
}

// pairFirst leaves only the newest link alive.
func (v *Verifier) pairFirst(in api.Pair) (api.Admission, error) {
	for _, earlier := range v.requests {
		if _, err := v.closeRequest(earlier, api.Withdrawn, approve.Declined.Refuse("Use the newest link.", "a newer pairing link replaced this one")); err != nil {
			return api.Admission{}, err
		}
	}
	person := approve.Person{ID: randomID(), Name: strings.TrimSpace(in.Person), Role: approve.Owner}
	machine := approve.Machine{ID: randomID(), Name: cmp.Or(in.Machine, "this computer"), Person: person.ID, Token: randomID()}
	admission, err := v.openPairing(in.Asking, approve.Asker{}, approve.KindGenesis, "Become the owner of "+machine.Name, pairing{Person: person, Machine: &machine})
	if err != nil {
		return api.Admission{}, err
	}
	admission.Token, err = v.keys.current.machineToken(machine)
	return admission, err
}

func (v *Verifier) openPairing(asking api.Asking, asker approve.Asker, kind, title string, p pairing) (api.Admission, error) {
	r, err := v.newRequest(asking, asker, kind, title)
	if err != nil {
		return api.Admission{}, err
	}
	if p.Origin, p.RPID, err = webauthn.ParseOrigin(v.config.Origin); err != nil {
		return api.Admission{}, err
	}
	p.Challenge, p.Reason = randomBytes(), asking.Reason
	r.Pairing = &p
	if err := v.admit(r, nil); err != nil {
		return api.Admission{}, err
	}
	return api.Admission{Request: v.forAsker(r), Ledger: v.state.Authority().Ledger()}, nil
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
func (v *Verifier) OfferKey(_ context.Context, caller Caller, in NewKey) (View, error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	r, err := v.requestFor(caller, in.ID)
	if err != nil {
		return View{}, err
	}
	if r = v.settle(r); r.Refusal != nil {
		return View{}, r.Refusal
	}
	if r.pairingStep() != stepCreate {
		return View{}, approve.Stale.Refuse("If that was not you, decline it. Run `assent pair` for a new link.", "this link has already been used to create a passkey")
	}
	if err := checkAnswerer(guardOf(v.state, v.requests), caller, r, approve.Quorum{}); err != nil {
		return View{}, err
	}
	p := *r.Pairing
	made, err := webauthn.Enrol(p.Challenge, p.RPID, p.Origin, in.ClientDataJSON, in.AttestationObject)
	if err != nil {
		return View{}, approve.Unverifiable.Refuse("Open the link at "+p.Origin+" and create the passkey there.", "the new passkey was not accepted: %v", err)
	}
	p.Person.Name = cmp.Or(p.Person.Name, strings.TrimSpace(in.PersonName), "Owner")
	p.Key = &approve.Key{
		ID: made.ID, PublicKey: made.PublicKey, Person: p.Person.ID, Name: cmp.Or(strings.TrimSpace(in.KeyName), "Passkey"),
		Origin: p.Origin, RPID: p.RPID, Synced: made.Synced,
	}
	next := r.revised()
	next.Pairing = &p
	attachments, err := v.offer(next, []draft{v.pairingDraft(next)}, p.Reason)
	if err == nil {
		err = v.storeRequest(next, attachments, nil)
	}
	if err != nil {
		return View{}, err
	}
	return v.view(next, caller, false)
}

func (v *Verifier) pairingDraft(r *request) draft {
	p := r.Pairing
	change := approve.Change{Key: p.Key}
	power := fmt.Sprintf("This passkey will sign as %s.", p.Person.Name)
	switch r.Kind {
	case approve.KindGenesis:
		change.Person, change.Machine, change.VerifierKey = &p.Person, p.Machine, v.keys.current.public()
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
	shown := api.Shown{
		Title: r.Title,
		Facts: []api.Fact{{Label: "Who", Value: p.Person.Name}, {Label: "Passkey", Value: p.Key.Name}, {Label: "Where", Value: p.Origin}, {Label: "For how long", Value: "Until it is removed"}},
		Notes: []api.Note{{Tone: "widen", Text: power}},
	}
	if r.Kind == approve.KindRecoveryStart {
		v.showRecovery(&shown, p)
	}
	return v.stepDraft(r.Kind, change, shown)
}

// stepDraft is the draft of the next step of the authority chain.
func (v *Verifier) stepDraft(kind string, change approve.Change, shown api.Shown) draft {
	return draft{Kind: kind, Subjects: []approve.Subject{{Type: "authority", Base: v.state.Authority().Last()}}, Content: change, Shown: shown}
}

type viewPairing struct {
	Step        string          `json:"step"`
	RPID        string          `json:"rp_id"`
	Origin      string          `json:"origin"`
	Challenge   approve.Bytes   `json:"challenge"`
	UserID      approve.Bytes   `json:"user_id"`
	UserName    string          `json:"user_name"`
	AskName     bool            `json:"ask_name"`
	Exclude     []approve.Bytes `json:"exclude"`
	Fingerprint string          `json:"fingerprint,omitempty"`
	ApproveURL  string          `json:"approve_url,omitempty"`
}

func (v *Verifier) viewPairing(r *request) *viewPairing {
	p := r.Pairing
	if p == nil {
		return nil
	}
	view := &viewPairing{
		Step: r.pairingStep(), RPID: p.RPID, Origin: p.Origin, Challenge: p.Challenge, Fingerprint: r.fingerprint(),
		// A vault overwrites a passkey that has the same user id, so each pairing has its own.
		UserID: approve.Bytes(p.Person.ID + r.ID), UserName: cmp.Or(p.Person.Name, "Owner"), AskName: p.Person.Name == "", Exclude: []approve.Bytes{},
	}
	for _, key := range v.state.Authority().Keys() {
		if key.Person == p.Person.ID && key.Origin == p.Origin {
			view.Exclude = append(view.Exclude, key.ID)
		}
	}
	if view.Step == stepApprove && r.State == api.Pending {
		view.ApproveURL = v.link(r, v.quorumOf(r))
	}
	return view
}
