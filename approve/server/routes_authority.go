package server

func (s *Server) addAuthorityRoutes() {}
