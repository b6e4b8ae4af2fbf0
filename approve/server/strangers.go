package server

import (
	"errors"
	"net"
	"net/http"
	"net/netip"

	"github.com/labstack/echo/v4"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/internal/callers"
	"example.com/assent/approve/internal/ledger"
	"example.com/assent/approve/server/internal/strangers"
)

// isStranger reports whether a caller has shown nothing that holds. The relay has its own limits.
func (s *Server) isStranger(c echo.Context, caller callers.Caller) bool {
	switch {
	case isRelayed(c):
		return false
	case caller.Role == link:
		var holds bool
		s.verifier.Ledger.View(func(v *ledger.View) { holds = s.verifier.Requests.LeadsTo(v, caller, c.Param("id")) })
		return !holds
	case caller.Role == anyone:
		// On a route for everyone, a token still spares its holder the queue.
		shown, err := s.authenticate(c.Request().Header.Get("Authorization"))
		return err != nil || shown.Role&(anyone|link) != 0
	}
	return false
}

func (s *Server) inTurn(c echo.Context, r *route, serve func(body []byte) error) error {
	err := s.turns.Serve(c.Request().Context(), c.RealIP(), func() ([]byte, error) { return readBody(c, r) }, serve)
	if errors.Is(err, strangers.ErrBusy) {
		return errBusy(c)
	}
	return err
}

func errBusy(c echo.Context) error {
	c.Response().Header().Set("Retry-After", "1")
	return &api.Error{Status: http.StatusTooManyRequests, Reason: approve.Unreachable, Message: "the verifier is busy with callers who have not signed in", Next: "Try again in a moment."}
}

func errTooOften(c echo.Context) error {
	c.Response().Header().Set("Retry-After", "60")
	return &api.Error{Status: http.StatusTooManyRequests, Reason: approve.Denied, Message: "this address has asked too often", Next: "Try again in a minute."}
}

func addressExtractor(proxies []netip.Prefix) echo.IPExtractor {
	if len(proxies) == 0 {
		return echo.ExtractIPDirect()
	}
	trust := []echo.TrustOption{echo.TrustLoopback(false), echo.TrustLinkLocal(false), echo.TrustPrivateNet(false)}
	for _, p := range proxies {
		trust = append(trust, echo.TrustIPRange(&net.IPNet{IP: p.Masked().Addr().AsSlice(), Mask: net.CIDRMask(p.Bits(), p.Addr().BitLen())}))
	}
	return echo.ExtractIPFromXFFHeader(trust...)
}
