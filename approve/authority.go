package approve

import (
	"cmp"
	"maps"
	"slices"
	"time"
)

// Authority is who may sign, after some number of verified steps. It never
// changes: [Authority.Extend] returns a new one. The zero value has no steps.
type Authority struct {
	ledger ID
	prev   *Authority
	step   step // the step that led here from prev
	length int

	people   map[string]Person
	keys     map[string]Key // the live ones, by id
	machines map[string]Machine
	rules    map[string]SigningRule
	// doubted holds every version of a rule that a stolen key set, oldest first. They give no one
	// a say, but they all bind: otherwise one owner could undo a rule by calling her own key stolen.
	doubted     []SigningRule
	papers      []paper
	recoveries  map[string]Recovery // the pending ones, by id
	verifierKey Bytes
	epoch       int64

	// voidFrom holds, for each stolen key, when its signatures stop counting.
	// Earlier authorities share it, which is how a theft reaches back.
	voidFrom map[string]time.Time
}

// A step is an entry of the chain whose signatures have been checked.
type step struct {
	entry     Entry
	id        ID
	statement Statement
	change    Change
	signers   Signers
}

type paper struct {
	person string
	key    Bytes
	until  time.Time // zero until a newer paper key replaces it
}

// A Recovery is a paper key's pending replacement of a person's passkeys.
type Recovery struct {
	ID    string    `json:"id"`
	Key   Key       `json:"key"`
	Lost  []string  `json:"lost"`
	Since time.Time `json:"since,omitzero"`
	// Due is when it takes effect, unless a key cancels it first.
	Due time.Time `json:"due"`
}

// Ledger returns the ledger's id, which is zero before the first step.
func (a *Authority) Ledger() ID { return a.ledger }

// Last returns the id of the newest step.
func (a *Authority) Last() ID { return a.step.id }

// Len returns the number of steps.
func (a *Authority) Len() int { return a.length }

// Epoch returns the newest epoch that an owner has signed.
func (a *Authority) Epoch() int64 { return a.epoch }

// VerifierKey returns the verifier's Ed25519 public key.
func (a *Authority) VerifierKey() Bytes { return a.verifierKey }

// Person returns the person with this id.
func (a *Authority) Person(id string) (Person, bool) { p, ok := a.people[id]; return p, ok }

// Key returns the live passkey whose id, in base64url, is given.
func (a *Authority) Key(id string) (Key, bool) { k, ok := a.keys[id]; return k, ok }

// Machine returns the admitted machine with this id.
func (a *Authority) Machine(id string) (Machine, bool) { m, ok := a.machines[id]; return m, ok }

// PersonBehind returns who a passkey was added for, even if it or they have been
// removed since. It is for telling history, not for judging signatures.
func (a *Authority) PersonBehind(keyID string) (Person, bool) {
	key, _ := a.everAdded(keyID)
	for ; a.length > 0; a = a.prev {
		if person := a.step.change.Person; person != nil && person.ID == key.Person {
			return *person, true
		}
	}
	return Person{}, false
}

// People returns everyone, by name.
func (a *Authority) People() []Person {
	return sortedBy(a.people, func(p Person) string { return p.Name + p.ID })
}

// Keys returns the live passkeys, by name.
func (a *Authority) Keys() []Key {
	return sortedBy(a.keys, func(k Key) string { return k.Name + string(k.ID) })
}

// Machines returns the admitted machines, by name.
func (a *Authority) Machines() []Machine {
	return sortedBy(a.machines, func(m Machine) string { return m.Name + m.ID })
}

// Rules returns the signing rules that bind. Those that a stolen key set come
// last, and may repeat a name.
func (a *Authority) Rules() []SigningRule { return append(a.standingRules(), a.doubted...) }

func (a *Authority) standingRules() []SigningRule {
	if len(a.rules) == 0 {
		return nil
	}
	return sortedBy(a.rules, func(r SigningRule) string { return r.Name })
}

// hasRule reports whether a rule of this name binds.
func (a *Authority) hasRule(name string) bool {
	_, stands := a.rules[name]
	return stands || slices.ContainsFunc(a.doubted, func(r SigningRule) bool { return r.Name == name })
}

// Recoveries returns the recoveries that are pending.
func (a *Authority) Recoveries() []Recovery {
	return sortedBy(a.recoveries, func(r Recovery) string { return r.ID })
}

// HasPaperKey reports whether the person has made a paper key.
func (a *Authority) HasPaperKey(person string) bool {
	return slices.ContainsFunc(a.papers, func(p paper) bool { return p.person == person })
}

// PaperKeys returns the public halves of a person's paper keys, oldest first. All
// but the last have been replaced, and may have lapsed.
func (a *Authority) PaperKeys(person string) []Bytes {
	var keys []Bytes
	for _, p := range a.papers {
		if p.person == person {
			keys = append(keys, slices.Clone(p.key))
		}
	}
	return keys
}

// PaperHolder returns the person whose paper key signed a challenge.
func (a *Authority) PaperHolder(challenge Digest, proof Proof, t time.Time) (Person, bool) {
	for _, p := range a.papers {
		if proof.Type == ProofPaper && proof.signedBy(p.key, challenge) && a.paperHolds(p.person, p.key, t) {
			return a.Person(p.person)
		}
	}
	return Person{}, false
}

// before returns the authority that judged an entry recorded at t.
func (a *Authority) before(t time.Time) *Authority {
	for a.prev != nil && !a.step.entry.Time.Before(t) {
		a = a.prev
	}
	return a
}

// Trust returns the chain as a trust file.
func (a *Authority) Trust() Trust {
	trust := Trust{Version: trustVersion, Ledger: a.ledger}
	for _, s := range a.steps() {
		trust.Authority = append(trust.Authority, s.entry)
	}
	return trust
}

func (a *Authority) steps() []step {
	steps := make([]step, a.length)
	for ; a.length > 0; a = a.prev {
		steps[a.length-1] = a.step
	}
	return steps
}

// followedBy returns a copy that has recorded s, and that s may then alter.
func (a *Authority) followedBy(s step) draft {
	next := *a
	next.prev, next.step, next.length = a, s, a.length+1
	next.people, next.keys, next.machines = copyOf(a.people), copyOf(a.keys), copyOf(a.machines)
	next.rules, next.recoveries, next.papers = copyOf(a.rules), copyOf(a.recoveries), slices.Clone(a.papers)
	next.doubted = slices.Clone(a.doubted)
	return draft{&next}
}

func copyOf[V any](m map[string]V) map[string]V {
	copied := make(map[string]V, len(m))
	maps.Copy(copied, m)
	return copied
}

func sortedBy[V any](m map[string]V, key func(V) string) []V {
	return slices.SortedFunc(maps.Values(m), func(x, y V) int { return cmp.Compare(key(x), key(y)) })
}
