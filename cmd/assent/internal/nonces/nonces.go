// Package nonces keeps the nonce of a command whose asker did not wait, so that
// the next identical try, and only that one, can use the answer.
package nonces

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/cmd/assent/internal/home"
)

const (
	size = 32
	// maxAge outlasts the longest request and the use of its answer.
	maxAge = 8 * 24 * time.Hour
)

// A Slot holds at most one nonce.
type Slot struct{ path string }

// For returns the slot of a command.
func For(command api.Command) Slot {
	digest := sha256.Sum256(fmt.Appendf(nil, "%#v", command))
	dir, err := home.Dir()
	if _, missing := os.Stat(filepath.Join(dir, "token")); err != nil || missing != nil {
		// A contained seat has no state folder, and a temporary folder of its own.
		dir = filepath.Join(os.TempDir(), fmt.Sprintf("assent-%d", os.Getuid()))
	}
	return Slot{filepath.Join(dir, "nonces", hex.EncodeToString(digest[:]))}
}

// Take empties the slot. Of several processes, one gets the kept nonce and the
// others a fresh one.
func (s Slot) Take() (nonce approve.Bytes, kept bool) {
	mine := s.path + "." + rand.Text()
	if os.Rename(s.path, mine) == nil {
		data, err := os.ReadFile(mine)
		if os.Remove(mine) == nil && err == nil && len(data) == size {
			return data, true
		}
	}
	nonce = make([]byte, size)
	rand.Read(nonce)
	return nonce, false
}

// Tie derives the nonce to send from one that stays here. Other secrets give another
// nonce, and so another question, yet the verifier gets nothing to guess them from.
func Tie(nonce approve.Bytes, secrets []string) approve.Bytes {
	if len(secrets) == 0 {
		return nonce
	}
	mac := hmac.New(sha256.New, nonce)
	fmt.Fprintf(mac, "%q", secrets)
	return mac.Sum(nil)
}

// Keep fills the slot, and clears away those that no one came back for.
func (s Slot) Keep(nonce approve.Bytes) error {
	dir := filepath.Dir(s.path)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	others, _ := os.ReadDir(dir)
	for _, other := range others {
		if info, err := other.Info(); err == nil && time.Since(info.ModTime()) > maxAge {
			_ = os.Remove(filepath.Join(dir, other.Name()))
		}
	}
	return os.WriteFile(s.path, nonce, 0o600)
}
