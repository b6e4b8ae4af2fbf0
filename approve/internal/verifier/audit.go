package verifier

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/internal/bundle"
	"example.com/assent/approve/internal/fold"
	"example.com/assent/approve/internal/store"
)

// Audit checks the records in a verifier's folder. It only reads, so it works
// while that verifier runs, is stopped or refuses everything. reached holds
// heads that the ledger is known to have had.
func Audit(dir string, trusted *approve.Authority, reached ...approve.Head) (report api.AuditReport, err error) {
	// The mark is read before the snapshot, which must be the newer of the two.
	var marked mark
	if data, err := os.ReadFile(filepath.Join(dir, MarkFile)); err == nil && json.Unmarshal(data, &marked) == nil {
		reached = append(reached, marked.Head)
	}
	records, err := store.OpenReadOnly(filepath.Join(dir, DatabaseFile))
	if err != nil {
		return report, err
	}
	defer records.Close()
	err = records.Snapshot(func(s store.Snapshot) (err error) {
		report, err = auditSnapshot(s, trusted, reached)
		return err
	})
	return report, err
}

func auditSnapshot(s store.Snapshot, trusted *approve.Authority, reached []approve.Head) (api.AuditReport, error) {
	check := bundle.NewCheck(s.Head, s.Anchor)
	named := map[approve.Digest]int64{}
	check.Visit = func(e *fold.Entry) {
		for _, digest := range e.Attachments() {
			named[digest] = e.Raw.Position
		}
	}
	err := eachEntry(s, check.Entry)
	if err == nil {
		err = check.EndLedger(trusted)
	}
	if err == nil {
		err = checkAttachments(s, named)
	}
	if err != nil {
		return api.AuditReport{}, approve.Unverifiable.Refuse("Put back an undamaged database, or restore a backup with `assent restore`.", "%v", err)
	}
	for _, head := range reached {
		if now := check.State().Head(); head.Epoch >= now.Epoch && !check.State().Had(head) {
			return api.AuditReport{}, approve.RolledBack.Refuse("Put the current database back, or restore a backup with `assent restore`.",
				"the ledger went back or forked: its %d entries do not continue the %d that it once had", now.Size, head.Size)
		}
	}
	var report api.AuditReport
	if err = s.Activity(check.Link); err == nil {
		report, err = check.Finish()
	}
	if err != nil {
		return report, approve.Unverifiable.Refuse("The ledger itself holds. Keep a copy of the verifier's folder as evidence; `assent audit prune` then starts the activity log afresh.", "%v", err)
	}
	return report, nil
}

func eachEntry(s store.Snapshot, visit func(approve.Entry) error) error {
	return s.Entries(func(row store.Row) error {
		entry, err := row.Entry()
		if err != nil {
			return fmt.Errorf("entry %d of the ledger does not verify: %w", row.Position(), err)
		}
		return visit(entry)
	})
}

// checkAttachments uses up named, which holds the entry that names each.
func checkAttachments(s store.Snapshot, named map[approve.Digest]int64) error {
	err := s.Attachments(func(name approve.Digest, a approve.Attachment) error {
		if a.Digest() != name {
			return fmt.Errorf("attachment %s was changed", name.Short())
		}
		delete(named, name)
		return nil
	})
	if err == nil && len(named) > 0 {
		return fmt.Errorf("a text that entry %d of the ledger names is missing", slices.Min(slices.Collect(maps.Values(named))))
	}
	return err
}

// Countersign asks an owner to sign both chains as they are now.
func (v *Verifier) Countersign(_ context.Context, caller Caller, in api.Asking) (api.Request, error) {
	v.flushCounts()
	v.mu.Lock()
	defer v.mu.Unlock()
	anchor, _ := v.activity.extent()
	return v.open(ask{Asking: in, Asker: caller.asker(), Options: []draft{{
		Kind: fold.KindAuditSignature, Subjects: []approve.Subject{v.state.Subject(fold.SubjectAudit, caller.Machine, "")},
		Content: fold.AuditSignature{Activity: anchor.End},
		Shown: api.Shown{
			Title: "Countersign and export the audit trail",
			Facts: append(facts(v.describeAsker(caller.asker()), "Every machine", "It may export for 15 minutes"),
				api.Fact{Label: "Ledger entries", Value: fmt.Sprint(v.state.Head().Size)},
				api.Fact{Label: "Activity records", Value: fmt.Sprint(anchor.End.Size - anchor.Pruned.Size)}),
			Notes: []api.Note{
				{Tone: "info", Text: "You sign that these were the records at this time, so that no one can change them unnoticed. You do not approve of what they tell."},
				{Tone: "widen", Text: v.machineName(caller.Machine) + " can then download the ledger and the activity of every machine."},
			},
		},
	}}})
}

// MayExport refuses a machine that would learn of another's records without an owner's leave.
func (v *Verifier) MayExport(caller Caller) error {
	v.mu.RLock()
	defer v.mu.RUnlock()
	if _, err := v.state.InForce(approve.Subject{Type: fold.SubjectAudit, Machine: caller.Machine}, v.now()); err == nil {
		return v.usable()
	}
	for _, step := range v.state.Authority().Trust().Authority {
		var change approve.Change
		statement, err := approve.ParseStatement(step.Statement)
		if err == nil {
			err = statement.ReadContent(&change)
		}
		if err != nil {
			return err
		}
		if change.Machine != nil && change.Machine.ID != caller.Machine {
			return approve.Unsigned.Refuse("Ask an owner: assent audit export --countersign", "the audit trail holds other machines' records, so reading it takes an owner's signature")
		}
	}
	return nil
}

// Export writes both chains as a signed bundle, for a caller whom MayExport has let through.
func (v *Verifier) Export(w io.Writer) error {
	// A slow reader must not take up the connections that everything else reads through.
	if !v.activity.exporting.TryLock() {
		return approve.Denied.Refuse("Try again when it has finished.", "another export is under way")
	}
	defer v.activity.exporting.Unlock()
	v.flushCounts()
	v.mu.RLock()
	key := v.keys.current.private
	v.mu.RUnlock()
	out := bundle.NewWriter(w)
	return v.store.Snapshot(func(s store.Snapshot) error {
		if err := out.Header(bundle.Header{Time: v.now(), Head: s.Head, Anchor: s.Anchor}, key); err != nil {
			return err
		}
		if err := eachEntry(s, out.Entry); err != nil {
			return err
		}
		return errors.Join(s.Activity(out.Link), out.Flush())
	})
}
