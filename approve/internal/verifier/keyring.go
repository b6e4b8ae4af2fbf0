package verifier

import (
	"bytes"
	"crypto/ed25519"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/disk"
	"example.com/assent/approve/internal/strict"
)

// KeyFile is the name of the file with the verifier's secrets.
const KeyFile = "keys.json"

type keyring struct {
	Version int `json:"version"`
	// Seeds holds the signing key, and a successor that awaits an owner's signature.
	Seeds []approve.Bytes `json:"seeds"`
	// Secret authenticates the verifier's own rows outside the ledger.
	Secret approve.Bytes `json:"secret"`

	current signingKey
}

type signingKey struct {
	private ed25519.PrivateKey
	// token signs tokens. It is derived, so that a new key ends every token.
	token []byte
	known *knownTokens
}

func newSigningKey(seed []byte) signingKey {
	return signingKey{ed25519.NewKeyFromSeed(seed), mac(seed, "token"), new(knownTokens)}
}

func (k signingKey) public() approve.Bytes {
	return approve.Bytes(k.private.Public().(ed25519.PublicKey))
}

// loadKeyring makes the keys if there are none.
func loadKeyring(dir string) (keyring, error) {
	ring, _, err := readKeyring(dir)
	if errors.Is(err, fs.ErrNotExist) {
		ring = keyring{Version: 1, Seeds: []approve.Bytes{randomBytes()}, Secret: randomBytes()}
		ring.current, err = newSigningKey(ring.Seeds[0]), ring.save(dir)
	}
	return ring, err
}

func readKeyring(dir string) (ring keyring, data []byte, err error) {
	path := filepath.Join(dir, KeyFile)
	if data, err = os.ReadFile(path); err == nil {
		err = strict.Unmarshal(data, &ring)
	}
	if err == nil {
		err = ring.check()
	}
	if err != nil {
		return keyring{}, nil, fmt.Errorf("the verifier's keys in %s cannot be used: %w", path, err)
	}
	ring.current = newSigningKey(ring.Seeds[0])
	return ring, data, nil
}

func (r keyring) check() error {
	if r.Version != 1 || len(r.Seeds) == 0 || len(r.Secret) != secretSize {
		return errors.New("the file is damaged, or from a newer version of Assent")
	}
	for _, seed := range r.Seeds {
		if len(seed) != ed25519.SeedSize {
			return errors.New("the file is damaged")
		}
	}
	return nil
}

func (r keyring) save(dir string) error {
	data, err := strict.Marshal(r)
	if err != nil {
		return err
	}
	return disk.Replace(filepath.Join(dir, KeyFile), data)
}

// namedBy returns the key that an authority names as the verifier's.
func (r keyring) namedBy(authority *approve.Authority) (signingKey, error) {
	if authority.Len() == 0 || bytes.Equal(r.current.public(), authority.VerifierKey()) {
		return r.current, nil
	}
	for _, seed := range r.Seeds {
		if key := newSigningKey(seed); bytes.Equal(key.public(), authority.VerifierKey()) {
			return key, nil
		}
	}
	return signingKey{}, approve.Unverifiable.Refuse("Put back the "+KeyFile+" that belongs to this ledger.", "the verifier does not hold the key that its ledger names")
}

// mac authenticates parts under a purpose. Each part is framed by its length.
func mac(key []byte, purpose string, parts ...[]byte) []byte {
	return newSealer(key).mac(purpose, parts...)
}

// A sealer makes MAC after MAC under one key, which it sets up only once. It is
// not safe for concurrent use.
type sealer struct {
	hash  hash.Hash
	frame []byte
}

func newSealer(key []byte) *sealer { return &sealer{hash: hmac.New(sha256.New, key)} }

func (s *sealer) mac(purpose string, parts ...[]byte) []byte {
	s.frame = append(append(append(s.frame[:0], "assent-"...), purpose...), "-v1\n"...)
	for _, part := range parts {
		s.frame = append(append(strconv.AppendInt(s.frame, int64(len(part)), 10), '\n'), part...)
	}
	s.hash.Reset()
	s.hash.Write(s.frame)
	return s.hash.Sum(nil)
}

const secretSize = 32

func randomBytes() approve.Bytes {
	b := make([]byte, secretSize)
	rand.Read(b)
	return b
}

// randomID names a request, person, machine or token. It is no secret.
func randomID() string { return hex.EncodeToString(randomBytes()[:6]) }
