package server

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"example.com/assent/approve/server/internal/strangers"
)

func callFrom(s *Server, address, path, credential string, body io.Reader) int {
	request, answer := httptest.NewRequest(http.MethodPost, path, body), httptest.NewRecorder()
	request.RemoteAddr = address + ":1"
	request.Header.Set("Authorization", credential)
	s.Handler().ServeHTTP(answer, request)
	return answer.Code
}

// The clock is that of a bubble, in which a call takes no time and so costs strangers.LeastCost.
func TestAFloodGetsItsShareAndKeepsNoOtherAddressOut(t *testing.T) {
	for path, credential := range map[string]string{
		"/v1/revocations": "", "/v1/sessions": "Bearer forged", "/v1/receipt/redeem": "Link guessed", "/v1/requests/abc/decline": "Link guessed",
	} {
		synctest.Test(t, func(t *testing.T) {
			s := newServer(t)
			synctest.Wait()
			const span = 2 * time.Second
			var served, turnedAway atomic.Int64
			var flood sync.WaitGroup
			defer time.Sleep(time.Second) // the last turn ends
			for range 2 * strangers.MaxQueued {
				flood.Go(func() {
					for end := time.Now().Add(span); time.Now().Before(end); {
						if callFrom(s, "203.0.113.1", path, credential, strings.NewReader("{}")) == http.StatusTooManyRequests {
							turnedAway.Add(1)
						} else {
							served.Add(1)
						}
					}
				})
			}
			time.Sleep(span / 2)
			asked := time.Now()
			if got := callFrom(s, "203.0.113.2", "/v1/sessions/challenge", "", nil); got != http.StatusOK || time.Since(asked) > span/20 {
				t.Errorf("%s: another address got %d after %s", path, got, time.Since(asked))
			}
			flood.Wait()
			share := int64((strangers.MostCost + 2*strangers.Share) / strangers.LeastCost)
			if served.Load() < share/2 || served.Load() > share+2*strangers.MaxQueued || turnedAway.Load() == 0 {
				t.Errorf("%s: %d were served and %d turned away, want about %d and some", path, served.Load(), turnedAway.Load(), share)
			}
		})
	}
}

func TestASlowSenderHoldsUpNoOne(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newServer(t)
		body, rest := io.Pipe()
		var slow sync.WaitGroup
		slow.Go(func() { callFrom(s, "203.0.113.1", "/v1/revocations", "", body) })
		synctest.Wait()
		if got := callFrom(s, "203.0.113.1", "/v1/sessions/challenge", "", nil); got != http.StatusOK {
			t.Errorf("the next call got %d", got)
		}
		rest.Close()
		slow.Wait()
	})
}
