package server

func (s *Server) addDecisionRoutes() {
	v := s.verifier
	get(s, "/v1/decisions", session|machine|seat, v.Decisions)
	post(s, "/v1/decisions", machine|seat, v.OpenDecision)
	get(s, "/v1/decisions/:id", session|machine|seat, v.Decision)
	post(s, "/v1/decisions/:id/steps", machine|seat, v.StepDecision, upTo(1<<20))
	post(s, "/v1/decisions/:id/requests", session, v.StepDecisionInPerson)
	get(s, "/v1/decision-rules", machine|seat, v.DecisionRules)
	post(s, "/v1/decision-rules", machine, v.SetDecisionRules, upTo(1<<20))

	get(s, "/v1/memory", machine|seat, v.Memory)
	post(s, "/v1/memory/propose", machine|seat, v.ProposeMemory)
	post(s, "/v1/memory/accept", machine|seat, v.AcceptMemory)
	post(s, "/v1/memory/remove", machine|seat, v.RemoveMemory)
	get(s, "/v1/memory/teams", session, v.MemoryOfTeams)
	post(s, "/v1/memory/requests", session, v.ChangeMemoryInPerson)
}
