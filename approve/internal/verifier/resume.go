package verifier

import (
	"slices"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/callers"
	"example.com/assent/approve/internal/fold"
	"example.com/assent/approve/internal/ledger"
	"example.com/assent/approve/internal/requests"
	"example.com/assent/approve/internal/shown"
)

// AskToResume opens a request to bring back what is stopped. What no one could sign for
// is left out, so that one locked rule does not hold up the rest.
func (ver *Verifier) AskToResume(u *ledger.Update, caller callers.Caller) (requests.Status, error) {
	if person, _ := u.Authority().Person(caller.Person); person.Role != approve.Owner {
		return requests.Status{}, approve.Denied.Refuse("Ask an owner.", "only an owner can ask to resume")
	}
	var back, left []*fold.Grant
	var content fold.Resume
	why := error(approve.Stale.Refuse("The start page shows what is in force.", "nothing is stopped that could be resumed"))
	now := u.Now()
	for _, g := range slices.Backward(u.Stopped(now)) {
		if err := u.CanResume(g, caller.Person, now); err != nil {
			left, why = append(left, g), approve.Denied.Refuse("Let another owner ask, or change the signing rule.", "too few people can sign this: %v", err)
		} else if len(back) < fold.MaxResumed {
			back, content.Grants = append(back, g), append(content.Grants, g.ID)
		}
	}
	if len(back) == 0 {
		return requests.Status{}, why
	}
	page := ver.Records(u.View).Resume(shown.Asker(u.Authority(), caller.Asker()), back, left, now)
	return ver.Requests.Open(u, requests.Ask{Asker: caller.Asker(), Question: fold.KindResume, Choices: requests.Only(ledger.Draft{
		Kind: fold.KindResume, Subjects: []approve.Subject{{Type: fold.SubjectLedger}}, Content: content, Shown: page,
	})})
}
