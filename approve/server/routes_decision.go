package server

func (s *Server) addDecisionRoutes() {}
