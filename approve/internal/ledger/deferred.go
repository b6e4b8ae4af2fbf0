package ledger

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"slices"

	"example.com/assent/approve"
)

// deferredFile holds the revocations that came while the records could not be relied on.
const deferredFile = "revocations.json"

// These bound those that are kept in memory because not even their keys could be read. Anyone can send them.
const (
	maxUnchecked      = 256
	maxUncheckedBytes = 64 << 10
)

// Defer keeps a signed revocation or stop that came during a fault, or that the database refused. It is recorded
// when the records are sound again, before anything is allowed.
func (u *Update) Defer(raw approve.Entry, verified bool) {
	l := u.l
	if !verified {
		data, err := json.Marshal(raw)
		fits := err == nil && len(data) <= maxUncheckedBytes && len(l.unchecked) < maxUnchecked
		if fits && !l.loaded && errors.As(l.fault, new(storeError)) && !holds(l.unchecked, raw) {
			l.unchecked = append(l.unchecked, raw)
		}
		return
	}
	kept, err := l.readDeferred()
	if err == nil && len(kept) < maxUnwritten && !holds(kept, raw) {
		err = l.writeDeferred(append(kept, raw))
	}
	if err != nil && !holds(l.unchecked, raw) {
		l.unchecked = append(l.unchecked[max(0, len(l.unchecked)+1-maxUnchecked):], raw)
		l.log.Error("a revocation is kept only until the verifier stops", "error", err)
	}
}

func holds(entries []approve.Entry, raw approve.Entry) bool {
	return slices.ContainsFunc(entries, func(e approve.Entry) bool {
		return bytes.Equal(e.Statement, raw.Statement) && bytes.Equal(e.Proofs[0].Signature, raw.Proofs[0].Signature)
	})
}

func (l *Ledger) readDeferred() (kept []approve.Entry, _ error) {
	data, err := l.files.Read(deferredFile)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err == nil {
		err = json.Unmarshal(data, &kept)
	}
	if err == nil && slices.ContainsFunc(kept, func(e approve.Entry) bool { return len(e.Proofs) != 1 }) {
		err = errors.New("one of them does not have one signature")
	}
	if err != nil {
		return nil, approve.Unverifiable.Refuse("Make the file readable, or delete it and revoke again what the page shows as pending. Then restart the verifier.",
			"the revocations that wait in the verifier's %s cannot be read: %v", deferredFile, err)
	}
	return kept, nil
}

func (l *Ledger) writeDeferred(kept []approve.Entry) error {
	data, err := json.Marshal(kept)
	if err != nil {
		return err
	}
	return l.files.Write(deferredFile, data, true)
}

// recordDeferred follows a fault. One that the disk refuses blocks every yes, as any revocation does.
func (u *Update) recordDeferred() {
	l := u.l
	kept, err := l.readDeferred()
	if err != nil {
		u.fail(err)
		return
	}
	for _, raw := range slices.Concat(kept, l.unchecked) {
		e, err := l.Verify(raw.Statement, raw.Proofs)
		if err != nil || !e.TakesBack() || raw.Proofs[0].Type != approve.ProofPasskey {
			continue
		}
		if _, recorded := u.Position(e.ID); !recorded {
			if err := u.Append(e, nil); err != nil {
				l.log.Error("a revocation that came during a fault was not recorded", "error", err)
			}
		}
	}
	if l.unchecked = nil; len(kept) > 0 && len(l.unwritten) == 0 {
		_ = l.writeDeferred([]approve.Entry{}) // recording them again would change nothing
	}
}
