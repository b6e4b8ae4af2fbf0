package summary

import (
	"cmp"
	"slices"
	"strings"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/internal/activity/chain"
	"example.com/assent/approve/internal/requests"
	"example.com/assent/grants"
)

const maxQuestions = 10

// questions groups those that one lasting yes would cover, or else those that read the same.
type questions map[questionKey]*question

type questionKey struct {
	place
	seat, covered string
}

type question struct {
	latest                  chain.Record
	count, signed, declined int64
}

func (qs questions) add(r chain.Record) {
	key := questionKey{place{r.Asker.Machine, r.Project}, r.Asker.Seat, cmp.Or(r.Lasting, r.Target)}
	if qs[key] == nil {
		qs[key] = &question{latest: r}
	}
	q := qs[key]
	q.count++
	switch r.Request {
	case requests.Signed:
		q.signed++
	case requests.Declined:
		q.declined++
	}
}

func (qs questions) frequent(lasts func(approve.ID) bool) []api.FrequentQuestion {
	list := []api.FrequentQuestion{}
	for _, q := range qs {
		if r := q.latest; q.count > 1 {
			list = append(list, api.FrequentQuestion{
				Project: r.Project, Team: r.Asker.Team, Seat: r.Asker.Seat, What: r.Target, Count: q.count, Signed: q.signed, Advice: q.advice(lasts),
			})
		}
	}
	slices.SortFunc(list, func(x, y api.FrequentQuestion) int {
		return cmp.Or(cmp.Compare(y.Count, x.Count), cmp.Compare(x.What, y.What))
	})
	return first(list, maxQuestions)
}

// advice never suggests a yes for what the owner has only declined, nor an allow
// rule where an ask rule or a doubt would beat it.
func (q *question) advice(lasts func(approve.ID) bool) string {
	const thenAgree = " in " + grants.FileName + ", and run assent agree."
	r := q.latest
	forbid := "add it to the deny list of " + r.Asker.Seat + thenAgree
	switch {
	case r.Rule == requests.RuleExec:
		return "Each assent exec asks. If this command needs no signature, have it run without assent exec."
	case r.Rule == requests.RuleEnvelope:
		return "Raise the limits under the key envelope" + thenAgree
	case r.Request == requests.Signed && lasts(r.Agreement):
		return "You have since allowed this in that checkout, until you revoke it."
	case q.signed == 0 && q.declined > 0:
		return "To have it refused without a question, " + forbid
	case r.Lasting == "":
		return "No lasting yes is offered for this. To have it refused without a question, " + forbid
	}
	return "Next time, choose “Until revoked” before you approve. In that checkout, " + r.Asker.Seat + " then needs no answer for “" + strings.TrimPrefix(r.Lasting, "shell: ") + "”."
}
