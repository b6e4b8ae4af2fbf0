package verifier

import (
	"example.com/assent/approve"
	"example.com/assent/approve/internal/callers"
	"example.com/assent/approve/internal/fold"
	"example.com/assent/approve/internal/ledger"
	"example.com/assent/approve/internal/requests"
	"example.com/assent/approve/internal/shown"
)

// AskAboutClock opens a request to go on although the system clock went back.
func (ver *Verifier) AskAboutClock(u *ledger.Update, caller callers.Caller, asking requests.Asking) (requests.Status, error) {
	if err := u.Sound(); err != nil {
		return requests.Status{}, err
	}
	readings, refusing := u.SetBack()
	if !refusing {
		return requests.Status{}, approve.Stale.Refuse("There is nothing to sign.", "the verifier's clock holds nothing up")
	}
	earlier := func(r *requests.Request) bool { return r.Kind == fold.KindClock }
	if err := ver.Requests.Supersede(u, earlier, approve.Stale.Refuse("Sign the newer request.", "the clock was asked about again")); err != nil {
		return requests.Status{}, err
	}
	return ver.Requests.Open(u, requests.Ask{Asking: asking, Asker: caller.Asker(), Choices: requests.Only(ledger.Draft{
		Kind: fold.KindClock, Subjects: []approve.Subject{{Type: fold.KindClock}}, Content: readings,
		Shown: shown.Clock(shown.Asker(u.Authority(), caller.Asker()), readings, u.Stamp()),
	})})
}
