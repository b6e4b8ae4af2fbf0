package shown

import (
	"strings"
	"testing"
	"testing/fstest"

	"example.com/assent/grants"
)

func teamWhoseSeatHas(t *testing.T, keys string) grants.Policy {
	t.Helper()
	policy, err := grants.Parse([]byte("{version: 1, team: shop, seats: {builder: {lab: anthropic, launch: [claude], " + keys + "}}}"))
	if err != nil {
		t.Fatal(err)
	}
	return policy
}

func TestEveryPhraseOfTheSummaryAgreesWithVerdicts(t *testing.T) {
	examples := map[string][]string{
		"reading and searching":                            {"cat README.md", "grep -rn cart src"},
		"editing work files":                               {"touch src/new.go", "mkdir -p src/cart"},
		"building, testing and running the project's code": {"go build ./...", "go test ./...", "python3 -m pytest"},
		"local git": {"git status", "git commit -m x", "git log"},
		"web search and well-known documentation":             {"curl https://developer.mozilla.org/"},
		"go, java, node, python, ruby and rust tools":         {"gofmt -l .", "mvn test", "npx tsc", "ruff check", "bundle install", "cargo build"},
		"losing uncommitted work or ignored data":             {"git reset --hard", "git clean -fdx", "rm -rf data"},
		"pushing, publishing and deploying":                   {"git push origin main", "npm publish", "kubectl apply -f x.yaml"},
		"changing a database or this machine":                 {"dropdb shop", "npm install -g x", "sudo true"},
		"reading secrets such as .env":                        {"cat .env"},
		"stopping programs by name":                           {"pkill node", "killall node"},
		"changing what agents are told":                       {"touch AGENTS.md", "touch .claude/settings.json"},
		"anything unknown":                                    {"frob"},
		"reading your credentials, such as ~/.ssh and ~/.aws": {"cat ~/.ssh/id_ed25519", "cat ~/.aws/credentials"},
	}
	policy := teamWhoseSeatHas(t, "use: ["+strings.Join(grants.PresetNames(), ", ")+"]")
	gate, facts := grants.NewGate(policy), Presets(grants.Policy{}, policy)
	place := grants.Place{Project: "/home/ada/shop", Root: "/home/ada/shop", Home: "/home/ada"}
	disk := fstest.MapFS{"home/ada/shop/data/orders": {}, "home/ada/shop/src/main.go": {}}
	if len(facts) != 3 {
		t.Fatalf("got %+v", facts)
	}
	for _, fact := range facts {
		want := map[string]grants.Outcome{"Runs freely": grants.Allow, "Asks first": grants.Ask, "Never": grants.Refuse}[fact.Label]
		for phrase := range strings.SplitSeq(strings.ToLower(fact.Value), "; ") {
			if examples[phrase] == nil {
				t.Errorf("nothing tests the phrase %q", phrase)
			}
			for _, line := range examples[phrase] {
				seen := grants.Observe(place, disk, grants.Action{Kind: grants.KindShell, Target: line, Dir: place.Root})
				for _, look := range gate.Judge("builder", seen, grants.Situation{}).Wanted {
					if look.Kind == grants.LookSearch {
						seen.Learn(disk, look, grants.Finding{})
					}
				}
				if got := gate.Judge("builder", seen, grants.Situation{}); got.Outcome != want {
					t.Errorf("%s, %s: %s gets %s (%s)", fact.Label, phrase, line, got.Outcome, got.Message)
				}
			}
		}
	}
}

func TestTheSummaryIsGivenOnlyWhereItIsNewAndTrue(t *testing.T) {
	plain := teamWhoseSeatHas(t, "use: [everyday]")
	for _, keys := range []string{"mode: prompt", "use: [everyday], mode: read-only", "use: [everyday], plan: required"} {
		if facts := Presets(grants.Policy{}, teamWhoseSeatHas(t, keys)); facts != nil {
			t.Errorf("%s: got %+v", keys, facts)
		}
	}
	for _, keys := range []string{"mode: allow", "network: []"} {
		if asks := Presets(grants.Policy{}, teamWhoseSeatHas(t, "use: [everyday], "+keys))[1].Value; !strings.Contains(asks, "anything unknown, unless sandboxed") {
			t.Errorf("%s: asks first: %s", keys, asks)
		}
	}
	if facts := Presets(plain, plain); facts != nil {
		t.Errorf("unchanged presets: got %+v", facts)
	}
	if facts := Presets(grants.Policy{}, teamWhoseSeatHas(t, "use: [everyday], allow: {read: [~/.ssh]}")); facts[len(facts)-1].Label != "Other rules" {
		t.Errorf("own rules go unmentioned: %+v", facts)
	}
}
