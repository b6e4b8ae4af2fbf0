package verifier

import (
	"fmt"
	"strings"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/fold"
	"example.com/assent/approve/internal/outbox"
)

const (
	eventChannelGone = "channel_gone"
	eventTest        = "test"
)

// wording returns what the owner is told of a notice, if anything. The text
// passes through other people's servers.
func (v *Verifier) wording(n notice) (m outbox.Message, worth bool) {
	m = outbox.Message{Event: n.Event, Rank: outbox.Alarm, Body: n.Text, Path: "/"}
	switch n.Event {
	case eventRequest:
		return v.requestWording(n.Request)
	case eventLanded:
		return v.entryWording(n.Entry)
	case eventUnverifiable:
		m.Title = "A record failed to verify"
	case eventEnvelope:
		m.Title, m.Rank = "A team is near the end of its envelope", outbox.Asking
	case eventSilentSeat:
		m.Title, m.Rank = "A seat has gone silent", outbox.Asking
	case eventDecision:
		m.Title, m.Rank, m.Path = "A decision waits for you", outbox.Asking, "/#decisions"
	case eventMemory:
		m.Title, m.Rank, m.Path = "A team's memory needs a look", outbox.News, "/#memory"
	case eventChannelGone:
		m.Title = "A notification channel has ended"
	default:
		m.Title, m.Rank = "Assent needs your attention", outbox.Asking
	}
	return m, true
}

func (v *Verifier) requestWording(r *request) (outbox.Message, bool) {
	// Someone who is alone and on the page is looking at their own request. A
	// recovery is for the paper key alone to sign, and is told of when it starts.
	if r.Kind == approve.KindRecoveryStart || r.Asker.Machine == "" && r.Asker.Person != "" && len(v.state.Authority().People()) == 1 {
		return outbox.Message{}, false
	}
	return outbox.Message{
		Event: eventRequest, Rank: outbox.Asking, Path: "/r/" + r.ID, Title: "To sign: " + publicTitle(r.Kind, r.Title),
		Body: fmt.Sprintf("%s asks. The request is open for %s.", v.describeAsker(r.Asker), roughly(r.Deadline.Sub(r.Opened))),
	}, true
}

// publicTitle returns a statement's own title only where that is known to hold
// no command line, file content or stranger's words.
func publicTitle(kind, title string) string {
	switch kind {
	case approve.KindFile, approve.KindTeam, approve.KindCreate, approve.KindCommit, approve.KindRelease, fold.KindRenewal,
		fold.KindDecisionStep, fold.KindDecisionRules, fold.KindMemoryAccept, fold.KindMemoryRemove,
		fold.KindAuditSignature, fold.KindChannelAdd, fold.KindChannelRemove, fold.KindActivitySet, fold.KindActivityPrune:
		return title
	case approve.KindMachineAdd:
		return "Admit a machine"
	case approve.KindExec:
		return "Run a command"
	case fold.KindPermit:
		return "Allow an action"
	}
	if (approve.Statement{Kind: kind}).IsStep() {
		return title
	}
	return strings.NewReplacer("-", " ", ".", " ").Replace(kind)
}

func roughly(d time.Duration) string {
	switch {
	case d >= 2*day:
		return fmt.Sprintf("%d days", d/day)
	case d >= 2*time.Hour:
		return fmt.Sprintf("%d hours", d/time.Hour)
	case d >= 2*time.Minute:
		return fmt.Sprintf("%d minutes", d/time.Minute)
	}
	return fmt.Sprintf("%d seconds", d/time.Second)
}

func (v *Verifier) entryWording(e *fold.Entry) (outbox.Message, bool) {
	m := outbox.Message{Event: e.Kind, Rank: outbox.Alarm, Path: "/", Body: v.describeAsker(e.Asker) + " did this."}
	if !e.Signers.Told {
		m.Body = "Signed by " + v.line(e).By + ". If that is wrong, open the page and press Stop everything."
	}
	switch {
	case e.Kind == approve.KindRecoveryStart:
		m.Title, m.Body = "A paper key is replacing someone's passkeys", "It takes effect in 24 hours. If it is not meant to, cancel it on the page."
	case e.Kind == approve.KindRecoveryFinish:
		m.Title, m.Body = "A paper key has replaced someone's passkeys", "No one cancelled the recovery."
	case e.Kind == fold.KindRestore:
		m.Title, m.Body = "The verifier was restored from a backup", "Every grant is void until an owner signs the restore on the page."
	case e.IsStep(), e.Subjects[0].Type == fold.SubjectChannel, e.Subjects[0].Type == fold.SubjectActivity:
		m.Title = "Done: " + v.entryTitle(e)
	case e.Kind == approve.KindTeam:
		m.Title, m.Rank = "Done: "+v.shownTitle(e.Shown, "Change the team "+e.Value().(*fold.Team).Policy.Team), outbox.News
	case e.Kind == approve.KindFile, e.Kind == approve.KindCommit, e.Kind == fold.KindAuditSignature:
		return m, false // they confer no policy, and their request was told of
	case e.Lasts():
		m.Title, m.Rank = "Done: "+publicTitle(e.Kind, v.entryTitle(e)), outbox.News
	case e.Kind == fold.KindStop:
		m.Title, m.Rank = "Done: "+v.entryTitle(e), outbox.News
	case e.Kind == fold.KindRevoke:
		m.Title, m.Rank = "Done: Revoke a grant", outbox.News
		if about := e.Subjects[0].Type; about == fold.SubjectTeam || about == fold.SubjectFile {
			m.Title = "Done: " + v.entryTitle(e)
		}
	default:
		return m, false
	}
	return m, true
}
