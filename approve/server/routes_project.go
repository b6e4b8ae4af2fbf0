package server

func (s *Server) addProjectRoutes() {}
