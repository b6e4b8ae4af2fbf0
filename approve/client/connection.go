package client

import (
	"context"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	json "github.com/go-json-experiment/json/v1"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/client/internal/carrier"
	"example.com/assent/approve/internal/eras"
)

// takeover outlasts the change from one leading verifier to the next.
const takeover = 6 * time.Second

// A connection carries calls to one verifier.
type connection struct {
	carrier.Carrier
	// eras is what the verifier last said of its clock, as a string.
	eras atomic.Value
}

func dial(address string) (*connection, error) {
	if socket, local := strings.CutPrefix(address, "unix:"); local {
		return &connection{Carrier: carrier.OverSocket(socket)}, nil
	}
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" || parsed.User != nil || parsed.Scheme != "https" && (parsed.Scheme != "http" || parsed.Hostname() != "localhost") {
		return nil, api.Invalid("Give an address such as https://assent.example.org.", "%q is no verifier's address: it must be an https URL, or unix: and a path", address)
	}
	return &connection{Carrier: carrier.OverNetwork(parsed.Scheme + "://" + parsed.Host)}, nil
}

// send makes one call, following no redirect. It returns the head that the answer names.
func (c *connection) send(ctx context.Context, method, path, authorization string, in, out any) (head string, err error) {
	response, body, err := c.Exchange(ctx, method, path, authorization, in)
	for end := time.Now().Add(takeover); err == nil && (betweenLeaders(response.StatusCode, method, path) || isBusy(response)) && time.Now().Before(end); {
		pause(ctx, retryPause)
		response, body, err = c.Exchange(ctx, method, path, authorization, in)
	}
	if err != nil {
		return "", err
	}
	head = response.Header.Get(api.HeadHeader)
	if text := response.Header.Get(eras.Header); text != "" {
		c.eras.Store(text)
	}
	if response.StatusCode == http.StatusOK {
		if err := json.Unmarshal(body, out); err != nil {
			return head, approve.Unverifiable.Refuse("Check that the address leads to a verifier of this version.", "the answer from %s is malformed: %v", c.Address, err)
		}
		return head, nil
	}
	problem := &api.Error{Status: response.StatusCode}
	if json.Unmarshal(body, problem) != nil || problem.Message == "" {
		return "", c.NotTheVerifier(response.StatusCode)
	}
	return head, problem
}

// isBusy reports whether a call without a credential found no turn.
func isBusy(response *http.Response) bool {
	return response.StatusCode == http.StatusTooManyRequests && response.Header.Get("Retry-After") == "1"
}

// betweenLeaders reports whether a standby or a proxy answered, and the call can be made again.
// After a 502 the call may have taken effect, but a check that is counted twice only allows less.
func betweenLeaders(status int, method, path string) bool {
	return status == http.StatusServiceUnavailable || status == http.StatusBadGateway && (method == http.MethodGet || path == "/v1/check" || path == "/v1/verify")
}
