package grants_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"example.com/assent/grants"
)

func pick[T any](random *rand.Rand, items ...T) T { return items[random.IntN(len(items))] }

func toggled[T comparable](items []T, item T) []T {
	if i := slices.Index(items, item); i >= 0 {
		return slices.Delete(items, i, i+1)
	}
	return append(items, item)
}

// stored is a deep copy, in the form that a policy has after the ledger held it.
func stored(p grants.Policy) (copied grants.Policy) {
	data, _ := json.Marshal(p)
	if err := json.Unmarshal(data, &copied); err != nil {
		panic(err)
	}
	return copied
}

func toggleRule(random *rand.Rand, s *grants.Seat) {
	files := []string{"**", "src/**", "**/.env", "AGENTS.md", "/etc/**", "plans/**"}
	kind := pick(random, append(grants.Kinds(), grants.KindShell, grants.KindShell)...)
	rule := grants.Rule{Match: pick(random, map[grants.Kind][]string{
		grants.KindShell: {"*", "git *", "git push *", "rm -rf *", "cat *", "make", "nice *", "echo *"},
		grants.KindRead:  files, grants.KindWrite: files,
		grants.KindFetch: {"*", "go.dev", "*.go.dev"},
		grants.KindTool:  {"*", "mcp__a__b"},
		grants.KindTeam:  {"stop", "run"},
	}[kind]...)}
	list := pick(random, &s.Allow, &s.Ask, &s.Deny)
	switch {
	case list == &s.Allow && kind == grants.KindTeam:
		return
	case len((*list)[kind]) > 0 && random.IntN(2) == 0:
		rule = pick(random, (*list)[kind]...)
	case list == &s.Ask && random.IntN(20) == 0:
		rule.Signers = "two"
	case list != &s.Deny && random.IntN(20) == 0:
		rule.Decision = "review"
	}
	if *list == nil {
		*list = grants.Rules{}
	}
	if (*list)[kind] = toggled((*list)[kind], rule); len((*list)[kind]) == 0 {
		delete(*list, kind)
	}
}

// mutated makes some random edits of the kinds that bear on a verdict.
func mutated(random *rand.Rand, p grants.Policy, edits int) grants.Policy {
	p = stored(p)
	for range edits {
		name := pick(random, p.SeatNames()...)
		s := p.Seats[name]
		switch random.IntN(20) {
		case 0, 1:
			s.Mode = pick(random, grants.ModeReadOnly, grants.ModeWorkspaceWrite, grants.ModePrompt, grants.ModeAllow, grants.ModeFullAccess)
		case 2:
			s.Contain = !s.Contain
		case 3:
			s.Folder = pick(random, ".", "src")
		case 4:
			s.From = toggled(s.From, "AGENTS.md")
		case 5:
			s.May = toggled(s.May, pick(random, "stop", "run", grants.RightAccept))
		case 6:
			s.Plan = pick(random, "", "", "plans/"+name+".md")
		case 7:
			s.Lab = pick(random, "a", "b")
		case 8:
			p.Wrappers = toggled(p.Wrappers, "nice")
		case 9:
			p.Hidden = pick(random, nil, map[string][]string{"a": {"src"}}, map[string][]string{"a": {"src", "/etc"}})
		case 10:
			if len(p.Seats) > 2 {
				delete(p.Seats, name)
				continue
			}
		default:
			toggleRule(random, &s)
		}
		s.Contain = s.Contain && s.Mode != grants.ModeFullAccess
		p.Seats[name] = s
	}
	return stored(p)
}

func randomTeam(random *rand.Rand) grants.Policy {
	seat := grants.Seat{Lab: "a", Launch: []string{"sh"}, Folder: ".", Mode: grants.ModePrompt, Contain: true}
	p := grants.Policy{Semantics: grants.Semantics, Team: "t", Confirm: grants.ConfirmNone, Seats: map[string]grants.Seat{"x": seat, "y": seat, "z": seat}}
	return mutated(random, p, 25)
}

func sampleActions() (seen []grants.Observation) {
	disk := fstest.MapFS{"p/.env": {}, "p/src/a.go": {}, "p/AGENTS.md": {}, "etc/hosts": {}}
	place := grants.Place{Project: "/p", Root: "/p", Home: "/home/u", Temp: []string{"/tmp"}, State: "/home/u/state"}
	files := []string{"a", ".env", "src/a.go", "AGENTS.md", "assent.yaml", "plans/x.md", "plans/y.md", "/etc/hosts"}
	targets := map[grants.Kind][]string{
		grants.KindShell: {"git status", "git push", "nice git push", "nice make", "make", "rm -fr src", "cat .env", "echo a > src/b", "$X push", "cat a && git log"},
		grants.KindRead:  files, grants.KindWrite: files,
		grants.KindFetch: {"https://go.dev/", "https://pkg.go.dev/"},
		grants.KindTool:  {"mcp__a__b", "other"},
		grants.KindTeam:  {"stop", "run", grants.RightAccept},
	}
	for _, kind := range grants.Kinds() {
		for _, target := range targets[kind] {
			seen = append(seen, grants.Observe(place, disk, grants.Action{Kind: kind, Target: target, Dir: "/p"}))
		}
	}
	return seen
}

// holdings says for each action how far the gate lets a seat go: 0 if it is
// refused, 1 if several people must sign, 2 if one must, 3 if it is allowed.
func holdings(p grants.Policy, seat string, actions []grants.Observation) []int {
	gate, levels := grants.NewGate(p), make([]int, len(actions))
	for i, action := range actions {
		switch v := gate.Judge(seat, action, grants.Situation{Contained: p.Seats[seat].Contain}); {
		case v.Outcome == grants.Allow:
			levels[i] = 3
		case v.Outcome == grants.Ask && v.Signers == "":
			levels[i] = 2
		case v.Outcome == grants.Ask:
			levels[i] = 1
		}
	}
	return levels
}

// gained returns the first action that now goes further than before, or -1.
func gained(before, now []int) int {
	for i := range now {
		if now[i] > before[i] {
			return i
		}
	}
	return -1
}

func TestANarrowingAllowsNothingNew(t *testing.T) {
	random, actions, narrowings := rand.New(rand.NewPCG(3, 1)), sampleActions(), 0
	for range 1500 {
		before := randomTeam(random)
		after := mutated(random, before, 1+random.IntN(2))
		changes := grants.Difference(before, after)
		if slices.ContainsFunc(changes, func(c grants.Change) bool { return c.Effect != grants.EffectNarrow }) {
			continue
		}
		narrowings += min(len(changes), 1)
		for _, seat := range after.SeatNames() {
			if i := gained(holdings(before, seat, actions), holdings(after, seat, actions)); i >= 0 {
				t.Fatalf("%v lets %s do %v\nbefore: %+v", changes, seat, actions[i].Actions, before)
			}
		}
	}
	if narrowings < 200 {
		t.Errorf("only %d narrowings were tried", narrowings)
	}
}

// Seats without grant try random amendments and creations, and each that the
// rules accept is the ground for the next.
func TestAgentsWithoutGrantNeverGainAnything(t *testing.T) {
	random, copies, created := rand.New(rand.NewPCG(6, 1)), 0, 0
	// A plan file goes by its seat's name, and a new project has its own AGENTS.md.
	actions := slices.DeleteFunc(sampleActions(), func(o grants.Observation) bool {
		return strings.HasSuffix(o.Actions[0].Target, ".md")
	})
	for range 60 {
		signed := randomTeam(random)
		lead := signed.Seats[signed.SeatNames()[0]]
		lead.May = []string{grants.RightAgree}
		signed.Seats["lead"], signed.Envelope.Seats = lead, 7
		teams := []grants.Policy{stored(signed)}
		for step := range 40 {
			i := random.IntN(len(teams))
			team, name := teams[i], fmt.Sprint("new", step)
			actor, next := pick(random, append(team.SeatNames(), "lead", "lead")...), stored(team)
			seat := team.Seats[pick(random, team.SeatNames()...)]
			if seat.Plan != "" {
				seat.Plan = "plans/" + name + ".md"
			}
			if next.Seats[name] = seat; random.IntN(3) == 0 {
				next.Seats = map[string]grants.Seat{name: seat}
			}
			next = mutated(random, next, random.IntN(3))
			ceilings := grants.Ceilings{Teams: 3, Under: []string{"/new"}, Launch: [][]string{{"sh"}}}
			creation := grants.Creation{Ceilings: ceilings, Seat: actor, Creator: team, CreatorFolder: "/p", Policy: next, Folder: "/new/p", Created: len(teams) - 1}
			if _, err := (grants.Amendment{Before: team, After: next, Seat: actor}).Right(); err == nil {
				teams[i], copies = next, copies+1
			} else if i == 0 && actor == "lead" && creation.Check() == nil {
				teams, created = append(teams, next), created+1
			}
		}
		checkNothingGained(t, signed, teams, actions)
	}
	if copies < 50 || created < 10 {
		t.Errorf("only %d copies and %d creations were accepted", copies, created)
	}
}

func checkNothingGained(t *testing.T, signed grants.Policy, teams []grants.Policy, actions []grants.Observation) {
	t.Helper()
	for i, team := range teams {
		if len(team.Seats) > signed.Envelope.Seats || len(teams) > 4 {
			t.Fatalf("%d teams, one with %d seats", len(teams), len(team.Seats))
		}
		for name, seat := range team.Seats {
			held := holdings(team, name, actions)
			covers := func(original string) bool {
				limit, model := stored(signed), signed.Seats[original]
				if i > 0 { // any folder of a new project is the creator's to give
					model.Folder = seat.Folder
				}
				limit.Seats[original] = model
				return gained(holdings(limit, original, actions), held) < 0 && !slices.ContainsFunc(seat.May, func(right string) bool { return !model.Holds(right) })
			}
			if !slices.ContainsFunc(signed.SeatNames(), covers) {
				t.Fatalf("%s holds more than any seat that the owner signed\n%+v\n%+v", name, seat, signed)
			}
		}
	}
}
