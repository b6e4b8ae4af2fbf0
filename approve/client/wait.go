package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
)

// A wait outlasts ten seconds without a verifier, which is enough for a restart.
const (
	outlast    = 10 * time.Second
	retryPause = 250 * time.Millisecond
)

// Wait blocks until a request is signed, or returns why it was not. progress, if
// not nil, is called when the request moves on without ending. When ctx ends the
// request stays open; see [Client.Withdraw].
//
// "Signed" here is the verifier's word. What acts on a grant checks it itself.
func (c *Client) Wait(ctx context.Context, request api.Request, progress func(api.Request)) (api.Request, error) {
	if request.State == api.Signed {
		return request, nil
	}
	// Checking the trust file now keeps it off the time between signature and answer.
	if _, err := c.memory.trusted(); err != nil {
		return request, err
	}
	for lost := (time.Time{}); request.State == api.Pending; {
		next, err := c.byLink(ctx, http.MethodGet, request, fmt.Sprintf("outcome?after=%d", request.Progress))
		if refusal, ok := errors.AsType[*approve.Refusal](err); ok && refusal.Reason == approve.Unreachable && (lost.IsZero() || time.Since(lost) < outlast) {
			lost = cmp.Or(lost, time.Now())
			pause(ctx, retryPause)
			continue
		} else if err != nil {
			return request, err
		}
		moved := next.Progress != request.Progress
		if request, lost = next, (time.Time{}); moved && request.State == api.Pending && progress != nil {
			progress(request)
		}
	}
	switch {
	case request.State == api.Signed:
		return request, c.Sync(ctx)
	case request.Refusal != nil:
		return request, request.Refusal
	}
	return request, approve.Unverifiable.Refuse("Ask again.", "the request ended in the unknown state %q", request.State)
}

// Withdraw closes a request. One that has been answered stays as it is.
func (c *Client) Withdraw(ctx context.Context, request api.Request) (api.Request, error) {
	return c.byLink(ctx, http.MethodPost, request, "withdraw")
}

// byLink uses the request's own link as the credential, which also serves a
// machine that has no token yet.
func (c *Client) byLink(ctx context.Context, method string, request api.Request, action string) (api.Request, error) {
	_, secret, _ := strings.Cut(request.URL, "#")
	conn, _ := c.credentials()
	var answer api.Request
	_, err := conn.send(ctx, method, "/v1/requests/"+url.PathEscape(request.ID)+"/"+action, "Link "+secret, nil, &answer)
	return answer, err
}

func pause(ctx context.Context, d time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
}
