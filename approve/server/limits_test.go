package server

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"testing"

	"example.com/assent/approve/server/internal/strangers"
)

func TestForwardedAddressesCountOnlyFromATrustedProxy(t *testing.T) {
	for name, c := range map[string]struct {
		proxies []netip.Prefix
		want    int
	}{
		"not configured": {nil, http.StatusTooManyRequests},
		"another proxy":  {[]netip.Prefix{netip.MustParsePrefix("192.0.2.0/24")}, http.StatusTooManyRequests},
		"this proxy":     {[]netip.Prefix{netip.MustParsePrefix("127.0.0.1/32")}, http.StatusForbidden},
	} {
		s, err := New(Config{Dir: t.TempDir(), Origin: "http://localhost:4747", TrustedProxies: c.proxies})
		if err != nil {
			t.Fatal(err)
		}
		var last int
		for i := range strangers.Burst + 1 {
			request := httptest.NewRequest(http.MethodPost, "/v1/machines", strings.NewReader("{}"))
			request.RemoteAddr = "127.0.0.1:1"
			request.Header.Set("X-Forwarded-For", fmt.Sprintf("203.0.113.%d", i))
			answer := httptest.NewRecorder()
			s.Handler().ServeHTTP(answer, request)
			last = answer.Code
		}
		if err := s.Close(); err != nil || last != c.want {
			t.Errorf("%s: status %d, want %d (%v)", name, last, c.want, err)
		}
	}
}

func TestHealthAndMetrics(t *testing.T) {
	s := newServer(t)
	for _, c := range [][2]string{{"/healthz", `"status":"unpaired"`}, {"/v1/nothing", "no such route"}, {"/metrics", "\nassent_answers_total{class=\"4xx\"} 1\n"}} {
		answer := httptest.NewRecorder()
		s.Handler().ServeHTTP(answer, httptest.NewRequest(http.MethodGet, c[0], nil))
		if !strings.Contains(answer.Body.String(), c[1]) {
			t.Errorf("%s answers %s", c[0], answer.Body)
		}
	}
}
