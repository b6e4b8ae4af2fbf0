package overview

import (
	"slices"

	"example.com/assent/approve/api"
	"example.com/assent/approve/internal/callers"
	"example.com/assent/approve/internal/fold"
	"example.com/assent/approve/internal/ledger"
	"example.com/assent/approve/server/internal/answer"
)

// Resume opens a request to bring back what is stopped, for an owner on the page.
func (h *Handlers) Resume(u *ledger.Update, caller callers.Caller, _ struct{}) (api.Request, error) {
	return answer.Request(h.AskToResume(u, caller))
}

// stopped tells of what is stopped as far as the caller may know, or is nil.
func (h *Handlers) stopped(v *ledger.View, caller callers.Caller) (*api.StoppedGrants, error) {
	now := v.Now()
	known := func(g *fold.Grant) bool { return caller.MayKnowOf(g.Subjects...) }
	grants := slices.DeleteFunc(v.Stopped(now), func(g *fold.Grant) bool { return !known(g) })
	if len(grants) == 0 {
		return nil, nil
	}
	var out api.StoppedGrants
	var newest int64
	for _, g := range grants {
		newest = max(newest, v.StopOf(g))
		out.Grants += 1 + len(v.PermitsHeld(g, now))
	}
	stop, err := v.EntryAt(newest)
	if err != nil {
		return nil, err
	}
	out.Last = api.Line(h.Records(v).Line(stop))
	// A pipeline's token can only ask, and no stop touches it.
	out.All = len(v.Holding(now, func(g *fold.Grant) bool {
		return known(g) && g.Kind() != fold.KindPipeline && !v.Halted(g.Subjects[0], now) && !v.Resumable(g, now)
	})) == 0
	return &out, nil
}
