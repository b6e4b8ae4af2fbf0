package server

import (
	"context"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"example.com/assent/approve/internal/ledger"
	"example.com/assent/approve/server/internal/monitor"
)

func TestALongJobIsASignOfLifeAndAStuckLockIsNot(t *testing.T) {
	s, err := New(Config{Dir: t.TempDir(), Origin: "https://assent.example.org", Log: slog.New(slog.DiscardHandler)})
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	answers := func(within time.Duration) bool {
		ctx, cancel := context.WithTimeout(t.Context(), within)
		defer cancel()
		s.Handler().ServeHTTP(httptest.NewRecorder(), httptest.NewRequestWithContext(ctx, http.MethodGet, "/livez", nil))
		return ctx.Err() == nil
	}
	s.verifier.Ledger.Update(func(*ledger.Update) {
		if answers(2 * monitor.BusyLook) {
			t.Error("it gave a sign of life though its lock is stuck")
		}
		// The job may begin only after the question.
		time.AfterFunc(monitor.BusyLook, func() { t.Cleanup(s.verifier.Ledger.BeBusy()) })
		if !answers(time.Minute) {
			t.Error("it gave no sign of life during a long job")
		}
	})
}
