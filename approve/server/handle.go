package server

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/labstack/echo/v4"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/internal/fold"
	"example.com/assent/approve/internal/verifier"
)

// The limits on a body. JSON can triple the size of a text.
const (
	defaultBody = 64 << 10
	textsBody   = 3*api.MaxTexts + 1<<20
)

// A call is a method of the verifier. Its input comes from the JSON body, and
// from the fields tagged param and query.
type call[In, Out any] func(context.Context, verifier.Caller, In) (Out, error)

type route struct {
	verb, path string
	// call is kept so that the API reference can be held against its types.
	call     any
	roles    verifier.Role
	maxBody  int64
	rationed bool
	deep     bool
	lessens  bool
}

type routeOption func(*route)

func upTo(bytes int64) routeOption { return func(r *route) { r.maxBody = bytes } }

func withTexts(r *route) { r.maxBody = textsBody }

// lessening marks a route that only takes back, which even a void token may use.
func lessening(r *route) { r.lessens = true }

// deep marks a hot route that recurses, as parsing a shell command does.
func deep(r *route) { r.deep = true }

// growStack makes a connection's stack grow once, while there is little on it to
// move. Growing in steps from deep inside a check took an eighth of its time.
//
//go:noinline
func growStack(index int) byte {
	if index >= 0 {
		return 0 // the frame is wanted, and not the cost of clearing it
	}
	var room [20 << 10]byte
	room[-index%len(room)] = 1
	return room[0]
}

// rationed limits, by address, how often a caller without a token may use a route.
func rationed(r *route) { r.rationed = true }

func get[In, Out any](s *Server, path string, roles verifier.Role, method call[In, Out], options ...routeOption) {
	add(s, route{verb: http.MethodGet, path: path, roles: roles}, method, options)
}

func post[In, Out any](s *Server, path string, roles verifier.Role, method call[In, Out], options ...routeOption) {
	add(s, route{verb: http.MethodPost, path: path, roles: roles}, method, options)
}

func add[In, Out any](s *Server, r route, method call[In, Out], options []routeOption) {
	r.call, r.maxBody = method, defaultBody
	for _, option := range options {
		option(&r)
	}
	s.routes = append(s.routes, r)
	s.echo.Add(r.verb, r.path, handle(s, r, method))
}

func handle[In, Out any](s *Server, r route, method call[In, Out]) echo.HandlerFunc {
	return func(c echo.Context) error {
		if r.deep {
			growStack(len(r.path))
		}
		caller, err := s.admit(c, r)
		if err != nil {
			return err
		}
		var in In
		if err := bind(c, r, &in); err != nil {
			return err
		}
		out, err := method(c.Request().Context(), caller, in)
		if caller.Role&(machine|seat|pipeline) != 0 {
			c.Response().Header().Set(api.HeadHeader, s.verifier.HeadHeader())
		}
		if err != nil {
			return err
		}
		return s.answer(c, http.StatusOK, out)
	}
}

// admit comes before the body is read, so that a stranger cannot make the
// server read a large one.
func (s *Server) admit(c echo.Context, r route) (verifier.Caller, error) {
	if r.roles == everyone {
		// These routes lead to a revocation, which not even a lapsed token may block.
		return verifier.Caller{Role: anyone}, nil
	}
	caller, err := s.verifier.Authenticate(c.Request().Header.Get("Authorization"))
	if err != nil {
		return caller, err
	}
	caller.Local = isLocal(c)
	switch {
	case caller.Role&r.roles == 0 && caller.Role == anyone:
		return caller, &api.Error{Status: http.StatusUnauthorized, Reason: approve.Denied, Message: "this needs a credential", Next: "Sign in, or connect this machine."}
	case caller.Role&r.roles == 0:
		return caller, approve.Denied.Refuse("Ask the owner to do it.", "this credential cannot be used for that")
	case caller.Void && !r.lessens:
		return caller, fold.ErrRestored()
	case r.rationed && caller.Role == anyone && !caller.Local && !s.limits.allow(c.RealIP()):
		return caller, errTooOften(c)
	}
	return caller, nil
}

func isLocal(c echo.Context) bool { return c.Request().Context().Value(overSocket{}) != nil }

func bind(c echo.Context, r route, in any) error {
	request := c.Request()
	var binder echo.DefaultBinder
	if request.Method == http.MethodGet {
		if err := binder.BindQueryParams(c, in); err != nil {
			return api.Invalid("See the API reference.", "the query is malformed")
		}
	} else if err := readBody(c, r.maxBody, in); err != nil {
		return err
	}
	return binder.BindPathParams(c, in)
}

func readBody(c echo.Context, most int64, in any) error {
	request := c.Request()
	tooLarge := func() error {
		return &api.Error{Status: http.StatusRequestEntityTooLarge, Message: fmt.Sprintf("this call takes a body of at most %d KiB", most>>10), Next: "Send less at a time."}
	}
	if request.ContentLength > most {
		return tooLarge()
	}
	body, err := io.ReadAll(http.MaxBytesReader(c.Response().Writer, request.Body, most))
	if _, exceeded := errors.AsType[*http.MaxBytesError](err); exceeded {
		return tooLarge()
	}
	if err == nil && len(body) > 0 {
		err = jsonv2.Unmarshal(body, in)
	}
	if err != nil {
		return api.Invalid("See the API reference.", "the body is malformed: %v", err)
	}
	return nil
}

func (s *Server) answer(c echo.Context, status int, out any) error {
	body, err := json.Marshal(out)
	if err != nil {
		return err
	}
	s.answers.count(status)
	maps.Copy(c.Response().Header(), answerHeader)
	return c.JSONBlob(status, body)
}

var answerHeader = http.Header{
	"Cache-Control": {"no-store"}, "Content-Type": {echo.MIMEApplicationJSON}, "X-Content-Type-Options": {"nosniff"},
}

func (s *Server) answerError(cause error, c echo.Context) {
	if c.Response().Committed {
		return
	}
	problem := s.problem(cause)
	if err := s.answer(c, problem.Status, problem); err != nil {
		s.log.Debug("an answer was not delivered", "error", err)
	}
}

func (s *Server) problem(cause error) *api.Error {
	if problem, ok := errors.AsType[*api.Error](cause); ok {
		return problem
	}
	if refusal, ok := errors.AsType[*approve.Refusal](cause); ok {
		return &api.Error{Status: http.StatusForbidden, Reason: refusal.Reason, Message: refusal.Message, Next: refusal.Next}
	}
	if routing, ok := errors.AsType[*echo.HTTPError](cause); ok {
		return &api.Error{Status: routing.Code, Message: "the verifier has no such route", Next: "Use the same version of Assent on both sides."}
	}
	s.log.Error("a call failed", "error", cause)
	return &api.Error{Status: http.StatusInternalServerError, Message: "the verifier failed", Next: "Its log has the cause."}
}
