package seat

import (
	"context"

	"example.com/assent/approve/client"
	"example.com/assent/cmd/assent/internal/seat/admission"
	"example.com/assent/cmd/assent/internal/seat/bridge"
	"example.com/assent/cmd/assent/internal/seat/wayout"
)

// Closed reports whether the proxy is the seat's only way out.
func (s *Seat) Closed() bool { return s.Contained && s.team.Policy.Seats[s.Name].Network != nil }

// connect fits the sandbox with its way out, which is served while allowed lasts. The bridge is nil if the network is open.
func (r *run) connect(allowed context.Context) (*bridge.Bridge, error) {
	if !r.Contained {
		return nil, nil //nolint:nilnil // no bridge is needed
	}
	if !r.Closed() {
		wayout.Open(&r.spec, r.frontend.Warn)
		return nil, nil //nolint:nilnil // likewise
	}
	asSeat, err := client.New(client.Config{Home: r.spec.StateFolder, Verifier: r.machine.Verifier(), Token: r.Token})
	if err != nil {
		return nil, err
	}
	r.door = admission.New(allowed, asSeat, r.spec.Checkout, r.frontend.Connecting)
	ports, err := wayout.Close(&r.spec, *r.team.Policy.Seats[r.Name].Network, r.door, r.machine.Verifier(), r.frontend.Warn)
	if err != nil {
		return nil, err
	}
	return ports.Serve(allowed, func(port uint16, err error) {
		r.frontend.Warn("You cannot reach port %d of %s in this run: %v.", port, r.Name, err)
	})
}
