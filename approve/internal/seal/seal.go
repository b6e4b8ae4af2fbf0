// Package seal authenticates the verifier's own rows outside the ledger, so that
// whoever can only edit the database cannot speak in its name.
package seal

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"fmt"

	"example.com/assent/approve"
)

// Size is the length of a key, a salt or a nonce.
const Size = 32

// A Key makes and checks MACs. Each use names its purpose, so that no MAC serves another.
type Key []byte

// MAC authenticates parts under a purpose. Each part is framed by its length.
func (k Key) MAC(purpose string, parts ...[]byte) []byte {
	hash := hmac.New(sha256.New, k)
	fmt.Fprintf(hash, "assent-%s-v1\n", purpose)
	for _, part := range parts {
		fmt.Fprintf(hash, "%d\n", len(part))
		hash.Write(part)
	}
	return hash.Sum(nil)
}

// Made reports whether mac is this key's MAC of the parts.
func (k Key) Made(mac []byte, purpose string, parts ...[]byte) bool {
	return hmac.Equal(mac, k.MAC(purpose, parts...))
}

// Random returns Size random bytes.
func Random() approve.Bytes {
	b := make([]byte, Size)
	rand.Read(b)
	return b
}

// RandomID names a request, person, machine or token. It is no secret.
func RandomID() string { return hex.EncodeToString(Random()[:6]) }
