package server

import "example.com/assent/approve/api"

// checkBody holds the longest command line, with what was observed about it, and a
// call's texts, in which JSON can spend six bytes on one.
const checkBody = 8<<20 + 6*api.MaxCallText

func (s *Server) addGateRoutes() {
	post(s, "/v1/check", machine|seat, s.verifier.Check, upTo(checkBody), deep)
	get(s, "/v1/envelopes", machine, s.verifier.Envelopes)
}
