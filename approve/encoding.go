package approve

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
)

// A Digest is a SHA-256 value, written as 64 lower-case hex digits.
type Digest [sha256.Size]byte

// An ID is the digest that names a statement.
type ID = Digest

// String returns the digest in hex.
func (d Digest) String() string { return hex.EncodeToString(d[:]) }

// Short returns the first 12 hex digits, by which people refer to a statement.
func (d Digest) Short() string { return hex.EncodeToString(d[:6]) }

// IsZero reports whether the digest is absent.
func (d Digest) IsZero() bool { return d == Digest{} }

// MarshalText writes the digest in hex.
func (d Digest) MarshalText() ([]byte, error) { return hex.AppendEncode(nil, d[:]), nil }

// UnmarshalText accepts only what MarshalText writes.
func (d *Digest) UnmarshalText(text []byte) error {
	if len(text) != hex.EncodedLen(len(d)) || bytes.ContainsAny(text, "ABCDEF") {
		return errors.New("a checksum is 64 lower-case hex digits")
	}
	_, err := hex.Decode(d[:], text)
	return err
}

// Bytes are written as unpadded base64url.
type Bytes []byte

// String returns the bytes in unpadded base64url.
func (b Bytes) String() string { return base64.RawURLEncoding.EncodeToString(b) }

// MarshalText writes the bytes in unpadded base64url.
func (b Bytes) MarshalText() ([]byte, error) {
	return base64.RawURLEncoding.AppendEncode(nil, b), nil
}

// UnmarshalText accepts only what MarshalText writes.
func (b *Bytes) UnmarshalText(text []byte) error {
	decoded, err := base64.RawURLEncoding.Strict().AppendDecode(nil, text)
	if err != nil {
		return fmt.Errorf("not unpadded base64url: %w", err)
	}
	// The decoder skips line breaks, which would give one value many spellings.
	if base64.RawURLEncoding.EncodedLen(len(decoded)) != len(text) {
		return errors.New("not unpadded base64url: it holds a line break")
	}
	*b = decoded
	return nil
}

// digestOf hashes parts under a label, so that no two uses share a digest.
func digestOf(label string, parts ...[]byte) (d Digest) {
	h := sha256.New()
	h.Write([]byte(label))
	for _, part := range parts {
		h.Write(part)
	}
	h.Sum(d[:0])
	return d
}
