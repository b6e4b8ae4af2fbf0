package grants

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
)

func TestTheIndexAnswersAsTheScanDoes(t *testing.T) {
	gate, used := NewGate(policyIn(t, "gate.yaml")), 0
	for seed := range uint64(15) {
		random := rand.New(rand.NewPCG(seed, 0))
		one := func(from ...string) string { return from[random.IntN(len(from))] }
		line := func(more ...string) string {
			words := []string{one(append(more, "frob", "make", "./bin/frob", "bin/frob", shopRoot+"/bin/frob", "~/bin/frob", "CI=1 frob", "curl localhost", "curl -s", "git push", "python")...)}
			for range random.IntN(3) {
				words = append(words, one(append(more, "a", "b", "~/a", "'a b'", "origin", "http://localhost/a", "a a a a a a a a")...))
			}
			return strings.Join(words, " ")
		}
		action := func() Observation {
			switch random.IntN(8) {
			case 0:
				return observed(t, shopRoot, Kind(one("read", "write")), one("/srv/data", "/srv/data/deep", "/opt/x/y")+one("/a", "/b"))
			case 1:
				return observed(t, shopRoot, KindTool, "mcp__"+one("a", "b")+"__"+one("get", "put"))
			case 2:
				return observed(t, shopRoot, KindFetch, "https://"+one("a", "b")+".example/")
			}
			return observed(t, shopRoot, KindShell, one("", "", "cd src && ")+line()+one("", "", " $X", " > /srv/data/a"))
		}
		situation := func() Situation {
			return Situation{Prompt: random.IntN(5) == 0, PushFacts: &PushFacts{Destinations: []Destination{{URLs: []string{"/a"}, Branches: []string{one("x", "y")}, Default: "main"}}}}
		}
		var permits []Permit
		for range 25 {
			asked := gate.Judge("builder", action(), situation())
			if random.IntN(5) == 0 {
				asked.Remember = asked.Wider
			}
			permits = append(append(permits, WithPushPrompts(asked.Remember)...), Permit{Kind: KindShell, Match: line("{a,frob}", "a*") + one("", " *"), Dir: one("", shopRoot)})
		}
		index := gate.IndexPermits(permits[:len(permits)-random.IntN(5)])
		for range 100 {
			seen, s := action(), situation()
			s.Permits = permits
			scanned := gate.Judge("builder", seen, s)
			s.Index, used = index, used+len(scanned.Used)
			if got := gate.Judge("builder", seen, s); !reflect.DeepEqual(got, scanned) {
				t.Fatalf("seed %d, %v:\nby index %+v\nby scan  %+v", seed, seen.Actions, got, scanned)
			}
		}
	}
	if used < 200 {
		t.Errorf("only %d permits were relied on", used)
	}
}

func TestACheckLooksOnlyAtPermitsThatBeginLikeItsCommand(t *testing.T) {
	gate, permits := NewGate(policyIn(t, "gate.yaml")), make([]Permit, 1000)
	for i := range permits {
		permits[i] = Permit{Kind: KindShell, Match: fmt.Sprintf("frob target%d *", i)}
	}
	s, looked := Situation{Permits: permits, Index: gate.IndexPermits(permits)}, 0
	if at := s.first([]string{gate.keyOf(permits[999])}, func(Permit) bool { looked++; return true }); at != 999 || looked != 1 {
		t.Errorf("found permit %d after %d looks", at, looked)
	}
}
