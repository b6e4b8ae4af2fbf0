package server

import (
	"context"
	"crypto/hpke"
	"net/http"

	"github.com/labstack/echo/v4"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/internal/ledger"
	"example.com/assent/approve/server/internal/relay"
)

type overRelay struct{}

func isRelayed(c echo.Context) bool { return c.Request().Context().Value(overRelay{}) != nil }

var errNotForRelay = approve.Denied.Refuse("Reach the verifier at its own address.", "the relay carries only the page's calls")

func (s *Server) dialRelay(config Config) error {
	key, err := hpke.NewDHKEMPrivateKey(s.verifier.RelayKey)
	if err != nil {
		return err
	}
	s.relay = relay.New(relay.Config{URL: config.Relay, Key: key, Verifier: relayed{s}, Files: s.verifier.Files, Log: s.log, Now: config.Now, Shared: IsShared(config.Dir)})
	s.jobs.Go(func() { s.relay.Run(s.closed) })
	return nil
}

// catchUp keeps a call back while a revocation may be waiting at the relay.
func (s *Server) catchUp(c echo.Context, r *route) error {
	if s.relay == nil || r.takesBack || isRelayed(c) {
		return nil
	}
	return s.relay.CatchUp(c.Request().Context())
}

func (s *Server) relayState(c echo.Context) *api.RelayStatus {
	if s.relay == nil {
		return nil
	}
	state, site := s.relay.State(), s.verifier.Site
	// The link's key leads to the verifier's topic, so strangers are not told it.
	if state.Page = site.Page; isLocal(c) {
		state.Start = site.Link(site.PageOrigin(), "/", "")
	}
	return &state
}

// relayed is the server as the relay uses it.
type relayed struct{ *Server }

func (s relayed) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.echo.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), overRelay{}, true)))
}

func (s relayed) SignedIn(token string) (person string, owner bool) {
	caller, err := s.verifier.Tokens.Identify(token)
	if err != nil || caller.Role != session {
		return "", false
	}
	s.verifier.Ledger.View(func(v *ledger.View) {
		who, _ := v.Authority().Person(caller.Person)
		owner = who.Role == approve.Owner
	})
	return caller.Person, owner
}

func (s relayed) Recorded(statement approve.ID) (recorded bool) {
	s.verifier.Ledger.View(func(v *ledger.View) { _, recorded = v.Position(statement) })
	return recorded
}

func (s relayed) Changed() (changed <-chan struct{}) {
	s.verifier.Ledger.View(func(v *ledger.View) { _, changed = v.Revision() })
	return changed
}
