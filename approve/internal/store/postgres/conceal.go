package postgres

import (
	"crypto/aes"
	"crypto/cipher"
	"iter"
	"slices"
	"sync/atomic"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/seal"
)

// A Secret returns the key under which attachments are encrypted, since they hold agreed texts
// and the secrets of channels. It is asked for late, as a new verifier makes its keys only when it leads.
type Secret func() (seal.Key, error)

// kept returns the first key that s gives, from then on.
func (s Secret) kept() Secret {
	var known atomic.Pointer[seal.Key]
	return func() (seal.Key, error) {
		if key := known.Load(); key != nil {
			return *key, nil
		}
		key, err := s()
		if err == nil {
			known.Store(&key)
		}
		return key, err
	}
}

// conceal encrypts an attachment, with its salt, into a row that has none.
func conceal(key seal.Key, name []byte, a approve.Attachment) approve.Attachment {
	if len(a.Salt) != seal.Size {
		return a // it is damaged, or concealed under a key that was not at hand
	}
	return approve.Attachment{Salt: []byte{}, Data: cipherFor(key, name).Seal(nil, nil, slices.Concat(a.Salt, a.Data), nil)}
}

// reveal returns any other row as it is. Every reader compares an attachment with its name.
func reveal(key seal.Key, name []byte, row approve.Attachment) approve.Attachment {
	if len(row.Salt) > 0 {
		return row
	}
	plain, err := cipherFor(key, name).Open(nil, nil, row.Data, nil)
	if err != nil || len(plain) < seal.Size {
		return row
	}
	return approve.Attachment{Salt: plain[:seal.Size:seal.Size], Data: plain[seal.Size:]}
}

// cipherFor gives each attachment a key of its own. Neither step fails for a key of this length.
func cipherFor(key seal.Key, name []byte) cipher.AEAD {
	block, _ := aes.NewCipher(key.MAC("attachment", name))
	aead, _ := cipher.NewGCMWithRandomNonce(block)
	return aead
}

// recoded passes on the rows of a table, with the attachments among them concealed or revealed.
func recoded(table string, rows iter.Seq2[[]any, error], key seal.Key, recode func(seal.Key, []byte, approve.Attachment) approve.Attachment) iter.Seq2[[]any, error] {
	if table != "attachments" {
		return rows
	}
	return func(yield func([]any, error) bool) {
		for row, err := range rows {
			if err == nil {
				name, _ := row[0].([]byte)
				salt, _ := row[2].([]byte)
				data, _ := row[3].([]byte)
				a := recode(key, name, approve.Attachment{Salt: salt, Data: data})
				row = []any{row[0], row[1], append([]byte{}, a.Salt...), append([]byte{}, a.Data...)}
			}
			if !yield(row, err) {
				return
			}
		}
	}
}
