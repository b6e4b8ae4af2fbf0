package server

func (s *Server) addTeamRoutes() {
	v := s.verifier
	post(s, "/v1/team", machine|seat, v.AgreeTeam, withTexts)
	get(s, "/v1/team", machine|seat, v.Team)
	post(s, "/v1/stop", machine|seat, v.Stop, lessening)
	post(s, "/v1/team/may", seat, v.May)
	get(s, "/v1/team/proposals", seat, v.Proposals)
	post(s, "/v1/team/confirm", seat, v.Confirm)
	post(s, "/v1/team/allow-create", machine, v.AllowCreate)
}
