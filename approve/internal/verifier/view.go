package verifier

import (
	"context"
	"slices"
	"strings"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
)

// A View is a request as the page needs it.
type View struct {
	ID          string                        `json:"id"`
	Kind        string                        `json:"kind"`
	Title       string                        `json:"title"`
	State       string                        `json:"state"`
	Deadline    time.Time                     `json:"deadline"`
	Now         time.Time                     `json:"now"`
	Refusal     *approve.Refusal              `json:"refusal,omitempty"`
	Default     int                           `json:"default"`
	Options     []viewOption                  `json:"options,omitempty"`
	Attachments map[string]approve.Attachment `json:"attachments,omitempty"`
	Keys        []viewKey                     `json:"keys"`
	SignedBy    []string                      `json:"signed_by"`
	Need        int                           `json:"need"`
	Ledger      approve.ID                    `json:"ledger,omitzero"`
	Head        approve.Head                  `json:"head"`
	Pairing     *viewPairing                  `json:"pairing,omitempty"`
}

type viewOption struct {
	Label     string        `json:"label"`
	Statement approve.Bytes `json:"statement"`
}

type viewKey struct {
	ID     approve.Bytes `json:"id"`
	RPID   string        `json:"rp_id"`
	Origin string        `json:"origin"`
}

func viewKeys(keys []approve.Key) []viewKey {
	viewed := make([]viewKey, len(keys))
	for i, k := range keys {
		viewed[i] = viewKey{k.ID, k.RPID, k.Origin}
	}
	return viewed
}

// Reading names a request. A brief reading leaves out what is to be signed.
type Reading struct {
	ID    string `param:"id"`
	Brief bool   `query:"brief"`
}

// Read returns a request for the page.
func (v *Verifier) Read(_ context.Context, caller Caller, in Reading) (View, error) {
	v.mu.RLock()
	defer v.mu.RUnlock()
	r, err := v.requestFor(caller, in.ID)
	if err != nil {
		return View{}, err
	}
	return v.view(r, caller, in.Brief)
}

func (v *Verifier) view(r *request, caller Caller, brief bool) (View, error) {
	quorum := v.quorumOf(r)
	view := View{
		ID: r.ID, Kind: r.Kind, Title: r.Title, State: r.State, Deadline: r.Deadline, Now: v.now(), Refusal: r.Refusal,
		Default: r.Default, Keys: viewKeys(quorum.Open), SignedBy: append([]string{}, r.SignedBy...), Need: len(r.SignedBy) + quorum.Missing,
		Ledger: v.state.Authority().Ledger(), Head: v.state.Head(), Pairing: v.viewPairing(r),
	}
	if view.Pairing != nil && caller.Role == Session {
		// With the link's secret, someone who may not decline could do so namelessly.
		view.Pairing.ApproveURL, _, _ = strings.Cut(view.Pairing.ApproveURL, "#")
	}
	if r.State == api.Pending {
		if state, why := v.lapse(r); why != nil {
			view.State, view.Refusal = state, why
		}
	}
	if caller.Role == Link && view.Now.After(r.Deadline) {
		// Past the deadline a link only tells what became of its request.
		return View{ID: r.ID, State: view.State, Deadline: r.Deadline, Now: view.Now, Refusal: view.Refusal,
			Keys: []viewKey{}, SignedBy: []string{}, Ledger: view.Ledger, Head: view.Head}, nil
	}
	if view.State != api.Pending || brief {
		return view, nil
	}
	return view, v.addOptions(&view, r)
}

func (v *Verifier) addOptions(view *View, r *request) error {
	view.Attachments = map[string]approve.Attachment{}
	for _, o := range r.Options {
		view.Options = append(view.Options, viewOption{o.Label, o.Statement})
		statement, err := approve.ParseStatement(o.Statement)
		if err != nil {
			return err
		}
		for _, digest := range []approve.Digest{statement.Shown, statement.Reason} {
			if digest.IsZero() {
				continue
			}
			if view.Attachments[digest.String()], err = v.attachment(digest); err != nil {
				return err
			}
		}
	}
	return nil
}

// quorumOf says who can sign a request now. It is empty for a closed one.
func (v *Verifier) quorumOf(r *request) approve.Quorum {
	if r.State != api.Pending {
		return approve.Quorum{}
	}
	switch r.pairingStep() {
	case stepCreate:
		return approve.Quorum{Missing: 1}
	case stepProve:
		return approve.Quorum{Missing: 1, Open: []approve.Key{*r.Pairing.Key}}
	}
	_, quorum, _ := v.weigh(r, r.Options[r.Default])
	return quorum
}

// forAsker returns a request as its asker sees it.
func (v *Verifier) forAsker(r *request) api.Request {
	quorum := v.quorumOf(r)
	out := api.Request{
		ID: r.ID, State: r.State, Kind: r.Kind, Title: r.Title, URL: v.link(r, quorum), Deadline: r.Deadline, Progress: r.Progress,
		SignedBy: r.SignedBy, Need: len(r.SignedBy) + quorum.Missing, Statement: r.Landed, Refusal: r.Refusal, Fingerprint: r.fingerprint(),
	}
	if v.now().After(r.Deadline) {
		out.Title = ""
	}
	return out
}

func (v *Verifier) link(r *request, quorum approve.Quorum) string {
	return v.originFor(quorum.Open) + "/r/" + r.ID + "#" + r.Secret
}

// originFor prefers the verifier's own origin, but a passkey only signs where it
// was made: until one is made there, links lead to an older origin.
func (v *Verifier) originFor(keys []approve.Key) string {
	if len(keys) == 0 || slices.ContainsFunc(keys, func(k approve.Key) bool { return k.Origin == v.config.Origin }) {
		return v.config.Origin
	}
	return keys[0].Origin
}
