package answer

import (
	"cmp"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/callers"
	"example.com/assent/approve/internal/ledger"
	"example.com/assent/approve/internal/requests"
)

// A View is a request as the page needs it.
type View struct {
	ID       string    `json:"id"`
	Kind     string    `json:"kind"`
	Title    string    `json:"title"`
	State    string    `json:"state"`
	Deadline time.Time `json:"deadline"`
	// SignedDeadline is the deadline as the statements have it, while that differs after a clock that was ahead.
	SignedDeadline time.Time                     `json:"signed_deadline,omitzero"`
	Now            time.Time                     `json:"now"`
	Refusal        *approve.Refusal              `json:"refusal,omitempty"`
	Default        int                           `json:"default"`
	Options        []option                      `json:"options,omitempty"`
	Attachments    map[string]approve.Attachment `json:"attachments,omitempty"`
	Keys           []Key                         `json:"keys"`
	SignedBy       []string                      `json:"signed_by"`
	Need           int                           `json:"need"`
	Ledger         approve.ID                    `json:"ledger,omitzero"`
	Head           approve.Head                  `json:"head"`
	Pairing        *pairing                      `json:"pairing,omitempty"`
	Progress       int                           `json:"progress"`
	Standing
}

type option struct {
	Label     string        `json:"label"`
	Picks     []string      `json:"picks,omitempty"`
	Statement approve.Bytes `json:"statement"`
}

// A Key is what the page needs to ask a passkey for its signature.
type Key struct {
	ID     approve.Bytes `json:"id"`
	RPID   string        `json:"rp_id"`
	Origin string        `json:"origin"`
}

// Keys lists passkeys for the page to choose from.
func Keys(keys []approve.Key) []Key {
	viewed := make([]Key, len(keys))
	for i, k := range keys {
		viewed[i] = Key{k.ID, k.RPID, k.Origin}
	}
	return viewed
}

type pairing struct {
	Step        string          `json:"step"`
	RPID        string          `json:"rp_id"`
	Origin      string          `json:"origin"`
	Challenge   approve.Bytes   `json:"challenge"`
	UserID      approve.Bytes   `json:"user_id"`
	UserName    string          `json:"user_name"`
	AskName     bool            `json:"ask_name"`
	Exclude     []approve.Bytes `json:"exclude"`
	Fingerprint string          `json:"fingerprint,omitempty"`
	ApproveURL  string          `json:"approve_url,omitempty"`
	Again       bool            `json:"again,omitempty"`
}

// Page shows requests to one caller on the page.
type Page struct {
	Ledger   *ledger.Ledger
	Requests *requests.Inbox
	Caller   callers.Caller
	// Brief leaves out what is to be signed.
	Brief bool
}

// View returns a request as the page needs it.
func (p Page) View(v *ledger.View, s requests.Status, err error) (View, error) {
	if err != nil {
		return View{}, err
	}
	view := View{
		ID: s.ID, State: s.State, Deadline: s.Deadline, Now: s.Now, Refusal: s.Refusal, Progress: s.Progress,
		Keys: []Key{}, SignedBy: []string{}, Ledger: v.Authority().Ledger(), Head: v.Head(),
	}
	if p.Caller.Role == callers.Link && s.Late {
		return view, nil // past the deadline a link only tells what became of its request
	}
	if stamp := v.Eras().Stamp(s.Deadline); !stamp.Equal(s.Deadline) {
		view.SignedDeadline = stamp
	}
	view.Kind, view.Title, view.Default, view.Need = s.Kind, s.Title, s.Default, s.Need
	view.Keys, view.SignedBy, view.Pairing = Keys(s.Open), append(view.SignedBy, s.SignedBy...), p.pairing(v, s)
	if p.Brief {
		return view, nil
	}
	if view.Standing, err = p.standing(v, s); err != nil || s.State != requests.Pending {
		return view, err
	}
	err = p.addOptions(&view, s.Options)
	return view, err
}

func (p Page) addOptions(view *View, options []requests.Option) error {
	view.Attachments = map[string]approve.Attachment{}
	for _, o := range options {
		view.Options = append(view.Options, option{o.Label, o.Picks, o.Statement})
		statement, err := approve.ParseStatement(o.Statement)
		if err != nil {
			return err
		}
		if err := p.attach(view, statement); err != nil {
			return err
		}
	}
	return nil
}

func (p Page) pairing(v *ledger.View, s requests.Status) *pairing {
	made := s.Pairing
	if made == nil {
		return nil
	}
	view := &pairing{
		Step: s.PairingStep(), RPID: made.RPID, Origin: made.Origin, Challenge: made.Challenge, Fingerprint: s.Fingerprint(), Again: made.Again,
		// A vault overwrites a passkey that has the same user id, so each pairing has its own.
		UserID: approve.Bytes(made.Person.ID + s.ID), UserName: cmp.Or(made.Person.Name, "Owner"), AskName: made.Person.Name == "", Exclude: []approve.Bytes{},
	}
	for _, key := range v.Authority().Keys() {
		if key.Person == made.Person.ID && key.Origin == made.Origin {
			view.Exclude = append(view.Exclude, key.ID)
		}
	}
	if view.Step == requests.StepApprove && s.State == requests.Pending {
		// With the link's secret, someone who has signed in and may not decline could do so namelessly.
		if view.ApproveURL = s.Page; p.Caller.Role != callers.Session {
			view.ApproveURL = s.Link
		}
	}
	return view
}
