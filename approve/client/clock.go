package client

import (
	"context"
	"net/http"
	"time"

	"example.com/assent/approve/api"
	"example.com/assent/approve/internal/eras"
)

// AcceptClock asks an owner to let the verifier go on although its system clock went back.
func (c *Client) AcceptClock(ctx context.Context, in api.Asking) (api.Request, error) {
	var request api.Request
	err := c.call(ctx, http.MethodPost, "/v1/clock", in, &request)
	return request, err
}

// realTime corrects the time in a receipt for a clock that was ahead. That only makes it earlier.
func (c *Client) realTime(stamp time.Time) time.Time {
	conn, _ := c.credentials()
	text, _ := conn.eras.Load().(string)
	return eras.Parse(text).Real(stamp)
}
