package server

// checkBody holds the longest command line, with what was observed about it.
const checkBody = 8 << 20

func (s *Server) addGateRoutes() {
	post(s, "/v1/check", machine|seat, s.verifier.Check, upTo(checkBody), deep)
	get(s, "/v1/envelopes", machine, s.verifier.Envelopes)
}
