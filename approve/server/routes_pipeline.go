package server

func (s *Server) addPipelineRoutes() {
	post(s, "/v1/commits", machine|seat|pipeline, s.verifier.AgreeCommit, upTo(4<<20))
	get(s, "/v1/commits", machine|seat|pipeline, s.verifier.SignedCommits)
	post(s, "/v1/pipelines", machine, s.verifier.NewPipeline)
	post(s, "/v1/receipt/redeem", everyone, s.verifier.Redeem, upTo(2<<20))
}
