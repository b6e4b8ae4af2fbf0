package answer

import (
	"context"
	"strings"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/client"
	"example.com/assent/cmd/assent/internal/hook"
	"example.com/assent/cmd/assent/internal/memoryfiles"
	"example.com/assent/grants"
)

func (c *check) sessionStart(ctx context.Context, call hook.Call) (hook.Reply, error) {
	// Any verdict names the seat; only an explanation names the agreement.
	verdict, err := c.pass(ctx, call, []grants.Action{{Kind: grants.KindRead, Target: ".", Dir: c.project.Checkout}}, nil)
	if verdict.Agreement == nil || verdict.Reason == approve.UnknownSeat {
		return abstain, err
	}
	c.project.Folder = verdict.Agreement.Subjects[0].Name
	team, err := c.client.Team(ctx, c.project.Folder)
	if err != nil {
		return hook.Reply{}, err
	}
	seat, _ := team.Policy.Seat(verdict.Seat)
	memory, err := c.memory(ctx, verdict.Seat)
	if err != nil {
		c.Say("The team's memory is left out: %v", err)
	}
	text := hook.Briefing(team.Policy, verdict.Seat, seat.Contain && !verdict.Claimed, memory)
	return hook.Reply{Decision: hook.Abstain, Text: text}, nil
}

// memory returns the decisions that wait for a seat, and what it may know.
func (c *check) memory(ctx context.Context, seat string) (string, error) {
	team := api.InTeam{Project: c.project.Folder, Seat: seat}
	known, err := c.client.TeamMemory(ctx, team)
	if err != nil {
		return "", err
	}
	brief, leftOut, err := memoryfiles.Brief(c.project.Checkout, known)
	for _, why := range leftOut {
		c.Say("! %s", why)
	}
	return awaitedAnswers(ctx, c.client, team) + brief.Text, err
}

// awaitedAnswers gives ids only: a question is another agent's text, and no part of a briefing.
func awaitedAnswers(ctx context.Context, c *client.Client, team api.InTeam) string {
	const named = 5
	list, _ := c.Decisions(ctx, team) // a reminder that fails must not cost the seat its memory
	var ids []string
	for _, d := range list.Decisions {
		if (d.AwaitsYou || len(d.LentToYou) > 0) && len(ids) < named {
			ids = append(ids, d.ID.Short())
		}
	}
	if len(ids) == 0 {
		return ""
	}
	return "Decisions wait for your answer: " + strings.Join(ids, ", ") + ". See `assent decide list` and `assent decide answer --help`.\n"
}
