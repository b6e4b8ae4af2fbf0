package main

import (
	"context"

	"example.com/assent/approve/api"
	"example.com/assent/approve/client"
)

func (a *app) runStatus(ctx context.Context, c *client.Client, line object) error {
	seats, err := c.SeatsAtWork(ctx)
	if line["seats"] = seats; err != nil || len(seats) == 0 {
		return err
	}
	a.print("\n%s", paint(bold, "Seats"))
	for _, seat := range seats {
		switch seat.State {
		case api.Running:
			a.print("  %s of %s: %s, %s, since %s (run %s)", seat.Seat, seat.Team, paint(green, "running"), containment(seat.Contained), clockTime(seat.Started), seat.Run)
		case api.Silent:
			a.print("  %s of %s: %s since %s; its token is refused (run %s)", seat.Seat, seat.Team, paint(red, "silent"), clockTime(seat.Heard), seat.Run)
		default:
			a.print("  %s of %s: %s, last at %s; a stop refuses its actions but cannot end it", seat.Seat, seat.Team, paint(yellow, "only hooked"), clockTime(seat.Heard))
		}
		a.print("    %s", paint(dim, seat.Checkout))
	}
	return nil
}

// seatStatus is all that a seat is told: its own team.
func (a *app) seatStatus(ctx context.Context, c *client.Client) error {
	p, err := enclosingProject()
	if err != nil {
		return err
	}
	// A token that no longer holds is a refusal, not a line in a report.
	if _, err := c.Team(ctx, p.Folder); err != nil {
		return err
	}
	line := object{"status": "ok"}
	if err := a.teamStatus(ctx, c, line); err != nil {
		return err
	}
	a.emit(line)
	return nil
}

func containment(contained bool) string {
	if contained {
		return "contained"
	}
	return "not contained"
}
