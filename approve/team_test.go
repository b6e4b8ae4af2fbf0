package approve

import (
	"strings"
	"testing"

	"example.com/assent/approve/internal/strict"
	"example.com/assent/grants"
)

const linkedTeam = `version: 1
team: shop
confirm: second-seat
seats:
  hand: &hand {lab: a, launch: sh}
  lead: {lab: a, launch: sh, may: agree}
  chief: &chief {lab: a, launch: sh, may: grant}
  peer: *chief
`

// A teamLink is a statement as a dishonest verifier could tell it.
type teamLink struct {
	Recorded
	content any
}

func toldTeam(t *testing.T, id byte, project, text, seat string, via byte) *teamLink {
	policy, err := grants.Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	statement := Statement{
		Kind: KindTeam, Version: 1, Via: ID{via}, Subjects: []Subject{{Type: "team", Machine: "m", Name: project, Base: ID{via}}},
		Asker: Asker{Machine: "m", Team: "shop", Seat: seat, Run: "r"},
	}
	content := &TeamContent{Files: []File{{Path: project + "/assent.yaml", SHA256: digestOf(text)}}, Policy: policy}
	return &teamLink{Recorded{ID: ID{id}, Statement: statement, Signers: Signers{Told: true}}, content}
}

func checkLinks(links ...*teamLink) (err error) {
	var rest []Recorded
	for _, link := range links {
		if link.Statement.Content, err = strict.Marshal(link.content); err != nil {
			return err
		}
		rest = append(rest, link.Recorded)
	}
	for err == nil && len(rest) > 1 {
		rest, err = checkLink(rest)
	}
	return err
}

func TestACheckerRefusesACopyThatNoRightCovers(t *testing.T) {
	for name, spoil := range map[string]func(told, right *teamLink){
		"":                  func(_, _ *teamLink) {},
		"claimed seat":      func(told, _ *teamLink) { told.Statement.Asker.Claimed = true },
		"no run":            func(told, _ *teamLink) { told.Statement.Asker.Run = "" },
		"seat has no right": func(told, _ *teamLink) { told.Statement.Asker.Seat = "hand" },
		"another team":      func(told, _ *teamLink) { told.Statement.Asker.Team = "mall" },
		"another machine":   func(_, right *teamLink) { right.Statement.Subjects[0].Machine = "n" },
		"another right":     func(told, _ *teamLink) { told.Statement.Via = ID{9} },
		"another base":      func(told, _ *teamLink) { told.Statement.Subjects[0].Base = ID{9} },
		"another project":   func(_, right *teamLink) { *right = *toldTeam(t, 1, "/other", linkedTeam, "", 0) },
		"a file agreement":  func(_, right *teamLink) { right.Statement.Kind = KindFile },
		"a proposal":        func(told, _ *teamLink) { told.Statement.Kind = KindProposal },
		"no copy":           func(told, _ *teamLink) { told.content.(*TeamContent).Policy.Wrappers = []string{"sudo"} },
		"no proof":          func(told, _ *teamLink) { told.Signers.Told = false },
	} {
		told, right := toldTeam(t, 2, "/shop", linkedTeam+"  two: *hand\n", "lead", 1), toldTeam(t, 1, "/shop", linkedTeam, "", 0)
		spoil(told, right)
		if err := checkLinks(told, right); (err == nil) != (name == "") {
			t.Errorf("%q: got %v", name, err)
		}
	}
}

func TestACheckerDemandsTheConfirmedProposal(t *testing.T) {
	wider := linkedTeam + "wrappers: [nice]\n"
	for name, spoil := range map[string]func(told, proposal *teamLink){
		"":                func(_, _ *teamLink) {},
		"its own":         func(told, _ *teamLink) { told.Statement.Asker.Seat = "chief" },
		"unnamed":         func(told, _ *teamLink) { told.content.(*TeamContent).Proposal = ID{} },
		"another id":      func(_, proposal *teamLink) { proposal.ID = ID{9} },
		"another change":  func(_, proposal *teamLink) { proposal.content.(*TeamContent).Policy.Wrappers = nil },
		"an older base":   func(_, proposal *teamLink) { proposal.Statement.Subjects[0].Base = ID{9} },
		"a claimed seat":  func(_, proposal *teamLink) { proposal.Statement.Asker.Claimed = true },
		"no second owner": func(_, proposal *teamLink) { proposal.Statement.Asker.Seat = "lead" },
	} {
		told, proposal := toldTeam(t, 3, "/shop", wider, "peer", 1), toldTeam(t, 2, "/shop", wider, "chief", 1)
		told.content.(*TeamContent).Proposal, proposal.Statement.Kind = proposal.ID, KindProposal
		spoil(told, proposal)
		if err := checkLinks(told, proposal, toldTeam(t, 1, "/shop", linkedTeam, "", 0)); (err == nil) != (name == "") {
			t.Errorf("%q: got %v", name, err)
		}
	}
}

func TestACheckerHoldsACreationToItsCeilings(t *testing.T) {
	const created = "version: 1\nteam: new\nseats: {a: {lab: a, launch: sh}}"
	for name, spoil := range map[string]func(told *teamLink){
		"":             func(*teamLink) {},
		"not first":    func(told *teamLink) { told.Statement.Subjects[0].Base = ID{9} },
		"another seat": func(told *teamLink) { told.Statement.Asker.Seat = "lead" },
		"wider": func(told *teamLink) {
			told.content = toldTeam(t, 2, "/new/a", strings.Replace(created, "sh}", "sh, mode: allow}", 1), "", 0).content
		},
	} {
		told, right := toldTeam(t, 2, "/new/a", created, "hand", 1), toldTeam(t, 1, "/shop", linkedTeam, "", 0)
		told.Statement.Subjects[0].Base, right.Statement.Kind = ID{}, KindCreate
		ceilings := grants.Ceilings{Teams: 1, Under: []string{"/new"}, Launch: [][]string{{"sh"}}}
		right.content = CreateContent{Project: "/shop", Seat: "hand", Team: right.content.(*TeamContent).Policy, Ceilings: ceilings}
		spoil(told)
		if err := checkLinks(told, right); (err == nil) != (name == "") {
			t.Errorf("%q: got %v", name, err)
		}
	}
}
