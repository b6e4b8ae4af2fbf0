package harness

import (
	"context"

	"example.com/assent/approve/api"
	"example.com/assent/approve/client"
	"example.com/assent/cmd/assent/internal/project"
	"example.com/assent/cmd/assent/internal/seat/launch"
)

// Seat starts a run of a seat of the agreed team in Dir, with no process, and
// returns the world as that seat has it. The run is watched until the test ends.
func (w *World) Seat(name string) *World {
	w.t.Helper()
	ctx, cancel := context.WithCancel(context.Background())
	w.t.Cleanup(cancel)
	c, err := client.New(client.Config{Home: w.Home})
	must(w.t, err)
	p, err := project.Nearest(w.Dir)
	must(w.t, err)
	team, err := c.Team(ctx, p.Folder)
	must(w.t, err)
	run, err := c.StartRun(ctx, api.StartRun{Project: p.Folder, Checkout: p.Checkout, Seat: name, Agreement: team.ID})
	must(w.t, err)
	go launch.Watch(ctx, c, run.ID, Patience) //nolint:errcheck // the token's next use tells why the run ended
	return w.With("ASSENT_SEAT_TOKEN=" + run.Token)
}
