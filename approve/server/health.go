package server

import (
	"errors"
	"net/http"

	"github.com/labstack/echo/v4"

	"example.com/assent/approve/api"
	"example.com/assent/approve/internal/ledger"
)

// live answers unless the verifier is stuck.
func (s *Server) live(c echo.Context) error {
	s.monitor.AwaitLocks(c.Request().Context())
	c.Response().Header().Set("Cache-Control", "no-store")
	return c.NoContent(http.StatusNoContent)
}

// health says whether a check would work.
func (s *Server) health(c echo.Context) error {
	health, status := api.Health{Status: "ok", Instance: s.instance, Origin: s.verifier.Origin, Relay: s.relayState(c)}, http.StatusOK
	s.verifier.Ledger.View(func(v *ledger.View) {
		if health.Ledger = v.Authority().Ledger(); v.Head().Size == 0 {
			health.Status = "unpaired"
		}
	})
	if err := s.monitor.WhyRefusing(); err != nil {
		if health.Status, status = "refusing", http.StatusServiceUnavailable; isLocal(c) {
			errors.As(err, &health.Refusal)
		}
	}
	c.Response().Header().Set("Cache-Control", "no-store")
	return c.JSON(status, health)
}

func (s *Server) metrics(c echo.Context) error {
	return c.Blob(http.StatusOK, "text/plain; version=0.0.4; charset=utf-8", s.monitor.Metrics())
}
