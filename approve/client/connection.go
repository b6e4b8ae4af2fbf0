package client

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	// Unlike encoding/json, this prepares only the fields that a body has, which is a twentieth of a whole check.
	json "github.com/go-json-experiment/json/v1"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/internal/eras"
)

const (
	// callTimeout outlasts a long poll, and the start of a verifier with a long ledger.
	callTimeout = 60 * time.Second
	// takeover outlasts the change from one leading verifier to the next.
	takeover  = 6 * time.Second
	maxAnswer = 128 << 20
)

// A connection carries calls to one verifier.
type connection struct {
	address   string
	base      string
	transport http.RoundTripper
	// eras is what the verifier last said of its clock, as a string.
	eras atomic.Value
}

func dial(address string) (*connection, error) {
	if socket, local := strings.CutPrefix(address, "unix:"); local {
		return &connection{address: address, base: "http://verifier", transport: socketTransport(socket)}, nil
	}
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" || parsed.User != nil || parsed.Scheme != "https" && (parsed.Scheme != "http" || parsed.Hostname() != "localhost") {
		return nil, api.Invalid("Give an address such as https://assent.example.org.", "%q is no verifier's address: it must be an https URL, or unix: and a path", address)
	}
	base := parsed.Scheme + "://" + parsed.Host
	return &connection{address: base, base: base, transport: http.DefaultTransport}, nil
}

// send makes one call, following no redirect. It returns the head that the answer names.
func (c *connection) send(ctx context.Context, method, path, authorization string, in, out any) (head string, err error) {
	response, body, err := c.exchange(ctx, method, path, authorization, in)
	for end := time.Now().Add(takeover); err == nil && (betweenLeaders(response.StatusCode, method, path) || isBusy(response)) && time.Now().Before(end); {
		pause(ctx, retryPause)
		response, body, err = c.exchange(ctx, method, path, authorization, in)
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
			return head, approve.Unverifiable.Refuse("Check that the address leads to a verifier of this version.", "the answer from %s is malformed: %v", c.address, err)
		}
		return head, nil
	}
	problem := &api.Error{Status: response.StatusCode}
	if json.Unmarshal(body, problem) != nil || problem.Message == "" {
		return "", c.notTheVerifier(response.StatusCode)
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

func (c *connection) exchange(ctx context.Context, method, path, authorization string, in any) (*http.Response, []byte, error) {
	var body bytes.Buffer
	if in != nil {
		encoder := json.NewEncoder(&body)
		encoder.SetEscapeHTML(false)
		if err := encoder.Encode(in); err != nil {
			return nil, nil, err
		}
	}
	timed, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	timed, stop := c.unlessFrozen(timed)
	defer stop()
	request, err := http.NewRequestWithContext(timed, method, c.base+path, &body)
	if err != nil {
		return nil, nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	if authorization != "" {
		request.Header.Set("Authorization", authorization)
	}
	response, err := c.transport.RoundTrip(request)
	var answer []byte
	if err == nil {
		defer response.Body.Close()
		answer, err = io.ReadAll(io.LimitReader(response.Body, maxAnswer))
	}
	switch {
	case err != nil && ctx.Err() != nil:
		return nil, nil, ctx.Err()
	case err != nil && errors.As(context.Cause(timed), new(frozenError)):
		return nil, nil, context.Cause(timed)
	case err != nil:
		return nil, nil, c.unreachable(err)
	}
	return response, answer, nil
}

func (c *connection) unreachable(cause error) error {
	if op, ok := errors.AsType[*net.OpError](cause); ok {
		cause = op.Err
	}
	if socket, local := strings.CutPrefix(c.address, "unix:"); local {
		return approve.Unreachable.Refuse("Start it with `assent service start`, or set everything up with `assent init`.", "the verifier does not answer at %s: %v", socket, cause)
	}
	return approve.Unreachable.Refuse("Check the network, and that the verifier is running.", "the verifier does not answer at %s: %v", c.address, cause)
}

func (c *connection) notTheVerifier(status int) error {
	if status >= http.StatusBadGateway && status <= http.StatusGatewayTimeout {
		return c.unreachable(fmt.Errorf("a proxy found no verifier behind it (HTTP status %d)", status))
	}
	return c.unreachable(fmt.Errorf("something else answered, with HTTP status %d", status))
}

func (c *connection) health(ctx context.Context) (api.Health, error) {
	response, body, err := c.exchange(ctx, http.MethodGet, "/healthz", "", nil)
	if err != nil {
		return api.Health{}, err
	}
	var health api.Health
	if json.Unmarshal(body, &health) != nil || health.Instance == "" {
		return api.Health{}, c.notTheVerifier(response.StatusCode)
	}
	return health, nil
}
