package outbox

import (
	"cmp"
	"fmt"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/fold"
	"example.com/assent/approve/internal/shown"
)

// Each event that an owner is told of has its message here. A text is one sentence,
// and passes through other people's servers.

// Unverifiable tells of a record that failed its check.
func Unverifiable(text string) Message {
	return Message{Event: "unverifiable", Rank: Alarm, Path: "/", Title: "A record failed to verify", Body: text}
}

// NearLimit tells of a team that has nearly used up its envelope.
func NearLimit(text string) Message {
	return Message{Event: "envelope", Rank: Asking, Path: "/", Title: "A team is close to its limits", Body: text}
}

// OutOfTouch tells of a run whose supervisor is no longer heard from.
func OutOfTouch(text string) Message {
	return Message{Event: "silent_seat", Rank: Asking, Path: "/", Title: "An agent is out of touch", Body: text}
}

// Decision tells of a decision that waits for a person.
func Decision(id approve.ID, text string) Message {
	return Message{Event: "decision", Rank: Asking, Path: "/#decision/" + id.Short(), Title: "A decision waits for you", Body: text}
}

// Memory tells of a change to what a team remembers.
func Memory(text string) Message {
	return Message{Event: "memory", Rank: News, Path: "/#memory", Title: "A team's memory needs a look", Body: text}
}

// Request tells of a request that has opened.
func Request(id, kind, title, who string, openFor time.Duration) Message {
	return Message{
		Event: "request", Rank: Asking, Path: "/r/" + id, Title: "To sign: " + shown.PublicTitle(kind, title),
		Body: fmt.Sprintf("%s asks. The request is open for %s.", who, shown.Span(openFor)),
	}
}

func channelGone(name string) Message {
	return Message{
		Event: "channel_gone", Rank: Alarm, Path: "/", Title: "A notification channel has ended",
		Body: fmt.Sprintf("Its receiver has ended the channel “%s”. Nothing more is sent there.", name),
	}
}

func test(a *approve.Authority, asker approve.Asker) Message {
	return Message{Event: "test", Path: "/", Title: "Test from Assent", Body: shown.Asker(a, asker) + " tested this channel."}
}

// remedy says where and how a signed entry is undone. A stop ends only grants.
func remedy(e *fold.Entry) (path, advice string) {
	switch about := e.Subjects[0].Type; {
	case e.Kind == fold.KindChannelAdd:
		return "/#notifications", "remove the channel on the page, under Notifications"
	case e.Kind == approve.KindMachineAdd:
		return "/#machines", "revoke the machine on the page, under Machines"
	case e.Kind == approve.KindPersonAdd:
		return "/#devices", "remove the person on the page, under Passkeys and people"
	case e.IsStep(), e.TakesBack(), about == fold.SubjectChannel, about == fold.SubjectActivity:
		return "/#devices", "report the passkey that signed it as stolen on the page, under Passkeys and people"
	}
	return "/", "open the page and press Stop everything"
}

func aboutEntry(records shown.Records, e *fold.Entry) (m Message, worth bool) {
	m = Message{Event: e.Kind, Rank: Alarm, Path: "/", Body: shown.Asker(records.State.Authority(), e.Asker) + " did this."}
	if !e.Signers.Told {
		var advice string
		m.Path, advice = remedy(e)
		m.Body = "Signed by " + records.By(e) + ". If that is wrong, " + advice + "."
	}
	switch about := e.Subjects[0].Type; {
	case e.Kind == approve.KindRecoveryStart:
		m.Title, m.Body = "A paper key is replacing someone's passkeys", "It takes effect in 24 hours. If it is not meant to, cancel it on the page."
	case e.Kind == approve.KindRecoveryFinish:
		m.Title, m.Body = "A paper key has replaced someone's passkeys", "No one cancelled the recovery."
	case e.Kind == fold.KindRestore:
		m.Title, m.Body = "The verifier was restored from a backup", "No grant holds until an owner signs the restore on the page."
	case e.IsStep(), about == fold.SubjectChannel, about == fold.SubjectActivity:
		m.Title = "Done: " + records.EntryTitle(e)
	case e.Kind == approve.KindTeam:
		m.Title, m.Rank = "Done: "+cmp.Or(records.Title(e.Shown), "Change the team "+e.Value().(*fold.Team).Policy.Team), News
	case e.Kind == approve.KindFile, e.Kind == approve.KindCommit, e.Kind == fold.KindAuditSignature:
		return m, false // they confer no policy, and their request was told of
	case e.Lasts():
		m.Title, m.Rank = "Done: "+shown.PublicTitle(e.Kind, records.EntryTitle(e)), News
	case e.Kind == fold.KindStop, e.Kind == fold.KindRevoke && (about == fold.SubjectTeam || about == fold.SubjectFile):
		m.Title, m.Rank = "Done: "+records.EntryTitle(e), News
	case e.Kind == fold.KindRevoke:
		m.Title, m.Rank = "Done: Revoke a grant", News
	default:
		return m, false
	}
	return m, true
}
