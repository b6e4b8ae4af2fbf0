package network_test

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strconv"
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

func TestALargeAnswerArrivesWholeOrFails(t *testing.T) {
	content := make([]byte, 9<<20+1)
	rand.Read(content)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Length", strconv.Itoa(len(content)))
		sent, _ := strconv.Atoi(r.URL.RawQuery)
		_, _ = w.Write(content[:sent])
	}))
	defer server.Close()
	proxy := &network.Proxy{Door: openDoor{}, List: grants.Network{Hosts: []string{server.Listener.Addr().String()}}}
	web := httptest.NewServer(proxy.HTTP())
	defer web.Close()
	client := &http.Client{Transport: &http.Transport{Proxy: http.ProxyURL(&url.URL{Scheme: "http", Host: web.Listener.Addr().String()})}}
	for _, sent := range []int{len(content), len(content), 100, len(content) - 1, len(content)} {
		for _, method := range []string{http.MethodHead, http.MethodGet} {
			request, _ := http.NewRequestWithContext(t.Context(), method, fmt.Sprint(server.URL, "?", sent), nil)
			answer, err := client.Do(request)
			if err != nil {
				t.Fatal(err)
			}
			got, err := io.ReadAll(answer.Body)
			answer.Body.Close()
			if method == http.MethodGet && (!bytes.Equal(got, content[:sent]) || (err == nil) != (sent == len(content))) {
				t.Errorf("of %d bytes %d came: %v", sent, len(got), err)
			}
		}
	}
}
