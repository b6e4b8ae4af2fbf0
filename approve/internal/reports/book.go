// Package reports keeps what machines say of agent sessions: tokens, commits and changed
// files. An agent can write the records that these come from, so they hold against a mistake.
package reports

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"sync"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/activity/chain"
	"example.com/assent/approve/internal/fold"
	"example.com/assent/approve/internal/ledger"
	"example.com/assent/approve/internal/prices"
	"example.com/assent/approve/internal/store"
	"example.com/assent/approve/reported"
	"example.com/assent/grants/secrets"
)

// maxSessions bounds one reading.
const maxSessions = 5000

// A Book is safe for concurrent use. It keeps as much, and for as long, as the activity log.
type Book struct {
	ledger *ledger.Ledger
	store  store.Reports
	files  ledger.Files

	merging sync.Mutex

	pricing    sync.Mutex
	pricesFile []byte
	prices     prices.Table
}

// New returns the book of a ledger. The owner's prices are among the files.
func New(l *ledger.Ledger, rows store.Reports, files ledger.Files) *Book {
	b := &Book{ledger: l, store: rows, files: files}
	l.Listen(ledger.Listener{Appended: func(u *ledger.Update, e *fold.Entry) {
		if e.Kind == fold.KindActivityPrune || e.Kind == fold.KindActivitySet {
			b.ForgetOld(u.View)
		}
	}})
	return b
}

// Put adds a report, and returns all that is then known of its session.
func (b *Book) Put(asker approve.Asker, in reported.Report, detail chain.Detail) (Session, error) {
	if err := validate(in); err != nil {
		return Session{}, err
	}
	news := b.at(detail, Session{Report: in, Asker: asker})
	id := b.name(fmt.Sprintf("%q %q %q", asker.Machine, in.Project, in.Session))
	b.merging.Lock()
	defer b.merging.Unlock()
	row, err := b.store.Report(id)
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return Session{}, ledger.NotRead(err)
	}
	known, _ := b.decode(row) // an edited row is replaced
	session := merge(known, news)
	body, err := json.Marshal(session)
	if err != nil || bytes.Equal(body, row.Body) {
		return session, err
	}
	row = store.Sealed{ID: id, Body: body, MAC: b.ledger.Secret().MAC("report", []byte(id), body)}
	now := b.ledger.Now()
	if err := b.store.WriteLight(func(tx store.ReportsTx) error { return tx.PutReport(row, now) }); err != nil {
		return Session{}, ledger.NotWritten(err)
	}
	return session, nil
}

// at returns what is stored of a session at a level of detail.
func (b *Book) at(detail chain.Detail, s Session) Session {
	s.Unnamed = detail == chain.Counts || detail == chain.Metadata
	for i, commit := range s.Commits {
		if s.Commits[i].Subject = secrets.Redact(commit.Subject); s.Unnamed {
			s.Commits[i].Subject = ""
		}
	}
	for i, file := range s.Files {
		if s.Unnamed {
			s.Files[i].Path = b.name(file.Path)
		}
	}
	return s
}

func (b *Book) name(text string) string {
	return hex.EncodeToString(b.ledger.Secret().MAC("report name", []byte(text))[:16])
}

func (b *Book) decode(row store.Sealed) (s Session, intact bool) {
	if !b.ledger.Secret().Made(row.MAC, "report", []byte(row.ID), row.Body) || json.Unmarshal(row.Body, &s) != nil {
		return Session{}, false
	}
	return s, true
}

// Since returns the sessions reported on since a time, and notes on those that are left out.
func (b *Book) Since(t time.Time) (sessions []Session, notes []string, err error) {
	rows, err := b.store.Reports(t, maxSessions)
	if err != nil {
		return nil, nil, ledger.NotRead(err)
	}
	for _, row := range rows {
		if s, intact := b.decode(row); intact {
			sessions = append(sessions, s)
		}
	}
	if len(sessions) < len(rows) {
		notes = append(notes, "Some reports of sessions were edited in the database, and are left out.")
	}
	if len(rows) == maxSessions {
		notes = append(notes, fmt.Sprintf("Tokens, commits and files are those of the latest %d sessions.", maxSessions))
	}
	return sessions, notes, nil
}

// Prices returns the table in force. If the owner's file is faulty, that is the built-in one, and the error says why.
func (b *Book) Prices() (prices.Table, error) {
	file, err := b.files.Read(prices.File)
	if errors.Is(err, fs.ErrNotExist) {
		return prices.BuiltIn(), nil
	} else if err != nil {
		return prices.BuiltIn(), err
	}
	b.pricing.Lock()
	defer b.pricing.Unlock()
	if b.prices == nil || !bytes.Equal(file, b.pricesFile) {
		if b.prices, err = prices.BuiltIn().With(file); err != nil {
			return prices.BuiltIn(), err
		}
		b.pricesFile = file
	}
	return b.prices, nil
}

// ForgetOld deletes the reports that are older than the owner keeps, or than an order to prune.
func (b *Book) ForgetOld(v *ledger.View) {
	if v.Usable() != nil {
		return
	}
	oldest := v.Now().Add(-time.Duration(v.ActivitySettings().KeepSeconds) * time.Second)
	if order := v.Setting(fold.SubjectActivity, fold.KindActivityPrune); order != nil && v.Eras().Real(order.Time).After(oldest) {
		oldest = v.Eras().Real(order.Time)
	}
	if err := b.store.WriteLight(func(tx store.ReportsTx) error { return tx.ForgetReports(oldest) }); err != nil {
		b.ledger.Log().Warn("old reports were not deleted", "error", err)
	}
}
