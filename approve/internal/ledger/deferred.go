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

// Defer keeps a signed revocation or stop that came during a fault. It is recorded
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
	if kept := l.readDeferred(); len(kept) < maxUnwritten && !holds(kept, raw) {
		if err := l.writeDeferred(append(kept, raw)); err != nil {
			l.unchecked = append(l.unchecked[max(0, len(l.unchecked)+1-maxUnchecked):], raw)
			l.log.Error("a revocation is kept only until the verifier stops", "error", err)
		}
	}
}

func holds(entries []approve.Entry, raw approve.Entry) bool {
	return slices.ContainsFunc(entries, func(e approve.Entry) bool {
		return bytes.Equal(e.Statement, raw.Statement) && bytes.Equal(e.Proofs[0].Signature, raw.Proofs[0].Signature)
	})
}

func (l *Ledger) readDeferred() (kept []approve.Entry) {
	data, err := l.files.Read(deferredFile)
	if err == nil {
		err = json.Unmarshal(data, &kept)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		l.log.Error("revocations that came during a fault cannot be read", "file", deferredFile, "error", err)
	}
	return slices.DeleteFunc(kept, func(e approve.Entry) bool { return len(e.Proofs) != 1 })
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
	kept := l.readDeferred()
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
