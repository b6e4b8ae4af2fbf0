package grants

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
)

func withDeny(policy Policy, name string, kind Kind, pattern string) Policy {
	seat := policy.Seats[name]
	deny := Rules{}
	maps.Copy(deny, seat.Deny)
	deny[kind] = append(slices.Clone(deny[kind]), Rule{Match: pattern})
	seat.Deny = deny
	policy.Seats = maps.Clone(policy.Seats)
	policy.Seats[name] = seat
	return policy
}

func strictness(outcome Outcome) int { return slices.Index([]Outcome{Allow, Ask, Refuse}, outcome) }

func oneOf[T any](random *rand.Rand, items []T) T { return items[random.IntN(len(items))] }

func TestAddingADenyNeverAllowsMore(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	policy, cases := policyIn(t, "kinds.yaml"), casesIn(t, "kinds.tsv")
	patterns := map[Kind][]string{
		KindShell: {"*", "git *", "git status", "rm -r *", "timeout *", "uv run *", "cat * src/*", "make install", "sh -c *"},
		KindRead:  {"**", "src", "*.go", "/etc/**", "~"},
		KindWrite: {"**", "src/**", "/tmp", "assent.yaml"},
		KindFetch: {"*", "go.dev", "*.example"},
		KindTool:  {"*", "mcp__*"},
		KindTeam:  {"*", "stop"},
	}
	gate, tightened := NewGate(policy), 0
	for range 150 {
		seat, kind := oneOf(random, policy.SeatNames()), oneOf(random, Kinds())
		pattern := oneOf(random, patterns[kind])
		stricter := NewGate(withDeny(policy, seat, kind, pattern))
		for range 20 {
			c := oneOf(random, cases)
			seen, situation := observed(t, shopRoot, c.kind, c.target), Situation{Contained: random.IntN(2) == 0}
			if random.IntN(2) == 0 {
				situation.Permits = gate.Judge(seat, seen, situation).Remember
			}
			before, after := gate.Judge(seat, seen, situation).Outcome, stricter.Judge(seat, seen, situation).Outcome
			if strictness(after) < strictness(before) {
				t.Fatalf("denying %s %q to %s turns %q from %s to %s", kind, pattern, seat, c.target, before, after)
			}
			if after != before {
				tightened++
			}
		}
	}
	if tightened == 0 {
		t.Error("no deny changed any verdict, so nothing was tested")
	}
}

func TestNoCommandHidesBehindAnother(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	gate := NewGate(policyIn(t, "gate.yaml"))
	around := [][2]string{
		{"ls && ", ""}, {"", " || ls"}, {"ls | ", ""}, {"ls; ", "; ls"}, {"( ", " )"}, {"{ ", "; }"}, {"echo $( ", " )"},
		{`echo "$( `, ` )"`}, {"cat <( ", " )"}, {"if ls; then ", "; fi"}, {"while ", "; do ls; done"},
		{"for i in a b; do ", "; done"}, {"f() { ", "; }"}, {"x=$( ", " )"}, {"case a in a) ", ";; esac"}, {"ls & ", ""},
	}
	for range 1000 {
		c := oneOf(random, []gateCase{{want: Ask, target: "make install"}, {want: Ask, target: "git push"}, {want: Refuse, target: "rm -rf src"}, {want: Allow, target: "git status"}})
		for range 1 + random.IntN(4) {
			wrap := oneOf(random, around)
			c.target = wrap[0] + c.target + wrap[1]
		}
		if v := gate.Judge("builder", observed(t, shopRoot, KindShell, c.target), Situation{}); v.Outcome != c.want {
			t.Fatalf("%q: got %s (%s), want %s", c.target, v.Outcome, v.Message, c.want)
		}
	}
}
