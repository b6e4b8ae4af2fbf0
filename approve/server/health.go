package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	"github.com/labstack/echo/v4"

	"example.com/assent/approve/api"
	"example.com/assent/approve/internal/fold"
	"example.com/assent/approve/internal/ledger"
)

// answerCounts counts answers by the first digit of their status.
type answerCounts [6]atomic.Int64

func (a *answerCounts) count(status int) { a[min(status/100, len(a)-1)].Add(1) }

// whyRefusing says why no check would get a yes, or nil.
func (s *Server) whyRefusing() (err error) {
	s.verifier.Ledger.View(func(v *ledger.View) {
		if _, restored := v.Restored(); restored {
			err = fold.ErrRestored()
		}
		err = cmp.Or(v.Usable(), err)
	})
	if err != nil {
		return err
	}
	return s.verifier.Activity.Writable()
}

// busyLook is how often a wait for the locks looks whether a long job has them.
const busyLook = 250 * time.Millisecond

// live answers unless the verifier is stuck. It takes the locks that a check
// would, the database's too, but does not wait for a job that is known to be long.
func (s *Server) live(c echo.Context) error {
	s.awaitLocks(c.Request().Context())
	c.Response().Header().Set("Cache-Control", "no-store")
	return c.NoContent(http.StatusNoContent)
}

func (s *Server) awaitLocks(ctx context.Context) {
	for !s.verifier.Ledger.Busy() {
		select {
		case <-time.After(busyLook):
		case <-ctx.Done():
			return
		case <-s.locks.DoChan("", s.takeLocks):
			return
		}
	}
}

func (s *Server) takeLocks() (any, error) {
	s.verifier.Activity.Extent()
	return nil, s.whyRefusing()
}

// health says whether a check would work.
func (s *Server) health(c echo.Context) error {
	health, status := api.Health{Status: "ok", Instance: s.instance, Origin: s.verifier.Origin, Relay: s.relayState(c)}, http.StatusOK
	s.verifier.Ledger.View(func(v *ledger.View) {
		if health.Ledger = v.Authority().Ledger(); v.Head().Size == 0 {
			health.Status = "unpaired"
		}
	})
	if err := s.whyRefusing(); err != nil {
		if health.Status, status = "refusing", http.StatusServiceUnavailable; isLocal(c) {
			errors.As(err, &health.Refusal)
		}
	}
	c.Response().Header().Set("Cache-Control", "no-store")
	return c.JSON(status, health)
}

// metrics is open to anyone, so it holds totals and no names.
func (s *Server) metrics(c echo.Context) error {
	var text strings.Builder
	describe := func(name, kind, help string) {
		fmt.Fprintf(&text, "# HELP %s %s\n# TYPE %s %s\n", name, help, name, kind)
	}
	gauge := func(name, help string, value int64) {
		describe(name, "gauge", help)
		fmt.Fprintf(&text, "%s %d\n", name, value)
	}
	var sound int64
	var entries int64
	var open int
	s.verifier.Ledger.View(func(v *ledger.View) {
		entries, open = v.Head().Size, s.verifier.Requests.Count(v)
	})
	if s.whyRefusing() == nil {
		sound = 1
	}
	gauge("assent_sound", "0 while the verifier refuses everything.", sound)
	gauge("assent_ledger_entries", "Entries in the signed record.", entries)
	gauge("assent_open_requests", "Requests that wait for a signature.", int64(open))
	describe("assent_answers_total", "counter", "API answers, by class of HTTP status.")
	for _, class := range []int{2, 4, 5} {
		fmt.Fprintf(&text, "assent_answers_total{class=\"%dxx\"} %d\n", class, s.answers[class].Load())
	}
	return c.Blob(http.StatusOK, "text/plain; version=0.0.4; charset=utf-8", []byte(text.String()))
}
