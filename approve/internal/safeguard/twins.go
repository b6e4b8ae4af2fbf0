package safeguard

import (
	"bytes"
	"slices"

	"github.com/go-webauthn/webauthn/protocol/webauthncose"

	"example.com/assent/approve"
)

// An identity is the same for all public keys that one secret signs for,
// however they are encoded. Keys that share one are twins.
type identity string

func identityOf(key approve.Key) identity {
	parsed, _ := webauthncose.ParsePublicKey(key.PublicKey)
	switch k := parsed.(type) {
	case webauthncose.EC2PublicKeyData:
		return "ec " + identity(k.XCoord) // the other y belongs to the negated secret
	case webauthncose.RSAPublicKeyData:
		return "rsa " + identity(bytes.TrimLeft(k.Modulus, "\x00"))
	case webauthncose.OKPPublicKeyData:
		return ed25519Identity(k.XCoord)
	}
	return "unreadable " + identity(key.PublicKey)
}

func ed25519Identity(key []byte) identity {
	if key = slices.Clone(key); len(key) > 0 {
		key[len(key)-1] &^= 0x80 // the other sign belongs to the negated secret
	}
	return "ed25519 " + identity(key)
}

func identitiesIn(c approve.Change) []identity {
	var named []identity
	if c.Key != nil {
		named = append(named, identityOf(*c.Key))
	}
	for _, key := range []approve.Bytes{c.PaperKey, c.VerifierKey} {
		if len(key) > 0 {
			named = append(named, ed25519Identity(key))
		}
	}
	return named
}

// CheckNewKeys refuses a change that brings in a key which was ever named
// before, as a passkey, a paper key or the verifier's.
func (h History) CheckNewKeys(change approve.Change) error {
	for _, added := range identitiesIn(change) {
		if slices.ContainsFunc(h.steps, func(s step) bool { return slices.Contains(identitiesIn(s.Change), added) }) {
			return approve.Denied.Refuse("Create a new key, on a device of that person's own.",
				"the same public key has been added before, and one key must not sign under two names")
		}
	}
	return nil
}

// twinsOf returns the passkeys with the identity of this one, itself included, oldest first.
func (h History) twinsOf(key approve.Key) []approve.Key {
	var twins []approve.Key
	wanted := identityOf(key)
	for _, s := range h.steps {
		if s.Key != nil && identityOf(*s.Key) == wanted {
			twins = append(twins, *s.Key)
		}
	}
	return twins
}

// lender returns the other person who had this passkey's secret first, or "".
func (h History) lender(key approve.Key) string {
	if twins := h.twinsOf(key); len(twins) > 0 && twins[0].Person != key.Person {
		return twins[0].Person
	}
	return ""
}

// hasTwinAmong reports whether one of the ids is of the same key, under another id.
func (h History) hasTwinAmong(key approve.Key, ids []string) bool {
	return slices.ContainsFunc(h.twinsOf(key), func(twin approve.Key) bool {
		return !bytes.Equal(twin.ID, key.ID) && slices.Contains(ids, twin.ID.String())
	})
}

// compromised returns the passkeys that were reported stolen, or replaced as lost.
func (h History) compromised() []string {
	var ids []string
	for _, s := range h.steps {
		if s.kind == approve.KindKeyStolen {
			ids = append(ids, s.Target)
		} else if s.kind == approve.KindRecoveryStart && h.has(approve.KindRecoveryFinish, s.id.String()) {
			ids = append(ids, s.Lost...)
		}
	}
	return ids
}
