package ledger

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/store"
	"example.com/assent/approve/internal/workers"
)

// MarkFile holds the furthest head and time that the verifier has reached. It
// lies outside the database, so that an older copy of that shows.
const MarkFile = "mark.json"

// A Mark is the content of [MarkFile].
type Mark struct {
	Head approve.Head `json:"head"`
	Time time.Time    `json:"time"`
	// Era is the one in which Time was seen.
	Era int64 `json:"era,omitempty"`
}

// ReadMark returns the zero mark if there is none.
func ReadMark(files Files) (m Mark, err error) {
	data, err := files.Read(MarkFile)
	// The mark is written without waiting for the disk, so a power cut can leave it empty.
	if errors.Is(err, fs.ErrNotExist) || err == nil && len(data) == 0 {
		return m, nil
	}
	if err == nil {
		err = json.Unmarshal(data, &m)
	}
	return m, err
}

func (v *View) checkMark() error {
	m, err := ReadMark(v.l.files)
	if err != nil {
		return approve.Unverifiable.Refuse("If the database is the current one, delete "+MarkFile+" beside it.", "the verifier's %s cannot be read: %v", MarkFile, err)
	}
	if m.Era == v.Eras().Name() {
		v.l.clock.atLeast(m.Time)
	}
	if m.Head != (approve.Head{}) && !v.Had(m.Head) {
		return olderCopy(v.Head(), m.Head)
	}
	return nil
}

func olderCopy(has, reached approve.Head) error {
	return approve.RolledBack.Refuse("Put the current database back, or restore a backup with `assent restore`.",
		"the database is an older copy: it has %d entries, and the signed record had reached %d", has.Size, reached.Size)
}

func (v *View) saveMark() {
	// After a fault the mark is evidence.
	if v.l.fault != nil || v.Head().Size == 0 {
		return
	}
	data, err := json.Marshal(Mark{v.Head(), v.Now(), v.Eras().Name()})
	if err == nil {
		err = v.l.files.Write(MarkFile, data, false)
	}
	if err != nil {
		v.l.log.Warn("the mark was not written", "error", err)
	}
}

// Run watches the database and keeps the mark's time up to date, until ctx ends.
func (l *Ledger) Run(ctx context.Context) {
	defer l.View((*View).saveMark)
	seconds := 0
	workers.Repeat(ctx, time.Second, nil, func() {
		l.Watch()
		if seconds++; seconds%60 == 0 {
			l.View((*View).saveMark)
		}
	})
}

// Watch looks for edits to the database, and tries again what it refused before.
func (l *Ledger) Watch() {
	l.startAgain()
	l.NoticeEdits()
	var behind bool
	if l.View(func(*View) { behind = l.unread != nil || len(l.unwritten) > 0 }); behind {
		l.Update(func(u *Update) {
			if l.unread != nil {
				u.compareRows()
			}
			u.retryUnwritten()
		})
	}
}

// NoticeEdits compares the rows with the state if anything else has written to the
// database. Verdicts rest on the state in memory, so this only decides how soon an edit shows.
func (l *Ledger) NoticeEdits() {
	if written, err := l.store.WrittenByOthers(); err == nil && !written {
		return
	}
	l.Update((*Update).compareRows)
	for _, listener := range l.listeners {
		if listener.WrittenByOthers != nil {
			listener.WrittenByOthers()
		}
	}
}

// NoticeEditsSoon is NoticeEdits for frequent calls: those of one millisecond share one look.
func (l *Ledger) NoticeEditsSoon() {
	if last, now := l.compared.Load(), time.Now().UnixMilli(); last != now && l.compared.CompareAndSwap(last, now) {
		l.NoticeEdits()
	}
}

var errDiffers = errors.New("the rows differ from the state")

func (u *Update) compareRows() {
	l := u.l
	if l.fault != nil {
		return
	}
	defer l.BeBusy()()
	var sound int64
	err := l.store.Snapshot(func(s store.Snapshot) error {
		err := s.Entries(func(row store.Row) error {
			if entry, err := row.Entry(); err != nil || entry.Position != sound || !u.Holds(entry) {
				return errDiffers
			}
			sound++
			return nil
		})
		if err == nil && (sound != u.Head().Size || s.Head() != l.signedHead) {
			return errDiffers
		}
		return err
	})
	switch l.unread = nil; {
	case errors.Is(err, errDiffers):
		u.fail(damaged("the signed record was edited behind the verifier's back, at entry %d", sound))
	case err != nil:
		l.unread = NotRead(err)
		l.log.Error("refusing until the database can be read", "cause", err)
	}
}

// fail stops every yes for as long as [View.Fault] says.
func (u *Update) fail(cause error) {
	l := u.l
	l.fault = cause
	l.log.Error("refusing everything", "cause", l.fault)
	for _, listener := range l.listeners {
		if listener.Failed != nil {
			listener.Failed(u.View, l.fault)
		}
	}
	u.Revise()
}
