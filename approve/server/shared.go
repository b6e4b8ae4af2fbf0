package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/labstack/echo/v4"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/internal/datadir"
	"example.com/assent/approve/internal/seal"
	"example.com/assent/approve/internal/workers"
	"example.com/assent/webauthn"
)

// A Shared verifier is one of several on a PostgreSQL database. It stands by until it gets
// the database's lock, is a [Server] for as long as it holds that, and then stands by again.
type Shared struct {
	config Config
	folder *datadir.Shared
	log    *slog.Logger
	stop   context.CancelFunc
	jobs   sync.WaitGroup

	leader  atomic.Pointer[leadingServer]
	standby atomic.Pointer[api.Health]
}

type leadingServer struct {
	*Server
	// calls is held for reading by each call, and for good once the last has ended.
	calls sync.RWMutex
}

// drain reports whether every call has ended within a second, after which none begins.
func (l *leadingServer) drain() bool {
	for range 100 {
		if l.calls.TryLock() {
			return true
		}
		time.Sleep(10 * time.Millisecond)
	}
	return false
}

// NewShared is [New] for a folder of which [IsShared] holds. It returns once the ledger is verified.
func NewShared(config Config) (*Shared, error) {
	origin, _, err := webauthn.ParseOrigin(config.Origin)
	if err != nil {
		return nil, err
	}
	ctx, stop := context.WithCancel(context.Background())
	s := &Shared{config: config, log: cmp.Or(config.Log, slog.Default()), stop: stop}
	if s.folder, err = datadir.Share(ctx, config.Dir, s.log); err != nil {
		stop()
		return nil, public(err)
	}
	s.standby.Store(&api.Health{Status: "standby", Instance: seal.RandomID(), Origin: origin})
	settled := make(chan struct{})
	s.jobs.Go(func() { s.takeTurns(ctx, sync.OnceFunc(func() { close(settled) })) })
	<-settled
	return s, nil
}

// takeTurns calls settled whenever it has found out whether it leads.
func (s *Shared) takeTurns(ctx context.Context, settled func()) {
	var said string
	report := func(standing datadir.Standing) {
		health := *s.standby.Load()
		health.Status, health.Ledger, health.Refusal = "standby", standing.Ledger, nil
		if standing.Trouble != nil {
			health.Status, health.Refusal = "refusing", cannotLead(standing.Trouble)
		}
		s.standby.Store(&health)
		switch news := fmt.Sprint(standing.Trouble); {
		case news == said || ctx.Err() != nil:
		case standing.Trouble == nil:
			said = news
			s.log.Info("standing by, since another verifier leads")
		default:
			said = news
			s.log.Error("not ready to take over", "cause", standing.Trouble)
		}
		settled()
	}
	for {
		turn, err := s.folder.Await(ctx, report)
		if err != nil {
			return
		}
		if err := s.lead(ctx, turn, settled); err != nil {
			report(datadir.Standing{Trouble: err})
			workers.Wait(ctx, time.Second, nil, nil) // another verifier may do better
		} else {
			said = ""
		}
	}
}

func (s *Shared) lead(ctx context.Context, turn *datadir.Turn, settled func()) error {
	defer turn.Close()
	server, err := start(s.config, turn.Open, fence(turn.Confirm), s.sayLeader)
	if err != nil {
		return err
	}
	leader := &leadingServer{Server: server}
	s.leader.Store(leader)
	s.log.Info("leading")
	settled()
	select {
	case <-ctx.Done():
	case <-turn.Turn().Done():
		s.log.Warn("no longer leading", "cause", context.Cause(turn.Turn()))
	}
	s.leader.Store(nil)
	if err = leader.Close(); ctx.Err() == nil && leader.drain() {
		turn.StayWarm()
	}
	return err
}

// sayLeader answers a load balancer. Plain /healthz would hide a leader that refuses, which owners must still reach.
func (s *Shared) sayLeader(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		if c.Request().URL.Path != "/healthz" || !c.QueryParams().Has("leader") {
			return next(c)
		}
		health := *s.standby.Load()
		health.Status, health.Refusal = "leader", nil
		writeJSON(c.Response(), http.StatusOK, health)
		return nil
	}
}

// Handler is [Server.Handler].
func (s *Shared) Handler() http.Handler { return s.route((*Server).Handler, false) }

// SocketHandler is [Server.SocketHandler].
func (s *Shared) SocketHandler() http.Handler { return s.route((*Server).SocketHandler, true) }

var errStandby = &api.Error{
	Reason: approve.Unreachable, Message: "this verifier stands by, and only the one that leads answers",
	Next: "Call the verifiers through their proxy. If none leads, check their database; their logs say more.",
}

func cannotLead(cause error) *approve.Refusal {
	next := "Check that PostgreSQL is running, and that this host can reach it. The verifier keeps trying."
	if refusal, ok := errors.AsType[*approve.Refusal](cause); ok {
		next = refusal.Next
	}
	return approve.Unreachable.Refuse(next, "this verifier runs, but cannot lead: %v", cause)
}

// route tells only a local caller why this verifier cannot lead.
func (s *Shared) route(handler func(*Server) http.Handler, local bool) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		health := *s.standby.Load()
		if !local {
			health.Refusal = nil
		}
		switch leader := s.leader.Load(); {
		case leader != nil && leader.calls.TryRLock():
			defer leader.calls.RUnlock()
			handler(leader.Server).ServeHTTP(w, r)
		case r.URL.Path == "/healthz":
			writeJSON(w, http.StatusServiceUnavailable, health)
		case r.URL.Path == "/livez":
			w.WriteHeader(http.StatusNoContent)
		case health.Refusal != nil:
			writeJSON(w, http.StatusServiceUnavailable, &api.Error{Reason: health.Refusal.Reason, Message: health.Refusal.Message, Next: health.Refusal.Next})
		default:
			writeJSON(w, http.StatusServiceUnavailable, errStandby)
		}
	})
}

// Close gives up the lead, ends every waiting call and releases the folder.
func (s *Shared) Close() error {
	s.stop()
	s.jobs.Wait()
	return s.folder.Close()
}

// IsShared reports whether the records of a verifier's folder are in PostgreSQL.
func IsShared(dir string) bool { return datadir.IsShared(dir) }

// UseDatabase makes a stopped verifier's folder use the PostgreSQL database at a URL, as do
// [Backup], [Restore] and [Audit] from then on. It refuses a folder with records of its own.
func UseDatabase(dir, url string) error { return public(datadir.UseDatabase(dir, url)) }

// MoveToDatabase is [UseDatabase] for a folder with records, which it copies into the
// database. It returns their head, and the folder in which the SQLite file is kept.
func MoveToDatabase(dir, url string) (head approve.Head, aside string, err error) {
	head, aside, err = datadir.Move(dir, url)
	return head, aside, public(err)
}
