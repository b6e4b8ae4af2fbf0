package verifier

import (
	"errors"
	"fmt"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/internal/fold"
	"example.com/assent/approve/internal/store"
	"example.com/assent/approve/internal/strict"
)

// A draft is a statement before the verifier has completed it.
type draft struct {
	Kind     string
	Subjects []approve.Subject
	Via      approve.ID
	Content  any
	// Shown may be left out of a statement that no person signs.
	Shown api.Shown
	// Attachments holds those that Content names.
	Attachments []approve.Attachment
	// Label names the choice, in a request with several.
	Label string
	// Nonce is random unless the asker needs to recognise the statement as fresh.
	Nonce approve.Bytes
}

func attach(data []byte) approve.Attachment {
	return approve.Attachment{Salt: randomBytes(), Data: data}
}

func attachJSON(value any) (approve.Attachment, error) {
	data, err := strict.Marshal(value)
	return attach(data), err
}

// compose returns a draft's statement, with every attachment that it names.
func (v *Verifier) compose(d draft, asker approve.Asker, deadline time.Time, reason approve.Digest) (approve.Bytes, []approve.Attachment, error) {
	content, err := strict.Marshal(d.Content)
	if err != nil {
		return nil, nil, err
	}
	statement := approve.Statement{
		Kind: d.Kind, Version: 1, Ledger: v.state.Authority().Ledger(), Subjects: d.Subjects, Seen: v.state.Head(),
		Via: d.Via, Asker: asker, Deadline: deadline, Nonce: randomBytes(), Reason: reason, Content: content,
	}
	if d.Nonce != nil {
		statement.Nonce = d.Nonce
	}
	attachments := append([]approve.Attachment{}, d.Attachments...)
	if d.Shown.Title != "" {
		shown, err := attachJSON(d.Shown)
		if err != nil {
			return nil, nil, err
		}
		statement.Shown, attachments = shown.Digest(), append(attachments, shown)
	}
	data, err := strict.Marshal(statement)
	return data, attachments, err
}

// candidate verifies a statement and its proofs as the next entry.
func (v *Verifier) candidate(statement approve.Bytes, proofs []approve.Proof) (*fold.Entry, error) {
	at := v.now()
	if !at.After(v.state.Time()) {
		at = v.state.Time().Add(time.Millisecond)
	}
	return fold.Verify(v.state.Authority(), approve.Entry{Position: v.state.Head().Size, Time: at, Statement: statement, Proofs: proofs})
}

// tell records the verifier's word that an asker said something.
func (v *Verifier) tell(asker approve.Asker, d draft) (*fold.Entry, error) {
	statement, attachments, err := v.compose(d, asker, v.now().Add(time.Minute), approve.Digest{})
	if err != nil {
		return nil, err
	}
	proof := approve.SignProof(approve.ProofTold, v.keys.current.private, approve.StatementID(statement))
	e, err := v.candidate(statement, []approve.Proof{proof})
	if err != nil {
		return nil, err
	}
	return e, v.land(e, func(tx store.Tx) error {
		for _, a := range attachments {
			if err := errors.Join(tx.Hold("", a), tx.Keep(a.Digest())); err != nil {
				return err
			}
		}
		return nil
	})
}

// land judges an entry, puts it on disk together with whatever also writes, and
// only then lets it take effect.
func (v *Verifier) land(e *fold.Entry, also func(store.Tx) error) error {
	if err := v.usable(); v.fault != nil || err != nil && !e.Lessens() {
		return err
	}
	pending, err := v.state.Prepare(e)
	if err != nil {
		return err
	}
	key, err := v.keys.namedBy(pending.Authority)
	if err != nil {
		return err
	}
	signed, err := pending.Head.Sign(pending.Authority.Ledger(), key.private)
	if err != nil {
		return err
	}
	err = v.store.Write(func(tx store.Tx) error {
		if err := tx.Append(e.Raw, signed); err != nil {
			return err
		}
		if also != nil {
			if err := also(tx); err != nil {
				return err
			}
		}
		return v.announce(tx, notice{Event: eventLanded, Entry: e, Head: pending.Head})
	})
	if err != nil {
		v.oweIfLessening(e)
		return notWritten(err)
	}
	pending.Commit()
	v.keys.current = key
	v.noteHead(signed)
	v.saveMark()
	for _, landed := range v.onLanded {
		landed(e)
	}
	v.revise()
	v.sweepSoon()
	return nil
}

func notWritten(cause error) error {
	return approve.Unverifiable.Refuse("Check the free space and permissions of the verifier's folder, then try again.",
		"the verifier could not write to its database: %v", cause)
}

// entryAt reads an entry back, and checks it against the tree.
func (v *Verifier) entryAt(position int64) (*fold.Entry, error) {
	raw, err := v.store.Entry(position)
	if err != nil || !v.state.Holds(raw) {
		return nil, approve.Unverifiable.Refuse(nextAfterDamage, "entry %d of the ledger is missing or was edited", position)
	}
	return fold.Read(raw)
}

// attachment reads an attachment back, and checks it against its name. It needs no lock.
func (v *Verifier) attachment(digest approve.Digest) (approve.Attachment, error) {
	a, err := v.store.Attachment(digest)
	if err != nil || digest.IsZero() || a.Digest() != digest {
		return approve.Attachment{}, approve.Unverifiable.Refuse(nextAfterDamage, "attachment %s is missing or was edited", digest.Short())
	}
	return a, nil
}

// attachedJSON reads back what attachJSON wrote. It needs no lock.
func (v *Verifier) attachedJSON(digest approve.Digest, into any) error {
	a, err := v.attachment(digest)
	if err != nil {
		return err
	}
	return strict.Unmarshal(a.Data, into)
}

// receipt proves an entry to a caller that already has the authority chain.
func (v *Verifier) receipt(position int64) (approve.Receipt, error) {
	e, err := v.entryAt(position)
	if err != nil {
		return approve.Receipt{}, err
	}
	inclusion, err := v.state.Inclusion(position)
	if err != nil {
		return approve.Receipt{}, fmt.Errorf("proving entry %d: %w", position, err)
	}
	return approve.Receipt{
		Version: 1, Statement: e.Raw.Statement, Proofs: e.Raw.Proofs, Position: position, Time: e.Raw.Time,
		Inclusion: inclusion, Head: v.signedHead,
	}, nil
}
