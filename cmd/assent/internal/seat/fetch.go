package seat

import (
	"context"
	"slices"

	"example.com/assent/approve"
	"example.com/assent/cmd/assent/internal/seat/outside"
)

// fetch serves the seat's git from a remote that the owner had configured when the run began.
func (r *run) fetch(ctx context.Context, session *outside.Session) error {
	current, err := r.machine.WatchRun(ctx, r.ID, 0)
	if err != nil {
		return err
	}
	name := session.Fetch.Remote
	address, known := r.sandbox.Remotes[name]
	if !known || !current.Seat.MayFetch(name) {
		return approve.NotListed.Refuse("Ask the owner to fetch it.", "%.100q is not a remote that %s may fetch from", name, r.Name)
	}
	session.EndWithCaller()
	return outside.Download(ctx, r.outsideSeat(), address, session.Fetch.Wants, session.Stdout, session.Stderr)
}

func (r *run) outsideSeat() outside.Seat {
	writable := slices.Concat(r.sandbox.Writable, r.spec.Written, []string{r.spec.Folder})
	return outside.Seat{Repository: r.sandbox.Repository, Writable: writable, Scratch: r.folder.Path}
}
