package server

func (s *Server) addRunRoutes() {}
