package bundle

import (
	"bufio"
	"bytes"
	"crypto/ed25519"
	"errors"
	"fmt"
	"io"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/activity/chain"
	"example.com/assent/approve/internal/strict"
)

// maxLine is well above the largest entry.
const maxLine = 8 << 20

// Read checks a bundle as it streams by.
func Read(r io.Reader, trusted *approve.Authority) (Report, error) {
	lines := bufio.NewScanner(r)
	lines.Buffer(nil, maxLine)
	reading := reading{trusted: trusted}
	number := 1
	for ; lines.Scan(); number++ {
		if len(bytes.TrimSpace(lines.Bytes())) == 0 {
			continue
		}
		if err := reading.line(lines.Bytes()); err != nil {
			return Report{}, errors.Join(fmt.Errorf("line %d: %w", number, err), lines.Err())
		}
	}
	if err := lines.Err(); errors.Is(err, bufio.ErrTooLong) {
		return Report{}, fmt.Errorf("line %d is longer than %d MiB", number, maxLine>>20)
	} else if err != nil {
		return Report{}, err
	}
	if reading.check == nil {
		return Report{}, errors.New("this is not an audit bundle: it is empty")
	}
	if err := reading.endLedger(); err != nil {
		return Report{}, err
	}
	return reading.check.Finish()
}

type reading struct {
	trusted     *approve.Authority
	header      Header
	check       *Check
	ledgerEnded bool
}

func (r *reading) line(text []byte) error {
	if r.check == nil {
		return r.readHeader(text)
	}
	var l line
	if err := strict.Unmarshal(text, &l); err != nil {
		return fmt.Errorf("it is malformed or cut short: %w", err)
	}
	switch {
	case l.Entry != nil && l.Activity == nil && l.Position == 0 && l.Hash.IsZero() && !r.ledgerEnded:
		return r.check.Entry(*l.Entry)
	case l.Entry != nil || l.Activity == nil:
		return errors.New("a bundle holds its header, then entries, then activity, and nothing else")
	}
	if err := r.endLedger(); err != nil {
		return err
	}
	return r.check.Link(chain.Link{Position: l.Position, Record: l.Activity, Hash: l.Hash})
}

func (r *reading) readHeader(text []byte) error {
	switch err := strict.UnmarshalFile(text, &r.header); {
	case r.header.Format != format:
		return errors.New("this is not an audit bundle")
	case r.header.Version != version:
		return fmt.Errorf("this bundle has format %d, and this program reads format %d: upgrade Assent", r.header.Version, version)
	case err != nil:
		return fmt.Errorf("the header is malformed or cut short: %w", err)
	}
	r.check = NewCheck(r.header.Head, r.header.Anchor)
	return nil
}

func (r *reading) endLedger() error {
	if r.ledgerEnded {
		return nil
	}
	r.ledgerEnded = true
	if err := r.check.EndLedger(r.trusted); err != nil {
		return err
	}
	if !ed25519.Verify(ed25519.PublicKey(r.check.state.Authority().VerifierKey()), r.header.text(), r.header.Signature) {
		return errors.New("the bundle's header is not signed by the verifier")
	}
	r.check.report.Exported = r.header.Time
	return nil
}
