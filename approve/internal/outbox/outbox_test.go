package outbox_test

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/fold"
	"example.com/assent/approve/internal/ledger"
	"example.com/assent/approve/internal/ledger/ledgertest"
	"example.com/assent/approve/internal/outbox"
)

// A fixture has one channel, whose receiver gives the answers in turn and then takes everything.
type fixture struct {
	*ledgertest.World
	*outbox.Outbox
	t       *testing.T
	answers []*outbox.Undelivered
	got     []outbox.Message
}

func withChannel(t *testing.T, kind string) *fixture {
	f := &fixture{World: ledgertest.New(t), t: t}
	f.restart()
	address := ledger.Attach([]byte("address"))
	f.set(fold.KindChannelAdd, fold.ChannelAdd{Type: kind, Target: address.Digest()}, address)
	f.want(0, fold.KindChannelAdd)
	f.Clock.Advance(time.Minute)
	return f
}

func (f *fixture) restart() {
	f.Outbox = outbox.New(f.Reopen(), f.Parts().Outbox, ledgertest.Origin, func(_ context.Context, _ approve.Attachment, m outbox.Message) (answer *outbox.Undelivered) {
		if f.got = append(f.got, m); len(f.answers) > 0 {
			answer, f.answers = f.answers[0], f.answers[1:]
		}
		return answer
	})
	f.Ledger.Load(f.Start)
}

func (f *fixture) set(kind string, content any, attachments ...approve.Attachment) {
	subject := ledgertest.Look(f.World, func(v *ledger.View) approve.Subject { return v.Subject(fold.SubjectChannel, "", "phone") })
	f.Sign(ledger.Draft{Kind: kind, Subjects: []approve.Subject{subject}, Content: content, Attachments: attachments})
}

func (f *fixture) tell(messages ...outbox.Message) {
	for _, m := range messages {
		f.Ledger.View(func(v *ledger.View) { f.Tell(v, m) })
	}
}

// want lets time pass, and expects attempts at these events.
func (f *fixture) want(after time.Duration, events ...string) {
	f.t.Helper()
	f.Clock.Advance(after)
	f.got = nil
	f.Dispatch(f.t.Context(), func(attempt func()) { attempt() })
	var got []string
	for _, m := range f.got {
		got = append(got, m.Event)
	}
	if !slices.Equal(got, events) {
		f.t.Fatalf("%q was sent, want %q", got, events)
	}
}

func TestAMessageIsTriedLessAndLessOftenUntilItIsTaken(t *testing.T) {
	f := withChannel(t, "ntfy")
	f.answers = []*outbox.Undelivered{{Cause: "down"}, {Cause: "down"}, {Cause: "busy", RetryAfter: time.Minute}}
	f.tell(outbox.Decision(approve.ID{}, "Vote."))
	f.want(0, "decision")
	f.want(time.Second)
	f.want(time.Second, "decision")
	f.restart()
	f.want(3 * time.Second)
	f.want(time.Second, "decision")
	if c := f.Channels("phone")[0]; c.Failures != 3 || c.Error != "busy" {
		t.Errorf("the channel is %+v", c)
	}
	f.want(59 * time.Second)
	f.want(time.Second, "decision")
	f.want(time.Hour)
}

func TestAPhoneGetsOneMessageForABurstAndAWebhookEach(t *testing.T) {
	phone, hook := withChannel(t, "ntfy"), withChannel(t, "webhook")
	for _, f := range []*fixture{phone, hook} {
		f.tell(outbox.Memory("Look."), outbox.Unverifiable("Broken."))
	}
	if phone.want(0, "burst"); phone.got[0].Rank != outbox.Alarm {
		t.Errorf("the alarm does not lead: %+v", phone.got[0])
	}
	hook.answers = []*outbox.Undelivered{{Cause: "rejected"}}
	hook.want(0, "memory")
	hook.want(time.Minute, "unverifiable")
	hook.want(0, "memory")
	hook.want(0)
}

func TestOldAndForgedMessagesAreNotSent(t *testing.T) {
	f := withChannel(t, "ntfy")
	f.tell(outbox.Memory("Old."))
	f.want(73 * time.Hour)
	f.tell(outbox.Memory("Look."))
	f.Store.Edit(func(r *ledgertest.Rows) {
		for number, m := range r.Outbox {
			m.Body = bytes.ReplaceAll(m.Body, []byte("example.org"), []byte("example.net"))
			r.Outbox[number] = m
		}
	})
	if f.want(0); len(f.Store.Rows().Outbox) != 0 {
		t.Error("they still wait")
	}
}

func TestAMessageThatIsTooLargeIsSentShortWithItsLink(t *testing.T) {
	f := withChannel(t, "push")
	f.answers = []*outbox.Undelivered{{TooLarge: true}}
	f.tell(outbox.Decision(approve.ID{}, strings.Repeat("long ", 1000)))
	if f.want(0, "decision", "decision"); len(f.got[1].Body) > 100 || f.got[1].Path != f.got[0].Path {
		t.Errorf("the second try is %+v", f.got[1])
	}
}

func TestAChannelHearsOfItsRemovalAndThenNothing(t *testing.T) {
	f := withChannel(t, "ntfy")
	f.set(fold.KindChannelRemove, fold.ChannelRemove{})
	f.tell(outbox.Memory("Look."))
	f.want(0, fold.KindChannelRemove)
	if f.want(time.Hour); len(f.Channels(""))+len(f.Store.Rows().Channels) != 0 {
		t.Error("the channel is still known")
	}
}

func TestAChannelThatItsReceiverEndedIsLeftAlone(t *testing.T) {
	f := withChannel(t, "push")
	f.answers = []*outbox.Undelivered{{Gone: true}}
	f.tell(outbox.Memory("Look."))
	f.want(0, "memory")
	f.tell(outbox.Decision(approve.ID{}, "Vote."))
	f.want(time.Hour)
}

func TestTheOwnerHearsOfALedgerThatCannotSayWhomToTell(t *testing.T) {
	f := withChannel(t, "ntfy")
	f.Store.Edit(func(r *ledgertest.Rows) { clear(r.Entries) })
	f.restart()
	f.want(0, "unverifiable")
}

func TestNoCommandReachesALockScreen(t *testing.T) {
	f := withChannel(t, "webhook")
	command := f.Exec()
	command.Shown.Title = "Run deploy-secret-thing"
	f.tell(outbox.Request("id", command.Kind, command.Shown.Title, "A program", time.Hour))
	f.Sign(ledgertest.Revoke(f.Sign(command).Subjects[0]))
	for _, event := range []string{"request", fold.KindRevoke} {
		if f.want(0, event); strings.Contains(fmt.Sprint(f.got), "deploy-secret-thing") {
			t.Errorf("%+v names the command", f.got)
		}
	}
}

func TestTheAlertForANewChannelSaysToRemoveIt(t *testing.T) {
	if alert := withChannel(t, "ntfy").got[0]; !strings.Contains(alert.Body, "remove the channel") || alert.Path != "/#notifications" {
		t.Errorf("a stop would leave the channel working, and the alert is %+v", alert)
	}
}
