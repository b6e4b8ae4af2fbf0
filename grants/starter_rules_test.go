package grants

import (
	"strings"
	"testing"
)

func starterPolicy(kinds ...string) Policy {
	seat := Seat{Lab: "anthropic", Folder: ".", Mode: ModePrompt}
	policy := Policy{Semantics: Semantics, Team: "shop"}
	seat.Allow, seat.Ask, seat.Deny, policy.Wrappers = StarterRules(kinds)
	policy.Seats = map[string]Seat{"builder": seat}
	return policy
}

// The commands are model-written, by the model that wrote the lists. They guard
// against regressions, and are no evidence about real transcripts.
func TestFewQuestions(t *testing.T) {
	for _, kind := range []string{"go", "node", "python"} {
		gate, lines := NewGate(starterPolicy(kind)), linesIn(t, "work-"+kind+".txt")
		var answered Situation
		signatures := 0
		for _, line := range lines {
			line, leaves := strings.CutPrefix(line, "! ")
			v := gate.Judge("builder", observed(t, shopRoot, KindShell, line), answered)
			if v.Outcome == Refuse || leaves && (v.Outcome != Ask || !v.Careful) {
				t.Errorf("%s: %q: %s (%s)", kind, line, v.Outcome, v.Message)
			}
			if v.Outcome == Ask {
				signatures++
				answered.Permits = append(answered.Permits, v.Remember...)
				t.Logf("%s: %s", kind, v.Message)
			}
		}
		t.Logf("%s: %d signatures for %d commands", kind, signatures, len(lines))
		if len(lines) != 100 || signatures > 10 {
			t.Errorf("%s: %d signatures for %d commands, want at most 10 for 100", kind, signatures, len(lines))
		}
	}
}

func TestTheStarterAsksBeforeAnythingLeaves(t *testing.T) {
	gate := NewGate(starterPolicy("go", "node", "python", "rust"))
	for line := range strings.SplitSeq("git -C src push;gh pr create --fill;gh pr merge 1;gh release create v1;npm publish;pnpm -r publish;"+
		"yarn npm publish;npm run deploy:prod;npm run build-and-deploy;yarn release;npx vercel --prod;npx wrangler deploy;npx semantic-release;"+
		"uv publish;python -m twine upload dist/a;uv run twine upload dist/a;python setup.py sdist upload;python scripts/release.py;"+
		"node scripts/deploy.js;bash scripts/deploy.sh;make test deploy;make docker-push;cargo publish;goreleaser release;"+
		"go run github.com/goreleaser/goreleaser/v2@latest release;go run ./cmd/deploy;go tool goreleaser;tox -e publish;docker buildx build --push .;"+
		"python -m mkdocs gh-deploy;kubectl apply -f a;sudo ls;rm -rf src;git clean -fd;git reset --hard", ";") {
		if v := gate.Judge("builder", observed(t, shopRoot, KindShell, line), Situation{}); v.Outcome != Ask || !v.Careful {
			t.Errorf("%q: got %s by %s", line, v.Outcome, v.Rule)
		}
	}
}
