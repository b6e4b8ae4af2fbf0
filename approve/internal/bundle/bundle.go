// Package bundle writes and checks the ledger and the activity log as one
// signed JSON Lines file. docs/audit.md has the format.
package bundle

import (
	"bufio"
	"fmt"
	"io"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/activity/chain"
	"example.com/assent/approve/internal/strict"
)

const (
	format  = "assent-audit"
	version = 1
)

// A Header is the first line. It says how many lines follow, so a cut tail shows.
type Header struct {
	Format    string             `json:"format"`
	Version   int                `json:"version"`
	Time      time.Time          `json:"time"`
	Head      approve.SignedHead `json:"head"`
	Anchor    chain.Anchor       `json:"anchor"`
	Signature approve.Bytes      `json:"signature"`
}

// text ties the head, which names the ledger, to the anchor and the time.
func (h Header) text() []byte {
	return fmt.Appendf(nil, "assent-audit-v1\n%s\n%s\n%s", h.Time.Format(time.RFC3339Nano), h.Anchor.Signature, h.Head)
}

// A line is any line after the first: an entry, or else a link of the activity chain.
type line struct {
	Entry    *approve.Entry `json:"entry,omitzero"`
	Position int64          `json:"position,omitzero"`
	Activity strict.Raw     `json:"activity,omitzero"`
	Hash     approve.Digest `json:"hash,omitzero"`
}

// A Writer takes a header, then the entries, then the links, and is then flushed.
type Writer struct{ *bufio.Writer }

// NewWriter writes a bundle to w.
func NewWriter(w io.Writer) Writer { return Writer{bufio.NewWriterSize(w, 64<<10)} }

// Header signs and writes the first line.
func (w Writer) Header(h Header, sign chain.Sign) (err error) {
	h.Format, h.Version = format, version
	if h.Signature, err = sign(h.text()); err != nil {
		return err
	}
	return w.value(h)
}

// Entry writes an entry of the ledger.
func (w Writer) Entry(e approve.Entry) error { return w.value(line{Entry: &e}) }

// Link writes a record byte for byte as it was hashed.
func (w Writer) Link(l chain.Link) error {
	_, err := fmt.Fprintf(w, `{"position":%d,"activity":%s,"hash":"%s"}`+"\n", l.Position, l.Record, l.Hash)
	return err
}

func (w Writer) value(v any) error {
	data, err := strict.Marshal(v)
	if err == nil {
		_, err = w.Write(append(data, '\n'))
	}
	return err
}
