package answer

import (
	"errors"
	"slices"

	"github.com/skip2/go-qrcode"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/callers"
	"example.com/assent/approve/internal/ledger"
	"example.com/assent/approve/internal/requests"
	"example.com/assent/approve/internal/safeguard"
)

// Standing lets the page offer only what can work, without a further call. Nothing is decided by it.
type Standing struct {
	// SignedKeys holds every passkey of those who have signed.
	SignedKeys []approve.Bytes `json:"signed_keys,omitempty"`
	// Barred says, by passkey, why its signature would not count.
	Barred map[string]*approve.Refusal `json:"barred,omitempty"`
	// Onlooker is set for someone who has signed in and may not decline.
	Onlooker   bool        `json:"onlooker,omitempty"`
	Invitation *invitation `json:"invitation,omitempty"`
	Granted    *granted    `json:"granted,omitempty"`
	Next       *next       `json:"next,omitempty"`
}

// An invitation is a pairing's link, for another device to open.
type invitation struct {
	Link string `json:"link"`
	// Code is the link's QR code: rows in which 1 is dark.
	Code []string `json:"code"`
}

// next is the oldest other request that the signed-in person can sign.
type next struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	// Count includes it.
	Count int `json:"count"`
}

func (p Page) standing(v *ledger.View, s requests.Status) (out Standing, err error) {
	signedIn := p.Caller.Role == callers.Session
	if signedIn && (s.State != requests.Pending || len(s.SignedBy) > 0) {
		out.Next = p.nextAfter(v, s.ID)
	}
	if s.State == requests.Signed {
		out.Granted, err = p.granted(v, s)
	}
	if s.State != requests.Pending {
		return out, err
	}
	out.Onlooker = !p.Requests.MayDecline(v, p.Caller, s.Request)
	if len(s.Options) > 0 {
		return out, out.addSigners(v, s, p.Requests.Guard(v))
	}
	if signedIn && !out.Onlooker {
		out.Invitation, err = invitationTo(ForAsker(s).URL)
	}
	return out, err
}

func (out *Standing) addSigners(v *ledger.View, s requests.Status, guard safeguard.Guard) error {
	act, err := safeguard.ActOf(s.Options[s.Default].Statement)
	if err != nil {
		return err
	}
	out.Barred = map[string]*approve.Refusal{}
	for _, key := range v.Authority().Keys() {
		if person, _ := v.Authority().Person(key.Person); slices.Contains(s.SignedBy, person.Name) {
			out.SignedKeys = append(out.SignedKeys, key.ID)
		} else if refusal, ok := errors.AsType[*approve.Refusal](guard.CheckSigner(key.ID.String(), act, nil)); ok {
			out.Barred[key.ID.String()] = refusal
		}
	}
	return nil
}

func (p Page) nextAfter(v *ledger.View, id string) *next {
	waiting := slices.DeleteFunc(p.Requests.Waiting(v, p.Caller), func(s requests.Status) bool {
		return s.ID == id || s.Private || s.PairingStep() == requests.StepProve ||
			!slices.ContainsFunc(s.Open, func(k approve.Key) bool { return k.Person == p.Caller.Person })
	})
	if len(waiting) == 0 {
		return nil
	}
	return &next{waiting[0].ID, waiting[0].Title, len(waiting)}
}

func invitationTo(link string) (*invitation, error) {
	code, err := qrcode.New(link, qrcode.Medium)
	if err != nil {
		return nil, err
	}
	out := &invitation{Link: link}
	for _, row := range code.Bitmap() {
		digits := slices.Repeat([]byte{'0'}, len(row))
		for x, dark := range row {
			if dark {
				digits[x] = '1'
			}
		}
		out.Code = append(out.Code, string(digits))
	}
	return out, nil
}
