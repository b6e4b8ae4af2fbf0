package doctor

import (
	"context"
	"strings"

	"example.com/assent/cmd/assent/internal/seat/contain"
	"example.com/assent/cmd/assent/internal/seat/wayout"
)

// probeNetwork tries a closed network, if an agreed seat has one and a sandbox starts at all.
func (e *examination) probeNetwork(ctx context.Context) {
	if len(e.seats.Open) > 0 {
		e.gaps.Network = Gap{"These seats are agreed with an open network: " + strings.Join(e.seats.Open, ", ") + ".",
			"Add `network: []` to each in the team file, and run `assent agree`."}
	}
	if e.seats.Agreed == len(e.seats.Open)+len(e.seats.Uncontained) || contain.Probe(ctx).Problem != "" {
		return
	}
	check := Check{"network", OK, "A trial seat reached only what its list named, and never held the lab's key.", ""}
	if err := wayout.Probe(ctx); err != nil {
		check = Check{"network", Problem, "A trial seat with a closed network failed. " + sentence(err),
			"Allow bwrap to make network namespaces: in its AppArmor profile on Ubuntu, or in the settings of the container that this runs in."}
		e.gaps.Network = Gap{check.Message, check.Next}
	}
	e.checks = append(e.checks, check)
}
