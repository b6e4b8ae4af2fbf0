package server

func (s *Server) addAuthorityRoutes() {
	get(s, "/v1/devices", session|machine, s.verifier.Devices)
	post(s, "/v1/authority", session|machine, s.verifier.Alter)
	post(s, "/v1/recoveries", everyone, s.verifier.Recover)
}
