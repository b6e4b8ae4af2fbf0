package server

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"

	"github.com/labstack/echo/v4"
)

// answerCounts counts answers by the first digit of their status.
type answerCounts [6]atomic.Int64

func (a *answerCounts) count(status int) { a[min(status/100, len(a)-1)].Add(1) }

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
	if s.verifier.Health().Status != "refusing" {
		sound = 1
	}
	entries, open := s.verifier.Counts()
	gauge("assent_sound", "0 while the verifier refuses everything.", sound)
	gauge("assent_ledger_entries", "Entries in the ledger.", entries)
	gauge("assent_open_requests", "Requests that wait for a signature.", int64(open))
	describe("assent_answers_total", "counter", "API answers, by class of HTTP status.")
	for _, class := range []int{2, 4, 5} {
		fmt.Fprintf(&text, "assent_answers_total{class=\"%dxx\"} %d\n", class, s.answers[class].Load())
	}
	return c.Blob(http.StatusOK, "text/plain; version=0.0.4; charset=utf-8", []byte(text.String()))
}
