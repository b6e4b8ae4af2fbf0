package server

import (
	"errors"
	"net/http"

	"github.com/labstack/echo/v4"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/internal/problem"
)

func (s *Server) answerError(cause error, c echo.Context) {
	if c.Response().Committed {
		return
	}
	failure := s.failure(public(cause))
	if err := s.answer(c, failure.Status, failure); err != nil {
		s.log.Debug("an answer was not delivered", "error", err)
	}
}

func (s *Server) failure(cause error) *api.Error {
	if failure, ok := errors.AsType[*api.Error](cause); ok {
		return failure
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

var statusOf = map[problem.Kind]int{
	problem.BadInput: http.StatusBadRequest, problem.BadCredential: http.StatusUnauthorized, problem.NotFound: http.StatusNotFound,
	problem.TooMany: http.StatusTooManyRequests, problem.MustInsist: http.StatusPreconditionRequired,
}

// public turns an error that is the caller's to mend into the API's, and leaves any other as it is.
func public(err error) error {
	if p, ok := errors.AsType[*problem.Error](err); ok {
		return &api.Error{Status: statusOf[p.Kind], Reason: p.Reason, Message: p.Message, Next: p.Next}
	}
	return err
}
