// Package sealed opens calls and seals their answers as Oblivious HTTP does (RFC 9458,
// section 4), with HPKE's X25519, HKDF-SHA256 and AES-128-GCM.
package sealed

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/hpke"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"slices"
)

const (
	encSize   = 32
	keySize   = 16
	nonceSize = 12
)

// header names key 1 and the three algorithms.
var header = []byte{1, 0x00, 0x20, 0x00, 0x01, 0x00, 0x01}

// A Call is an opened call, and the means to answer whoever sealed it.
type Call struct {
	Text []byte
	// Enc is the caller's one-time public key, which names the call.
	Enc []byte

	secret []byte
}

// Open opens a call. The media type keeps one use of a key apart from any other.
func Open(key hpke.PrivateKey, mediaType string, message []byte) (Call, error) {
	rest, known := bytes.CutPrefix(message, header)
	if !known || len(rest) < encSize {
		return Call{}, errors.New("this is no sealed call")
	}
	call := Call{Enc: bytes.Clone(rest[:encSize])}
	info := slices.Concat([]byte(mediaType+" request\x00"), header)
	recipient, err := hpke.NewRecipient(call.Enc, key, hpke.HKDFSHA256(), hpke.AES128GCM(), info)
	if err != nil {
		return Call{}, err
	}
	if call.Text, err = recipient.Open(nil, rest[encSize:]); err != nil {
		return Call{}, err
	}
	call.secret, err = recipient.Export(mediaType+" response", keySize)
	return call, err
}

// Answer seals a text for the caller alone. Each answer has a key of its own.
func (c Call) Answer(text []byte) ([]byte, error) {
	salt := make([]byte, keySize)
	rand.Read(salt)
	return c.answer(salt, text)
}

func (c Call) answer(salt, text []byte) ([]byte, error) {
	key, errKey := hkdf.Key(sha256.New, c.secret, slices.Concat(c.Enc, salt), "key", keySize)
	nonce, errNonce := hkdf.Key(sha256.New, c.secret, slices.Concat(c.Enc, salt), "nonce", nonceSize)
	block, errBlock := aes.NewCipher(key)
	if err := errors.Join(errKey, errNonce, errBlock); err != nil {
		return nil, err
	}
	aead, err := cipher.NewGCM(block)
	if err != nil {
		return nil, err
	}
	return aead.Seal(bytes.Clone(salt), nonce, text, nil), nil
}
