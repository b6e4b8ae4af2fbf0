package ledger

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/fold"
	"example.com/assent/approve/internal/store"
)

// An Update is a view that can also append.
type Update struct{ *View }

// Verify checks a statement's proofs. It takes no lock, but waits for Load; should the authority
// change before the entry is appended, the proofs are checked again then.
func (l *Ledger) Verify(statement approve.Bytes, proofs []approve.Proof) (*fold.Entry, error) {
	<-l.replayed
	return fold.Verify(l.authority.Load(), approve.Entry{Statement: statement, Proofs: proofs})
}

// next places an entry after the last one.
func (v *View) next(e *fold.Entry) *fold.Entry { return e.At(v.Head().Size, v.Stamp()) }

// Lacks refuses an entry that could not be appended now, whoever signed it.
// Otherwise it says whose signatures are still needed.
func (v *View) Lacks(e *fold.Entry) (approve.Quorum, error) {
	if err := v.checkReading(e); err != nil {
		return approve.Quorum{}, err
	}
	return v.Quorum(v.next(e))
}

// Append puts an entry on disk, together with whatever also writes, and only then lets it take effect.
func (u *Update) Append(e *fold.Entry, also func(store.EntryTx) error) error {
	return u.append(u.next(e), also)
}

// Reinstate appends an entry that a restored backup lacks. It keeps its time, by which keys are judged.
func (u *Update) Reinstate(raw approve.Entry) error {
	e, err := u.l.Verify(raw.Statement, raw.Proofs)
	if err != nil {
		return err
	}
	// A revocation from a clock that was ahead holds at any time, and must not bring that clock back.
	if e.TakesBack() && raw.Time.After(u.Stamp()) {
		return u.Append(e, nil)
	}
	return u.append(e.At(u.Head().Size, raw.Time), nil)
}

// EnterEpoch records a restore. Nothing holds after it until an owner has signed.
func (u *Update) EnterEpoch(backupTime time.Time) error {
	u.followClock()
	_, err := u.Record(approve.Asker{}, Draft{Kind: fold.KindRestore, Subjects: []approve.Subject{{Type: fold.SubjectLedger}}, Content: fold.Restore{BackupTime: backupTime}})
	return err
}

// Record appends the verifier's word that an asker said something. The fold lets
// that widen nothing, except through a right that a person signed.
func (u *Update) Record(asker approve.Asker, d Draft) (*fold.Entry, error) {
	statement, attachments, err := u.Compose(d, asker, u.Now().Add(time.Minute), approve.Digest{})
	if err != nil {
		return nil, err
	}
	proof := approve.SignProof(approve.ProofTold, u.l.keys.Load().current, approve.StatementID(statement))
	e, err := u.l.Verify(statement, []approve.Proof{proof})
	if err != nil {
		return nil, err
	}
	e = u.next(e)
	return e, u.append(e, func(tx store.EntryTx) error {
		for _, a := range attachments {
			if err := errors.Join(tx.Hold("", a), tx.Keep(a.Digest())); err != nil {
				return err
			}
		}
		return nil
	})
}

// Spend records the one use of the grant that the subject's base names. The nonce may be nil.
func (u *Update) Spend(asker approve.Asker, subject approve.Subject, nonce approve.Bytes) (*fold.Entry, error) {
	return u.Record(asker, Draft{Kind: fold.KindSpend, Subjects: []approve.Subject{subject}, Content: fold.Spend{}, Nonce: nonce})
}

func (u *Update) append(e *fold.Entry, also func(store.EntryTx) error) error {
	l := u.l
	if err := u.Usable(); l.fault != nil || err != nil && !e.HoldsAtAnyTime() {
		return err
	}
	pending, err := l.writer.Prepare(e)
	if err != nil {
		return err
	}
	keys, err := l.keys.Load().namedBy(pending.Authority)
	if err != nil {
		return err
	}
	signed, err := pending.Head.Sign(pending.Authority.Ledger(), keys.current)
	if err != nil {
		return err
	}
	if err := l.store.Append(e.Raw, signed, func(tx store.EntryTx) error { return u.writeBeside(tx, pending, also) }); err != nil {
		if e.TakesBack() {
			l.keepForRetry(e)
		}
		return NotWritten(err)
	}
	pending.Commit()
	if signed, isClock := e.Value().(*fold.Clock); isClock {
		l.clock.goBack(signed.SystemTime)
	}
	l.signedHead = signed
	l.authority.Store(pending.Authority)
	if l.keys.Store(keys); e.Kind == approve.KindVerifierReplace {
		u.forgetOldKeys()
	}
	u.saveMark()
	for _, listener := range l.listeners {
		if listener.Appended != nil {
			listener.Appended(u, pending.Entry)
		}
	}
	u.Revise()
	return nil
}

func (u *Update) writeBeside(tx store.EntryTx, pending *fold.Pending, also func(store.EntryTx) error) (err error) {
	if also != nil {
		err = also(tx)
	}
	for _, listener := range u.l.listeners {
		if err == nil && listener.Appending != nil {
			err = listener.Appending(u.View, tx, pending.Entry, pending.Head)
		}
	}
	return err
}

// Revise wakes everyone who waits for a change.
func (u *Update) Revise() {
	u.l.revision++
	close(u.l.changed)
	u.l.changed = make(chan struct{})
}

const maxUnwritten = 1000

// An unwritten is a revocation that was accepted and that the disk refused.
type unwritten struct {
	entry *fold.Entry
	// effect is the same for every try at taking the same things back.
	effect string
}

// keepForRetry keeps a full disk from leaving in force what an owner took back.
func (l *Ledger) keepForRetry(e *fold.Entry) {
	effect := fmt.Sprintf("%s %q", e.Kind, e.Subjects)
	kept := slices.ContainsFunc(l.unwritten, func(u unwritten) bool { return u.effect == effect })
	// No machine can crowd out what a person signed.
	if !kept && (len(l.unwritten) < maxUnwritten || !e.Signers.Told) {
		l.unwritten = append(l.unwritten, unwritten{e, effect})
	}
}

func (u *Update) retryUnwritten() {
	for l := u.l; len(l.unwritten) > 0; l.unwritten = l.unwritten[1:] {
		e := l.unwritten[0].entry
		if _, recorded := u.Position(e.ID); recorded {
			continue
		}
		if err := u.Append(e, nil); err != nil {
			l.log.Error("a revocation is still not written", "error", err)
			return
		}
	}
}
