package server

import "example.com/assent/approve/internal/verifier"

// Deliver hands a notification to the outside world.
type Deliver = verifier.Deliver

func (s *Server) addNotifyRoutes() {}
