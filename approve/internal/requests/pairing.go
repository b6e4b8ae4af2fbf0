package requests

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/callers"
	"example.com/assent/approve/internal/ledger"
	"example.com/assent/approve/internal/safeguard"
	"example.com/assent/approve/internal/seal"
	"example.com/assent/webauthn"
)

// The steps of a pairing.
const (
	StepCreate  = "create"  // the device makes a passkey
	StepProve   = "prove"   // the new passkey signs the statement that names it
	StepApprove = "approve" // those who may admit it sign the same statement
)

// A Pairing is the part of a request that makes a passkey. Its statement can only be written once the passkey exists.
type Pairing struct {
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
	// Again is set once the statement was written anew, so that the new passkey must sign again.
	Again bool `json:"again,omitempty"`
}

// Claim is what a recovery says was lost.
func (p *Pairing) Claim() safeguard.Claim {
	return safeguard.Claim{Person: p.Person.ID, Paper: p.Paper, Lost: p.Lost, Since: p.Since}
}

// made reports whether this pairing made the passkey. It may be called on nil.
func (p *Pairing) made(credential approve.Bytes) bool {
	return p != nil && p.Key != nil && bytes.Equal(p.Key.ID, credential)
}

// PairingStep is empty for a request that makes no passkey.
func (r *Request) PairingStep() string {
	switch {
	case r.Pairing == nil:
		return ""
	case r.Pairing.Key == nil:
		return StepCreate
	case slices.ContainsFunc(r.Options[0].Proofs, func(p approve.Proof) bool { return r.Pairing.made(p.CredentialID) }):
		return StepApprove
	}
	return StepProve
}

// Fingerprint lets a person see that page and terminal speak of the same passkey.
func (r *Request) Fingerprint() string {
	if r.Pairing == nil || r.Pairing.Key == nil {
		return ""
	}
	digits := strings.ToUpper(approve.StatementID(r.Options[0].Statement).Short())
	return digits[:4] + "-" + digits[4:8] + "-" + digits[8:]
}

// OpenPairing opens a request whose link makes one passkey.
func (in *Inbox) OpenPairing(u *ledger.Update, asking Asking, asker approve.Asker, kind, title string, p Pairing) (Status, error) {
	r, err := in.newRequest(u.View, asking, asker, kind, title)
	if err != nil {
		return Status{}, err
	}
	if p.Origin, p.RPID, err = webauthn.ParseOrigin(in.config.Origin); err != nil {
		return Status{}, err
	}
	p.Challenge, p.Reason, r.Pairing = seal.Random(), asking.Reason, &p
	if err := in.admit(u, r, nil); err != nil {
		return Status{}, err
	}
	return in.status(u.View, r), nil
}

// A NewKey is a passkey that a device has just made.
type NewKey struct {
	PersonName, KeyName               string
	ClientDataJSON, AttestationObject approve.Bytes
}

// OfferKey gives a pairing its passkey, once, and the statement that draft then writes.
func (in *Inbox) OfferKey(u *ledger.Update, caller callers.Caller, id string, key NewKey, draft func(*Request) ledger.Draft) (Status, error) {
	r, err := in.find(u.View, caller, id)
	if err != nil {
		return Status{}, err
	}
	if r = in.closeIfLapsed(u, r); r.Refusal != nil {
		return Status{}, r.Refusal
	}
	if r.PairingStep() != StepCreate {
		return Status{}, approve.Stale.Refuse("If that was not you, decline it. Run `assent pair` for a new link.", "this link has already been used to create a passkey")
	}
	if err := in.checkAnswerer(u.View, caller, r); err != nil {
		return Status{}, err
	}
	p := *r.Pairing
	made, err := webauthn.Enrol(p.Challenge, p.RPID, p.Origin, key.ClientDataJSON, key.AttestationObject)
	if err != nil {
		return Status{}, approve.Unverifiable.Refuse("Open the link at "+p.Origin+" and create the passkey there.", "the new passkey was not accepted: %v", err)
	}
	p.Person.Name = cmp.Or(p.Person.Name, strings.TrimSpace(key.PersonName), "Owner")
	p.Key = &approve.Key{
		ID: made.ID, PublicKey: made.PublicKey, Person: p.Person.ID, Name: cmp.Or(strings.TrimSpace(key.KeyName), "Passkey"),
		Origin: p.Origin, RPID: p.RPID, Synced: made.Synced,
	}
	next := r.revised()
	next.Pairing = &p
	attachments, err := in.offer(u.View, next, Only(draft(next)), p.Reason)
	if err == nil {
		err = in.keep(u, next, attachments)
	}
	if err != nil {
		return Status{}, err
	}
	return in.status(u.View, next), nil
}
