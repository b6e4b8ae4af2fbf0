package approve

import (
	"crypto/ed25519"
	"errors"
	"fmt"

	"golang.org/x/mod/sumdb/note"
	"golang.org/x/mod/sumdb/tlog"
)

const (
	headFormat = "assent-head-v1\n%s\n%d\n%d\n%s\n"
	noteName   = "assent"
)

// A Head is the state of the ledger at one size. A restore from a backup starts
// a new epoch; within an epoch the ledger only grows.
type Head struct {
	Epoch int64  `json:"epoch"`
	Size  int64  `json:"size"`
	Root  Digest `json:"root,omitzero"`
}

// A SignedHead is a head with its ledger's id, as a note signed by the verifier.
type SignedHead string

// Sign signs the head with the verifier's key.
func (h Head) Sign(ledger ID, key ed25519.PrivateKey) (SignedHead, error) {
	verifier, err := noteVerifier(Bytes(key.Public().(ed25519.PublicKey)))
	if err != nil {
		return "", err
	}
	signed, err := note.Sign(&note.Note{Text: h.text(ledger)}, noteSigner{verifier, key})
	return SignedHead(signed), err
}

func (h Head) text(ledger ID) string {
	return fmt.Sprintf(headFormat, ledger, h.Epoch, h.Size, h.Root)
}

// Extends checks that the ledger at h still holds everything that it held at
// older, given a consistency proof between the two.
func (h Head) Extends(older Head, proof []Digest) error {
	const next = "Treat every grant as unsafe. Put the current database back, or restore a backup with `assent restore`."
	switch {
	case h.Epoch != older.Epoch:
		return RolledBack.Refuse(next, "the signed record went back: it counts %d as its latest restore, and counted %d before", h.Epoch, older.Epoch)
	case h.Size < older.Size:
		return RolledBack.Refuse(next, "the signed record went back: it has %d entries, and had %d", h.Size, older.Size)
	case tlog.CheckTree(hashes(proof), h.Size, tlog.Hash(h.Root), older.Size, tlog.Hash(older.Root)) != nil:
		return RolledBack.Refuse(next, "the signed record forked: its %d entries (checksum %s) do not continue the %d seen before (checksum %s)",
			h.Size, h.Root.Short(), older.Size, older.Root.Short())
	}
	return nil
}

// OpenHead returns the head if the verifier's current key signed it for this ledger.
func (a *Authority) OpenHead(signed SignedHead) (Head, error) {
	head, err := signed.open(a.ledger, a.verifierKey)
	if err != nil {
		return Head{}, unverifiable("the signed record's checkpoint is not signed by its verifier: %v", err)
	}
	return head, nil
}

func (s SignedHead) open(ledger ID, key Bytes) (Head, error) {
	verifier, err := noteVerifier(key)
	if err != nil {
		return Head{}, err
	}
	opened, err := note.Open([]byte(s), note.VerifierList(verifier))
	if err != nil {
		return Head{}, err
	}
	var head Head
	var named, root string
	if _, err := fmt.Sscanf(opened.Text, headFormat, &named, &head.Epoch, &head.Size, &root); err != nil {
		return Head{}, err
	}
	if err := head.Root.UnmarshalText([]byte(root)); err != nil {
		return Head{}, err
	}
	if opened.Text != head.text(ledger) {
		return Head{}, errors.New("it belongs to another signed record")
	}
	return head, nil
}

func noteVerifier(key Bytes) (note.Verifier, error) {
	encoded, err := note.NewEd25519VerifierKey(noteName, ed25519.PublicKey(key))
	if err != nil {
		return nil, err
	}
	return note.NewVerifier(encoded)
}

type noteSigner struct {
	note.Verifier
	key ed25519.PrivateKey
}

func (s noteSigner) Sign(text []byte) ([]byte, error) { return ed25519.Sign(s.key, text), nil }

func hashes(digests []Digest) []tlog.Hash {
	converted := make([]tlog.Hash, len(digests))
	for i, d := range digests {
		converted[i] = tlog.Hash(d)
	}
	return converted
}
