package histories

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/internal/strict"
	"example.com/assent/approve/server/internal/signing"
	"example.com/assent/grants"
)

// The subjects of grants, and the two of stops.
const (
	file       = "/shop/RULES.md"
	team       = "/shop/assent.yaml"
	commit     = "the commit"
	oneAct     = "one act"
	everything = "everything"
)

const teamFile = `version: 1
team: shop
seats:
  builder: {lab: anthropic, launch: [claude], allow: {shell: ["uname"]}, ask: {shell: ["reboot"]}}
`

var theFile = api.File{Path: file, Size: 3, SHA256: sha256.Sum256([]byte("No.")), Text: new("No.")}

var theCommand = api.Command{Args: []string{"deploy"}, Folder: "/shop", Program: api.File{Path: "/bin/deploy"}}

func (v *verifier) fileHolds() bool {
	_, err := call[api.Verified](v, v.machine, "/v1/verify", api.Verify{Files: []api.File{theFile}})
	return err == nil
}

func (v *verifier) check(line string) api.Verdict {
	seen := grants.Observation{Actions: []grants.Action{{Kind: grants.KindShell, Target: line, Dir: "/shop"}}, Place: grants.Place{Project: "/shop", Root: "/shop"}, Links: map[string]string{}}
	verdict, err := call[api.Verdict](v, v.machine, "/v1/check", api.Check{Seat: "builder", Seen: seen})
	if strings.HasPrefix(verdict.Status, "wants") || err != nil && !strings.Contains(err.Error(), string(approve.RolledBack)) {
		v.t.Fatalf("the check gave no verdict: %+v, %v", verdict, err)
	}
	return verdict
}

func (g *game) askFile() {
	r, err := call[api.Request](g.verifier, g.machine, "/v1/agreements", api.Agree{Files: []api.File{theFile}})
	g.gather(g.opened(r, err, &event{kind: "grant", subject: file}))
}

// askTeam asks for one of two texts, so that agreements also replace each other.
func (g *game) askTeam() {
	text := teamFile + pick(g, []string{"", "# reworded\n"})
	asked, err := call[api.TeamAsked](g.verifier, g.machine, "/v1/team", api.AgreeTeam{Project: "/shop", File: []byte(text)})
	g.gather(g.opened(asked.Request, err, &event{kind: "grant", subject: team, scope: "team:shop"}))
}

// act tries what the team asks about. It passes by a lasting permit, spends a single one, or asks.
func (g *game) act() {
	s, now := g.state(), g.now()
	lasting := false
	for subject, grant := range s.grants {
		lasting = lasting || grant.via != nil && !grant.once && s.holds(subject, now)
	}
	single := s.holds(oneAct, now) && s.grants[oneAct].via == s.grants[team]
	verdict := g.check("reboot")
	g.expect(verdict.Status == api.Allowed, s.holds(team, now) && (lasting || single), "a permit")
	if verdict.Status == api.Allowed && !lasting {
		g.record(&event{kind: "spend", subject: oneAct})
	}
	if verdict.Request == nil {
		return
	}
	permit, option := &event{kind: "grant", subject: oneAct, scope: "team:shop", via: s.grants[team], resumed: s.resumes[s.grants[team]], once: true, lasts: time.Hour}, pick(g, []int{0, 0, 0, 1, 2})
	if option > 0 {
		permit.subject, permit.once, permit.lasts = fmt.Sprint("permit ", len(g.played)), false, []time.Duration{1: time.Hour, 2: 0}[option]
	}
	if r := g.opened(*verdict.Request, nil, permit); r != nil {
		r.option = option
		g.gather(r)
	}
}

// command names the newest of the commands. A nonce is signed only once, so each has its own.
func (g *game) command() (subject string, nonce approve.Bytes) {
	subject = fmt.Sprint("command ", g.commands)
	digest := sha256.Sum256([]byte(subject))
	return subject, digest[:]
}

func (g *game) askCommand() {
	g.commands++
	subject, nonce := g.command()
	r, err := call[api.Request](g.verifier, g.machine, "/v1/commands", api.Exec{Nonce: nonce, Command: theCommand})
	g.gather(g.opened(r, err, &event{kind: "grant", subject: subject, once: true, lasts: time.Hour}))
}

func (g *game) runCommand() {
	subject, nonce := g.command()
	_, err := call[api.Spent](g.verifier, g.machine, "/v1/commands/spend", api.Spend{Nonce: nonce})
	if g.expect(err == nil, g.state().holds(subject, g.now()), subject); err == nil {
		g.record(&event{kind: "spend", subject: subject})
	}
}

func (g *game) askCommit() {
	r, err := call[api.Request](g.verifier, g.machine, "/v1/commits", api.AgreeCommit{Commit: strings.Repeat("a", 40), Audience: "production"})
	g.gather(g.opened(r, err, &event{kind: "grant", subject: commit, scope: "audience:production", once: true}))
}

// release redeems a commit's receipt, which may be an old one, or from before a restore.
func (g *game) release() {
	if len(g.receipts) == 0 {
		return
	}
	old, s := pick(g, g.receipts[max(0, len(g.receipts)-2):]), g.state()
	_, err := call[approve.Receipt](g.verifier, "", "/v1/receipt/redeem", api.Redeem{Statement: old.Statement, Proofs: old.Proofs, Nonce: nonce()})
	if g.expect(err == nil, s.holds(commit, g.now()) && s.grants[commit] == old.event, commit); err == nil {
		g.record(&event{kind: "spend", subject: commit})
	}
}

type receipt struct {
	approve.Receipt
	event *event
}

func (g *game) revoke() {
	subject := pick(g, []string{file, team, ""})
	target := api.Target{Path: subject}
	if subject == "" {
		if len(g.granted) == 0 {
			return
		}
		newest := g.granted[len(g.granted)-1]
		subject, target.ID = newest.event.subject, newest.ID
	}
	taken, err := call[api.TakenBack](g.verifier, g.machine, "/v1/revoke", target)
	if err == nil && !taken.Statement.IsZero() {
		g.tookBack("revoke", subject)
	} else if g.state().holds(subject, g.now()) && (target.ID == "" || g.state().grants[subject] == g.granted[len(g.granted)-1].event) {
		g.t.Fatalf("%s was not revoked: %v", subject, err)
	}
}

func (g *game) stopTeams() {
	subject := pick(g, []string{team, team, everything})
	taken, err := call[api.TakenBack](g.verifier, g.machine, "/v1/stop", api.Stop{Project: "/shop", All: subject == everything})
	if err == nil && !taken.Statement.IsZero() {
		g.tookBack("stop", subject)
	} else if subject == everything || g.state().holds(team, g.now()) {
		g.t.Fatalf("%s was not stopped: %v", subject, err)
	}
}

// resume has Ada ask on the page. The reference takes from the request only which
// of the things that it knows to be stopped are listed.
func (g *game) resume() {
	s := g.state()
	for _, p := range g.phones {
		if !s.phones[p] || p.person != "Ada" {
			continue
		}
		session, err := call[signing.SessionToken](g.verifier, "", "/v1/sessions", g.answerChallenge(p))
		if err != nil {
			continue
		}
		r, err := call[api.Request](g.verifier, "Bearer "+session.Token, "/v1/resume", struct{}{})
		if err != nil && len(s.stopped) > 0 && !strings.Contains(err.Error(), "too few people") {
			g.t.Fatalf("no resume was offered: %v", err)
		}
		if opened := g.opened(r, err, &event{kind: "resume"}); opened != nil {
			opened.event.back = g.listedIn(opened, s)
			g.gather(opened)
		}
		return
	}
}

func (g *game) listedIn(r *request, s *state) (back []*event) {
	var statement struct{ Content struct{ Grants []approve.ID } }
	g.ok(json.Unmarshal(r.page.Options[0].Statement, &statement))
	for _, id := range statement.Content.Grants {
		i := slices.IndexFunc(g.granted, func(granted *request) bool { return granted.Statement == id })
		if i < 0 || s.stopped[g.granted[i].event.subject] != g.granted[i].event {
			g.t.Fatalf("the resume lists %s, which is not stopped", id.Short())
		}
		back = append(back, g.granted[i].event)
	}
	return back
}

// takeBackOnPhone must work for every owner's phone, whatever rule applies and even if it is named as lost.
func (g *game) takeBackOnPhone() {
	p, s := pick(g, g.phones), g.state()
	kind, subject, about := "revoke", file, approve.Subject{Type: "file", Machine: g.machineID, Name: file}
	if g.oneIn(3) {
		kind, subject, about = "stop", everything, approve.Subject{Type: "ledger"}
	}
	statement, err := strict.Marshal(approve.Statement{
		Kind: kind, Version: 1, Ledger: g.ledger, Subjects: []approve.Subject{about}, Deadline: g.now().UTC(), Nonce: nonce(), Content: []byte("{}"),
	})
	g.ok(err)
	_, err = call[signing.Revoked](g.verifier, "", "/v1/revocations", signing.Revocation{Statement: statement, Proof: p.prove(approve.StatementID(statement))})
	if g.expect(err == nil, s.phones[p] && s.people[p.person], "a revocation by "+g.name(p)); err == nil {
		g.tookBack(kind, subject)
	}
}

func (g *game) tookBack(kind, subject string) {
	g.record(&event{kind: kind, subject: subject})
	g.end("it was taken back meanwhile", func(e *event) bool {
		if e.kind == "resume" {
			return kind == "stop" || slices.ContainsFunc(e.back, func(listed *event) bool { return listed.subject == subject })
		}
		return e.kind == "grant" && (e.subject == subject && subject != oneAct || subject == everything || subject == team && e.via != nil)
	})
}
