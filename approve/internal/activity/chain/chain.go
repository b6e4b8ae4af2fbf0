// Package chain defines the activity log: a hash chain of allowed and
// refused actions, apart from the ledger so that it can be pruned. It does no I/O.
//
// Each record's hash covers the one before it. The verifier signs an [Anchor]
// that names both ends of the chain, so an edit, a gap and a cut at either end
// all show to someone who holds only its public key.
package chain

import (
	"crypto/ed25519"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strconv"
	"time"

	"example.com/assent/approve"
)

// A Point is the chain after some number of records. The zero value is its start.
type Point struct {
	Size int64          `json:"size"`
	Hash approve.Digest `json:"hash"`
}

// A Link is one record in its place. Positions count from 0.
type Link struct {
	Position int64
	Record   []byte
	Hash     approve.Digest
}

// Next returns the link that puts a record after p.
func (p Point) Next(record []byte) Link {
	text := append(make([]byte, 0, 1024), "assent-activity-v1\n"...)
	text = append(strconv.AppendInt(text, p.Size, 10), '\n')
	text = append(hex.AppendEncode(text, p.Hash[:]), '\n')
	return Link{Position: p.Size, Record: record, Hash: sha256.Sum256(append(text, record...))}
}

// End returns the chain as it is after l.
func (l Link) End() Point { return Point{Size: l.Position + 1, Hash: l.Hash} }

// An Anchor is the verifier's word on where the chain starts and ends.
type Anchor struct {
	// Pruned is the part of the chain that retention has deleted.
	Pruned Point `json:"pruned"`
	End    Point `json:"end"`
	// Lost is when the verifier found its anchor missing or forged. What came
	// before is then unproved, and the mark stays until an owner prunes it.
	Lost      time.Time     `json:"lost,omitzero"`
	Signature approve.Bytes `json:"signature"`
}

func (a Anchor) text() []byte {
	var lost int64
	if !a.Lost.IsZero() {
		lost = a.Lost.UnixMilli()
	}
	return fmt.Appendf(nil, "assent-anchor-v1\n%d\n%s\n%d\n%s\n%d\n", a.Pruned.Size, a.Pruned.Hash, a.End.Size, a.End.Hash, lost)
}

// Sign returns the verifier's signature over a text.
type Sign func(text []byte) (approve.Bytes, error)

// Signed returns the anchor with the verifier's signature.
func (a Anchor) Signed(sign Sign) (_ Anchor, err error) {
	a.Signature, err = sign(a.text())
	return a, err
}

// SignedBy reports whether the holder of this public key signed the anchor.
func (a Anchor) SignedBy(key []byte) bool {
	return len(key) == ed25519.PublicKeySize && ed25519.Verify(key, a.text(), a.Signature)
}

// A Walk checks links, in order, against an anchor whose signature holds.
// Its errors name the first bad record.
type Walk struct {
	anchor Anchor
	at     Point
}

// Walk starts at the oldest record that was not pruned.
func (a Anchor) Walk() *Walk { return &Walk{anchor: a, at: a.Pruned} }

// Step checks the next link.
func (w *Walk) Step(l Link) error {
	switch {
	case l.Position < w.at.Size:
		return fmt.Errorf("activity record %d is out of place: record %d should come next", l.Position, w.at.Size)
	case w.at.Size >= w.anchor.End.Size:
		return fmt.Errorf("activity record %d was not written by the verifier, whose log ends before it", l.Position)
	case l.Position > w.at.Size:
		return fmt.Errorf("activity record %d is missing", w.at.Size)
	case w.at.Next(l.Record).Hash != l.Hash:
		return fmt.Errorf("activity record %d was changed", l.Position)
	}
	w.at = l.End()
	return nil
}

// Finish checks that the walk ended where the verifier said that it would.
func (w *Walk) Finish() error {
	switch end := w.anchor.End; {
	case w.at.Size < end.Size:
		return fmt.Errorf("activity record %d is missing: the log's tail was cut, and it should run to record %d", w.at.Size, end.Size-1)
	case w.at != end:
		return fmt.Errorf("the activity log was rewritten, hashes and all, somewhere from record %d to record %d", w.anchor.Pruned.Size, end.Size-1)
	case !w.anchor.Lost.IsZero():
		return fmt.Errorf("the activity log's anchor was missing or forged at %s, so nothing before then is proved", w.anchor.Lost.UTC().Format(time.RFC3339))
	}
	return nil
}
