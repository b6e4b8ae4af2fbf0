package server

func (s *Server) addTeamRoutes() {}
