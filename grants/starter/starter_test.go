package starter

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"example.com/assent/grants"
)

func project(files []string, installed ...string) Project {
	tree := fstest.MapFS{}
	for _, name := range files {
		tree[name] = &fstest.MapFile{}
	}
	return Project{Name: "shop", Files: tree, Installed: func(program string) bool { return slices.Contains(installed, program) }}
}

func parsed(t *testing.T, file []byte) grants.Policy {
	t.Helper()
	p, err := grants.Parse(file)
	if err != nil {
		t.Fatalf("%v in\n%s", err, file)
	}
	return p
}

func equal(t *testing.T, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestFileFitsTheProjectAndGivesNoRights(t *testing.T) {
	p := project([]string{"go.mod", "web/app/package.json", "node_modules/x/setup.py", "AGENTS.md", "CLAUDE.md"}, "claude", "codex")
	policy := parsed(t, File(p))
	equal(t, policy.SeatNames(), []string{"builder", "codex"})
	equal(t, policy.Defaults, map[string]string{"claude": "builder", "codex": "codex", "gemini": "builder", "cursor": "builder"})
	equal(t, policy.Seats["builder"].From, []string{"AGENTS.md", "CLAUDE.md"})
	equal(t, policy.Seats["codex"].From, []string{"AGENTS.md"})
	for _, s := range policy.Seats {
		equal(t, []any{s.Use, len(s.Allow), s.Mode, s.Contain, s.Prompts, len(s.May)}, []any{[]string{"everyday", "go", "node"}, 0, grants.ModeAllow, true, grants.PromptsPhone, 0})
		equal(t, s.Network, &grants.Network{})
	}
}

func TestFileIsShortEnoughToRead(t *testing.T) {
	for _, installed := range [][]string{{"claude"}, {"claude", "gemini"}, {"claude", "codex", "gemini"}, {"claude", "codex", "gemini", "cursor-agent"}} {
		p := project([]string{"AGENTS.md", "CLAUDE.md", "GEMINI.md"}, installed...)
		p.Name, p.NoContainment = strings.Repeat("n", 70), strings.Repeat("no bubblewrap ", 30)
		for _, p.EachRepository = range []bool{false, true} {
			if p.EachRepository {
				p.NoContainment = ""
			}
			file := File(p)
			if lines := strings.Count(string(file), "\n"); lines > 25 || len(file) > 1200 || len(parsed(t, file).Seats) != len(installed) {
				t.Errorf("%d lines and %d bytes:\n%s", lines, len(file), file)
			}
		}
	}
}

func TestFileSaysWhyItDoesNotContain(t *testing.T) {
	p := project(nil)
	p.NoContainment = "no bubblewrap\n    may: [grant]"
	file := File(p)
	equal(t, strings.Contains(string(file), "contain: false  # no bubblewrap"), true)
	s := parsed(t, file).Seats["builder"]
	equal(t, []any{s.Contain, len(s.May)}, []any{false, 0})
}

func TestFileTakesAnyFolderName(t *testing.T) {
	for _, name := range []string{"/", "null", "2024", "a: b #c", `-"x\`, "“é”\u202e\n", "\xff", strings.Repeat("long ", 40)} {
		p := project(nil)
		p.Name = name
		parsed(t, File(p))
	}
}

const teamCLI = `format: 1
project: mill
coordinator: boss
watch: {interval: 1m}
limits: {seats: 5, temporary: 1}
seats:
  - {name: boss, vendor: anthropic, launch: claude --model big, model: Big, version: "5.10", role: coordinator}
  - name: Hand
    vendor: openai
    launch: KEY=$OTHER codex
    count: 2
    mode: shared
`

func TestFromTeamCLI(t *testing.T) {
	file, left, err := FromTeamCLI(project(nil), []byte(teamCLI))
	if err != nil {
		t.Fatal(err)
	}
	policy := parsed(t, file)
	boss, hand := policy.Seats["boss"], policy.Seats["hand-2"]
	equal(t, []any{policy.Team, policy.Envelope.Seats, policy.SeatNames()}, []any{"mill", 5, []string{"boss", "hand", "hand-2"}})
	equal(t, []any{boss.Launch, boss.Model, len(boss.May)}, []any{[]string{"claude", "--model", "big"}, "Big 5.10", 0})
	equal(t, []any{hand.Launch, hand.Lead, hand.Lab, hand.Use}, []any{[]string{"sh", "-c", "KEY=$OTHER codex"}, "boss", "openai", grants.PresetNames()})
	for i := range left {
		left[i], _, _ = strings.Cut(left[i], ":")
	}
	equal(t, left, []string{"line 12, hand.mode", "line 3, coordinator", "line 4, watch", "line 5, limits.temporary"})
}

func TestFromTeamCLIRefusesBadInput(t *testing.T) {
	for _, c := range [][3]string{
		{"format: 1", "version: 1", "not a TeamCLI"},
		{"count: 2", "count: 2000", "at most 100"},
		{"name: Hand", "name: boss", "two seats"},
		{"    vendor: openai\n", "", `no "vendor"`},
	} {
		_, _, err := FromTeamCLI(project(nil), []byte(strings.Replace(teamCLI, c[0], c[1], 1)))
		if err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%s: got %v", c[1], err)
		}
	}
}

func TestFromTeamCLISamples(t *testing.T) {
	samples, _ := filepath.Glob("../../../shared/cases/teamcli/*.yaml")
	if len(samples) == 0 {
		t.Skip("TeamCLI's sample files are not beside the repository")
	}
	for _, sample := range samples {
		source, _ := os.ReadFile(sample)
		file, left, err := FromTeamCLI(project(nil), source)
		if err != nil || len(left) == 0 || len(parsed(t, file).Seats) < 5 {
			t.Errorf("%s: %v, left %q in\n%s", sample, err, left, file)
		}
	}
}

func FuzzFromTeamCLI(f *testing.F) {
	f.Add(teamCLI)
	f.Add("format: 1\nseats: [a, {}]")
	f.Fuzz(func(t *testing.T, source string) {
		file, _, err := FromTeamCLI(project(nil), []byte(source))
		if e := (*grants.FileError)(nil); errors.As(err, &e) {
			return
		}
		for name, s := range parsed(t, file).Seats {
			if len(s.May) > 0 || s.Mode != grants.ModeAllow {
				t.Fatalf("%s got more than the starter gives", name)
			}
		}
	})
}

func TestTheReadmesRulesCanBePastedIntoTheFile(t *testing.T) {
	readme, err := os.ReadFile("../../README.md")
	if err != nil {
		t.Fatal(err)
	}
	_, example, _ := strings.Cut(string(readme), "```yaml\n")
	example, _, _ = strings.Cut(example, "```")
	file := strings.Replace(string(File(project([]string{"go.mod"}, "claude"))), "# presets\n", "# presets\n"+example, 1)
	builder := parsed(t, []byte(file)).Seats["builder"]
	equal(t, []any{len(builder.Allow), len(builder.Deny), builder.Network}, []any{1, 1, &grants.Network{}})
}
