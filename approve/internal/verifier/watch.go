package verifier

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/disk"
	"example.com/assent/approve/internal/store"
)

// MarkFile holds the furthest head and time that the verifier has reached. It
// lies outside the database, so that an older copy of that shows.
const MarkFile = "mark.json"

type mark struct {
	Head approve.Head `json:"head"`
	Time time.Time    `json:"time"`
}

func (v *Verifier) checkMark() error {
	data, err := os.ReadFile(filepath.Join(v.config.Dir, MarkFile))
	// The mark is written without fsync, so a power cut can leave it empty.
	if errors.Is(err, fs.ErrNotExist) || err == nil && len(data) == 0 {
		return nil
	}
	var m mark
	if err == nil {
		err = json.Unmarshal(data, &m)
	}
	if err != nil {
		return approve.Unverifiable.Refuse("If the database is the current one, delete "+MarkFile+" beside it.", "the verifier's %s cannot be read: %v", MarkFile, err)
	}
	v.clock.atLeast(m.Time)
	if !v.state.Had(m.Head) {
		return approve.RolledBack.Refuse("Put the current database back, or restore a backup with `assent restore`.",
			"the database is an older copy: it has %d entries, and the ledger had reached %d", v.state.Head().Size, m.Head.Size)
	}
	return nil
}

// keepMark brings the mark's time up to date. It takes the lock itself.
func (v *Verifier) keepMark() {
	v.mu.RLock()
	defer v.mu.RUnlock()
	// After a fault the mark is evidence, and a folder put in place of ours has its own.
	ours, errOurs := v.folder.Stat()
	there, errThere := os.Stat(v.config.Dir)
	if v.fault == nil && v.state.Head().Size > 0 && errOurs == nil && errThere == nil && os.SameFile(ours, there) {
		v.saveMark()
	}
}

func (v *Verifier) saveMark() {
	data, err := json.Marshal(mark{v.state.Head(), v.now()})
	if err == nil {
		err = disk.ReplaceLight(filepath.Join(v.config.Dir, MarkFile), data)
	}
	if err != nil {
		v.config.Log.Warn("the mark was not written", "error", err)
	}
}

// fail stops every yes until the verifier is restarted on sound records.
func (v *Verifier) fail(cause error) {
	if v.fault != nil {
		return
	}
	v.fault = cause
	if _, isRefusal := errors.AsType[*approve.Refusal](cause); !isRefusal {
		v.fault = approve.Unverifiable.Refuse(nextAfterDamage, "the verifier's records cannot be read: %v", cause)
	}
	v.config.Log.Error("refusing everything", "cause", v.fault)
	v.warn(notice{Event: eventUnverifiable, Text: "The verifier refuses everything: " + v.fault.Error() + "."})
	v.revise()
}

// usable refuses when the verifier cannot stand behind a yes. Everything that
// can lead to one calls it first.
func (v *Verifier) usable() error {
	if v.fault != nil {
		return v.fault
	}
	if len(v.unwritten) > 0 {
		return approve.Unverifiable.Refuse("Free space on the verifier's disk; it tries again every second.",
			"a revocation could not be written, so nothing is allowed until it is")
	}
	return v.clock.check()
}

// watchRecords takes the lock itself.
func (v *Verifier) watchRecords() {
	v.noticeTampering()
	v.mu.RLock()
	owed := len(v.unwritten) > 0
	v.mu.RUnlock()
	if owed {
		v.mu.Lock()
		defer v.mu.Unlock()
		v.retryUnwritten()
	}
}

// noticeTampering compares the rows with the state if anything else has written
// to the database. It takes the lock itself.
func (v *Verifier) noticeTampering() {
	if written, err := v.store.WrittenByOthers(); err == nil && !written {
		return
	}
	v.inspectActivitySoon()
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.fault != nil {
		return
	}
	var sound int64
	signed, err := v.store.Ledger(func(row store.Row) error {
		if entry, err := row.Entry(); err != nil || entry.Position != sound || !v.state.Holds(entry) {
			return errors.New("it differs")
		}
		sound++
		return nil
	})
	if err != nil || sound != v.state.Head().Size || signed != v.signedHead {
		v.fail(approve.Unverifiable.Refuse(nextAfterDamage, "the ledger was edited behind the verifier's back, at entry %d", sound))
	}
}
