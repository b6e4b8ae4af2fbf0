package status

import (
	"context"

	"example.com/assent/approve/api"
	"example.com/assent/approve/client"
	"example.com/assent/cmd/assent/internal/cli"
	"example.com/assent/cmd/assent/internal/projects"
)

func Runs(ctx context.Context, a *cli.App, c *client.Client, line cli.Object) error {
	seats, err := c.SeatsAtWork(ctx)
	if line["seats"] = seats; err != nil || len(seats) == 0 {
		return err
	}
	a.Print("\n%s", cli.Paint(cli.Bold, "Seats"))
	for _, seat := range seats {
		switch {
		case seat.Stopped, seat.Revoked:
			a.Print("  Agent %s in %s: %s. Its actions are refused, but it may still be running", seat.Seat, seat.Team, cli.Paint(cli.Red, halt(seat)))
		case seat.State == api.Running:
			a.Print("  Agent %s in %s: %s, %s, since %s (run %s)", seat.Seat, seat.Team, cli.Paint(cli.Green, "running"), containment(seat.Contained), cli.ClockTime(seat.Started), seat.Run)
		case seat.State == api.Silent:
			a.Print("  Agent %s in %s: %s since %s (run %s). Its actions are refused, but it may still be running", seat.Seat, seat.Team, cli.Paint(cli.Red, "out of touch"), cli.ClockTime(seat.Heard), seat.Run)
		default:
			a.Print("  Agent %s in %s: %s, last at %s. It was started outside Assent, so a stop refuses its actions but cannot end it", seat.Seat, seat.Team, cli.Paint(cli.Yellow, "checked, not contained"), cli.ClockTime(seat.Heard))
		}
		a.Print("    %s", cli.Paint(cli.Dim, seat.Checkout))
	}
	return nil
}

// seatStatus is all that a seat is told: its own team.
func seatStatus(ctx context.Context, a *cli.App, c *client.Client) error {
	p, err := projects.Enclosing()
	if err != nil {
		return err
	}
	// A token that no longer holds is a refusal, not a line in a report.
	if _, err := c.Team(ctx, p.Folder); err != nil {
		return err
	}
	line := cli.Object{"status": "ok"}
	if err := Teams(ctx, a, c, line); err != nil {
		return err
	}
	a.Emit(line)
	return nil
}

func halt(seat api.SeatAtWork) string {
	if seat.Stopped {
		return "stopped"
	}
	return "revoked"
}

func containment(contained bool) string {
	if contained {
		return "contained"
	}
	return "not contained"
}
