package grants

import (
	"errors"
	"strings"
	"testing"
)

const rightsTeam = `version: 1
team: shop
envelope: {seats: 7, labs: [anthropic, openai], actions: 100}
hidden: {openai: [contracts]}
seats:
  hand: &hand
    lab: anthropic
    launch: [claude]
    from: [AGENTS.md]
    plan: required
    allow: {shell: ["go test *"]}
    deny: {read: ["**/.env"]}
  lead: &lead {lab: anthropic, launch: [claude], may: [all]}
  chief: &chief {lab: anthropic, launch: [claude], may: [grant]}
  peer: {<<: *chief}
  rival: {lab: openai, launch: [codex], may: [grant]}
`

func wantRight(t *testing.T, name string, a Amendment, want string) {
	t.Helper()
	right, err := a.Right()
	if isRight := want == RightAgree || want == RightGrant; isRight && (err != nil || right != want) ||
		!isRight && (err == nil || right != "" || !strings.Contains(err.Error(), want)) {
		t.Errorf("%s: got %q, %v; want %q", name, right, err, want)
	}
}

func TestAllNeverIncludesGrantOrAccept(t *testing.T) {
	p := parsed(t, rightsTeam+"commands: [ship]\n")
	if lead := p.Seats["lead"]; !lead.Holds("ship") || !lead.Holds("stop") || lead.Holds(RightGrant) || lead.Holds(RightAccept) || lead.Holds("create") {
		t.Errorf("all is %v", lead.May)
	}
	if may := p.Seats["hand"].May; len(may) > 0 {
		t.Errorf("a seat holds %v by default", may)
	}
}

func TestAgreeIsOneMoreCopyAndNothingElse(t *testing.T) {
	before, withCopy := parsed(t, rightsTeam), rightsTeam+"  two: *hand\n"
	differing := func(key string) string { return rightsTeam + "  two: {<<: *hand, " + key + "}\n" }
	for _, c := range [][2]string{
		{withCopy, RightAgree},
		{rightsTeam, "adds 0 seats"},
		{withCopy + "  three: *hand\n", "adds 2 seats"},
		{rightsTeam + "  two: *lead\n", "holds agree or grant"},
		{rightsTeam + "  two: *chief\n", "holds agree or grant"},
		{differing("lab: openai"), "differs from every"},
		{differing("launch: [claude, -p]"), "differs from every"},
		{differing("folder: src"), "differs from every"},
		{differing("from: []"), "differs from every"},
		{differing("mode: read-only"), "differs from every"},
		{differing("allow: {}"), "differs from every"},
		{differing("deny: {}"), "differs from every"},
		{differing("may: [stop]"), "differs from every"},
		{differing("plan: optional"), "differs from every"},
		{differing("contain: false"), "differs from every"},
		{edited(t, withCopy, "seats: 7", "seats: 8"), "limit on seats"},
		{edited(t, withCopy, "[contracts]", "[]"), "no longer hidden"},
		{edited(t, withCopy, "  peer: {<<: *chief}\n", ""), "peer is removed"},
		{withCopy + "commands: [ship]\n", "team commands: ship"},
		{withCopy + "defaults: {claude: chief}\n", "another seat"},
		{withCopy + "defaults: {codex: two}\n", "another seat"},
	} {
		wantRight(t, c[0], Amendment{Before: before, After: parsed(t, c[0]), Seat: "lead"}, c[1])
	}
	after := parsed(t, withCopy)
	wantRight(t, "from", Amendment{Before: before, After: after, Seat: "lead", FromChanged: true}, "has changed")
	wantRight(t, "no right", Amendment{Before: before, After: after, Seat: "hand"}, "holds neither")
	asked := edited(t, rightsTeam, "may: [all]", "may: [all], ask: {team: agree}")
	wantRight(t, "asked", Amendment{Before: parsed(t, asked), After: parsed(t, asked+"  two: *hand\n"), Seat: "lead"}, "holds neither")
	wantRight(t, "no seat", Amendment{Before: before, After: after, Seat: "two"}, "holds neither")
	wantRight(t, "own new right", Amendment{Before: before, After: parsed(t, edited(t, rightsTeam, "plan: required", "may: [grant]")), Seat: "hand"}, "holds neither")
	before.Envelope.Seats, after.Envelope.Seats = 5, 5
	wantRight(t, "full", Amendment{Before: before, After: after, Seat: "lead"}, "limits allow 5")
}

func TestGrantCannotTouchWhatBindsIt(t *testing.T) {
	guarded := edited(t, rightsTeam, "    deny:", "    ask: {shell: [{match: deploy, signers: two}]}\n    deny:")
	for _, c := range [][3]string{
		{rightsTeam, edited(t, rightsTeam, "go test *", "*"), RightGrant},
		{rightsTeam, edited(t, rightsTeam, "[all]", "[all, grant]"), RightGrant},
		{rightsTeam, edited(t, rightsTeam, "100", "101"), "the team's limits"},
		{rightsTeam, edited(t, rightsTeam, "100", "99"), "the team's limits"},
		{rightsTeam, edited(t, rightsTeam, "shop", "mall"), "name"},
		{rightsTeam, rightsTeam + "decisions: {merge: {decider: chief}}", "decision rules"},
		{rightsTeam + "confirm: true", rightsTeam, "who confirms"},
		{guarded, rightsTeam, "get round signers"},
		{guarded, guarded + "  new: {lab: openai, launch: x}\n", "new would lack"},
		{guarded, edited(t, guarded, "may: [all]", "mode: allow"), "lead would lack"},
		{guarded, edited(t, guarded, "go test *", "go *"), RightGrant},
	} {
		wantRight(t, c[1], Amendment{Before: parsed(t, c[0]), After: parsed(t, c[1]), Seat: "chief"}, c[2])
	}
}

func TestGrantNeedsItsConfirmation(t *testing.T) {
	amendment := func(team, confirmer string) Amendment {
		return Amendment{Before: parsed(t, team), After: parsed(t, edited(t, team, "go test *", "*")), Seat: "chief", Confirmer: confirmer}
	}
	second, other := rightsTeam+"confirm: second-seat", rightsTeam+"confirm: other-lab"
	if _, err := amendment(second, "").Right(); !errors.Is(err, ErrUnconfirmed) {
		t.Errorf("unconfirmed: %v", err)
	}
	wantRight(t, "same lab", amendment(second, "peer"), RightGrant)
	wantRight(t, "itself", amendment(second, "chief"), "cannot confirm")
	wantRight(t, "no grant", amendment(second, "lead"), "cannot confirm")
	wantRight(t, "not another lab", amendment(other, "peer"), "cannot confirm")
	wantRight(t, "another lab", amendment(other, "rival"), RightGrant)
	wantRight(t, "nobody", amendment(edited(t, other, "lab: openai", "lab: anthropic"), ""), "no such seat")
}

const createdTeam = `version: 1
team: spinoff
envelope: {seats: 2, labs: [anthropic], actions: 50}
hidden: {openai: [/srv/shop/contracts]}
seats:
  first: &first {lab: anthropic, launch: [claude], plan: required, deny: {read: ["**/.env"]}}
`

func TestCreateStaysUnderItsCeilings(t *testing.T) {
	team := func(pairs ...string) func(*Creation) {
		return func(c *Creation) { c.Policy = parsed(t, edited(t, createdTeam, pairs...)) }
	}
	seat := func(key string) func(*Creation) { return team("plan:", key+", plan:") }
	leadGrant := func(more string) func(*Creation) {
		return func(c *Creation) {
			c.Ceilings.LeadGrant, c.Policy = true, parsed(t, edited(t, createdTeam, "plan:", "may: [grant], plan:")+more)
		}
	}
	for i, c := range []struct {
		change func(*Creation)
		want   string
	}{
		{func(*Creation) {}, ""},
		{seat(`allow: {shell: ["go test *"]}`), ""},
		{func(c *Creation) { c.Created = 2 }, "all 2 teams"},
		{func(c *Creation) { c.Folder = "/srv/new" }, "only under"},
		{func(c *Creation) { c.Folder = "/srv/newer/x" }, "only under"},
		{func(c *Creation) { c.Folder = "/srv/new/../shop" }, "only under"},
		{func(c *Creation) { c.Seat = "gone" }, "no seat"},
		{team("[claude]", "[claude, -p]"), "not a launch command"},
		{team("50", "500"), "limit on actions"},
		{team("/srv/shop/contracts", "contracts"), "no longer hidden"},
		{func(c *Creation) { c.Seat = "rival" }, "no longer hidden from the agents of anthropic"},
		{team("plan: required", "plan: optional"), "may now write without"},
		{team(`"**/.env"`, ""), "no longer forbidden"},
		{team("seats:\n", "wrappers: [sudo]\nseats:\n"), "through sudo"},
		{team("seats:\n", "decisions: {merge: {decider: first}}\nseats:\n"), "decision rules"},
		{seat("mode: allow"), "more than hand"},
		{seat("contain: false"), "more than hand"},
		{seat("may: [agree]"), "more than hand"},
		{seat("folder: .."), "outside the new project"},
		{seat("folder: /"), "outside the new project"},
		{seat("paths: {write: [../x]}"), "climbs out"},
		{seat("may: [grant]"), "do not let first hold grant"},
		{leadGrant(""), ""},
		{leadGrant("  second: *first\n"), "do not let second hold grant"},
	} {
		creation := Creation{
			Ceilings: Ceilings{Teams: 2, Under: []string{"/srv/new"}, Launch: [][]string{{"claude"}}},
			Seat:     "hand", Creator: parsed(t, rightsTeam), CreatorFolder: "/srv/shop",
			Policy: parsed(t, createdTeam), Folder: "/srv/new/spinoff", Created: 1,
		}
		c.change(&creation)
		if err := creation.Check(); (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("case %d: got %v, want %q", i, err, c.want)
		}
	}
}
