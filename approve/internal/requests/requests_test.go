package requests_test

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/activity"
	"example.com/assent/approve/internal/callers"
	"example.com/assent/approve/internal/display"
	"example.com/assent/approve/internal/fold"
	"example.com/assent/approve/internal/ledger"
	"example.com/assent/approve/internal/ledger/ledgertest"
	"example.com/assent/approve/internal/outbox"
	"example.com/assent/approve/internal/requests"
	"example.com/assent/approve/internal/store"
)

type fixture struct {
	*ledgertest.World
	inbox *requests.Inbox
	t     *testing.T
}

var machine = callers.Caller{Role: callers.Machine, Machine: ledgertest.Machine, Person: ledgertest.Owner}

func start(t *testing.T) *fixture {
	f := &fixture{World: ledgertest.New(t), t: t}
	f.restart()
	return f
}

func (f *fixture) restart() {
	l := f.Reopen()
	log := activity.New(activity.Config{Ledger: l, Store: f.Parts().Activity, Write: f.Parts().Activity.WriteLight})
	f.inbox = requests.New(requests.Config{
		Ledger: l, Store: f.Parts().Requests, Activity: log, Outbox: outbox.New(l, f.Parts().Outbox, ledgertest.Origin, nil), Origin: ledgertest.Origin, Used: func(approve.Proof) {},
	})
	l.Load(log.Start, f.inbox.Start)
}

func (f *fixture) try(a requests.Ask) (requests.Status, error) {
	return ledger.Write(f.Ledger, func(u *ledger.Update) (requests.Status, error) { return f.inbox.Open(u, a) })
}

func (f *fixture) ask(drafts ...ledger.Draft) requests.Status {
	a := requests.Ask{Asker: machine.Asker()}
	for _, d := range drafts {
		a.Choices = append(a.Choices, requests.Choice{Draft: d})
	}
	r, err := f.try(a)
	f.Must(err)
	return r
}

func (f *fixture) sign(r requests.Status, option int, by ledgertest.Signer) error {
	_, err := f.inbox.Sign(callers.WithLink(r.Secret), r.ID, option, by.Prove(approve.StatementID(r.Options[option].Statement)))
	return err
}

func (f *fixture) read(caller callers.Caller, id string) (requests.Status, error) {
	return ledger.Read(f.Ledger, func(v *ledger.View) (requests.Status, error) { return f.inbox.Read(v, caller, id) })
}

func (f *fixture) decline(caller callers.Caller, r requests.Status) error {
	_, err := ledger.Write(f.Ledger, func(u *ledger.Update) (requests.Status, error) { return f.inbox.Decline(u, caller, r.ID, "") })
	return err
}

func (f *fixture) want(r requests.Status, state string) {
	f.t.Helper()
	now, err := f.read(callers.WithLink(r.Secret), r.ID)
	if f.Must(err); now.State != state {
		f.t.Fatalf("the request is %s, want %s", now.State, state)
	}
}

func session(p ledgertest.Phone) callers.Caller {
	return callers.Caller{Role: callers.Session, Person: p.Key.Person, Token: p.ID()}
}

func TestOneChoiceIsRecordedOnceAndTheOthersTextsGo(t *testing.T) {
	f := start(t)
	chosen, other := f.File("/a", "chosen"), f.File("/b", "other")
	r := f.ask(other, chosen)
	f.restart()
	f.Must(errors.Join(f.sign(r, 1, f.Phone), f.sign(r, 1, f.Phone)))
	f.Refused(f.sign(r, 0, f.Phone), approve.Stale)
	f.Must(f.decline(machine, r))
	f.want(r, requests.Signed)
	f.Must(f.InForce(chosen.Subjects[0]))
	f.Refused(f.InForce(other.Subjects[0]), approve.Unsigned)
	rows := f.Store.Rows()
	if _, kept := rows.Attachments[chosen.Attachments[0].Digest()]; !kept || len(rows.Attachments) != 2 || len(rows.Entries) != 2 {
		t.Errorf("there are %d entries and %d attachments", len(rows.Entries), len(rows.Attachments))
	}
}

func TestABadProofOrAFullDiskLeavesTheRequestOpen(t *testing.T) {
	f := start(t)
	approver, plan := f.Invite("Bo", approve.Approver), f.File("/plan", "")
	r, another := f.ask(plan), f.ask(f.Exec())
	f.Refused(f.sign(r, 0, ledgertest.NewPhone("Mal")), approve.Unverifiable)
	f.Refused(f.sign(r, 0, approver), approve.Denied)
	misplaced := f.Phone.Prove(approve.StatementID(another.Options[0].Statement))
	for _, option := range []int{-1, 0, 1} {
		if _, err := f.inbox.Sign(machine, r.ID, option, misplaced); err == nil {
			t.Errorf("option %d took another request's proof", option)
		}
	}
	f.Store.FailWrites(errors.New("disk full"))
	f.Refused(f.sign(r, 0, f.Phone), approve.Unverifiable, "disk full")
	f.Refused(f.InForce(plan.Subjects[0]), approve.Unsigned)
	f.Store.FailWrites(nil)
	f.Must(errors.Join(f.sign(r, 0, f.Phone), f.InForce(plan.Subjects[0])))
}

func TestARequestThatHasEndedCannotBeSigned(t *testing.T) {
	for name, c := range map[string]struct {
		end    func(*fixture, requests.Status)
		state  string
		reason approve.Reason
	}{
		"declined":  {func(f *fixture, r requests.Status) { f.Must(f.decline(callers.WithLink(r.Secret), r)) }, requests.Declined, approve.Declined},
		"expired":   {func(f *fixture, _ requests.Status) { f.Clock.Advance(time.Hour + time.Millisecond) }, requests.Expired, approve.Expired},
		"overtaken": {func(f *fixture, _ requests.Status) { f.Sign(f.File("/plan", "newer")) }, requests.Stale, approve.Stale},
		"revoked":   {func(f *fixture, _ requests.Status) { f.Sign(ledgertest.Revoke(f.Subject(fold.SubjectFile, "/plan"))) }, requests.Stale, approve.Stale},
		"stopped": {func(f *fixture, _ requests.Status) {
			f.Sign(ledgertest.Stop(approve.Subject{Type: fold.SubjectLedger}))
		}, requests.Stale, approve.Stale},
	} {
		t.Run(name, func(t *testing.T) {
			f := start(t)
			r := f.ask(f.File("/plan", ""))
			c.end(f, r)
			for range 2 {
				f.want(r, c.state)
				f.Refused(f.sign(r, 0, f.Phone), c.reason)
				f.restart()
			}
		})
	}
}

func TestAQuorumCountsPeopleWhoseKeysStillStand(t *testing.T) {
	f := start(t)
	bo, cy, tablet := f.Invite("Bo", approve.Approver), f.Invite("Cy", approve.Approver), ledgertest.NewPhone("Bo")
	f.Step(approve.KindKeyAdd, approve.Change{Key: &tablet.Key}, tablet, bo, f.Phone)
	f.Step(approve.KindRuleSet, approve.Change{Rule: &approve.SigningRule{Name: "release", Need: 2, People: []string{"Bo", "Cy"}, Covers: []string{"audience:production"}}}, f.Phone)
	commit := fold.Commit{Commit: strings.Repeat("a", 40), Audience: "production"}
	r := f.ask(ledger.Draft{Kind: approve.KindCommit, Subjects: []approve.Subject{f.Subject(fold.SubjectCommit, commit.SubjectName())}, Content: commit})
	f.Must(f.sign(r, 0, bo))
	f.Refused(f.sign(r, 0, tablet), approve.Denied)
	f.Refused(f.sign(r, 0, f.Phone), approve.Denied)
	f.Step(approve.KindKeyRetire, approve.Change{Target: bo.ID()}, f.Phone)
	f.Must(f.sign(r, 0, cy))
	f.restart()
	f.want(r, requests.Pending)
	f.Must(f.sign(r, 0, tablet))
	f.want(r, requests.Signed)
}

func TestWhoMayReadAndDecline(t *testing.T) {
	f := start(t)
	bystander := f.Invite("Bo", approve.Approver)
	r := f.ask(f.Exec())
	for _, stranger := range []callers.Caller{
		{Role: callers.Anyone}, callers.WithLink(""), callers.WithLink(f.ask(f.Exec()).Secret),
		{Role: callers.Machine, Machine: "desk"}, {Role: callers.Seat, Machine: ledgertest.Machine, Run: "another"},
	} {
		_, refused := f.read(stranger, r.ID)
		if _, unknown := f.read(stranger, "unknown"); refused == nil || refused.Error() != unknown.Error() {
			t.Errorf("%+v is told %v, and of no request %v", stranger, refused, unknown)
		}
		f.Refused(f.decline(stranger, r), approve.Expired)
	}
	f.Refused(f.decline(session(bystander), r), approve.Denied)
	f.Must(f.decline(session(f.Phone), r))
	f.want(r, requests.Declined)
}

func TestTheSameQuestionJoinsAndStrangersAreBounded(t *testing.T) {
	f := start(t)
	connect := func(question string) (requests.Status, error) {
		desk := approve.Machine{ID: "desk", Name: "desk", Person: ledgertest.Owner, Token: "t"}
		d := ledgertest.Look(f.World, func(v *ledger.View) ledger.Draft {
			return v.Step(approve.KindMachineAdd, approve.Change{Machine: &desk}, display.Page{Title: "Admit desk"})
		})
		return f.try(requests.Ask{Choices: requests.Only(d), Question: question})
	}
	for i := range 20 {
		r, err := connect(fmt.Sprint(i % 10))
		if f.Must(err); r.Joined != (i >= 10) {
			t.Errorf("question %d joined: %t", i, r.Joined)
		}
	}
	_, err := connect("one more")
	f.Refused(err, approve.Denied)
	f.ask(f.Exec())
	f.Clock.Advance(2 * time.Hour)
	f.inbox.Sweep(false)
	_, err = connect("one more")
	f.Must(err)
}

func TestAnEditedRequestIsNeverShown(t *testing.T) {
	f := start(t)
	r := f.ask(f.File("/plan", ""))
	f.Store.Edit(func(rows *ledgertest.Rows) {
		row := rows.Requests[r.ID]
		row.Body = bytes.Replace(row.Body, []byte(requests.Pending), []byte(requests.Signed), 1)
		rows.Requests[r.ID] = row
	})
	f.restart()
	_, err := f.read(machine, r.ID)
	f.Refused(err, approve.Unverifiable, "edited")
	f.Store.FailReads(errors.New("bad sector"))
	_, err = f.read(machine, r.ID)
	f.Refused(err, approve.Unverifiable, "bad sector")
}

func TestAWaiterWakesAtTheSignature(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := start(t)
		r, woken, began := f.ask(f.Exec()), make(chan requests.Status), time.Now()
		go func() {
			status, _ := f.inbox.Await(t.Context(), machine, r.ID, r.Progress)
			woken <- status
		}()
		synctest.Wait()
		f.Must(f.sign(r, 0, f.Phone))
		if status := <-woken; status.State != requests.Signed || time.Since(began) > 0 {
			t.Errorf("after %s the request is %s", time.Since(began), status.State)
		}
	})
}

func TestAPairingLinkMakesOnePasskeyWhichSignsFirst(t *testing.T) {
	f := start(t)
	r, err := ledger.Write(f.Ledger, func(u *ledger.Update) (requests.Status, error) {
		ada, _ := u.Authority().Person(ledgertest.Owner)
		return f.inbox.OpenPairing(u, requests.Asking{}, machine.Asker(), approve.KindKeyAdd, "Add a passkey", requests.Pairing{Person: ada})
	})
	f.Must(err)
	offer := func(phone ledgertest.Phone, challenge []byte) (requests.Status, error) {
		var key requests.NewKey
		key.ClientDataJSON, key.AttestationObject = phone.Passkey.Create(challenge)
		return ledger.Write(f.Ledger, func(u *ledger.Update) (requests.Status, error) {
			return f.inbox.OfferKey(u, callers.WithLink(r.Secret), r.ID, key, func(r *requests.Request) ledger.Draft {
				return u.Step(approve.KindKeyAdd, approve.Change{Key: r.Pairing.Key}, display.Page{})
			})
		})
	}
	tablet := ledgertest.NewPhone(ledgertest.Owner)
	_, err = offer(tablet, make([]byte, 32))
	f.Refused(err, approve.Unverifiable)
	r, err = offer(tablet, r.Pairing.Challenge)
	f.Must(err)
	_, err = offer(ledgertest.NewPhone("Mal"), r.Pairing.Challenge)
	f.Refused(err, approve.Stale)

	f.Refused(f.sign(r, 0, f.Phone), approve.Unverifiable)
	f.Must(f.sign(r, 0, tablet))
	f.want(r, requests.Pending)
	f.Must(f.sign(r, 0, f.Phone))
	f.Sign(f.Exec(), tablet)
}

func TestAMessageComesWithANoAndHasALimit(t *testing.T) {
	f := start(t)
	r := f.ask(f.Team("/shop", "version: 1\nteam: shop\nseats: {a: {lab: a, launch: [sh]}}"))
	decline := func(message string) (requests.Status, error) {
		return ledger.Write(f.Ledger, func(u *ledger.Update) (requests.Status, error) {
			return f.inbox.Decline(u, callers.WithLink(r.Secret), r.ID, message)
		})
	}
	if _, err := decline(strings.Repeat("é", 501)); err == nil {
		t.Error("501 characters were taken")
	}
	f.want(r, requests.Pending)
	long := strings.Repeat("é", 490)
	closed, err := decline("not\n  now " + long)
	if f.Must(err); !strings.HasSuffix(closed.Refusal.Message, "unsigned message: “not now "+long+"”") {
		t.Errorf("the asker is told: %s", closed.Refusal.Message)
	}
}

func TestTheDatabaseHoldsNoLink(t *testing.T) {
	f := start(t)
	r := f.ask(f.Exec())
	f.restart()
	row, err := f.Store.Request(r.ID)
	f.Must(err)
	if bytes.Contains(row.Body, []byte(r.Secret)) {
		t.Errorf("the row holds the link's secret: %s", row.Body)
	}
	if _, err := f.read(callers.WithLink(r.Seed), r.ID); err == nil {
		t.Error("what the row holds opens the link")
	}
	_, err = f.read(callers.WithLink(r.Secret), r.ID)
	f.Must(err)

	// An older version stored the secret itself, and its links still work.
	row.Body = bytes.Replace(row.Body, []byte(`,"keyed":true`), nil, 1)
	row.MAC = f.Ledger.Secret().MAC("request", []byte(row.ID), row.Body)
	f.Must(f.Store.Write(func(tx store.Tx) error { return tx.PutRequest(row, time.Time{}) }))
	f.restart()
	_, err = f.read(callers.WithLink(r.Seed), r.ID)
	f.Must(err)
}
