package verifier

import (
	"context"
	"slices"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/internal/safeguard"
)

// Recover is a sign-in by paper key. With Start it opens the recovery.
type Recover struct {
	SignIn
	Start bool      `json:"start"`
	Lost  []string  `json:"lost"`
	Since time.Time `json:"since,omitzero"`
}

// Recovering says whose paper key it is and, once started, where to make the new passkey.
type Recovering struct {
	Person  approve.Person `json:"person"`
	Keys    []api.Key      `json:"keys"`
	Request *api.Request   `json:"request,omitempty"`
}

// Recover serves someone who has a paper key and no passkey. It opens a pairing
// whose statement the new passkey and the paper key then both sign.
func (v *Verifier) Recover(_ context.Context, _ Caller, in Recover) (Recovering, error) {
	uses, err := v.store.KeyUses()
	if err != nil {
		return Recovering{}, err
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	if err := v.usable(); err != nil {
		return Recovering{}, err
	}
	person, holds := v.state.Authority().PaperHolder(in.challenge(), in.Proof, v.now())
	if !holds {
		return Recovering{}, approve.Unverifiable.Refuse("Check it for a typing error.", "this is no paper key of this ledger, or it has lapsed")
	}
	if err := v.useNonce(in.Nonce); err != nil {
		return Recovering{}, err
	}
	out := Recovering{Person: person, Keys: v.keysOf(person.ID, uses)}
	if !in.Start {
		return out, nil
	}
	for _, id := range in.Lost {
		if !slices.ContainsFunc(out.Keys, func(k api.Key) bool { return k.ID == id }) {
			return Recovering{}, approve.Denied.Refuse("Choose among your own passkeys.", "a paper key can only replace its own person's passkeys")
		}
	}
	if !in.Since.IsZero() && (len(in.Lost) == 0 || in.Since.After(v.now())) {
		return Recovering{}, api.Invalid("Name the stolen passkey, and a time in the past.", "the point of the theft makes no sense")
	}
	guard := guardOf(v.state, v.requests)
	p := pairing{Person: person, Paper: guard.PaperBehind(in.challenge(), in.Proof), Lost: in.Lost, Since: in.Since.UTC().Truncate(time.Millisecond)}
	if err := guard.CheckClaim(p.claim()); err != nil {
		return Recovering{}, err
	}
	for _, earlier := range v.requests {
		if earlier.Kind != approve.KindRecoveryStart || !slices.Equal(earlier.Pairing.Paper, p.Paper) {
			continue
		}
		if _, err := v.closeRequest(earlier, api.Withdrawn, approve.Declined.Refuse("Go on with the newer one.", "the same paper key began another recovery")); err != nil {
			return Recovering{}, err
		}
	}
	admission, err := v.openPairing(api.Asking{}, approve.Asker{Person: person.ID}, approve.KindRecoveryStart, "Recover "+person.Name+" with the paper key", p)
	out.Request = &admission.Request
	return out, err
}

// showRecovery adds what a recovery ends, and who can stop it.
func (v *Verifier) showRecovery(shown *api.Shown, p *pairing) {
	history := safeguard.Read(v.state.Authority())
	now, after := history.Now(), history.AfterRecovery(p.claim(), *p.Key)
	if len(p.Lost) > 0 {
		shown.Notes = append(shown.Notes, noted("narrow", "The lost passkeys end then. Until then they can still revoke and stop, but grant nothing and admit no one.")...)
	}
	if history.Overrules(p.claim()) {
		shown.Notes = append(shown.Notes, noted("warn", "A lost passkey made a newer paper key, which stops working. This one lapses 7 days after that was made, so make a new one when you are back in.")...)
	}
	showLosses(shown, now, after)
	if others := now.Outliving(after); len(others) > 0 {
		shown.Notes = append(shown.Notes, noted("warn", "Any passkey that stays can cancel. If you do not know one of them, start again and give a point of theft before it was added.")...)
		addList(shown, "Passkeys that stay", others)
	}
	if !p.Since.IsZero() {
		v.showTheft(shown, p.Lost, p.Since)
	}
}

// waitAfterRestore gives the owner the day again, since the backup may lack her cancelling.
const waitAfterRestore = 24 * time.Hour

// recoveries returns the pending ones, each with the time when it is really due.
func (v *Verifier) recoveries() []approve.Recovery {
	pending, earliest := v.state.Authority().Recoveries(), v.state.RestoredOn().Add(waitAfterRestore)
	for i := range pending {
		if pending[i].Due.Before(earliest) {
			pending[i].Due = earliest
		}
	}
	return pending
}

// finishDueRecoveries takes the lock itself.
func (v *Verifier) finishDueRecoveries() {
	v.mu.RLock()
	due := slices.DeleteFunc(v.recoveries(), func(r approve.Recovery) bool { return v.now().Before(r.Due) })
	v.mu.RUnlock()
	for _, recovery := range due {
		v.mu.Lock()
		title := "Finish the recovery of " + v.personName(recovery.Key.Person)
		if !safeguard.New(v.state.Authority(), nil).MayFinish(recovery.ID) {
			v.config.Log.Debug("a due recovery must not finish", "recovery", recovery.ID)
		} else if _, err := v.tell(approve.Asker{}, v.stepDraft(approve.KindRecoveryFinish, approve.Change{Target: recovery.ID}, api.Shown{Title: title})); err != nil {
			v.config.Log.Debug("a due recovery was not finished", "error", err)
		}
		v.mu.Unlock()
	}
}
