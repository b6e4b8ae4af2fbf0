package server

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"example.com/assent/approve/internal/verifier"
)

// Who may use a route.
const (
	anyone   = verifier.Anyone
	link     = verifier.Link
	session  = verifier.Session
	machine  = verifier.Machine
	seat     = verifier.Seat
	pipeline = verifier.Pipeline
	everyone = anyone | link | session | machine | seat | pipeline
)

func (s *Server) addRoutes() {
	v := s.verifier
	s.echo.GET("/healthz", s.health)
	s.echo.GET("/metrics", s.metrics)
	get(s, "/v1/head", everyone, v.Head)
	get(s, "/v1/sync", machine|seat|pipeline, v.Sync)
	get(s, "/v1/changes", session|machine, v.Changes)

	get(s, "/v1/requests/:id", link|session, v.Read)
	post(s, "/v1/requests/:id/sign", link|session, v.Sign)
	post(s, "/v1/requests/:id/decline", link|session, v.Decline)
	post(s, "/v1/requests/:id/key", link|session, v.OfferKey)
	get(s, "/v1/requests/:id/outcome", link|machine|seat, v.Outcome)
	post(s, "/v1/requests/:id/withdraw", link|machine|seat, v.Withdraw)

	post(s, "/v1/pairings", anyone|session|machine, v.Pair, rationed)
	post(s, "/v1/machines", anyone, v.Connect, rationed)
	post(s, "/v1/sessions/challenge", everyone, v.Challenge)
	post(s, "/v1/sessions", everyone, v.SignIn)
	get(s, "/v1/overview", session, v.Overview)
	post(s, "/v1/revocations", everyone, v.HandIn, upTo(2<<20))

	post(s, "/v1/agreements", machine|seat, v.Agree, withTexts)
	post(s, "/v1/verify", machine|seat, v.Verify, upTo(1<<20))
	post(s, "/v1/commands", machine|seat, v.Exec, withTexts)
	post(s, "/v1/commands/spend", machine|seat, v.Spend)
	post(s, "/v1/revoke", machine|seat, v.Revoke, lessening)
	get(s, "/v1/receipt", machine|seat|pipeline, v.Receipt)
	get(s, "/v1/status", machine, v.Status)

	s.addTeamRoutes()
	s.addGateRoutes()
	s.addRunRoutes()
	s.addProjectRoutes()
	s.addNotifyRoutes()
	s.addAuditRoutes()
	s.addDecisionRoutes()
	s.addAuthorityRoutes()
	s.addPipelineRoutes()
}

func (s *Server) health(c echo.Context) error {
	health, status := s.verifier.Health(), http.StatusOK
	if health.Status == "refusing" {
		status = http.StatusServiceUnavailable
	}
	c.Response().Header().Set("Cache-Control", "no-store")
	return c.JSON(status, health)
}
