package main

import (
	"context"
	"crypto/rand"
	"errors"
	"flag"
	"fmt"
	mathrand "math/rand/v2"
	"sync"
	"testing"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/client"
	"example.com/assent/cmd/assent/internal/harness"
)

var (
	crashRounds = flag.Int("crash.rounds", 8, "how often TestKillingTheVerifierLosesNothing kills it")
	crashSeed   = flag.Uint64("crash.seed", 1, "the seed of its choices")
)

// A crashWorker signs, revokes and spends, and notes what the verifier acknowledged.
type crashWorker struct {
	name   string
	world  *harness.World
	client *client.Client
	random *mathrand.Rand
	made   int
	// files holds true for an acknowledged signature and false for an acknowledged
	// revocation. A file whose last change went unanswered may be either, and is left out.
	files map[string]bool
	// uses counts the acknowledged spendings of each signed nonce.
	uses map[string]int
	// fresh lists the files that changed since the last restart.
	fresh []string
}

var crashCommand = api.Command{Args: []string{"true"}, Folder: "/", Program: api.File{Path: "/bin/true"}}

// briefly keeps the requests that faults cut off from adding up to the machine's limit in a long run.
var briefly = api.Asking{Seconds: 120}

func (k *crashWorker) step(ctx context.Context) error {
	k.made++
	if k.random.IntN(3) == 0 {
		return k.grantAndSpend(ctx)
	}
	path := fmt.Sprintf("/%s/%d.md", k.name, k.made)
	request, err := k.client.Agree(ctx, api.Agree{Asking: briefly, Files: []api.File{textFile(path, "text")}})
	if err != nil {
		return err
	}
	if err := k.world.Owner.Approve(request.URL); err != nil {
		return err
	}
	k.files[path], k.fresh = true, append(k.fresh, path)
	if _, err := k.client.Verify(ctx, []api.File{textFile(path, "text")}); err != nil || k.random.IntN(2) == 0 {
		return err
	}
	delete(k.files, path)
	if _, err = k.client.Revoke(ctx, api.Target{Path: path}); err == nil {
		k.files[path] = false
	}
	return err
}

func (k *crashWorker) grantAndSpend(ctx context.Context) error {
	nonce := make([]byte, 32)
	rand.Read(nonce)
	request, err := k.client.Exec(ctx, api.Exec{Asking: briefly, Command: crashCommand, Nonce: nonce})
	if err != nil {
		return err
	}
	if err := k.world.Owner.Approve(request.URL); err != nil {
		return err
	}
	k.uses[string(nonce)] = 0
	return k.spend(ctx, string(nonce))
}

func (k *crashWorker) spend(ctx context.Context, nonce string) error {
	_, err := k.client.Spend(ctx, approve.Bytes(nonce), crashCommand)
	if err == nil {
		k.uses[nonce]++
	}
	return err
}

func (k *crashWorker) audit(t *testing.T, paths []string) {
	for _, path := range paths {
		inForce, known := k.files[path]
		_, err := k.client.Verify(t.Context(), []api.File{textFile(path, "text")})
		if known && inForce {
			noError(t, err)
		} else if known {
			wantRefusal(t, err, approve.Revoked, "revoked")
		}
	}
	for nonce := range k.uses {
		// One that was never acknowledged as spent may be spent now; none may be lost or spent twice.
		if err := k.spend(t.Context(), nonce); err != nil {
			wantRefusal(t, err, approve.Expired, "has been used")
		}
		if k.uses[nonce] > 1 {
			t.Fatalf("a one-time grant was spent %d times", k.uses[nonce])
		}
	}
	clear(k.uses)
	k.fresh = nil
}

func TestKillingTheVerifierLosesNothing(t *testing.T) {
	t.Parallel()
	w := harness.Paired(t)
	workers := make([]*crashWorker, 4)
	for i := range workers {
		workers[i] = &crashWorker{name: fmt.Sprint("worker", i), world: w, random: mathrand.New(mathrand.NewPCG(*crashSeed, uint64(i))), files: map[string]bool{}, uses: map[string]int{}}
	}
	connect := func() {
		for _, k := range workers {
			var err error
			k.client, err = client.New(client.Config{Home: w.Home})
			noError(t, err)
		}
	}
	connect()
	random := mathrand.New(mathrand.NewPCG(*crashSeed, 99))
	for range *crashRounds {
		var group sync.WaitGroup
		working := make(chan struct{}, len(workers))
		for _, k := range workers {
			group.Go(func() {
				err := k.step(t.Context())
				for working <- struct{}{}; err == nil; {
					err = k.step(t.Context())
				}
				if refusal, ok := errors.AsType[*approve.Refusal](err); ok && refusal.Reason != approve.Unreachable {
					t.Errorf("refused under load: %s: %v", refusal.Reason, err)
				}
			})
		}
		<-working
		time.Sleep(time.Duration(random.IntN(60_000)) * time.Microsecond)
		w.Kill()
		group.Wait()
		w.Serve()
		w.Owner.HTTP.CloseIdleConnections()
		connect()
		for _, k := range workers {
			k.audit(t, k.fresh)
		}
	}
	for _, k := range workers {
		var all []string
		for path := range k.files {
			all = append(all, path)
		}
		k.audit(t, all)
	}
	w.Run("audit", "verify").Yes()
	size := w.Owner.Overview().Head.Size
	if t.Logf("%d kills, %d ledger entries", *crashRounds, size); size <= int64(*crashRounds) {
		t.Error("there was next to no load")
	}
}
