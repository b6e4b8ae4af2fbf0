// Package carrier takes a call to a verifier and brings the answer back, or says why none came.
// What an answer means, and whether to believe it, is for the client.
package carrier

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"time"

	// Unlike encoding/json, this prepares only the fields that a body has, which is a twentieth of a whole check.
	json "github.com/go-json-experiment/json/v1"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
)

const (
	// callTimeout outlasts a long poll, and the start of a verifier with a long ledger.
	callTimeout = 60 * time.Second
	maxAnswer   = 128 << 20
)

// A Carrier reaches one verifier. It follows no redirect.
type Carrier struct {
	// Address is an origin, or "unix:" and a path.
	Address   string
	base      string
	transport http.RoundTripper
}

// OverSocket reaches the verifier at a Unix socket.
func OverSocket(path string) Carrier {
	return Carrier{Address: "unix:" + path, base: "http://verifier", transport: socketTransport(path)}
}

// OverNetwork reaches the verifier at an origin.
func OverNetwork(origin string) Carrier {
	return Carrier{Address: origin, base: origin, transport: http.DefaultTransport}
}

// Exchange makes one call, and returns the whole answer whatever its status.
func (c *Carrier) Exchange(ctx context.Context, method, path, authorization string, in any) (*http.Response, []byte, error) {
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

func (c *Carrier) unreachable(cause error) error {
	if op, ok := errors.AsType[*net.OpError](cause); ok {
		cause = op.Err
	}
	if socket, local := strings.CutPrefix(c.Address, "unix:"); local {
		return approve.Unreachable.Refuse("Start it with `assent service start`, or set everything up with `assent init`.", "the verifier does not answer at %s: %v", socket, cause)
	}
	return approve.Unreachable.Refuse("Check the network, and that the verifier is running.", "the verifier does not answer at %s: %v", c.Address, cause)
}

// NotTheVerifier is the refusal for an answer that no verifier wrote.
func (c *Carrier) NotTheVerifier(status int) error {
	if status >= http.StatusBadGateway && status <= http.StatusGatewayTimeout {
		return c.unreachable(fmt.Errorf("a proxy found no verifier behind it (HTTP status %d)", status))
	}
	return c.unreachable(fmt.Errorf("something else answered, with HTTP status %d", status))
}

// Health needs no credential, and proves nothing.
func (c *Carrier) Health(ctx context.Context) (api.Health, error) {
	response, body, err := c.Exchange(ctx, http.MethodGet, "/healthz", "", nil)
	if err != nil {
		return api.Health{}, err
	}
	var health api.Health
	if json.Unmarshal(body, &health) != nil || health.Instance == "" {
		return api.Health{}, c.NotTheVerifier(response.StatusCode)
	}
	return health, nil
}

// Download returns an answer that is too long to hold.
func (c *Carrier) Download(ctx context.Context, path, token string) (io.ReadCloser, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, c.base+path, nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+token)
	response, err := c.transport.RoundTrip(request)
	if err != nil {
		return nil, c.unreachable(err)
	}
	if response.StatusCode == http.StatusOK {
		return response.Body, nil
	}
	defer response.Body.Close()
	problem := &api.Error{Status: response.StatusCode}
	if json.NewDecoder(io.LimitReader(response.Body, maxAnswer)).Decode(problem) != nil || problem.Message == "" {
		return nil, c.NotTheVerifier(response.StatusCode)
	}
	return nil, problem
}
