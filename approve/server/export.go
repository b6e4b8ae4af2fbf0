package server

import (
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"example.com/assent/approve/internal/ledger"
	"example.com/assent/approve/server/internal/history"
)

// exportTimeout bounds the download of a bundle.
const exportTimeout = 15 * time.Minute

// export cannot take back its status once it streams. A bundle that breaks off
// fails its own check instead.
func (s *Server) export(c echo.Context) error {
	caller, err := s.admit(c, &route{roles: machine})
	if err == nil {
		s.verifier.Ledger.View(func(v *ledger.View) { err = history.MayExport(v, caller) })
	}
	if err != nil {
		return err
	}
	response := c.Response()
	// Not every writer has deadlines, and then there is none to lengthen.
	_ = http.NewResponseController(response).SetWriteDeadline(time.Now().Add(exportTimeout))
	response.Header().Set("Content-Type", "application/jsonl")
	response.Header().Set("Cache-Control", "no-store")
	return s.verifier.Activity.Export(response)
}
