package server

import (
	"example.com/assent/approve/api"
	"example.com/assent/approve/internal/callers"
	"example.com/assent/approve/reported"
	"example.com/assent/approve/server/internal/agreements"
	"example.com/assent/approve/server/internal/channels"
	"example.com/assent/approve/server/internal/gate"
	"example.com/assent/approve/server/internal/history"
	"example.com/assent/approve/server/internal/overview"
	"example.com/assent/approve/server/internal/people"
	"example.com/assent/approve/server/internal/signing"
	"example.com/assent/approve/server/internal/teamwork"
)

// Who may use a route.
const (
	anyone   = callers.Anyone
	link     = callers.Link
	session  = callers.Session
	machine  = callers.Machine
	seat     = callers.Seat
	pipeline = callers.Pipeline
	everyone = anyone | link | session | machine | seat | pipeline
)

// checkBody holds the longest command line, with what was observed about it, and a
// call's texts, in which JSON can spend six bytes on one.
const checkBody = 8<<20 + 6*reported.MaxCallText

func (s *Server) addRoutes(checkDestination func(api.Destination) error) {
	s.echo.GET("/healthz", s.health)
	s.echo.GET("/livez", s.live)
	s.echo.GET("/metrics", s.metrics)
	s.echo.GET("/v1/audit/bundle", s.export)
	ver := s.verifier.Verifier
	s.addOverview(&overview.Handlers{Verifier: ver})
	s.addSigning(&signing.Handlers{Verifier: ver})
	s.addGate(&gate.Handlers{Verifier: ver})
	s.addAgreements(&agreements.Handlers{Verifier: ver})
	s.addPeople(&people.Handlers{Verifier: ver})
	s.addTeamwork(teamwork.New(ver))
	s.addHistory(&history.Handlers{Verifier: ver})
	s.addChannels(channels.New(ver, checkDestination))
}

func (s *Server) addOverview(h *overview.Handlers) {
	get(s, "/v1/head", everyone, h.Head)
	get(s, "/v1/sync", machine|seat|pipeline, h.Sync)
	get(s, "/v1/changes", session|machine, h.Changes, waits)
	get(s, "/v1/overview", session, h.Overview)
	get(s, "/v1/status", machine, h.Status)
	post(s, "/v1/resume", session, h.Resume)
	post(s, "/v1/clock", machine, h.Clock)
}

func (s *Server) addSigning(h *signing.Handlers) {
	get(s, "/v1/requests/:id", link|session, h.Read)
	post(s, "/v1/requests/:id/sign", link|session, h.Sign)
	post(s, "/v1/requests/:id/decline", link|session, h.Decline)
	get(s, "/v1/requests/:id/outcome", link|session|machine|seat, h.Outcome, waits)
	post(s, "/v1/requests/:id/withdraw", link|machine|seat, h.Withdraw)
	post(s, "/v1/sessions/challenge", everyone, h.Challenge)
	post(s, "/v1/sessions", everyone, h.SignIn)
	post(s, "/v1/revocations", everyone, h.HandIn, upTo(2<<20))
}

func (s *Server) addGate(h *gate.Handlers) {
	post(s, "/v1/check", machine|seat, h.Check, upTo(checkBody))
	post(s, "/v1/reports", machine|seat, h.Report, upTo(8<<20))
	get(s, "/v1/envelopes", machine, h.Envelopes)
	get(s, "/v1/team", machine|seat, h.Team)
	post(s, "/v1/commands/spend", machine|seat, h.Spend)
	post(s, "/v1/receipt/redeem", everyone, h.Redeem, upTo(2<<20), direct)
	get(s, "/v1/receipt", machine|seat|pipeline, h.Receipt)
	post(s, "/v1/revoke", machine|seat, h.Revoke, takesBack)
	post(s, "/v1/stop", machine|seat, h.Stop, takesBack)
	post(s, "/v1/runs", machine, h.StartRun)
	get(s, "/v1/runs", session|machine, h.SeatsAtWork)
	get(s, "/v1/runs/:id", machine, h.WatchRun, waits)
	post(s, "/v1/runs/:id/end", machine, h.EndRun)
}

func (s *Server) addAgreements(h *agreements.Handlers) {
	post(s, "/v1/agreements", machine|seat, h.Agree, withTexts)
	post(s, "/v1/verify", machine|seat, h.Verify, upTo(1<<20))
	post(s, "/v1/commands", machine|seat, h.Exec, withTexts)
	post(s, "/v1/commits", machine|seat|pipeline, h.AgreeCommit, upTo(4<<20))
	get(s, "/v1/commits", machine|seat|pipeline, h.SignedCommits)
	post(s, "/v1/pipelines", machine, h.NewPipeline)
	post(s, "/v1/team", machine|seat, h.AgreeTeam, withTexts)
	post(s, "/v1/team/may", seat, h.May)
	get(s, "/v1/team/proposals", seat, h.Proposals)
	post(s, "/v1/team/confirm", seat, h.Confirm)
	post(s, "/v1/team/allow-create", machine, h.AllowCreate)
	get(s, "/v1/project", machine, h.Project)
	post(s, "/v1/releases", machine, h.Release)
}

func (s *Server) addPeople(h *people.Handlers) {
	post(s, "/v1/pairings", anyone|session|machine, h.Pair, rationed)
	post(s, "/v1/requests/:id/key", link|session, h.OfferKey)
	post(s, "/v1/machines", anyone, h.Connect, rationed, direct)
	get(s, "/v1/devices", session|machine, h.Devices)
	post(s, "/v1/authority", session|machine, h.Alter)
	post(s, "/v1/recoveries", everyone, h.Recover)
}

func (s *Server) addTeamwork(h *teamwork.Handlers) {
	get(s, "/v1/decisions", session|machine|seat, h.Decisions)
	post(s, "/v1/decisions", machine|seat, h.OpenDecision)
	get(s, "/v1/decisions/:id", session|machine|seat, h.Decision)
	post(s, "/v1/decisions/:id/steps", machine|seat, h.StepDecision, upTo(1<<20))
	post(s, "/v1/decisions/:id/requests", session, h.StepDecisionInPerson)
	get(s, "/v1/decision-rules", machine|seat, h.DecisionRules)
	post(s, "/v1/decision-rules", machine, h.SetDecisionRules, upTo(1<<20))
	get(s, "/v1/memory", machine|seat, h.Memory)
	post(s, "/v1/memory/propose", machine|seat, h.ProposeMemory)
	post(s, "/v1/memory/accept", machine|seat, h.AcceptMemory)
	post(s, "/v1/memory/remove", machine|seat, h.RemoveMemory)
	get(s, "/v1/memory/teams", session, h.MemoryOfTeams)
	post(s, "/v1/memory/requests", session, h.ChangeMemoryInPerson)
}

func (s *Server) addHistory(h *history.Handlers) {
	get(s, "/v1/log", machine|session, h.Log, waits)
	get(s, "/v1/summary", machine|session, h.Summary)
	get(s, "/v1/activity/settings", machine|session, h.ActivitySettings)
	post(s, "/v1/activity/settings", machine|session, h.SetActivity)
	post(s, "/v1/activity/prune", machine|session, h.PruneActivity)
	post(s, "/v1/audit/countersign", machine, h.Countersign)
}

func (s *Server) addChannels(h *channels.Handlers) {
	get(s, "/v1/channels", machine|session, h.Channels)
	post(s, "/v1/channels", machine|session, h.AddChannel)
	post(s, "/v1/channels/remove", machine|session, h.RemoveChannel)
	post(s, "/v1/channels/test", machine|session, h.TestChannels)
}
