package history

import (
	"cmp"
	"fmt"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/internal/activity/chain"
	"example.com/assent/approve/internal/callers"
	"example.com/assent/approve/internal/display"
	"example.com/assent/approve/internal/fold"
	"example.com/assent/approve/internal/ledger"
	"example.com/assent/approve/internal/problem"
	"example.com/assent/approve/internal/requests"
	"example.com/assent/approve/internal/shown"
	"example.com/assent/approve/server/internal/answer"
)

// ActivitySettings returns how much is stored, and for how long.
func (h *Handlers) ActivitySettings(v *ledger.View, _ callers.Caller, _ struct{}) (api.ActivitySettings, error) {
	settings := v.ActivitySettings()
	return api.ActivitySettings{Detail: string(settings.Detail), KeepSeconds: settings.KeepSeconds}, nil
}

// SetActivity asks an owner to change those settings. What is left out stays.
func (h *Handlers) SetActivity(u *ledger.Update, caller callers.Caller, in api.SetActivity) (api.Request, error) {
	old := u.ActivitySettings()
	next := fold.ActivitySet{Detail: cmp.Or(chain.Detail(in.Detail), old.Detail), KeepSeconds: cmp.Or(in.KeepSeconds, old.KeepSeconds)}
	switch {
	case !next.Detail.Known():
		return api.Request{}, problem.Invalid("Choose counts, metadata, redacted or full.", "%q is not a level of detail", in.Detail)
	case next.KeepSeconds < int64(fold.MinKeep/time.Second) || next.KeepSeconds > int64(fold.MaxKeep/time.Second):
		return api.Request{}, problem.Invalid("Choose a time in that range.", "activity is kept for 1 day to 100 years")
	case next == old:
		return api.Request{State: api.Signed, Kind: fold.KindActivitySet, Title: "Already set"}, u.Usable()
	}
	return h.askAboutActivity(u, caller, in.Asking, fold.KindActivitySet, next, display.Page{
		Title: "Change what the activity log keeps",
		Facts: append(shown.Facts(shown.Asker(u.Authority(), caller.Asker()), "Every machine", "Until changed"),
			display.Fact{Label: "Detail", Value: shown.FromTo(string(old.Detail), string(next.Detail))},
			display.Fact{Label: "Kept for", Value: shown.FromTo(shown.Days(old.KeepSeconds), shown.Days(next.KeepSeconds))}),
		Notes: shown.ActivityChange(old, next),
	})
}

// PruneActivity asks an owner to delete all activity so far.
func (h *Handlers) PruneActivity(u *ledger.Update, caller callers.Caller, in api.Asking) (api.Request, error) {
	h.Activity.Flush()
	anchor, _ := h.Activity.Extent()
	return h.askAboutActivity(u, caller, in, fold.KindActivityPrune, fold.ActivityPrune{Through: anchor.End, Lost: anchor.Lost}, display.Page{
		Title: "Delete the activity log so far",
		Facts: append(shown.Facts(shown.Asker(u.Authority(), caller.Asker()), "Every machine", "For good"),
			display.Fact{Label: "Records", Value: fmt.Sprint(anchor.End.Size - anchor.Pruned.Size)}),
		Notes: []display.Note{{Tone: "warn", Text: "What agents did until now can no longer be read or proved, nor can any edit of it. The reports of their sessions, with tokens, commits and changed files, are deleted too. The signed record stays."}},
	})
}

func (h *Handlers) askAboutActivity(u *ledger.Update, caller callers.Caller, asking api.Asking, kind string, content any, page display.Page) (api.Request, error) {
	subjects := []approve.Subject{u.Subject(fold.SubjectActivity, "", kind)}
	return answer.Request(h.Requests.Open(u, requests.Ask{Asking: requests.Asking(asking), Asker: caller.Asker(), Choices: requests.Only(ledger.Draft{Kind: kind, Subjects: subjects, Content: content, Shown: page})}))
}
