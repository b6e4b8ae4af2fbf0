package shown

import (
	"fmt"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/display"
	"example.com/assent/grants"
)

// Create describes a seat's right to give new projects their first agreement.
func Create(who string, c approve.CreateContent) display.Page {
	page := display.Page{Title: fmt.Sprintf("Let agent %s in %s create teams", c.Seat, c.Team.Team), Facts: Facts(who, c.Project, "Until it is revoked, or "+c.Team.Team+" is stopped or revoked")}
	note := func(tone, format string, args ...any) {
		page.Notes = append(page.Notes, display.Note{Tone: tone, Text: fmt.Sprintf(format, args...)})
	}
	note("widen", "%s may give new projects their first agreement, without you: at most %d, in folders under %s", c.Seat, c.Ceilings.Teams, grants.ShellLine(c.Ceilings.Under...))
	for _, launch := range c.Ceilings.Launch {
		note("widen", "their seats may start as “%s”", grants.ShellLine(launch...))
	}
	if c.Ceilings.Start {
		note("widen", "%s may start their seats", c.Seat)
	} else {
		note("info", "%s may not start their seats", c.Seat)
	}
	if c.Ceilings.LeadGrant {
		note("widen", "the lead of each may be its second owner, and can then give its seats anything")
	} else {
		note("info", "none of their seats may grant, or hold more than %s does now", c.Seat)
	}
	note("info", "revoking this ends every team that was created through it")
	return page
}
