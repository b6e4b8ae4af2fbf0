package verifier

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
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
	admission, err := v.openPairing(api.Asking{}, approve.Asker{Person: person.ID}, approve.KindRecoveryStart, "Recover "+person.Name+" with the paper key",
		pairing{Person: person, Lost: in.Lost, Since: in.Since.UTC().Truncate(time.Millisecond)})
	out.Request = &admission.Request
	return out, err
}

func (v *Verifier) describeRecovery(lost []string, since time.Time) string {
	text := "In 24 hours this passkey is added"
	var named []string
	for _, id := range lost {
		key, _ := v.state.Authority().Key(id)
		named = append(named, key.Name)
	}
	if len(named) > 0 {
		text += " in place of " + strings.Join(named, ", ")
	}
	if !since.IsZero() {
		text += fmt.Sprintf(", whose grants since %s become void", since.Format(minuteLayout))
	}
	return text + ". Until then, any other passkey can cancel."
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
		if _, err := v.tell(approve.Asker{}, v.stepDraft(approve.KindRecoveryFinish, approve.Change{Target: recovery.ID}, api.Shown{Title: title})); err != nil {
			v.config.Log.Debug("a due recovery was not finished", "error", err)
		}
		v.mu.Unlock()
	}
}
