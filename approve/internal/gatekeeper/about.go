package gatekeeper

import (
	"strings"

	"example.com/assent/approve/internal/requests"
	"example.com/assent/approve/internal/shown"
)

func (c *check) about(rule, why string) requests.About {
	return requests.About{Project: c.Seen.Place.Project, Session: c.Run, Rule: rule, Why: why}
}

func (c *check) aboutPermit(choices []requests.Choice) requests.About {
	about := c.about(c.byRules.Rule, c.view().Message(c.byRules.Message))
	if len(choices) > 1 {
		about.Lasting = strings.Join(shown.RuleLines(c.byRules.Remember), "; ")
	}
	// The title of several actions only counts them.
	if actions := c.view().Actions; len(actions) > 1 {
		named := make([]string, len(actions))
		for i, a := range actions {
			named[i] = string(a.Kind) + " " + a.Target
		}
		about.What = choices[0].Shown.Title + ": " + strings.Join(named, ", ")
	}
	return about
}
