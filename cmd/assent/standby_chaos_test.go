package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"maps"
	mathrand "math/rand/v2"
	"slices"
	"sync"
	"syscall"
	"testing"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/client"
	"example.com/assent/cmd/assent/internal/harness"
)

var (
	chaosRounds = flag.Int("chaos.rounds", 6, "how many faults TestChaosLosesNothing causes")
	chaosSeed   = flag.Uint64("chaos.seed", 1, "the seed of its choices")
)

// A fault returns how long it took until a verifier led again, not counting the database's own restart.
type fault struct {
	name  string
	cause func(f *fleet, leader int) time.Duration
}

var faults = []fault{
	{"kill the leader", func(f *fleet, leader int) time.Duration {
		defer f.start(leader)
		return f.takeover(leader, f.verifiers[leader].Kill)
	}},
	{"freeze the leader", func(f *fleet, leader int) time.Duration {
		process := f.verifiers[leader].Verifier
		defer process.Signal(syscall.SIGCONT)
		return f.takeover(leader, func() { process.Signal(syscall.SIGSTOP) })
	}},
	{"restart the database", func(f *fleet, _ int) time.Duration { return f.restartDatabase(syscall.SIGINT) }},
	{"crash the database", func(f *fleet, _ int) time.Duration { return f.restartDatabase(syscall.SIGQUIT) }},
}

func (f *fleet) takeover(leader int, end func()) time.Duration {
	began := time.Now()
	end()
	harness.Eventually(f.t, "the standby leads", func() bool { return f.leads(1 - leader) })
	return time.Since(began)
}

func (f *fleet) restartDatabase(signal syscall.Signal) time.Duration {
	f.database.Stop(signal)
	f.database.Start()
	back := time.Now()
	harness.Eventually(f.t, "a verifier leads", func() bool { return f.leads(0) || f.leads(1) })
	return time.Since(back)
}

func TestChaosLosesNothing(t *testing.T) {
	t.Parallel()
	f := newFleet(t)
	workers := make([]*crashWorker, 4)
	for i := range workers {
		c, err := client.New(client.Config{Home: f.machine.Home})
		noError(t, err)
		workers[i] = &crashWorker{
			name: fmt.Sprint("worker", i), world: f.machine, client: c, random: mathrand.New(mathrand.NewPCG(*chaosSeed, uint64(i))), files: map[string]bool{}, uses: map[string]int{},
		}
	}
	random := mathrand.New(mathrand.NewPCG(*chaosSeed, 99))
	took := map[string]samples{}
	var order []int
	for round := range *chaosRounds {
		if len(order) == 0 {
			order = random.Perm(len(faults))
		}
		fault, leader := faults[order[0]], f.settle()
		order = order[1:]
		stop := keepWorking(t, workers)
		time.Sleep(time.Duration(random.IntN(60_000)) * time.Microsecond)
		took[fault.name] = append(took[fault.name], fault.cause(f, leader))
		f.awaitLeader()
		stop()
		f.settle()
		for _, k := range workers {
			k.audit(t, k.fresh)
		}
		if t.Failed() {
			t.Fatalf("in round %d, which was to %s", round+1, fault.name)
		} else if (round+1)%25 == 0 {
			t.Logf("%d rounds", round+1)
		}
	}
	for _, k := range workers {
		k.audit(t, slices.Collect(maps.Keys(k.files)))
	}
	f.verifiers[0].Run("audit", "verify").Yes()
	for name, times := range took {
		t.Logf("%s: %d times; a verifier led again after %.0f ms (median), and at most %.0f ms", name, len(times), times.median(), times.quantile(1))
	}
	size := f.machine.Owner.Overview().Head.Size
	if t.Logf("%d rounds, %d ledger entries", *chaosRounds, size); size <= 2*int64(*chaosRounds) {
		t.Error("there was next to no load")
	}
}

// settle waits until one verifier leads, the other is ready, and the proxy calls only the first.
func (f *fleet) settle() (leader int) {
	inARow := 0
	harness.Eventually(f.t, "the verifiers settle", func() bool {
		health, _ := healthAt(f.origin + "/healthz")
		if inARow++; health.Status != "ok" {
			inARow = 0
		}
		return inARow == 3
	})
	leader = f.awaitLeader()
	f.awaitStatus(1-leader, "standby")
	return leader
}

// keepWorking returns once the load is under way. Calls may fail meanwhile, but only for want of a verifier.
func keepWorking(t *testing.T, workers []*crashWorker) (stop func()) {
	going, end := context.WithCancel(t.Context())
	var group sync.WaitGroup
	working := make(chan struct{})
	started := sync.OnceFunc(func() { close(working) })
	for _, k := range workers {
		group.Go(func() {
			for going.Err() == nil {
				err := k.step(t.Context())
				if refusal, ok := errors.AsType[*approve.Refusal](err); ok && refusal.Reason != approve.Unreachable {
					t.Errorf("refused under load: %s: %v", refusal.Reason, err)
				}
				if started(); err != nil {
					time.Sleep(50 * time.Millisecond)
				}
			}
		})
	}
	<-working
	return func() { end(); group.Wait() }
}
