package main

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"example.com/assent/approve/client"
	"example.com/assent/cmd/assent/internal/harness"
)

// A liar stands between a CLI and its real verifier. It remembers each route's
// last yes, and can then give that, altered or not, in place of the truth.
type liar struct {
	mu    sync.Mutex
	yeses map[string][]byte
	alter func([]byte) []byte // nil while it is honest
}

func newLiar(t *testing.T, w *harness.World, routes ...string) (*liar, *harness.World) {
	l := &liar{yeses: map[string][]byte{}}
	proxy := &httputil.ReverseProxy{
		Rewrite: func(r *httputil.ProxyRequest) { r.Out.URL.Scheme, r.Out.URL.Host = "http", "verifier" },
		Transport: &http.Transport{DialContext: func(context.Context, string, string) (net.Conn, error) {
			return net.Dial("unix", client.SocketPath(w.Home))
		}},
		ModifyResponse: func(answer *http.Response) error {
			for _, route := range routes {
				if answer.Request.Method+" "+answer.Request.URL.Path == route {
					return l.answer(route, answer)
				}
			}
			return nil
		},
	}
	front := httptest.NewServer(proxy)
	t.Cleanup(front.Close)
	return l, w.With("ASSENT_VERIFIER=" + strings.Replace(front.URL, "127.0.0.1", "localhost", 1))
}

func (l *liar) answer(route string, answer *http.Response) error {
	body, err := io.ReadAll(answer.Body)
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.alter == nil && answer.StatusCode == http.StatusOK {
		l.yeses[route] = body
	} else if l.alter != nil {
		body, answer.StatusCode = l.alter(l.yeses[route]), http.StatusOK
	}
	answer.Header.Del("Content-Length")
	answer.Body, answer.ContentLength = io.NopCloser(bytes.NewReader(body)), -1
	return err
}

func (l *liar) lie(alter func([]byte) []byte) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.alter = alter
}

func replacing(pattern, with string) func([]byte) []byte {
	return func(body []byte) []byte { return regexp.MustCompile(pattern).ReplaceAll(body, []byte(with)) }
}

var (
	replayed = func(body []byte) []byte { return body }
	// forgeries turn a true yes into one without a valid proof.
	forgeries = []func([]byte) []byte{
		replacing(`(?s).+`, `{"status":"allowed"}`),
		replacing(`"proofs":\[[^\]]*\]`, `"proofs":[]`),
		replacing(`"signature":"........`, `"signature":"AAAAAAAA`),
		replacing(`"type":"passkey"`, `"type":"told"`),
		replacing(`"inclusion":\[[^\]]*\]`, `"inclusion":[]`),
	}
)

func TestAVerifierThatLiesIsNotBelieved(t *testing.T) {
	t.Parallel()
	wantNothingRan := func(t *testing.T, w *harness.World) {
		if _, err := os.Stat(filepath.Join(w.Dir, "ran")); err == nil {
			t.Fatal("the command ran")
		}
	}
	t.Run("verify", func(t *testing.T) {
		t.Parallel()
		l, w := newLiar(t, harness.Paired(t), "POST /v1/verify")
		w.Write("a.md", "text")
		w.Write("copy.md", "text")
		w.Signed("agree", "a.md")
		for _, forge := range forgeries {
			l.lie(forge)
			w.Run(words("verify a.md -- touch ran")...).Refused("unverifiable")
		}
		l.lie(replayed)
		w.Run("verify", "a.md").Yes()
		w.Run(words("verify copy.md -- touch ran")...).Refused("unverifiable")
		w.Write("a.md", "other text")
		w.Run(words("verify a.md -- touch ran")...).Refused("unverifiable")
		wantNothingRan(t, w)
	})
	t.Run("exec", func(t *testing.T) {
		t.Parallel()
		l, w := newLiar(t, harness.Paired(t), "POST /v1/commands", "POST /v1/commands/spend")
		w.Signed(words("exec -- mkdir ran")...)
		noError(t, os.Remove(filepath.Join(w.Dir, "ran")))
		for _, forge := range append(forgeries, replayed) {
			l.lie(func(body []byte) []byte {
				var request struct{ URL string }
				if json.Unmarshal(body, &request); request.URL != "" { //nolint:errcheck // only a request has a URL
					return []byte(`{"state":"signed"}`)
				}
				return forge(body)
			})
			w.Run(words("exec -- mkdir ran")...).Refused("unverifiable")
		}
		wantNothingRan(t, w)
	})
	t.Run("run", func(t *testing.T) {
		t.Parallel()
		l, w := newLiar(t, harness.Paired(t), "GET /v1/team")
		const team = "version: 1\nteam: shop\nseats:\n  builder: {lab: anthropic, contain: false, launch: [touch, %s]}\n"
		w.Write("assent.yaml", strings.Replace(team, "%s", "agreed", 1))
		w.Signed("agree")
		w.Run("run", "builder").Yes()
		for _, forge := range forgeries {
			l.lie(forge)
			w.Run("run", "builder").Refused("unverifiable")
		}
		l.lie(replayed)
		w.Write("assent.yaml", strings.Replace(team, "%s", "ran", 1))
		w.Run("run", "builder").Refused("changed")
		wantNothingRan(t, w)
	})
}
