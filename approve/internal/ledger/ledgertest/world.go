// Package ledgertest is a ledger in memory, with a clock that tests move and a phone
// that signs in software. The binary does not contain it.
//
// A part that follows the ledger is tested on a restart:
//
//	w := ledgertest.New(t)
//	part := outbox.New(w.Reopen(), w.Parts().Outbox, …)
//	w.Ledger.Load(part.Start)
package ledgertest

import (
	"errors"
	"log/slog"
	"strings"
	"testing"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/display"
	"example.com/assent/approve/internal/fold"
	"example.com/assent/approve/internal/ledger"
	"example.com/assent/approve/internal/store"
)

// The page's address, and the ids that the first pairing gives out. Names are the same as ids.
const (
	Origin  = "https://assent.example.org"
	Owner   = "Ada"
	Machine = "laptop"
)

// A World is a ledger and all that surrounds it. A test may replace any field, such as
// Store by an older copy, or Ledger by that of a verifier made on the same Store and Files.
type World struct {
	Clock  *Clock
	Store  *Store
	Files  *Files
	Ledger *ledger.Ledger
	// Phone is the first owner's.
	Phone Phone

	t testing.TB
}

// Unpaired returns a world whose ledger is loaded and empty.
func Unpaired(t testing.TB) *World {
	w := &World{Clock: NewClock(), Store: new(Store), Files: new(Files), Phone: NewPhone(Owner), t: t}
	w.Restart()
	return w
}

// New returns a world in which [Owner] has paired on [Machine].
func New(t testing.TB) *World {
	t.Helper()
	w := Unpaired(t)
	w.Step(approve.KindGenesis, w.Genesis(), w.Phone)
	return w
}

// Genesis is the first pairing's change.
func (w *World) Genesis() approve.Change {
	return approve.Change{
		Person: &approve.Person{ID: Owner, Name: Owner, Role: approve.Owner}, Key: &w.Phone.Key,
		Machine: &approve.Machine{ID: Machine, Name: Machine, Person: Owner, Token: "first"}, VerifierKey: w.Ledger.PublicKey(),
	}
}

// Reopen replaces the ledger by a new one on the same records, which the caller must load.
func (w *World) Reopen() *ledger.Ledger {
	w.t.Helper()
	l, err := ledger.New(ledger.Config{Store: w.Store, Files: w.Files, Now: w.Clock.Now, Log: slog.New(slog.DiscardHandler)})
	w.Must(err)
	w.Ledger = l
	return l
}

// Restart reopens the ledger and loads it.
func (w *World) Restart() { w.Reopen().Load() }

// Asker is the first machine, asking as itself.
func Asker() approve.Asker { return approve.Asker{Machine: Machine, Person: Owner} }

// Try has a draft signed, and appends it with its attachments. It goes by the fold
// alone: the safeguards of a request are not consulted. The clock moves on a second.
func (w *World) Try(asker approve.Asker, d ledger.Draft, signers ...Signer) (*fold.Entry, error) {
	w.Clock.Advance(time.Second)
	var attachments []approve.Attachment
	statement, err := ledger.Read(w.Ledger, func(v *ledger.View) (statement approve.Bytes, err error) {
		statement, attachments, err = v.Compose(d, asker, v.Now().Add(time.Hour), approve.Digest{})
		return statement, err
	})
	if err != nil {
		return nil, err
	}
	e, err := w.Ledger.Verify(statement, Proofs(statement, signers...))
	if err != nil {
		return nil, err
	}
	return ledger.Write(w.Ledger, func(u *ledger.Update) (*fold.Entry, error) {
		position := u.Head().Size
		err := u.Append(e, func(tx store.EntryTx) (err error) {
			for _, a := range attachments {
				err = errors.Join(err, tx.Hold("", a), tx.Keep(a.Digest()))
			}
			return err
		})
		return e.At(position, u.Time()), err
	})
}

// Sign is Try for a draft that the first machine asks, and that must be accepted. Without signers, the first phone signs.
func (w *World) Sign(d ledger.Draft, signers ...Signer) *fold.Entry {
	w.t.Helper()
	if signers == nil {
		signers = []Signer{w.Phone}
	}
	e, err := w.Try(Asker(), d, signers...)
	w.Must(err)
	return e
}

// TryStep is Try for a step of the authority chain, which no one in particular asks.
func (w *World) TryStep(kind string, change approve.Change, signers ...Signer) (*fold.Entry, error) {
	return w.Try(approve.Asker{}, Look(w, func(v *ledger.View) ledger.Draft { return v.Step(kind, change, display.Page{}) }), signers...)
}

// Step is TryStep for one that must be accepted.
func (w *World) Step(kind string, change approve.Change, signers ...Signer) *fold.Entry {
	w.t.Helper()
	e, err := w.TryStep(kind, change, signers...)
	w.Must(err)
	return e
}

// Look returns what read makes of the ledger as it is now.
func Look[T any](w *World, read func(*ledger.View) T) (result T) {
	w.Ledger.View(func(v *ledger.View) { result = read(v) })
	return result
}

// InForce says why nothing holds for a subject now, or why the ledger cannot say.
func (w *World) InForce(subject approve.Subject) error {
	return Look(w, func(v *ledger.View) error {
		if err := v.Usable(); err != nil {
			return err
		}
		_, err := v.InForce(subject, v.Now())
		return err
	})
}

// Must ends the test on an error.
func (w *World) Must(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

// Refused fails the test unless err is a refusal for this reason, with each text in its message.
func (w *World) Refused(err error, reason approve.Reason, texts ...string) {
	w.t.Helper()
	refusal, refused := errors.AsType[*approve.Refusal](err)
	if !refused || refusal.Reason != reason {
		w.t.Fatalf("got %#v, want a refusal as %s", err, reason)
	}
	for _, text := range texts {
		if !strings.Contains(refusal.Message, text) {
			w.t.Fatalf("the refusal %q does not say %q", refusal.Message, text)
		}
	}
}

// Parts returns the store as each part of the verifier gets it.
func (w *World) Parts() store.Parts { return store.PartsOf(w.Store) }
