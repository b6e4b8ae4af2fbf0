package verifier

import (
	"context"
	"slices"
	"strings"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/internal/safeguard"
	"example.com/assent/approve/internal/store"
	"example.com/assent/webauthn"
)

// noteUse remembers when a passkey last signed. It needs no lock.
func (v *Verifier) noteUse(proof approve.Proof) {
	if proof.Type != approve.ProofPasskey {
		return
	}
	use := store.KeyUse{Time: v.now(), Synced: webauthn.Assertion{AuthenticatorData: proof.AuthenticatorData}.Synced()}
	if err := v.store.WriteLight(func(tx store.Tx) error { return tx.NoteUse(proof.CredentialID.String(), use) }); err != nil {
		v.config.Log.Warn("a passkey's use was not noted", "error", err)
	}
}

// Devices lists people, passkeys, machines and signing rules.
func (v *Verifier) Devices(context.Context, Caller, struct{}) (api.Devices, error) {
	uses, err := v.store.KeyUses()
	if err != nil {
		return api.Devices{}, err
	}
	v.mu.RLock()
	defer v.mu.RUnlock()
	authority, guard := v.state.Authority(), safeguard.New(v.state.Authority(), nil)
	devices := api.Devices{
		Machines: append([]approve.Machine{}, authority.Machines()...), Rules: append([]approve.SigningRule{}, authority.Rules()...),
		Recoveries: append([]approve.Recovery{}, v.recoveries()...),
	}
	for _, person := range authority.People() {
		devices.People = append(devices.People, api.Person{Person: person, Keys: v.keysOf(person.ID, uses), PaperKey: guard.HasPaperKey(person.ID)})
	}
	return devices, nil
}

func (v *Verifier) keysOf(person string, uses map[string]store.KeyUse) []api.Key {
	keys := []api.Key{}
	for _, added := range v.addedKeys() {
		id := added.ID.String()
		if _, live := v.state.Authority().Key(id); !live || added.Person != person {
			continue
		}
		key := api.Key{ID: id, Handle: safeguard.Handle(added.Key), Name: added.Name, Origin: added.Origin, Added: added.at, Synced: added.Synced}
		if use, used := uses[id]; used {
			key.LastUsed, key.Synced = use.Time, use.Synced
		}
		keys = append(keys, key)
	}
	return keys
}

type addedKey struct {
	approve.Key
	at time.Time
}

// addedKeys returns every passkey that the chain ever named, oldest first.
func (v *Verifier) addedKeys() []addedKey {
	var keys []addedKey
	for _, step := range v.state.Authority().Trust().Authority {
		var change approve.Change
		if statement, err := approve.ParseStatement(step.Statement); err == nil && statement.ReadContent(&change) == nil && change.Key != nil {
			keys = append(keys, addedKey{*change.Key, step.Time})
		}
	}
	return keys
}

// keyNamed finds a passkey by id, handle or name. A removed one is found only by
// id or handle, since its theft may come to light later.
func (v *Verifier) keyNamed(name string) (addedKey, error) {
	return one("passkey", name, v.addedKeys(), func(k addedKey) bool {
		_, live := v.state.Authority().Key(k.ID.String())
		return k.ID.String() == name || safeguard.Handle(k.Key) == strings.ToLower(name) || live && strings.EqualFold(k.Name, name)
	})
}

// one returns the only candidate that matches.
func one[T any](what, name string, candidates []T, matches func(T) bool) (found T, err error) {
	candidates = slices.DeleteFunc(candidates, func(c T) bool { return !matches(c) })
	switch len(candidates) {
	case 0:
		return found, api.Invalid("`assent devices` lists them.", "there is no %s called %q", what, name)
	case 1:
		return candidates[0], nil
	}
	return found, api.Invalid("Use the id that `assent devices` shows.", "more than one %s is called %q", what, name)
}
