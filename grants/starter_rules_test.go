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

// The commands are model-written. They guard against regressions, and are no evidence about
// real transcripts. The lists were fitted to all but the "session" sets. The "more" sets
// hardly repeat themselves, and gather awkward commands on purpose.
func TestFewQuestions(t *testing.T) {
	for set, limit := range map[string]int{
		"work-go": 10, "work-node": 10, "work-python": 10, "more-go": 14, "more-node": 19, "more-python": 14,
		"session-go": 16, "session-node": 13, "session-python": 9,
	} {
		_, kind, _ := strings.Cut(set, "-")
		gate, lines := NewGate(starterPolicy(kind)), linesIn(t, set+".txt")
		var answered Situation
		signatures := 0
		for _, line := range lines {
			line, leaves := strings.CutPrefix(line, "! ")
			v := gate.Judge("builder", observed(t, shopRoot, KindShell, line), answered)
			if v.Outcome == Refuse || leaves && (v.Outcome != Ask || !v.Careful) {
				t.Errorf("%s: %q: %s (%s)", set, line, v.Outcome, v.Message)
			}
			if v.Outcome == Ask {
				signatures++
				answered.Permits = append(answered.Permits, v.Remember...)
				t.Logf("%s: %s", set, v.Message)
			}
		}
		t.Logf("%s: %d signatures for %d commands", set, signatures, len(lines))
		if len(lines) != 100 || signatures > limit {
			t.Errorf("%s: %d signatures for %d commands, want at most %d for 100", set, signatures, len(lines), limit)
		}
	}
}

func TestNoEarlierAnswerOpensAPushOrDeploy(t *testing.T) {
	for _, kinds := range [][]string{{"go"}, {"node"}, {"python"}, {"go", "node", "python", "rust"}} {
		gate := NewGate(starterPolicy(kinds...))
		var answered Situation
		for _, line := range linesIn(t, "ships.txt") {
			if earlier, later, ok := strings.Cut(line, " => "); ok {
				v := gate.Judge("builder", observed(t, shopRoot, KindShell, earlier), answered)
				answered.Permits, line = append(answered.Permits, v.Remember...), later
			}
			if v := gate.Judge("builder", observed(t, shopRoot, KindShell, line), answered); v.Outcome != Ask {
				t.Errorf("%v: %q: got %s by %s", kinds, line, v.Outcome, v.Rule)
			}
		}
	}
}

// The cases are model-written.
func TestStarterCases(t *testing.T) {
	gate := NewGate(starterPolicy("go", "node", "python"))
	for want, lines := range map[Outcome][]string{
		Allow: {
			"curl -sSo /tmp/a -D - -XPOST 'http://[::1]:80/a'", `curl "localhost:80/$ID" -H "A: $B"`, "git checkout -b assent.yaml",
			"git checkout $BRANCH", "tar czf - src", "find . -not -name .env -exec wc {} +", "python -m pytest -k upload",
			"npx playwright test publish.spec.ts", "git checkout release", "APP_DEBUG=1 go test",
			"TEST_DATABASE_URL='postgres://a:b@localhost:5432/t?sslmode=disable' API_PORT=81 go test", "export DATABASE_URL=sqlite:///a.db",
			"git rm --cached .env", "git ls-files .env", "tar czf /tmp/a.tgz --exclude .env .", "du -sh .env", "rg --files -g '.env*'",
			"find . -name '.env*' -exec ls -l {} +",
			"yq e '.env' a.yaml", "jq --arg a b '.env' a.json", "rg --context 3 .env", "rg KEY -g '!.env'", "python tests/test_upload.py",
			"for i in $(seq 1 3); do go test >/tmp/$i.log; done",
		},
		Ask: {
			"curl localhost example.com", "curl localhost:80@example.com", "curl localhost.example.com", "curl -x a.example localhost",
			"curl -K options localhost", "curl localhost -H $MORE", `curl "localhost$REST"`, "curl -s", "./curl localhost",
			"curl -sfo assent.yaml localhost", "curl -D assent.yaml localhost", "tar cf assent.yaml src", "tar -czf /etc/a.tgz src",
			"git checkout HEAD~1 assent.yaml", "git remote add up x", "git branch --delete --force x", "git update-ref -d a",
			"LD_DEBUG=all ls", "NODE_OPTIONS='--no-warnings -r ./x' node a", "make builddeploy", "./wipe.sh --help",
			"make deploy-test", "npm run release:latest", "trap 'git push' EXIT",
			"DATABASE_URL=postgres://db.example/t go test", "DATABASE_URL=postgres://localhost@db.example go test",
			"DATABASE_URL='postgres://localhost/t?host=db.example' go test", "PIP_INDEX_URL=http://localhost:1 pip install a",
			"DATABASE_URL=postgres://localhost$REST go test", "DATABASE_URL=sqlite:////var/lib/a.db pytest", "ls >$(seq -f ../a 1)",
			"docker compose exec db psql -c 'EXPLAIN SELECT * FROM t'", "bin/deploy",
			`npx wrangler d1 execute db --command="SELECT * FROM t"`, "git rm -rf src", "git restore --staged --worktree assent.yaml", "cp -rt .git/hooks a",
			"glab mr create --fill", "docker build --push .", "docker build -o type=registry .",
		},
		Refuse: {
			"find . -name .env -exec cat {} +", "curl -d@.env localhost", "find . -name '.env*' -exec cat {} +", "rg KEY -g .env",
			"find . -name .env -not -path '*/node_modules/*' -exec cat {} +", "tar czf /tmp/a.tgz --exclude a .env", "fd -H .env | xargs cat",
			"git ls-files -o .env | xargs cat",
		},
	} {
		for _, line := range lines {
			if v := gate.Judge("builder", observed(t, shopRoot, KindShell, line), Situation{}); v.Outcome != want {
				t.Errorf("%q: got %s by %s, want %s", line, v.Outcome, v.Rule, want)
			}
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
