package verifier

import (
	"cmp"
	"crypto/hmac"
	"crypto/subtle"
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/internal/store"
)

// keepClosed is how long a closed request can still say what became of it.
const keepClosed = 7 * 24 * time.Hour

// declinedBy starts an activity record's action, and a name ends it. There every
// level of detail but counts keeps the name, and earlier versions can read the record.
const declinedBy = "request declined by "

// A request is a question to the owner. It is stored as JSON, and replaced
// rather than altered, so that a failed write leaves it as it was.
type request struct {
	ID       string           `json:"id"`
	Secret   string           `json:"secret"`
	State    string           `json:"state"`
	Kind     string           `json:"kind"`
	Title    string           `json:"title"`
	Asker    approve.Asker    `json:"asker"`
	Opened   time.Time        `json:"opened"`
	Deadline time.Time        `json:"deadline"`
	Options  []option         `json:"options"`
	Default  int              `json:"default"`
	Progress int              `json:"progress"`
	Landed   approve.ID       `json:"landed,omitzero"`
	SignedBy []string         `json:"signed_by,omitempty"`
	Refusal  *approve.Refusal `json:"refusal,omitempty"`
	Pairing  *pairing         `json:"pairing,omitempty"`
	// Question is the same for two requests that ask the same thing.
	Question string `json:"question,omitempty"`
	// Private keeps it from everyone on the page but the person who asked.
	Private bool `json:"private,omitempty"`
	// Warned is set for a report of theft that names what it ends, and for a
	// removal whose asker insists on it although it locks a signing rule.
	Warned bool `json:"warned,omitempty"`
	// DeclinedBy names the person who declined it while signed in.
	DeclinedBy string `json:"declined_by,omitempty"`
	// Bytes is the size of its attachments.
	Bytes int `json:"bytes"`

	changed chan struct{} // closed when the request is replaced
}

// An option is one statement that a request offers, with its proofs so far.
type option struct {
	Label       string           `json:"label"`
	Statement   approve.Bytes    `json:"statement"`
	Attachments []approve.Digest `json:"attachments"`
	Proofs      []approve.Proof  `json:"proofs,omitempty"`
}

// revised returns a copy to alter, save and then publish.
func (r *request) revised() *request {
	next := *r
	next.Options, next.Progress = slices.Clone(r.Options), r.Progress+1
	return &next
}

func (v *Verifier) saveRequest(tx store.Tx, r *request) error {
	body, err := json.Marshal(r)
	if err != nil {
		return err
	}
	var closed time.Time
	if r.State != api.Pending {
		closed = v.now()
		if err := tx.Release(r.ID); err != nil {
			return err
		}
	}
	return tx.PutRequest(store.Request{ID: r.ID, Body: body, MAC: mac(v.keys.Secret, "request", []byte(r.ID), body)}, closed)
}

// publish makes a saved request the current one, and wakes whoever waits for it.
func (v *Verifier) publish(r *request) {
	if before := v.requests[r.ID]; before != nil {
		close(before.changed)
	}
	delete(v.requests, r.ID)
	if r.State == api.Pending {
		r.changed = make(chan struct{})
		v.requests[r.ID] = r
	}
	v.revise()
}

// closeRequest ends a request without a yes. It is closed even if that cannot
// be written, but the caller is told, since a restart would bring it back.
func (v *Verifier) closeRequest(r *request, state string, why *approve.Refusal) (*request, error) {
	closed := r.revised()
	closed.State, closed.Refusal = state, why
	err := v.store.Write(func(tx store.Tx) error { return v.saveRequest(tx, closed) })
	v.publish(closed)
	// Strangers must not fill the log, and a private request is no one else's to read.
	if (r.Asker != (approve.Asker{}) || r.DeclinedBy != "") && !r.Private {
		kind := "request"
		if state == api.Declined {
			kind = declinedBy + cmp.Or(r.DeclinedBy, "someone who had its link")
		}
		v.note(action{Asker: r.Asker, Kind: kind, Target: publicTitle(r.Kind, r.Title), Result: api.ResultRefused, Reason: approve.Reason(state)})
	}
	if err != nil {
		return closed, notWritten(err)
	}
	return closed, nil
}

func (v *Verifier) decodeRequest(row store.Request) (*request, error) {
	r := new(request)
	if !hmac.Equal(row.MAC, mac(v.keys.Secret, "request", []byte(row.ID), row.Body)) || json.Unmarshal(row.Body, r) != nil {
		return nil, approve.Unverifiable.Refuse("Ask again.", "the record of request %q was edited", row.ID)
	}
	return r, nil
}

// requestFor returns a request that the caller may read. One that they may not
// read looks like one that does not exist.
func (v *Verifier) requestFor(caller Caller, id string) (*request, error) {
	if v.fault != nil {
		return nil, v.fault
	}
	r, err := v.anyRequest(id)
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return nil, err
	}
	if err == nil && caller.mayRead(r) {
		return r, nil
	}
	if caller.Role == Link {
		return nil, unauthorised(approve.Expired, "Sign in to see what is waiting, or ask again.", "this link leads to no request: it is incomplete, or long past")
	}
	return nil, &api.Error{Status: http.StatusNotFound, Reason: approve.Expired, Message: "there is no such request", Next: "Ask again."}
}

func (v *Verifier) anyRequest(id string) (*request, error) {
	if r := v.requests[id]; r != nil {
		return r, nil
	}
	row, err := v.store.Request(id)
	if err != nil {
		return nil, err
	}
	r, err := v.decodeRequest(row)
	if err == nil && r.State == api.Pending {
		// It was closed in memory, and the disk did not take that.
		r.State, r.Refusal = api.Withdrawn, approve.Declined.Refuse("Ask again.", "the request was closed without a signature")
	}
	return r, err
}

func (c Caller) mayRead(r *request) bool {
	switch c.Role {
	case Link:
		return subtle.ConstantTimeCompare([]byte(c.secret), []byte(r.Secret)) == 1
	case Session:
		// A lost phone may be signed in, and must not get at the recovery that replaces it.
		return r.Kind != approve.KindRecoveryStart && (!r.Private || r.Asker.Person == c.Person)
	case Machine:
		return r.Asker.Machine == c.Machine
	case Seat:
		return r.Asker.Run == c.Run
	}
	return false
}

func (v *Verifier) startRequests() error {
	rows, err := v.store.OpenRequests()
	if err != nil {
		return err
	}
	for _, row := range rows {
		r, err := v.decodeRequest(row)
		if err != nil {
			v.warn(notice{Event: eventUnverifiable, Text: "A waiting request was edited in the database, and is ignored."})
			continue
		}
		v.publish(r)
	}
	v.background.Go(v.keepSweeping)
	v.every(time.Hour, func() {
		if err := v.store.WriteLight(func(tx store.Tx) error { return tx.ForgetRequests(v.now().Add(-keepClosed)) }); err != nil {
			v.config.Log.Warn("old requests were not deleted", "error", err)
		}
	})
	return nil
}
