package main

import (
	"context"
	"errors"
	"strings"

	"example.com/assent/approve"
	"example.com/assent/approve/client"
	"example.com/assent/cmd/assent/internal/teamfile"
	"example.com/assent/grants"
)

// teamStatus tells of the current folder's team, if it has one.
func (a *app) teamStatus(ctx context.Context, c *client.Client, line object) error {
	p, err := enclosingProject()
	if err != nil {
		return nil //nolint:nilerr // status is of use outside a project too
	}
	section := object{"project": p.Folder, "state": "agreed"}
	line["team"] = section
	a.print("\n%s", paint(bold, "Team in "+p.Folder))
	team, err := c.Team(ctx, p.Folder)
	if err == nil {
		a.printTeam(team, section)
		err = teamfile.Unchanged(p, team)
	}
	refusal, refused := errors.AsType[*approve.Refusal](err)
	if !refused {
		return err
	}
	section["state"], section["message"], section["next"] = refusal.Reason, refusal.Message, refusal.Next
	a.print("  %s %s", paint(yellow, "!"), refusal.Message)
	if refusal.Reason == approve.Changed {
		a.print("    Running seats go on under what was agreed.")
	}
	a.print("    %s", refusal.Next)
	return nil
}

func (a *app) printTeam(team approve.AgreedTeam, section object) {
	a.print("  %s, agreed by %s, %s", team.Policy.Team, strings.Join(signerNames(team.Recorded), ", "), clockTime(team.Time))
	if team.Signers.Told {
		a.print("  under a right signed by %s, %s", strings.Join(signerNames(team.Signed), ", "), clockTime(team.Signed.Time))
	}
	var seats []object
	for _, name := range team.Policy.SeatNames() {
		seat := team.Policy.Seats[name]
		traits := []string{seat.Lab, string(seat.Mode)}
		if !seat.Contain {
			traits = append(traits, "not contained")
		}
		if seat.Holds(grants.RightGrant) {
			traits = append(traits, "second owner")
		}
		if len(seat.May) > 0 {
			traits = append(traits, "may "+strings.Join(seat.May, " "))
		}
		a.print("    %-16s %s", name, paint(dim, strings.Join(traits, ", ")))
		seats = append(seats, object{"name": name, "lab": seat.Lab, "mode": seat.Mode, "may": append([]string{}, seat.May...), "second_owner": seat.Holds(grants.RightGrant)})
	}
	section["name"], section["statement"], section["signed_by"], section["seats"] = team.Policy.Team, team.ID, signerNames(team.Recorded), seats
}
