package storetest

import (
	"errors"
	"math"
	"strings"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/activity/chain"
	"example.com/assent/approve/internal/store"
)

func requests(t *trial) {
	open, old, recent := sealed("open", ""), sealed("old", ""), sealed("recent", "declined")
	t.write(func(tx store.Tx) error {
		return errors.Join(tx.PutRequest(open, time.Time{}), tx.PutRequest(old, noon.Add(-time.Millisecond)),
			tx.PutRequest(sealed("recent", "pending"), time.Time{}), tx.PutRequest(recent, noon))
	})
	t.equal(get(t.Request("old"))(t), old)
	t.write(func(tx store.Tx) error { return tx.ForgetRequests(noon) })
	t.reopen()
	t.equal(get(t.OpenRequests())(t), []store.Sealed{open})
	t.equal(get(t.Request("recent"))(t), recent)
	for _, id := range []string{"old", "OPEN", "op%", awkward} {
		_, err := t.Request(id)
		t.is(err, store.ErrNotFound)
	}
}

func recordAt(position int64) store.ActivityRow {
	return store.ActivityRow{Link: chain.Point{Size: position}.Next([]byte(awkward)), MAC: []byte(awkward)}
}

func anchorAt(size int64) chain.Anchor {
	return chain.Anchor{End: chain.Point{Size: size, Hash: approve.Digest{1}}, Lost: noon, Signature: []byte(awkward)}
}

func links(t *trial, s store.Snapshot) (all []chain.Link) {
	t.must(s.Activity(func(l chain.Link) error { all = append(all, l); return nil }))
	return all
}

func activity(t *trial) {
	for position := range int64(5) {
		t.must(t.WriteLight(func(tx store.Tx) error {
			return errors.Join(tx.AppendActivity(recordAt(position)), tx.PutAnchor(anchorAt(position+1)))
		}))
	}
	t.equal(get(t.ActivityFrom(1, 2))(t), []store.ActivityRow{recordAt(1), recordAt(2)})
	t.equal(get(t.ActivityBefore(3, 2))(t), []store.ActivityRow{recordAt(2), recordAt(1)})
	t.equal(get(t.ActivityBefore(math.MaxInt64, 1))(t), []store.ActivityRow{recordAt(4)})
	t.equal(len(get(t.ActivityFrom(5, 9))(t)), 0)
	t.write(func(tx store.Tx) error { return tx.EraseActivity(3) })
	t.must(t.Scrub())
	t.reopen()
	t.must(t.Snapshot(func(s store.Snapshot) error {
		t.equal(s.Anchor(), anchorAt(5))
		t.equal(links(t, s), []chain.Link{recordAt(3).Link, recordAt(4).Link})
		return nil
	}))
}

func (t *trial) queue(channel string) (bodies []string, numbers []int64) {
	t.Helper()
	for _, m := range get(t.Queue(channel))(t) {
		body := strings.TrimSuffix(string(m.Body), awkward)
		t.equal(m.Sealed, sealed(channel, body))
		bodies, numbers = append(bodies, body), append(numbers, m.Number)
	}
	return bodies, numbers
}

func outbox(t *trial) {
	t.write(func(tx store.Tx) error {
		return errors.Join(tx.PutChannel(sealed("phone", "new")), tx.PutChannel(sealed("phone", "failing")), tx.PutChannel(sealed("hook", "")),
			tx.Enqueue(sealed("hook", "other"), 0, 2), tx.Enqueue(sealed("phone", "alarm"), 2, 2),
			tx.Enqueue(sealed("phone", "a"), 0, 2), tx.Enqueue(sealed("phone", "b"), 0, 2), tx.Enqueue(sealed("phone", "c"), 0, 2))
	})
	t.reopen()
	bodies, sent := t.queue("phone")
	t.equal(bodies, []string{"alarm", "b", "c"})
	t.equal(get(t.Backlog())(t), map[string]int{"phone": 3, "hook": 1})

	// A number is never given out again, or a slow delivery would take a newer message out.
	t.write(func(tx store.Tx) error {
		return errors.Join(tx.ForgetChannel("hook"), tx.Dequeue(sent), tx.Enqueue(sealed("phone", "d"), 0, 2), tx.Dequeue(sent), tx.Dequeue(nil))
	})
	bodies, _ = t.queue("phone")
	t.equal(bodies, []string{"d"})
	t.equal(get(t.Backlog())(t), map[string]int{"phone": 1})
	t.equal(get(t.Channels())(t), []store.Sealed{sealed("phone", "failing")})
}

func backlog(t *trial) {
	counted := make(chan map[string]int)
	t.write(func(tx store.Tx) error {
		go func() {
			backlog, _ := t.Backlog()
			counted <- backlog
		}()
		var err error
		for range 50 {
			err = errors.Join(err, tx.Enqueue(sealed("phone", ""), 0, 50))
		}
		return err
	})
	t.equal(<-counted, map[string]int{"phone": 50})
}

func notes(t *trial) {
	count := store.Count{Key: awkward, Actions: 2, Spend: math.MaxInt64, Updated: noon, MAC: []byte(awkward)}
	idle := store.Count{Key: "idle", Updated: noon.Add(-time.Millisecond), MAC: []byte{1}}
	use := store.KeyUse{Time: noon, Synced: true}
	t.write(func(tx store.Tx) error {
		return errors.Join(tx.PutCount(store.Count{Key: awkward, Updated: idle.Updated, MAC: []byte{1}}), tx.PutCount(count), tx.PutCount(idle), tx.ForgetCounts(noon),
			tx.PutRun(sealed("going", "")), tx.PutRun(sealed("ended", "")), tx.ForgetRun("ended"), tx.ForgetRun("unknown"),
			tx.NoteUse("key", store.KeyUse{Time: idle.Updated}), tx.NoteUse("key", use))
	})
	t.reopen()
	t.equal(get(t.Counts())(t), []store.Count{count})
	t.equal(get(t.Runs())(t), []store.Sealed{sealed("going", "")})
	t.equal(get(t.KeyUses())(t), map[string]store.KeyUse{"key": use})
}

func reports(t *trial) {
	earlier, later := noon.Add(-time.Millisecond), noon.Add(time.Millisecond)
	t.write(func(tx store.Tx) error {
		return errors.Join(tx.PutReport(sealed("a", "first"), earlier), tx.PutReport(sealed("b", ""), noon),
			tx.PutReport(sealed("old", ""), earlier), tx.PutReport(sealed("a", awkward), later))
	})
	t.reopen()
	t.equal(get(t.Report("a"))(t), sealed("a", awkward))
	t.equal(get(t.Reports(noon, 5))(t), []store.Sealed{sealed("a", awkward), sealed("b", "")})
	t.equal(get(t.Reports(earlier, 1))(t), []store.Sealed{sealed("a", awkward)})
	t.write(func(tx store.Tx) error { return tx.ForgetReports(noon) })
	_, err := t.Report("old")
	t.is(err, store.ErrNotFound)
	t.equal(len(get(t.Reports(earlier, 5))(t)), 2)
}
