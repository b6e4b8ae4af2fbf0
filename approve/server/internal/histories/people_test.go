package histories

import (
	"fmt"
	"slices"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/server/internal/people"
)

// approver is the one person who is no owner.
const approver = "Cy"

// askToAdmit invites a person, or adds a phone for one who is known.
func (g *game) askToAdmit(person string) *request {
	p, kind, in := newPhone(person), "pair", api.Pair{Person: person}
	if _, known := g.state().people[person]; !known {
		if kind, in.Role = "invite", approve.Owner; person == approver {
			in.Role = approve.Approver
		}
	}
	admission, err := call[api.Admission](g.verifier, g.machine, "/v1/pairings", in)
	if err != nil || g.enrol(admission.Request, p) != nil {
		return nil
	}
	g.phones = append(g.phones, p)
	return g.opened(admission.Request, nil, &event{kind: kind, scope: "keys", phone: p})
}

func (g *game) pair() {
	g.gather(g.askToAdmit(pick(g, []string{"Ada", "Ada", "Bo", approver, fmt.Sprint("Guest-", len(g.phones), "-")})))
}

func (g *game) alter(in api.Alter, e *event) {
	r, err := call[api.Request](g.verifier, g.machine, "/v1/authority", in)
	e.scope = "keys"
	g.gather(g.opened(r, err, e))
}

func (g *game) changeRule() {
	r := pick(g, []rule{{name: "release", covers: "audience:production"}, {name: "team", covers: "team:shop"}, {name: "keys", covers: "keys"}})
	if _, set := g.state().rules[r.name]; set && g.oneIn(2) {
		g.alter(api.Alter{Kind: approve.KindRuleRemove, Target: r.name}, &event{kind: "unrule", subject: r.name})
		return
	}
	r.need, r.askerCounts = pick(g, []int{1, 2, 2}), !g.oneIn(3)
	r.people = pick(g, [][]string{{"Ada", "Bo"}, {"Bo", approver}, {"Ada", "Bo", approver}, {"Ada", "Bo", approver}})
	asked := approve.SigningRule{Name: r.name, Need: r.need, People: r.people, Covers: []string{r.covers}, AskerCounts: r.askerCounts}
	g.alter(api.Alter{Kind: approve.KindRuleSet, Rule: &asked}, &event{kind: "rule", subject: r.name, rule: r})
}

// pointOfTheft lies just before one of the last events.
func (g *game) pointOfTheft() time.Time {
	if len(g.history) == g.opening {
		return g.now().Add(-time.Second / 2)
	}
	return pick(g, g.history[max(g.opening, len(g.history)-15):]).at.Add(-time.Second / 2)
}

func (g *game) removePhone() {
	p := pick(g, g.phones)
	if g.oneIn(4) {
		g.alter(api.Alter{Kind: approve.KindKeyRetire, Target: p.id()}, &event{kind: "retire", phone: p})
		return
	}
	since := g.pointOfTheft()
	g.alter(api.Alter{Kind: approve.KindKeyStolen, Target: p.id(), Since: since}, &event{kind: "stolen", phone: p, since: since})
}

func (g *game) recoverOrCancel() {
	s := g.state()
	if i := slices.IndexFunc(g.history, func(e *event) bool { return s.recoveries[e] }); i >= 0 {
		if g.oneIn(2) {
			g.alter(api.Alter{Kind: approve.KindRecoveryCancel, Target: g.history[i].id}, &event{kind: "cancel", via: g.history[i]})
		}
		return
	}
	if lost := pick(g, g.phones); g.papers[lost.person] != nil {
		g.recover(lost, pick(g, []time.Time{{}, g.pointOfTheft()}))
	}
}

func (g *game) recover(lost *phone, since time.Time) {
	start, paper := &event{kind: "recover", lost: lost, since: since}, g.papers[lost.person]
	answered := g.answerChallenge(paper)
	opened, err := call[people.Recovering](g.verifier, "", "/v1/recoveries", people.Recover{
		Nonce: answered.Nonce, Proof: answered.Proof, Start: true, Lost: []string{start.lost.id()}, Since: start.since,
	})
	if g.expect(err == nil, g.state().phones[lost], "a recovery for "+g.name(start.lost)); err != nil {
		return
	}
	start.phone = newPhone(start.lost.person)
	g.phones = append(g.phones, start.phone)
	g.ok(g.enrol(*opened.Request, start.phone))
	_, err = g.sign(*opened.Request, 0, paper)
	g.ok(err)
	start.id = g.outcome(*opened.Request).Statement.String()
	g.record(start)
}
