package server

import (
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/internal/verifier"
)

// exportTimeout bounds the download of a bundle.
const exportTimeout = 15 * time.Minute

// Audit checks the ledger and the activity log in a verifier's folder. It only
// reads, so it works while that verifier runs, is stopped or refuses everything.
// reached holds heads that the ledger is known to have had.
func Audit(dir string, trusted *approve.Authority, reached ...approve.Head) (api.AuditReport, error) {
	return verifier.Audit(dir, trusted, reached...)
}

func (s *Server) addAuditRoutes() {
	v := s.verifier
	get(s, "/v1/log", machine|session, v.Log)
	get(s, "/v1/activity/settings", machine|session, v.ActivitySettings)
	post(s, "/v1/activity/settings", machine|session, v.SetActivity)
	post(s, "/v1/activity/prune", machine|session, v.PruneActivity)
	post(s, "/v1/audit/countersign", machine, v.Countersign)
	s.echo.GET("/v1/audit/bundle", s.export)
}

// export cannot take back its status once it streams. A bundle that breaks off
// fails its own check instead.
func (s *Server) export(c echo.Context) error {
	caller, err := s.admit(c, route{roles: machine})
	if err != nil {
		return err
	}
	if err := s.verifier.MayExport(caller); err != nil {
		return err
	}
	response := c.Response()
	// Not every writer has deadlines, and then there is none to lengthen.
	_ = http.NewResponseController(response).SetWriteDeadline(time.Now().Add(exportTimeout))
	response.Header().Set("Content-Type", "application/jsonl")
	response.Header().Set("Cache-Control", "no-store")
	return s.verifier.Export(response)
}
