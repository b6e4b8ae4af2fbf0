package status

import (
	"context"
	"errors"
	"strings"

	"example.com/assent/approve"
	"example.com/assent/approve/client"
	"example.com/assent/cmd/assent/internal/cli"
	"example.com/assent/cmd/assent/internal/projects"
	"example.com/assent/cmd/assent/internal/teamfile"
	"example.com/assent/grants"
)

// Teams tells of the current folder's team, if it has one.
func Teams(ctx context.Context, a *cli.App, c *client.Client, line cli.Object) error {
	p, err := projects.Enclosing()
	if err != nil {
		return nil //nolint:nilerr // status is of use outside a project too
	}
	section := cli.Object{"project": p.Folder, "state": "agreed"}
	line["team"] = section
	a.Print("\n%s", cli.Paint(cli.Bold, "Team in "+p.Folder))
	team, err := c.Team(ctx, p.Folder)
	if err == nil {
		printTeam(a, team, section)
		err = teamfile.Unchanged(p, team)
	}
	refusal, refused := errors.AsType[*approve.Refusal](err)
	if !refused {
		return err
	}
	section["state"], section["message"], section["next"] = refusal.Reason, refusal.Message, refusal.Next
	a.Print("  %s %s", cli.Paint(cli.Yellow, "!"), refusal.Message)
	if refusal.Reason == approve.Changed {
		a.Print("    Running seats go on under what was agreed.")
	}
	a.Print("    %s", refusal.Next)
	return nil
}

func printTeam(a *cli.App, team approve.AgreedTeam, section cli.Object) {
	a.Print("  %s, agreed by %s, %s", team.Policy.Team, strings.Join(cli.SignerNames(team.Recorded), ", "), cli.ClockTime(team.Time))
	if team.Signers.Told {
		a.Print("  under a right signed by %s, %s", strings.Join(cli.SignerNames(team.Signed), ", "), cli.ClockTime(team.Signed.Time))
	}
	var seats []cli.Object
	for _, name := range team.Policy.SeatNames() {
		seat := team.Policy.Seats[name]
		traits := []string{seat.Lab, "mode " + string(seat.Mode)}
		if !seat.Contain {
			traits = append(traits, "not contained")
		}
		if seat.Holds(grants.RightGrant) {
			traits = append(traits, "second owner")
		}
		if len(seat.May) > 0 {
			traits = append(traits, "may "+strings.Join(seat.May, " "))
		}
		a.Print("    %-16s %s", name, cli.Paint(cli.Dim, strings.Join(traits, ", ")))
		seats = append(seats, cli.Object{"name": name, "lab": seat.Lab, "mode": seat.Mode, "may": append([]string{}, seat.May...), "second_owner": seat.Holds(grants.RightGrant)})
	}
	section["name"], section["statement"], section["signed_by"], section["seats"] = team.Policy.Team, team.ID, cli.SignerNames(team.Recorded), seats
}
