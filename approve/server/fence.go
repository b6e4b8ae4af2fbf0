package server

import (
	"encoding/json"
	"maps"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
)

// stalest bounds the age of the confirmation behind the answer to a slow call, such as a long poll.
const stalest = 250 * time.Millisecond

var errReplaced = &api.Error{
	Reason: approve.Unreachable, Message: "the verifier lost its lead during this call, which may or may not have taken effect",
	Next: "Try again in a few seconds.",
}

// fence lets an answer out only if the verifier still led after the call came in. Whatever
// was acknowledged before then is in its memory, since no one else could write.
func fence(confirm func(since time.Time) error) echo.MiddlewareFunc {
	return func(next echo.HandlerFunc) echo.HandlerFunc {
		return func(c echo.Context) error {
			c.Response().Writer = &fenced{ResponseWriter: c.Response().Writer, confirm: confirm, called: time.Now()}
			return next(c)
		}
	}
}

// A fenced writer relies on Echo, which always writes the status first.
type fenced struct {
	http.ResponseWriter
	confirm  func(since time.Time) error
	called   time.Time
	replaced bool
}

func (f *fenced) WriteHeader(status int) {
	since := f.called
	if now := time.Now(); status >= http.StatusBadRequest {
		since = now // losing the database may be the very cause, and a refusal ends a seat's work
	} else if now.Sub(since) > stalest {
		since = now.Add(-stalest)
	}
	if f.replaced = f.confirm(since) != nil; f.replaced {
		clear(f.Header())
		writeJSON(f.ResponseWriter, http.StatusBadGateway, errReplaced)
		return
	}
	f.ResponseWriter.WriteHeader(status)
}

func (f *fenced) Write(body []byte) (int, error) {
	if f.replaced {
		return 0, errReplaced
	}
	return f.ResponseWriter.Write(body)
}

func (f *fenced) Unwrap() http.ResponseWriter { return f.ResponseWriter }

func writeJSON(w http.ResponseWriter, status int, body any) {
	maps.Copy(w.Header(), answerHeader)
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // the caller has gone
}
