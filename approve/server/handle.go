package server

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"strings"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/labstack/echo/v4"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/internal/callers"
	"example.com/assent/approve/internal/eras"
	"example.com/assent/approve/internal/fold"
	"example.com/assent/approve/internal/ledger"
)

// The limits on a body. JSON can triple the size of a text.
const (
	defaultBody = 64 << 10
	textsBody   = 3*api.MaxTexts + 1<<20
)

// A call is a handler. Its input comes from the JSON body, and from the fields tagged
// param and query. Its first parameter says what it runs under: a *ledger.View, a
// *ledger.Update, or a context.Context for one that takes the lock itself.
type call[Scope, In, Out any] func(Scope, callers.Caller, In) (Out, error)

// inScope gives a handler what its first parameter asks for.
func inScope[Scope, In, Out any](l *ledger.Ledger, method call[Scope, In, Out]) call[context.Context, In, Out] {
	switch method := any(method).(type) {
	case call[*ledger.View, In, Out]:
		return func(_ context.Context, caller callers.Caller, in In) (Out, error) {
			return ledger.Read(l, func(v *ledger.View) (Out, error) { return method(v, caller, in) })
		}
	case call[*ledger.Update, In, Out]:
		return func(_ context.Context, caller callers.Caller, in In) (Out, error) {
			return ledger.Write(l, func(u *ledger.Update) (Out, error) { return method(u, caller, in) })
		}
	}
	return any(method).(call[context.Context, In, Out])
}

type route struct {
	verb, path string
	// call is kept so that the API reference can be held against its types.
	call      any
	roles     callers.Role
	maxBody   int64
	rationed  bool
	waits     bool
	takesBack bool
	direct    bool
}

type routeOption func(*route)

func upTo(bytes int64) routeOption { return func(r *route) { r.maxBody = bytes } }

func withTexts(r *route) { r.maxBody = textsBody }

// takesBack marks a route that only takes back, which even a void token may use.
func takesBack(r *route) { r.takesBack = true }

// direct marks a route that needs no credential and is not the page's, which the relay does not carry.
func direct(r *route) { r.direct = true }

// waits marks a long poll, which must end when the server closes.
func waits(r *route) { r.waits = true }

// rationed limits, by address, how often a caller without a token may use a route.
func rationed(r *route) { r.rationed = true }

func get[Scope, In, Out any](s *Server, path string, roles callers.Role, method call[Scope, In, Out], options ...routeOption) {
	add(s, route{verb: http.MethodGet, path: path, roles: roles}, method, options)
}

func post[Scope, In, Out any](s *Server, path string, roles callers.Role, method call[Scope, In, Out], options ...routeOption) {
	add(s, route{verb: http.MethodPost, path: path, roles: roles}, method, options)
}

func add[Scope, In, Out any](s *Server, r route, method call[Scope, In, Out], options []routeOption) {
	r.call, r.maxBody = method, defaultBody
	for _, option := range options {
		option(&r)
	}
	s.routes = append(s.routes, r)
	scoped := inScope(s.verifier.Ledger, method)
	read := func(c echo.Context, body []byte) (boundCall, error) {
		var in In
		err := bind(c, body, &in)
		return func(ctx context.Context, caller callers.Caller) (any, error) { return scoped(ctx, caller, in) }, err
	}
	s.echo.Add(r.verb, r.path, func(c echo.Context) error { return s.handle(c, &r, read) })
}

// A boundCall is a handler with its input. With the types hidden, all routes share one copy of the code below.
type boundCall func(context.Context, callers.Caller) (any, error)

type binder func(c echo.Context, body []byte) (boundCall, error)

func (s *Server) handle(c echo.Context, r *route, read binder) error {
	caller, err := s.admit(c, r)
	if err != nil {
		return err
	}
	var out any
	serve := func(body []byte) (err error) {
		out, err = s.invoke(c, r, caller, body, read)
		return err
	}
	if s.isStranger(c, caller) {
		err = s.inTurn(c, r, serve)
	} else {
		err = atOnce(c, r, serve)
	}
	if err != nil {
		return err
	}
	return s.answer(c, http.StatusOK, out)
}

func atOnce(c echo.Context, r *route, serve func(body []byte) error) error {
	body, err := readBody(c, r)
	if err != nil {
		return err
	}
	return serve(body)
}

func (s *Server) invoke(c echo.Context, r *route, caller callers.Caller, body []byte, read binder) (any, error) {
	method, err := read(c, body)
	if err != nil {
		return nil, err
	}
	if err := s.catchUp(c, r); err != nil {
		return nil, err
	}
	// A body can be held back for any time, in which the token may have ended.
	if (r.verb == http.MethodPost || s.relay != nil) && caller.Token != "" {
		if caller, err = s.admit(c, r); err != nil {
			return nil, err
		}
	}
	ctx := c.Request().Context()
	if r.waits {
		var cancel context.CancelFunc
		ctx, cancel = context.WithCancel(ctx)
		defer cancel()
		defer context.AfterFunc(s.closed, cancel)()
		// The relay has its own way to wait.
		if isRelayed(c) {
			cancel()
		}
	}
	out, err := method(ctx, caller)
	if caller.Role&(machine|seat|pipeline) != 0 {
		s.verifier.Ledger.View(func(v *ledger.View) {
			c.Response().Header().Set(api.HeadHeader, api.FormatHead(v.Authority().Ledger(), v.Head()))
			if all := v.Eras(); len(all) > 0 {
				c.Response().Header().Set(eras.Header, all.Text())
			}
		})
	}
	return out, err
}

// admit comes before the body is read, so that a stranger cannot make the
// server read a large one.
func (s *Server) admit(c echo.Context, r *route) (callers.Caller, error) {
	if isRelayed(c) && (r.direct || r.roles&(anyone|link|session) == 0) {
		return callers.Caller{}, errNotForRelay
	}
	if r.roles == everyone {
		// These routes lead to a revocation, which not even a lapsed token may block.
		return callers.Caller{Role: anyone}, nil
	}
	caller, err := s.authenticate(c.Request().Header.Get("Authorization"))
	if err != nil {
		return caller, err
	}
	caller.Local = isLocal(c)
	switch {
	case isRelayed(c) && caller.Role&(machine|seat|pipeline) != 0:
		return caller, errNotForRelay
	case caller.Role&r.roles == 0 && caller.Role == anyone:
		return caller, &api.Error{Status: http.StatusUnauthorized, Reason: approve.Denied, Message: "this needs a credential", Next: "Sign in, or connect this machine."}
	case caller.Role&r.roles == 0:
		return caller, approve.Denied.Refuse("Ask the owner to do it.", "this credential cannot be used for that")
	case caller.Void && !r.takesBack:
		return caller, fold.ErrRestored()
	case r.rationed && caller.Role == anyone && !caller.Local && !s.ration.Allow(c.RealIP()):
		return caller, errTooOften(c)
	}
	return caller, nil
}

// authenticate reads an Authorization header.
func (s *Server) authenticate(header string) (callers.Caller, error) {
	switch scheme, credential, _ := strings.Cut(header, " "); strings.ToLower(scheme) {
	case "":
		return callers.Caller{Role: anyone}, nil
	case "link":
		// A client may pass on a link's whole fragment, which on a static host ends in the secret.
		return callers.WithLink(credential[strings.LastIndex(credential, ".")+1:]), nil
	case "bearer":
		return s.verifier.Tokens.Identify(credential)
	}
	return callers.Caller{}, callers.ErrBadToken
}

func isLocal(c echo.Context) bool { return c.Request().Context().Value(overSocket{}) != nil }

func bind(c echo.Context, body []byte, in any) error {
	var binder echo.DefaultBinder
	if c.Request().Method == http.MethodGet {
		if err := binder.BindQueryParams(c, in); err != nil {
			return api.Invalid("See the API reference.", "the query is malformed")
		}
	} else if len(body) > 0 {
		if err := jsonv2.Unmarshal(body, in); err != nil {
			return errMalformed(err)
		}
	}
	return binder.BindPathParams(c, in)
}

func readBody(c echo.Context, r *route) ([]byte, error) {
	request := c.Request()
	tooLarge := func() error {
		return &api.Error{Status: http.StatusRequestEntityTooLarge, Message: fmt.Sprintf("this call takes a body of at most %d KiB", r.maxBody>>10), Next: "Send less at a time."}
	}
	if request.Method == http.MethodGet {
		return nil, nil
	} else if request.ContentLength > r.maxBody {
		return nil, tooLarge()
	}
	body, err := io.ReadAll(http.MaxBytesReader(c.Response().Writer, request.Body, r.maxBody))
	if _, exceeded := errors.AsType[*http.MaxBytesError](err); exceeded {
		return nil, tooLarge()
	} else if err != nil {
		return nil, errMalformed(err)
	}
	return body, nil
}

func errMalformed(cause error) error {
	return api.Invalid("See the API reference.", "the body is malformed: %v", cause)
}

func (s *Server) answer(c echo.Context, status int, out any) error {
	body, err := json.Marshal(out)
	if err != nil {
		return err
	}
	s.monitor.CountAnswer(status)
	maps.Copy(c.Response().Header(), answerHeader)
	return c.JSONBlob(status, body)
}

var answerHeader = http.Header{
	"Cache-Control": {"no-store"}, "Content-Type": {echo.MIMEApplicationJSON}, "X-Content-Type-Options": {"nosniff"},
}
