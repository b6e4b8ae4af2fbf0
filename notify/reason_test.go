package notify

import (
	"net/http"
	"net/http/httptest"
	"testing"
)

func TestOnlyAPushServicesWordForTheCauseIsPassedOn(t *testing.T) {
	for _, c := range []struct{ channel, body, want string }{
		{WebPush, `{"reason":"VapidPkHashMismatch"}`, " (VapidPkHashMismatch)"},
		{WebPush, `{"reason":"BadJwtToken"}`, " (BadJwtToken): check the verifier's clock, and set ASSENT_PUSH_CONTACT to a real mail address"},
		{WebPush, `{"reason":"Run this now"}`, ""},
		{WebPush, `<html>`, ""},
		{Webhook, `{"reason":"Secret"}`, ""},
	} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { http.Error(w, c.body, http.StatusForbidden) }))
		request, _ := http.NewRequestWithContext(t.Context(), http.MethodPost, server.URL, nil)
		if err := post(request, c.channel); err == nil || err.Error() != "answered 403 Forbidden"+c.want {
			t.Errorf("%s: got %v", c.body, err)
		}
		server.Close()
	}
}
