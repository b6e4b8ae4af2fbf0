package server

func (s *Server) addPipelineRoutes() {}
