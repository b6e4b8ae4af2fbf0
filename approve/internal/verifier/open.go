package verifier

import (
	"cmp"
	"net/http"
	"time"
	"unicode/utf8"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/internal/safeguard"
	"example.com/assent/approve/internal/store"
)

// The limits on requests.
const (
	defaultLifetime = time.Hour
	maxLifetime     = 7 * 24 * time.Hour
	maxReason       = 2000 // characters

	maxOpen           = 4000
	maxOpenPerMachine = 1000
	// maxOpenByStrangers bounds what callers without a token can put before the owner.
	maxOpenByStrangers = 10
	maxBytesPerMachine = 256 << 20
)

// An ask is a request before it opens.
type ask struct {
	api.Asking
	Asker approve.Asker
	// Options holds the statements on offer. At most one of them lands.
	Options []draft
	Default int
	// Question, if set, joins an open request of the same machine with the same Question.
	Question string
	// Private keeps it from everyone on the page but the person who asked.
	Private bool
	// Warned is as in a request.
	Warned bool
}

// open puts a question to the owner. It refuses one that could never land.
func (v *Verifier) open(a ask) (api.Request, error) {
	chosen := a.Options[a.Default]
	if r := v.openQuestion(a.Asker.Machine, a.Question); r != nil {
		joined := v.forAsker(r)
		joined.Joined, joined.Shown = true, &chosen.Shown
		return joined, nil
	}
	r, err := v.newRequest(a.Asking, a.Asker, chosen.Kind, chosen.Shown.Title)
	if err != nil {
		return api.Request{}, err
	}
	r.Default, r.Question, r.Private, r.Warned = a.Default, a.Question, a.Private, a.Warned
	attachments, err := v.offer(r, a.Options, a.Reason)
	if err != nil {
		return api.Request{}, err
	}
	if err := v.admit(r, attachments); err != nil {
		return api.Request{}, err
	}
	opened := v.forAsker(r)
	opened.Shown = &chosen.Shown
	return opened, nil
}

// openQuestion returns the machine's open request that asks this, or nil.
func (v *Verifier) openQuestion(machine, question string) *request {
	if question == "" || v.usable() != nil {
		return nil
	}
	for _, r := range v.requests {
		if r.Question == question && r.Asker.Machine == machine && v.settle(r).State == api.Pending {
			return r
		}
	}
	return nil
}

func (v *Verifier) newRequest(asking api.Asking, asker approve.Asker, kind, title string) (*request, error) {
	if err := v.usable(); err != nil {
		return nil, err
	}
	if asking.Seconds < 0 || asking.Seconds > int64(maxLifetime/time.Second) {
		return nil, api.Invalid("Choose a shorter --timeout.", "a request stays open for 1 second to 7 days")
	}
	if utf8.RuneCountInString(asking.Reason) > maxReason {
		return nil, api.Invalid("Shorten the reason.", "a reason has at most %d characters", maxReason)
	}
	now := v.now()
	return &request{
		ID: randomID(), Secret: randomBytes()[:16].String(), State: api.Pending, Kind: kind, Title: title, Asker: asker,
		Opened: now, Deadline: now.Add(cmp.Or(time.Duration(asking.Seconds)*time.Second, defaultLifetime)),
	}, nil
}

// offer gives a request its options, and returns their attachments.
func (v *Verifier) offer(r *request, drafts []draft, reason string) ([]approve.Attachment, error) {
	var all []approve.Attachment
	var claim approve.Digest
	if reason != "" {
		all = append(all, attach([]byte(reason)))
		claim = all[0].Digest()
	}
	for _, d := range drafts {
		statement, attachments, err := v.compose(d, r.Asker, r.Deadline, claim)
		if err != nil {
			return nil, err
		}
		o := option{Label: d.Label, Statement: statement}
		if reason != "" {
			o.Attachments = append(o.Attachments, claim)
		}
		for _, a := range attachments {
			o.Attachments = append(o.Attachments, a.Digest())
			r.Bytes += len(a.Data)
		}
		if err := v.checkMeetable(r, o); err != nil {
			return nil, err
		}
		r.Options, all = append(r.Options, o), append(all, attachments...)
	}
	return all, nil
}

// checkMeetable refuses an option that the people there are could not sign.
func (v *Verifier) checkMeetable(r *request, o option) error {
	_, quorum, err := v.weigh(r, o)
	if err != nil || r.Pairing != nil {
		return err
	}
	if quorum.Missing > 0 && len(quorum.Open) == 0 {
		return approve.Denied.Refuse(safeguard.Read(v.state.Authority()).WayOut(r.Kind, quorum.Err()), "too few people can sign this: %v", quorum.Err())
	}
	return nil
}

// admit records a new request, within the limits.
func (v *Verifier) admit(r *request, attachments []approve.Attachment) error {
	if err := v.checkRoom(r); err != nil {
		return err
	}
	return v.storeRequest(r, attachments, func(tx store.Tx) error {
		return v.announce(tx, notice{Event: eventRequest, Request: r, Head: v.state.Head()})
	})
}

func (v *Verifier) storeRequest(r *request, attachments []approve.Attachment, also func(store.Tx) error) error {
	err := v.store.Write(func(tx store.Tx) error {
		for _, a := range attachments {
			if err := tx.Hold(r.ID, a); err != nil {
				return err
			}
		}
		if err := v.saveRequest(tx, r); err != nil || also == nil {
			return err
		}
		return also(tx)
	})
	if err != nil {
		return notWritten(err)
	}
	v.publish(r)
	return nil
}

// checkRoom never limits a person on the page, so that a flood cannot keep an
// owner from removing the machine or key that it comes from.
func (v *Verifier) checkRoom(r *request) error {
	if r.Asker.Machine == "" && r.Asker.Person != "" || r.Kind == approve.KindEpoch {
		return nil
	}
	count, bytes := 0, r.Bytes
	for _, other := range v.requests {
		if other.Asker.Machine == r.Asker.Machine && (r.Asker.Machine != "" || other.Asker.Person == "") {
			count, bytes = count+1, bytes+other.Bytes
		}
	}
	most := maxOpenPerMachine
	if r.Asker.Machine == "" {
		most = maxOpenByStrangers
	}
	if count >= most || len(v.requests) >= maxOpen || bytes > maxBytesPerMachine {
		return &api.Error{
			Status: http.StatusTooManyRequests, Reason: approve.Denied, Next: "Wait until the owner has answered some, or they expire.",
			Message: "too many requests are waiting: the limit is 1,000 and 256 MiB for a machine, 10 for new machines, and 4,000 in all",
		}
	}
	return nil
}
