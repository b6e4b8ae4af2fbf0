package people

import (
	"slices"
	"strings"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/internal/callers"
	"example.com/assent/approve/internal/ledger"
	"example.com/assent/approve/internal/problem"
	"example.com/assent/approve/internal/safeguard"
	"example.com/assent/approve/internal/store"
)

// Devices lists people, passkeys, machines and signing rules.
func (h *Handlers) Devices(v *ledger.View, _ callers.Caller, _ struct{}) (api.Devices, error) {
	uses, err := h.SignIns.Uses()
	if err != nil {
		return api.Devices{}, err
	}
	authority, guard := v.Authority(), safeguard.New(v.Authority(), nil)
	devices := api.Devices{
		Machines: append([]approve.Machine{}, authority.Machines()...), Rules: append([]approve.SigningRule{}, authority.Rules()...),
		Recoveries: append([]approve.Recovery{}, v.Recoveries()...),
	}
	for _, person := range authority.People() {
		devices.People = append(devices.People, api.Person{Person: person, Keys: keysOf(v, person.ID, uses), PaperKey: guard.HasPaperKey(person.ID)})
	}
	return devices, nil
}

func keysOf(v *ledger.View, person string, uses map[string]store.KeyUse) []api.Key {
	keys := []api.Key{}
	for _, added := range addedKeys(v) {
		id := added.ID.String()
		if _, live := v.Authority().Key(id); !live || added.Person != person {
			continue
		}
		key := api.Key{ID: id, Handle: safeguard.Handle(added.Key), Name: added.Name, Origin: added.Origin, Added: v.Eras().Real(added.at), Synced: added.Synced}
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
func addedKeys(v *ledger.View) []addedKey {
	var keys []addedKey
	for _, step := range v.Authority().Trust().Authority {
		var change approve.Change
		if statement, err := approve.ParseStatement(step.Statement); err == nil && statement.ReadContent(&change) == nil && change.Key != nil {
			keys = append(keys, addedKey{*change.Key, step.Time})
		}
	}
	return keys
}

// keyNamed finds a passkey by id, handle or name. A removed one is found only by
// id or handle, since its theft may come to light later.
func keyNamed(v *ledger.View, name string) (addedKey, error) {
	return one("passkey", name, addedKeys(v), func(k addedKey) bool {
		_, live := v.Authority().Key(k.ID.String())
		return k.ID.String() == name || safeguard.Handle(k.Key) == strings.ToLower(name) || live && strings.EqualFold(k.Name, name)
	})
}

// one returns the only candidate that matches.
func one[T any](what, name string, candidates []T, matches func(T) bool) (found T, err error) {
	candidates = slices.DeleteFunc(candidates, func(c T) bool { return !matches(c) })
	switch len(candidates) {
	case 0:
		return found, problem.Invalid("`assent devices` lists them.", "there is no %s called %q", what, name)
	case 1:
		return candidates[0], nil
	}
	return found, problem.Invalid("Use the id that `assent devices` shows.", "more than one %s is called %q", what, name)
}
