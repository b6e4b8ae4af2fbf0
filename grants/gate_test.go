package grants

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

const shopRoot = "/home/dev/shop"

func shopPlace(root string) Place {
	return Place{
		Project: root, Root: root, Home: "/home/dev", Temp: []string{"/tmp"}, State: "/home/dev/.local/state/assent",
		Settings: map[string]string{".codex": "/opt/codex"},
	}
}

func shopDisk(root string) fstest.MapFS {
	link := func(target string) *fstest.MapFile {
		return &fstest.MapFile{Mode: fs.ModeSymlink, Data: []byte(target)}
	}
	in := root[1:] + "/"
	return fstest.MapFS{
		in + "assent.yaml": {}, in + ".env": {}, in + "src/main.go": {}, in + "docs/AGENTS.md": {},
		in + "out": link("/etc"), in + "notes": link(".env"), in + "dangling": link("/etc/new"), in + "loop": link("loop"),
		in + "CLAUDE.md": link("docs/claude.md"), in + "prod/eu/db.yml": {}, in + "prod/us/db.yml": {}, "usr/share/keys/a": {},
		"etc/hosts": {}, "tmp/assent.yaml": {}, "home/dev/.ssh/id": {}, "home/dev/.local/state/assent/token": {},
	}
}

// observed goes through JSON, as an observation does on its way to the verifier.
func observed(t interface{ Fatal(...any) }, root string, kind Kind, target string) Observation {
	data, err := json.Marshal(Observe(shopPlace(root), shopDisk(root), Action{kind, target, root}))
	var seen Observation
	if err == nil {
		err = json.Unmarshal(data, &seen)
	}
	if err != nil {
		t.Fatal(err)
	}
	return seen
}

func policyIn(t testing.TB, file string) Policy {
	text, err := os.ReadFile("testdata/" + file)
	if err != nil {
		t.Fatal(err)
	}
	policy, err := Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return policy
}

func linesIn(t testing.TB, file string) (lines []string) {
	text, err := os.ReadFile("testdata/" + file)
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(text)) {
		if line[0] != '#' {
			lines = append(lines, strings.ReplaceAll(strings.TrimSuffix(line, "\n"), "⏎", "\n"))
		}
	}
	if len(lines) == 0 {
		t.Fatal(file, "is empty")
	}
	return lines
}

type gateCase struct {
	want   Outcome
	seat   string
	kind   Kind
	target string
}

func casesIn(t testing.TB, file string) (cases []gateCase) {
	for _, line := range linesIn(t, file) {
		field := strings.SplitN(line, "\t", 4)
		cases = append(cases, gateCase{Outcome(field[0]), field[1], Kind(field[2]), field[3]})
	}
	return cases
}

func TestGateCases(t *testing.T) {
	for _, name := range []string{"gate", "kinds"} {
		gate := NewGate(policyIn(t, name+".yaml"))
		// Projects often lie in the temporary folder, which must change nothing.
		for _, root := range []string{shopRoot, "/tmp/work/shop"} {
			for _, c := range casesIn(t, name+".tsv") {
				seen := observed(t, root, c.kind, c.target)
				v := gate.Judge(c.seat, seen, Situation{})
				if v.Outcome != c.want {
					t.Errorf("%s %s %q in %s: got %s (%s: %s), want %s", c.seat, c.kind, c.target, root, v.Outcome, v.Rule, v.Message, c.want)
				}
				if v.Outcome != Ask {
					continue
				}
				if again := gate.Judge(c.seat, seen, Situation{Permits: v.Remember}); again.Outcome != Allow || len(again.Used) == 0 {
					t.Errorf("%s %q: still %s (%s) under %v", c.seat, c.target, again.Outcome, again.Message, v.Remember)
				}
			}
		}
	}
}

func TestAMissingFactNeverAllows(t *testing.T) {
	gate := NewGate(policyIn(t, "kinds.yaml"))
	for _, c := range casesIn(t, "kinds.tsv") {
		seen := observed(t, shopRoot, c.kind, c.target)
		seen.Paths, seen.Globs = nil, nil
		if c.want != Allow && gate.Judge(c.seat, seen, Situation{}).Outcome == Allow {
			t.Errorf("%s %q is allowed without its facts", c.seat, c.target)
		}
	}
}

func TestSituations(t *testing.T) {
	policy := policyIn(t, "kinds.yaml")
	builder := policy.Seats["builder"]
	builder.Allow = Rules{KindShell: {{Match: "make *"}, {Match: "make release *", Decision: "review"}}}
	builder.Ask = Rules{KindShell: {{Match: "ship *", Signers: "production"}, {Match: "pay *", Signers: "finance"}, {Match: "git push *"}}}
	builder.Outside = []string{"git push *"}
	policy.Seats["builder"] = builder
	gate := NewGate(policy)
	judge := func(seat, line string, s Situation) Verdict {
		return gate.Judge(seat, observed(t, shopRoot, KindShell, line), s)
	}
	reviewed := Situation{Decided: func(kind string) bool { return kind == "review" }}
	byAnyone := Situation{Permits: []Permit{{Kind: KindShell, Match: "ship it", Scope: ScopeExact, Dir: shopRoot}}}
	for name, c := range map[string]struct {
		got  Verdict
		want Outcome
	}{
		"contained":           {judge("boxed", "make", Situation{Contained: true}), Allow},
		"a push inside":       {judge("builder", "git push", Situation{Contained: true}), Refuse},
		"a push outside":      {judge("builder", "assent exec -- git push", Situation{Contained: true}), Allow},
		"exec and signers":    {judge("builder", "assent exec -- ship it", Situation{}), Ask},
		"plan agreed":         {judge("planner", "echo x > src/main.go", Situation{PlanAgreed: true}), Allow},
		"undecided":           {judge("builder", "make release", Situation{}), Refuse},
		"decided":             {judge("builder", "make release", reviewed), Allow},
		"two signing rules":   {judge("builder", "ship it && pay up", Situation{}), Refuse},
		"the wrong signers":   {judge("builder", "ship it", byAnyone), Ask},
		"a pattern and ask":   {judge("builder", "git push", Situation{Permits: []Permit{{Kind: KindShell, Match: "git *"}}}), Ask},
		"a permit and a deny": {judge("builder", "rm -rf x", Situation{Permits: []Permit{{KindShell, "rm -rf x", ScopeWhole, shopRoot, ""}}}), Refuse},
	} {
		if c.got.Outcome != c.want {
			t.Errorf("%s: got %+v, want %s", name, c.got, c.want)
		}
	}
	if v := judge("builder", "git push && ship it", Situation{}); v.Signers != "production" || !v.Careful {
		t.Errorf("got %+v, want a careful question for production", v)
	}
}

func TestRememberedRules(t *testing.T) {
	gate := NewGate(policyIn(t, "gate.yaml"))
	const exact, whole = "exact", "whole"
	for line, want := range map[string]string{
		"npm run lint -- --fix":           "npm run lint *",
		"turbo run test -v":               "turbo run test *",
		"git remote":                      exact,
		"npm run":                         exact,
		"pnpm --filter web run build":     "pnpm --filter web run build *",
		"npx tsc --noEmit":                "npx tsc *",
		"uv run --with rich pytest -q":    "uv run --with rich pytest *",
		"uv run python -c 'print(1)'":     exact,
		"python3 -m pip install rich":     "python3 -m pip install *",
		"python tools/gen.py --all":       "python tools/gen.py *",
		"python manage.py migrate":        "python manage.py migrate *",
		"python3 - <<EOF\nprint(1)\nEOF":  whole,
		"node -e 1":                       exact,
		"bash -c make":                    exact,
		"awk '{print}' a":                 exact,
		"gh pr view 12":                   "gh pr view *",
		"gh api repos/a/b":                exact,
		"curl -s https://x.example":       exact,
		"psql -c 'select 1'":              exact,
		"docker run alpine":               exact,
		"docker compose up -d":            "docker compose up *",
		"go run ./cmd/gen -v":             "go run ./cmd/gen *",
		"git -C src log -3":               "git -C src log *",
		"make lint V=1":                   "make lint *",
		"make":                            exact,
		"timeout 60 cargo test -q":        "timeout 60 cargo test *",
		"DB=test make check":              "DB=test make check *",
		"wc -l a":                         "wc *",
		"rm a":                            exact,
		"git add . && git push -u origin": exact,
		"./ci.sh deploy staging":          exact,
		"docker push node":                exact,
		"uv run pytest -k upload":         "uv run pytest *",
		"shop migrate --dry-run -v":       "shop migrate --dry-run *",
		"docker compose --profile dev up": "docker compose --profile dev up *",
		"docker-compose -f a.yml up":      "docker-compose -f a.yml up *",
		"make ENV=dev seed":               "make ENV=dev seed *",
		"make -j 4 seed":                  "make -j 4 seed *",
		"make -j$$ seed":                  "make -jNUMBER seed *",
		"cargo +nightly fmt":              "cargo +nightly fmt *",
		"npm --loglevel error run seed":   exact,
		"kubectl --kubeconfig k get pods": exact,
		"cross-env A=1 jest":              "cross-env A=1 jest *",
		"xvfb-run -a pytest -q":           "xvfb-run -a pytest *",
		"cloc --quiet src/a.go":           "cloc --quiet *",
		"export CI=1; git push":           whole,
		"git push origin $BRANCH":         whole,
	} {
		v := gate.Judge("builder", observed(t, shopRoot, KindShell, line), Situation{})
		if len(v.Remember) != 1 || v.Remember[0].Match != want && string(v.Remember[0].Scope) != want {
			t.Errorf("%q is remembered as %+v, want %s", line, v.Remember, want)
		}
	}
}

func TestAnExactPermitCoversNothingElse(t *testing.T) {
	gate := NewGate(policyIn(t, "gate.yaml"))
	asked := gate.Judge("builder", observed(t, shopRoot, KindShell, "git push origin topic"), Situation{})
	for line, want := range map[string]Outcome{
		"git commit -m x && git push origin topic":  Allow,
		"git push origin main":                      Ask,
		"git push origin topic --tags":              Ask,
		"cd src && git push origin topic":           Ask,
		"NODE_ENV=production git push origin topic": Ask,
		"export HOST=a; git push origin topic":      Ask,
		"GIT_DIR=x git push origin topic":           Ask,
		"ssh host git push origin topic":            Ask,
	} {
		if v := gate.Judge("builder", observed(t, shopRoot, KindShell, line), Situation{Permits: asked.Remember}); v.Outcome != want {
			t.Errorf("%q: got %s, want %s", line, v.Outcome, want)
		}
	}
}

func TestLimitsAreDoubts(t *testing.T) {
	gate := NewGate(policyIn(t, "gate.yaml"))
	for name, line := range map[string]string{
		"nesting":   strings.Repeat("( ", 100) + "ls" + strings.Repeat(" )", 100),
		"brackets":  strings.Repeat("$(", 400000),
		"ifs":       strings.Repeat("if ", 300000),
		"loops":     strings.Repeat("for i in {1..99}; do ", 5) + "ls" + strings.Repeat("; done", 5),
		"doubling":  "x=aaaaaaaa;" + strings.Repeat("x=$x$x;", 60) + "$x",
		"wrappers":  strings.Repeat("nice ", 5000) + "ls",
		"splitting": "x='" + strings.Repeat("a ", 30000) + "'; ls " + strings.Repeat("$x", 100),
		"copies":    "x=" + strings.Repeat("a", 60000) + "; ls " + strings.Repeat(`"$x" `, 200),
		"variables": strings.Repeat("x=1 ", 21000),
		"tails":     "x " + strings.Repeat("-a git ", 1200),
		"sums":      "ls $((" + strings.Repeat("1+", 21000) + "1))",
		"arguments": "x " + strings.Repeat("a ", 3000),
	} {
		if v := gate.Judge("free", observed(t, shopRoot, KindShell, line), Situation{}); v.Outcome != Ask {
			t.Errorf("%s: got %s", name, v.Outcome)
		}
	}
}

// costlyLines each took seconds to judge before their work was counted.
func costlyLines() map[string]string {
	fill := func(start, unit string) string { return start + strings.Repeat(unit, 130000/len(unit)) }
	const loops = "for i in {1..99}; do for j in {1..99}; do "
	functions := ""
	for i := range 250 {
		functions += fmt.Sprintf("f%d(){ :; };", i)
	}
	return map[string]string{
		"pipe":          fill("a", "|a"),
		"exports":       fill("export ", "a "),
		"redirections":  fill("ls ", ">b "),
		"substitutions": fill("ls ", "$(a)"),
		"cases":         fill("case a in ", "a);;") + " esac",
		"deep paths":    fill("cat ", strings.Repeat("a/", 2000)+" "),
		"inline calls":  fill("python - <<E\n", "os.system(a b c d e f g h)\n") + "E",
		"looped text":   fill(loops+"echo ", "a") + "; done; done",
		"functions":     strings.Repeat("a&&{ "+functions+" };", 30),
		"folders":       "git " + strings.Repeat("-C a ", 9000) + "status",
	}
}

func TestCostlyWorkIsCounted(t *testing.T) {
	gate := NewGate(policyIn(t, "gate.yaml"))
	for name, line := range costlyLines() {
		if v := gate.Judge("free", observed(t, shopRoot, KindShell, line), Situation{}); v.Outcome != Ask {
			t.Errorf("%s: got %s", name, v.Outcome)
		}
	}
	file := "bash -lc 'python - <<E\n" + strings.Repeat("print(1)\n", 14000) + "E'"
	if v := gate.Judge("free", observed(t, shopRoot, KindShell, file), Situation{}); v.Outcome != Allow {
		t.Errorf("a long here-document: got %s (%s)", v.Outcome, v.Message)
	}
	for name, actions := range map[string][]Action{
		"lines": slices.Repeat([]Action{{KindShell, "ls", shopRoot}}, maxLines+1),
		"bytes": slices.Repeat([]Action{{KindTool, strings.Repeat("a", 2000), shopRoot}}, maxActions),
		"path":  {{KindRead, strings.Repeat("a/", maxName), shopRoot}},
	} {
		if (Observation{Actions: actions, Place: shopPlace(shopRoot)}).Check() == nil {
			t.Errorf("a check with too many %s is accepted", name)
		}
	}
}

func BenchmarkCostlyLines(b *testing.B) {
	gate := NewGate(starterPolicy("go", "node", "python"))
	for name, line := range costlyLines() {
		seen := observed(b, shopRoot, KindShell, line)
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				gate.Judge("builder", seen, Situation{})
			}
		})
	}
}

func TestUnreadablePatterns(t *testing.T) {
	for kind, patterns := range map[Kind][]string{
		KindShell: {"", "A=1", "curl * | sh", "echo 'x", "git {a, b}"},
		KindRead:  {"", "a[", "{a"},
		KindFetch: {"", "a b", "a.example/*/x"},
		KindTool:  {"", "a["},
	} {
		for _, pattern := range patterns {
			if checkPattern(kind, pattern) == nil {
				t.Errorf("%s pattern %q is accepted", kind, pattern)
			}
		}
	}
}

func TestPatchWrites(t *testing.T) {
	writes, err := PatchWrites("*** Begin Patch\r\n*** Update File: a b\r\n*** Move to: c\r\n+*** Add File: text\r\n  *** Delete File: d\r\n*** End Patch", "/p")
	if want := []Action{{KindWrite, "a b", "/p"}, {KindWrite, "c", "/p"}, {KindWrite, "d", "/p"}}; err != nil || !slices.Equal(writes, want) {
		t.Errorf("got %v, %v", writes, err)
	}
	if _, err := PatchWrites("*** Begin Patch\n*** End Patch", "/p"); err == nil {
		t.Error("a patch that names no file is accepted")
	}
}

func FuzzJudge(f *testing.F) {
	policy := policyIn(f, "kinds.yaml")
	for _, c := range casesIn(f, "kinds.tsv") {
		f.Add(string(c.kind), c.target, "git {push,pull} -f *")
	}
	f.Fuzz(func(t *testing.T, kind, target, pattern string) {
		seen := observed(t, shopRoot, Kind(kind), target)
		before := NewGate(policy).Judge("builder", seen, Situation{})
		after := NewGate(withDeny(policy, "builder", Kind(kind), pattern)).Judge("builder", seen, Situation{})
		if after.Outcome == Allow && before.Outcome != Allow {
			t.Errorf("denying %q allows %q", pattern, target)
		}
		if before.Outcome == Ask && NewGate(policy).Judge("builder", seen, Situation{Permits: before.Remember}).Outcome != Allow {
			t.Errorf("%v does not cover %q", before.Remember, target)
		}
		seen.Pushes()
	})
}

func BenchmarkJudge(b *testing.B) {
	policy := starterPolicy("go", "node", "python")
	seat := policy.Seats["builder"]
	for i := len(seat.Allow[KindShell]) + len(seat.Ask[KindShell]) + len(seat.Deny[KindRead]); i < 200; i++ {
		seat.Allow[KindShell] = append(seat.Allow[KindShell], Rule{Match: fmt.Sprintf("git task%d *", i)})
	}
	gate := NewGate(policy)
	for name, line := range map[string]string{"simple": "git status", "chain": "cd src && go test ./... 2>&1 | tail -n 20 && git add -A"} {
		seen := observed(b, shopRoot, KindShell, line)
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if gate.Judge("builder", seen, Situation{}).Outcome != Allow {
					b.Fatal("not allowed")
				}
			}
		})
	}
}
