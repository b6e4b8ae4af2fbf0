package server

func (s *Server) addProjectRoutes() {
	get(s, "/v1/project", machine, s.verifier.Project)
	post(s, "/v1/releases", machine, s.verifier.Release)
}
