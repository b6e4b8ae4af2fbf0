package ledger

import (
	"bytes"
	"crypto/ed25519"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/seal"
	"example.com/assent/approve/internal/strict"
)

// KeyFile holds the verifier's secrets.
const KeyFile = "keys.json"

// maxSuccessors bounds the keys that wait to replace the verifier's.
const maxSuccessors = 8

// A keyring is replaced, never altered.
type keyring struct {
	Version int `json:"version"`
	// Seeds holds the signing key, and successors that await an owner's signature.
	Seeds []approve.Bytes `json:"seeds"`
	// Secret authenticates the verifier's own rows outside the ledger, and encrypts the attachments in PostgreSQL.
	Secret approve.Bytes `json:"secret"`

	current ed25519.PrivateKey
}

func publicKey(key ed25519.PrivateKey) approve.Bytes {
	return approve.Bytes(key.Public().(ed25519.PublicKey))
}

// loadKeyring makes the keys if there are none.
func loadKeyring(files Files) (*keyring, error) {
	data, err := files.Read(KeyFile)
	if errors.Is(err, fs.ErrNotExist) {
		ring := &keyring{Version: 1, Seeds: []approve.Bytes{seal.Random()}, Secret: seal.Random()}
		ring.current = ed25519.NewKeyFromSeed(ring.Seeds[0])
		return ring, ring.save(files)
	} else if err != nil {
		return nil, fmt.Errorf("the verifier's keys cannot be read: %w", err)
	}
	return parseKeyring(data)
}

func parseKeyring(data []byte) (*keyring, error) {
	ring := new(keyring)
	err := strict.Unmarshal(data, ring)
	badSeed := func(seed approve.Bytes) bool { return len(seed) != ed25519.SeedSize }
	if err == nil && (ring.Version != 1 || len(ring.Seeds) == 0 || len(ring.Secret) != seal.Size || slices.ContainsFunc(ring.Seeds, badSeed)) {
		err = errors.New("the file is damaged, or from a newer version of Assent")
	}
	if err != nil {
		return nil, fmt.Errorf("the verifier's keys in %s cannot be used: %w", KeyFile, err)
	}
	ring.current = ed25519.NewKeyFromSeed(ring.Seeds[0])
	return ring, nil
}

func (r *keyring) save(files Files) error {
	data, err := strict.Marshal(r)
	if err != nil {
		return err
	}
	return files.Write(KeyFile, data, true)
}

// namedBy returns the keyring with the key that an authority names as the current one.
func (r *keyring) namedBy(authority *approve.Authority) (*keyring, error) {
	if authority.Len() == 0 || bytes.Equal(publicKey(r.current), authority.VerifierKey()) {
		return r, nil
	}
	for _, seed := range r.Seeds {
		next := *r
		if next.current = ed25519.NewKeyFromSeed(seed); bytes.Equal(publicKey(next.current), authority.VerifierKey()) {
			return &next, nil
		}
	}
	return nil, approve.Unverifiable.Refuse("Put back the "+KeyFile+" that belongs to this signed record.", "the verifier does not hold the key that its signed record names")
}

// Secret returns the key for the verifier's rows outside the ledger. It never changes.
func (l *Ledger) Secret() seal.Key { return seal.Key(l.keys.Load().Secret) }

// ReadSecret is [Ledger.Secret] for a verifier that need not be running.
func ReadSecret(files Files) (seal.Key, error) {
	data, err := files.Read(KeyFile)
	if err != nil {
		return nil, fmt.Errorf("the verifier's keys cannot be read: %v", err) //nolint:errorlint // missing keys are not a missing database
	}
	ring, err := parseKeyring(data)
	if err != nil {
		return nil, err
	}
	return seal.Key(ring.Secret), nil
}

// TokenKey derives the key that signs tokens, so that a new signing key ends them all.
func (l *Ledger) TokenKey() []byte { return seal.Key(l.keys.Load().current.Seed()).MAC("token") }

// PublicKey returns the verifier's present public key.
func (l *Ledger) PublicKey() approve.Bytes { return publicKey(l.keys.Load().current) }

// PublicKeys returns that of every key at hand, successors included.
func (l *Ledger) PublicKeys() (keys []approve.Bytes) {
	for _, seed := range l.keys.Load().Seeds {
		keys = append(keys, publicKey(ed25519.NewKeyFromSeed(seed)))
	}
	return keys
}

// Attest signs the activity log's anchor or a bundle's header. It signs nothing that
// could pass for a head or for the verifier's word on a statement.
func (l *Ledger) Attest(text []byte) (approve.Bytes, error) {
	if !bytes.HasPrefix(text, []byte("assent-anchor-v1\n")) && !bytes.HasPrefix(text, []byte("assent-audit-v1\n")) {
		return nil, errors.New("the signed record's key signs no such text")
	}
	return ed25519.Sign(l.keys.Load().current, text), nil
}

// PrepareSuccessor makes a key that can replace the verifier's, and returns its public
// half. It is on disk first, so that the ledger never names a key that is lost.
func (u *Update) PrepareSuccessor() (approve.Bytes, error) {
	ring, seed := *u.l.keys.Load(), seal.Random()
	current := approve.Bytes(ring.current.Seed())
	waiting := slices.DeleteFunc(slices.Clone(ring.Seeds), func(s approve.Bytes) bool { return bytes.Equal(s, current) })
	ring.Seeds = slices.Concat([]approve.Bytes{current}, waiting[max(0, len(waiting)-maxSuccessors):], []approve.Bytes{seed})
	if err := ring.save(u.l.files); err != nil {
		return nil, NotWritten(err)
	}
	u.l.keys.Store(&ring)
	return publicKey(ed25519.NewKeyFromSeed(seed)), nil
}

func (u *Update) forgetOldKeys() {
	ring := *u.l.keys.Load()
	ring.Seeds = []approve.Bytes{ring.current.Seed()}
	u.l.keys.Store(&ring)
	if err := ring.save(u.l.files); err != nil {
		u.l.log.Warn("the old key was not deleted", "error", err)
	}
}

// RestoreKeys writes a backup's key file, with the keys of the present one added,
// since the verifier's key may have been replaced after the backup.
func RestoreKeys(backup []byte, present, into Files) error {
	ring, err := parseKeyring(backup)
	if err != nil {
		return err
	}
	if data, err := present.Read(KeyFile); err == nil {
		if newer, err := parseKeyring(data); err == nil {
			ring.Seeds = append(ring.Seeds, newer.Seeds...)
		}
	}
	return ring.save(into)
}
