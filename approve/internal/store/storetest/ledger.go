package storetest

import (
	"bytes"
	"errors"
	"fmt"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/store"
)

func entryAt(position int64) approve.Entry {
	return approve.Entry{
		Position: position, Time: noon.Add(time.Duration(position) * time.Millisecond),
		// A store that took this for JSON would tidy it, and so change what was signed.
		Statement: fmt.Appendf(nil, `{ "b": %d,  "a": "\u0041" }`, position),
		Proofs:    []approve.Proof{{Type: approve.ProofTold, Signature: []byte(awkward)}},
	}
}

func nothingElse(store.EntryTx) error { return nil }

func (t *trial) append(positions ...int64) {
	t.Helper()
	for _, position := range positions {
		t.must(t.Append(entryAt(position), approve.SignedHead(fmt.Sprint("head\n— ", position)), nothingElse))
	}
}

func (t *trial) ledger() (head approve.SignedHead, entries []approve.Entry) {
	t.Helper()
	t.must(t.Snapshot(func(s store.Snapshot) error {
		head = s.Head()
		return store.EachEntry(s, func(e approve.Entry) error { entries = append(entries, e); return nil })
	}))
	return head, entries
}

func entries(t *trial) {
	t.append(0, 1, 2)
	t.reopen()
	head, all := t.ledger()
	t.equal(head, approve.SignedHead("head\n— 2"))
	t.equal(all, []approve.Entry{entryAt(0), entryAt(1), entryAt(2)})
	t.equal(get(get(t.Entry(1))(t).Entry())(t), entryAt(1))
	_, err := t.Entry(3)
	t.is(err, store.ErrNotFound)

	visited := 0
	t.is(t.Snapshot(func(s store.Snapshot) error {
		return s.Entries(func(store.Row) error { visited++; return errGiveUp })
	}), errGiveUp)
	t.equal(visited, 1)
}

// Two verifiers on one database must not both write the next entry or record.
func positionsAreUnique(t *trial) {
	t.append(0)
	t.write(func(tx store.Tx) error { return tx.AppendActivity(recordAt(0)) })
	rival := entryAt(0)
	rival.Statement = []byte("{}")
	if t.Append(rival, "rival", nothingElse) == nil {
		t.Error("an entry was written over")
	}
	if t.Write(func(tx store.Tx) error { return tx.AppendActivity(recordAt(0)) }) == nil {
		t.Error("an activity record was written over")
	}
	head, all := t.ledger()
	t.equal(head, approve.SignedHead("head\n— 0"))
	t.equal(all, []approve.Entry{entryAt(0)})
	t.append(1)
}

func snapshots(t *trial) {
	t.append(0)
	t.must(t.Snapshot(func(s store.Snapshot) error {
		t.append(1)
		t.write(func(tx store.Tx) error {
			return errors.Join(tx.AppendActivity(recordAt(0)), tx.PutAnchor(anchorAt(1)), tx.Hold("request", attachment(1, "")))
		})
		t.equal(s.Head(), approve.SignedHead("head\n— 0"))
		t.equal(s.Anchor().End.Size, int64(0))
		t.equal(len(links(t, s))+len(attached(t, s)), 0)
		return s.Entries(func(row store.Row) error { t.equal(row.Position, int64(0)); return nil })
	}))
}

func othersWrites(t *trial) {
	t.append(0, 1)
	t.must(t.WriteLight(func(tx store.Tx) error { return tx.PutRun(sealed("run", "")) }))
	t.equal(get(t.WrittenByOthers())(t), false)
	t.must(t.database.Meddle())
	t.write(func(tx store.Tx) error { return tx.ForgetRun("run") })
	t.equal(get(t.WrittenByOthers())(t), true)
	t.equal(get(t.WrittenByOthers())(t), false)
	_, all := t.ledger()
	t.equal(all, []approve.Entry{entryAt(0)})
}

func attachment(salt byte, data string) approve.Attachment {
	return approve.Attachment{Salt: bytes.Repeat([]byte{salt}, 32), Data: []byte(data)}
}

func attached(t *trial, s store.Snapshot) map[approve.Digest]string {
	found := map[approve.Digest]string{}
	t.must(s.Attachments(func(name approve.Digest, a approve.Attachment) error {
		t.equal(a.Digest(), name)
		found[name] = string(a.Data)
		return nil
	}))
	return found
}

func attachments(t *trial) {
	signed, unsigned, empty := attachment(1, awkward), attachment(2, "not chosen"), approve.Attachment{Salt: attachment(3, "").Salt}
	t.write(func(tx store.Tx) error {
		return errors.Join(tx.Hold("first", signed), tx.Hold("first", signed), tx.Hold("first", unsigned), tx.Hold("second", empty))
	})
	t.equal(get(t.Attachment(unsigned.Digest()))(t), unsigned)
	// Holding again what is kept does not put it at risk.
	t.write(func(tx store.Tx) error {
		return errors.Join(tx.Keep(signed.Digest()), tx.Hold("first", signed), tx.Release("first"))
	})
	t.reopen()
	_, err := t.Attachment(unsigned.Digest())
	t.is(err, store.ErrNotFound)
	t.must(t.Snapshot(func(s store.Snapshot) error {
		t.equal(attached(t, s), map[approve.Digest]string{signed.Digest(): awkward, empty.Digest(): ""})
		return nil
	}))
}
