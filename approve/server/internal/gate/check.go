package gate

import (
	"context"
	"slices"

	"example.com/assent/approve/api"
	"example.com/assent/approve/internal/callers"
	"example.com/assent/approve/internal/gatekeeper"
	"example.com/assent/approve/internal/requests"
	"example.com/assent/approve/reported"
	"example.com/assent/approve/server/internal/answer"
)

// Check judges a seat's actions, and asks the owner where the team's lists say so.
func (h *Handlers) Check(_ context.Context, caller callers.Caller, in api.Check) (api.Verdict, error) {
	verdict, asked, err := h.Gatekeeper.Check(caller, checkOf(in))
	if err != nil {
		return api.Verdict{}, err
	}
	out := verdictOf(verdict)
	if asked != nil {
		out.Request = new(answer.ForAsker(*asked))
	}
	return out, nil
}

func checkOf(in api.Check) gatekeeper.Check {
	return gatekeeper.Check{
		Asking: requests.Asking(in.Asking), Seat: in.Seat, Program: in.Program, Run: in.Run,
		Seen: in.Seen, Cost: in.Cost, Explain: in.Explain, Prompt: in.Prompt, NoRuleAsks: in.NoRuleAsks, Arguments: in.Arguments,
		CanLook: slices.Contains(in.Supplies, api.WantsFacts), CanSendCall: slices.Contains(in.Supplies, api.WantsCall), KnowsDestinations: len(in.Supplies) > 0,
		Call: in.Call, Scripts: in.Scripts, Plan: (*reported.File)(in.Plan), Commit: in.Commit, Pushes: in.Pushes, Destinations: in.Destinations,
	}
}

var statuses = [...]string{
	gatekeeper.Refused: api.Refused, gatekeeper.Allowed: api.Allowed, gatekeeper.Ask: api.Ask,
	gatekeeper.WantsPlan: api.WantsPlan, gatekeeper.WantsCommit: api.WantsCommit, gatekeeper.WantsPushes: api.WantsPushes,
	gatekeeper.WantsCall: api.WantsCall, gatekeeper.WantsLinks: api.WantsLinks, gatekeeper.WantsFacts: api.WantsFacts,
}

func verdictOf(v gatekeeper.Verdict) api.Verdict {
	out := api.Verdict{
		Status: statuses[v.Status], Team: v.Asker.Team, Seat: v.Asker.Seat, Claimed: v.Asker.Claimed,
		Rule: v.Rule, Message: v.Message, Next: v.Next, Reason: v.Reason, Warnings: v.Warnings,
		Signed: v.Signed, Once: v.Once, AnswersPrompts: v.AnswersPrompts, KeepCopy: v.KeepCopy,
		Plan: v.Plan, Places: v.Places, Hidden: v.Hidden, Looks: v.Looks, Runs: v.Runs,
		JustSpent: v.JustSpent, Agreement: (*api.Grant)(v.Agreement), Remember: v.Remember, Envelope: v.Envelope,
	}
	for _, permit := range v.Permits {
		out.Permits = append(out.Permits, api.Grant(permit))
	}
	return out
}
