package answer

import (
	"encoding/json"
	"errors"
	"slices"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/display"
	"example.com/assent/approve/internal/ledger"
	"example.com/assent/approve/internal/requests"
)

// granted is the choice that was signed, and what has become of it.
type granted struct {
	Option int             `json:"option"`
	Title  string          `json:"title"`
	Facts  []display.Fact  `json:"facts"`
	Keys   []approve.Bytes `json:"keys"`
	// Used is set once a one-time grant is spent, and Ended if it does not hold for another reason.
	Used    bool             `json:"used,omitempty"`
	Ended   *approve.Refusal `json:"ended,omitempty"`
	Expires time.Time        `json:"expires,omitzero"`
	// Subjects is what a revocation would name, and Revokers who could sign it.
	Subjects []approve.Subject `json:"subjects,omitempty"`
	Revokers []revoker         `json:"revokers,omitempty"`
}

type revoker struct {
	Key
	Person approve.Person `json:"person"`
}

func (p Page) granted(v *ledger.View, s requests.Status) (*granted, error) {
	index := slices.IndexFunc(s.Options, func(o requests.Option) bool { return approve.StatementID(o.Statement) == s.Landed })
	if _, recorded := v.Position(s.Landed); index < 0 || !recorded {
		return nil, nil
	}
	page, err := p.shownBy(s.Options[index].Statement)
	if err != nil {
		return nil, err
	}
	out := &granted{Option: index, Title: page.Title, Facts: page.Facts}
	for _, proof := range s.Options[index].Proofs {
		out.Keys = append(out.Keys, proof.CredentialID)
	}
	g := v.Grant(s.Landed)
	if g == nil || !g.Revocable() {
		return out, nil
	}
	out.Used, out.Expires, out.Subjects = g.Spent(), g.Expires, v.Held(g, v.Now())
	subject := slices.Concat(out.Subjects, g.Subjects)[0]
	if current, err := v.InForce(subject, v.Now()); current != g {
		out.Ended = approve.Stale.Refuse("", "a later agreement replaced it")
	} else if !out.Used {
		errors.As(err, &out.Ended)
	}
	for _, key := range v.Authority().Keys() {
		if person, _ := v.Authority().Person(key.Person); person.Role == approve.Owner && len(out.Subjects) > 0 {
			out.Revokers = append(out.Revokers, revoker{Key{key.ID, key.RPID, key.Origin}, person})
		}
	}
	return out, nil
}

func (p Page) shownBy(data approve.Bytes) (page display.Page, _ error) {
	statement, err := approve.ParseStatement(data)
	if err != nil {
		return page, err
	}
	attachment, err := p.Ledger.Attachment(statement.Shown)
	if err != nil {
		return page, err
	}
	err = json.Unmarshal(attachment.Data, &page)
	return page, err
}
