package people

import (
	"slices"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/internal/callers"
	"example.com/assent/approve/internal/ledger"
	"example.com/assent/approve/internal/problem"
	"example.com/assent/approve/internal/requests"
)

// Recover is a sign-in by paper key. With Start it opens the recovery.
type Recover struct {
	Nonce approve.Bytes `json:"nonce"`
	Proof approve.Proof `json:"proof"`
	Start bool          `json:"start"`
	Lost  []string      `json:"lost"`
	Since time.Time     `json:"since,omitzero"`
}

// Recovering says whose paper key it is and, once started, where to make the new passkey.
type Recovering struct {
	Person  approve.Person `json:"person"`
	Keys    []api.Key      `json:"keys"`
	Request *api.Request   `json:"request,omitempty"`
}

// Recover serves someone who has a paper key and no passkey. It opens a pairing
// whose statement the new passkey and the paper key then both sign.
func (h *Handlers) Recover(u *ledger.Update, _ callers.Caller, in Recover) (Recovering, error) {
	uses, err := h.SignIns.Uses()
	if err != nil {
		return Recovering{}, err
	}
	if err := u.Usable(); err != nil {
		return Recovering{}, err
	}
	person, err := h.SignIns.ByPaper(u.View, in.Nonce, in.Proof)
	if err != nil {
		return Recovering{}, err
	}
	out := Recovering{Person: person, Keys: keysOf(u.View, person.ID, uses)}
	if !in.Start {
		return out, nil
	}
	for _, id := range in.Lost {
		if !slices.ContainsFunc(out.Keys, func(k api.Key) bool { return k.ID == id }) {
			return Recovering{}, approve.Denied.Refuse("Choose among your own passkeys.", "a paper key can only replace its own person's passkeys")
		}
	}
	if !in.Since.IsZero() && (len(in.Lost) == 0 || in.Since.After(u.Now())) {
		return Recovering{}, problem.Invalid("Name the stolen passkey, and a time in the past.", "the point of the theft makes no sense")
	}
	guard := h.Requests.Guard(u.View)
	p := requests.Pairing{Person: person, Paper: guard.PaperBehind(callers.ChallengeOf(in.Nonce), in.Proof), Lost: in.Lost, Since: in.Since.UTC().Truncate(time.Millisecond)}
	if err := guard.CheckClaim(p.Claim()); err != nil {
		return Recovering{}, err
	}
	samePaper := func(r *requests.Request) bool {
		return r.Kind == approve.KindRecoveryStart && slices.Equal(r.Pairing.Paper, p.Paper)
	}
	if err := h.Requests.Supersede(u, samePaper, approve.Declined.Refuse("Go on with the newer one.", "the same paper key began another recovery")); err != nil {
		return Recovering{}, err
	}
	admission, err := h.openPairing(u, api.Asking{}, approve.Asker{Person: person.ID}, approve.KindRecoveryStart, "Recover "+person.Name+" with the paper key", p)
	out.Request = &admission.Request
	return out, err
}
