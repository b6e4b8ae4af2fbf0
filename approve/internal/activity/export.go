package activity

import (
	"errors"
	"io"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/bundle"
	"example.com/assent/approve/internal/store"
)

// Export writes the ledger and the activity log as one signed bundle.
func (l *Log) Export(w io.Writer) error {
	// A slow reader must not take up the connections that everything else reads through.
	if !l.exporting.TryLock() {
		return approve.Denied.Refuse("Try again when it has finished.", "another export is under way")
	}
	defer l.exporting.Unlock()
	l.Flush()
	out := bundle.NewWriter(w)
	return l.config.Store.Snapshot(func(s store.Snapshot) error {
		if err := out.Header(bundle.Header{Time: l.config.Ledger.Now(), Head: s.Head(), Anchor: s.Anchor()}, l.config.Ledger.Attest); err != nil {
			return err
		}
		if err := store.EachEntry(s, out.Entry); err != nil {
			return err
		}
		return errors.Join(s.Activity(out.Link), out.Flush())
	})
}
