package server

func (s *Server) addAuditRoutes() {
	get(s, "/v1/log", machine|session, s.verifier.Log)
}
