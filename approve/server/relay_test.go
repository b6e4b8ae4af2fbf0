package server

import (
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
)

func TestTheRelayCarriesOnlyThePagesCalls(t *testing.T) {
	s := newServer(t)
	strangers := []string{"/v1/machines", "/v1/receipt/redeem"}
	for _, r := range s.routes {
		answer := httptest.NewRecorder()
		relayed{s}.ServeHTTP(answer, httptest.NewRequest(r.verb, r.path, nil))
		want := r.roles&(anyone|link|session) == 0 || slices.Contains(strangers, r.path)
		if got := strings.Contains(answer.Body.String(), "the relay carries only"); got != want {
			t.Errorf("%s %s got %d %s", r.verb, r.path, answer.Code, answer.Body)
		}
	}
}
