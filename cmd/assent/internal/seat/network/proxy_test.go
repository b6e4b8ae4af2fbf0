package network_test

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"net/url"
	"testing"

	"example.com/assent/cmd/assent/internal/seat/network"
	"example.com/assent/grants"
)

// A doorFunc refuses with the error that it returns.
type doorFunc func(target string) error

func (d doorFunc) Admit(ctx context.Context, _ grants.Kind, target string) (context.Context, func(), error) {
	return ctx, func() {}, d(target)
}

func TestANameIsNotTakenForTheOneThatItResembles(t *testing.T) {
	proxy := &network.Proxy{Door: doorFunc(func(target string) error {
		t.Errorf("the door was asked about %s", target)
		return errors.New("no")
	})}
	answer := httptest.NewRecorder()
	proxy.HTTP().ServeHTTP(answer, httptest.NewRequestWithContext(t.Context(), http.MethodGet, "http://lİsted.invalid/", nil))
	if answer.Code != http.StatusForbidden {
		t.Errorf("%d %s", answer.Code, answer.Body)
	}
}

func TestASessionThatAKeyOpensStaysOutside(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Set-Cookie", "session=owner") }))
	defer server.Close()
	proxy, answer := &network.Proxy{Door: doorFunc(func(string) error { return nil })}, httptest.NewRecorder()
	proxy.PassWithKey(answer, httptest.NewRequestWithContext(t.Context(), http.MethodGet, "/", nil), &url.URL{Scheme: "http", Host: server.Listener.Addr().String()})
	if answer.Code != http.StatusOK || answer.Header().Get("Set-Cookie") != "" {
		t.Errorf("%d %v", answer.Code, answer.Header())
	}
}
