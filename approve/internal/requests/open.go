package requests

import (
	"cmp"
	"time"
	"unicode/utf8"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/ledger"
	"example.com/assent/approve/internal/outbox"
	"example.com/assent/approve/internal/problem"
	"example.com/assent/approve/internal/safeguard"
	"example.com/assent/approve/internal/seal"
	"example.com/assent/approve/internal/shown"
)

// The limits on requests.
const (
	MaxSeconds      = 7 * 24 * 60 * 60
	defaultLifetime = time.Hour
	maxReason       = 2000 // characters

	maxOpen           = 4000
	maxOpenPerMachine = 1000
	// maxOpenByStrangers bounds what callers without a token can put before the owner.
	maxOpenByStrangers = 10
	maxBytesPerMachine = 256 << 20
)

// Asking is what the asker chooses.
type Asking struct {
	// Reason is the asker's claim. The owner sees it apart from the facts.
	Reason string
	// Seconds is how long the request stays open. Zero means an hour.
	Seconds int64
}

// An Ask is a request before it opens.
type Ask struct {
	Asking
	Asker approve.Asker
	// Choices holds the statements on offer, the default first. At most one is recorded.
	Choices []Choice
	// Question, if set, joins an open request of the same machine with the same Question.
	Question string
	// Warned is as in a [Request].
	Warned bool
	// About is set for a question that holds up work.
	About About
}

// A Choice is one way to say yes.
type Choice struct {
	Label string
	// Picks, if set, takes the label apart: how long, how wide, and where.
	Picks []string
	ledger.Draft
}

// Only offers a single statement.
func Only(d ledger.Draft) []Choice { return []Choice{{Draft: d}} }

// Open puts a question to the owner. It refuses one that could never be signed.
func (in *Inbox) Open(u *ledger.Update, a Ask) (Status, error) {
	first := a.Choices[0]
	r := in.withQuestion(u, a.Asker.Machine, a.Question)
	joined := r != nil
	if !joined {
		var err error
		if r, err = in.newRequest(u.View, a.Asking, a.Asker, first.Kind, first.Shown.Title); err != nil {
			return Status{}, err
		}
		r.Question, r.Warned, r.About = a.Question, a.Warned, a.About
		attachments, err := in.offer(u.View, r, a.Choices, a.Reason)
		if err == nil {
			err = in.admit(u, r, attachments)
		}
		if err != nil {
			return Status{}, err
		}
	}
	status := in.status(u.View, r)
	status.Joined, status.Shown = joined, &first.Shown
	return status, nil
}

// OpenInPerson opens a request that only the person on the page can read, and that no one is told of.
func (in *Inbox) OpenInPerson(u *ledger.Update, asker approve.Asker, d ledger.Draft) (Status, error) {
	r, err := in.newRequest(u.View, Asking{}, asker, d.Kind, d.Shown.Title)
	if err != nil {
		return Status{}, err
	}
	r.Private = true
	attachments, err := in.offer(u.View, r, Only(d), "")
	if err == nil {
		err = in.keep(u, r, attachments)
	}
	if err != nil {
		return Status{}, err
	}
	return in.status(u.View, r), nil
}

// IsOpen reports whether a machine's question would join an open request.
func (in *Inbox) IsOpen(u *ledger.Update, machine, question string) bool {
	return in.withQuestion(u, machine, question) != nil
}

func (in *Inbox) withQuestion(u *ledger.Update, machine, question string) *Request {
	if question == "" || u.Usable() != nil {
		return nil
	}
	for _, r := range in.open {
		if r.Question == question && r.Asker.Machine == machine && in.closeIfLapsed(u, r).State == Pending {
			return r
		}
	}
	return nil
}

func (in *Inbox) newRequest(v *ledger.View, asking Asking, asker approve.Asker, kind, title string) (*Request, error) {
	if err := v.UsableFor(kind); err != nil {
		return nil, err
	}
	if asking.Seconds < 0 || asking.Seconds > MaxSeconds {
		return nil, problem.Invalid("Choose a shorter --timeout.", "a request stays open for 1 second to 7 days")
	}
	if utf8.RuneCountInString(asking.Reason) > maxReason {
		return nil, problem.Invalid("Shorten the reason.", "a reason has at most %d characters", maxReason)
	}
	now := v.Now()
	return in.withSecret(&Request{
		ID: seal.RandomID(), Seed: seal.Random()[:16].String(), Keyed: true, State: Pending, Kind: kind, Title: title, Asker: asker,
		Era: v.Eras().Name(), Opened: now, Deadline: now.Add(cmp.Or(time.Duration(asking.Seconds)*time.Second, defaultLifetime)),
	}), nil
}

// offer gives a request its options, and returns their attachments.
func (in *Inbox) offer(v *ledger.View, r *Request, choices []Choice, reason string) (all []approve.Attachment, _ error) {
	var claim approve.Digest
	if reason != "" {
		all = append(all, ledger.Attach([]byte(reason)))
		claim = all[0].Digest()
	}
	for _, choice := range choices {
		statement, attachments, err := v.Compose(choice.Draft, r.Asker, r.Deadline, claim)
		if err != nil {
			return nil, err
		}
		o := Option{Label: choice.Label, Picks: choice.Picks, Statement: statement}
		if reason != "" {
			o.Attachments = append(o.Attachments, claim)
		}
		for _, a := range attachments {
			o.Attachments = append(o.Attachments, a.Digest())
			r.Bytes += len(a.Data)
		}
		if err := in.checkSignable(v, r, o); err != nil {
			return nil, err
		}
		r.Options, all = append(r.Options, o), append(all, attachments...)
	}
	return all, nil
}

// checkSignable refuses an option that the people there are could not sign.
func (in *Inbox) checkSignable(v *ledger.View, r *Request, o Option) error {
	_, quorum, err := in.tally(v, r, o)
	if err == nil && r.Pairing == nil && quorum.Missing > 0 && len(quorum.Open) == 0 {
		return approve.Denied.Refuse(safeguard.Read(v.Authority()).WayOut(r.Kind, quorum.Err()), "too few people can sign this: %v", quorum.Err())
	}
	return err
}

// admit records a new request, within the limits, and tells the owners.
func (in *Inbox) admit(u *ledger.Update, r *Request, attachments []approve.Attachment) error {
	if err := in.checkRoom(r); err != nil {
		return err
	}
	// Someone who is alone and on the page is looking at their own request. A
	// recovery is for the paper key alone to sign, and is told of when it starts.
	if r.Kind == approve.KindRecoveryStart || r.fromPage() && len(u.Authority().People()) == 1 {
		return in.keep(u, r, attachments)
	}
	return in.keep(u, r, attachments, outbox.Request(r.ID, r.Kind, r.Title, shown.Asker(u.Authority(), r.Asker), r.Deadline.Sub(r.Opened)))
}
