package server

func (s *Server) addGateRoutes() {}
