package server

// No route here is open to a seat, so a seat's token never yields another.
func (s *Server) addRunRoutes() {
	v := s.verifier
	post(s, "/v1/runs", machine, v.StartRun)
	get(s, "/v1/runs", session|machine, v.SeatsAtWork)
	get(s, "/v1/runs/:id", machine, v.WatchRun)
	post(s, "/v1/runs/:id/end", machine, v.EndRun)
}
