package grants

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"
)

const smallTeam = `version: 1
team: shop
envelope: {actions: 200, unattended: 90m}
seats:
  builder:
    lab: anthropic
    launch: [claude, --model, opus]
    mode: read-only
    deny:
      shell: ["rm -rf *"]
`

func parsed(t testing.TB, text string) Policy {
	t.Helper()
	p, err := Parse([]byte(text))
	if err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	return p
}

func fullTeam(t testing.TB) string {
	text, err := os.ReadFile("testdata/team/full.yaml")
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// edited replaces each old text, which must be there, with the new one that follows it.
func edited(t testing.TB, text string, pairs ...string) string {
	t.Helper()
	for i := 0; i < len(pairs); i += 2 {
		if !strings.Contains(text, pairs[i]) {
			t.Fatalf("no %q to replace", pairs[i])
		}
		text = strings.Replace(text, pairs[i], pairs[i+1], 1)
	}
	return text
}

// The signed form is pinned: a change here changes what old signatures mean.
func TestPolicyAsSigned(t *testing.T) {
	got, _ := json.Marshal(parsed(t, smallTeam))
	want := `{"semantics":1,"team":"shop","envelope":{"unattended":5400,"actions":{"day":200}},` +
		`"defaults":{"claude":"builder","codex":"builder","cursor":"builder","gemini":"builder"},"confirm":"none",` +
		`"memory":{"propose":["*"],"limit":8000,"review":7776000},` +
		`"seats":{"builder":{"lab":"anthropic","launch":["claude","--model","opus"],"folder":".","mode":"read-only",` +
		`"deny":{"shell":[{"match":"rm -rf *"}]},"contain":true,"clearance":"public"}}}`
	if string(got) != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestParseResolvesShorthands(t *testing.T) {
	p := parsed(t, fullTeam(t))
	builder, _ := p.Seat("Builder")
	for _, c := range [][2]any{
		{builder.May, []string{"agree", "decide", "release", "revoke", "run", "stop", "undo"}},
		{builder.Plan, "plans/builder.md"},
		{builder.Ask[KindShell][1], Rule{Match: "make deploy *", Signers: "production", Decision: "review"}},
		{p.Envelope.Spend, Limit{Day: 50_000_000, Run: 12_500_000}},
		{p.Defaults, map[string]string{"claude": "builder", "codex": "reviewer", "gemini": "reviewer"}},
		{p.Decisions["review"].Within, int64(1800)},
		{p.Decisions["review"].Voices, []string{"reviewer", "person:kim"}},
		{p.Seats["reviewer"].May, []string(nil)},
		{parsed(t, edited(t, smallTeam, "read-only", "danger-full-access")).Seats["builder"].Contain, false},
	} {
		if !reflect.DeepEqual(c[0], c[1]) {
			t.Errorf("got %#v, want %#v", c[0], c[1])
		}
	}
}

func TestParseReadsFilesAsPeopleSaveThem(t *testing.T) {
	wide := "\xff\xfe"
	for _, unit := range utf16.Encode([]rune(smallTeam)) {
		wide += string([]byte{byte(unit), byte(unit >> 8)})
	}
	for name, text := range map[string]string{
		"BOM":            "\ufeff" + smallTeam,
		"UTF-16":         wide,
		"CRLF":           strings.ReplaceAll(smallTeam, "\n", "\r\n"),
		"CR":             strings.ReplaceAll(smallTeam, "\n", "\r"),
		"no last line":   strings.TrimSpace(smallTeam),
		"trailing space": strings.ReplaceAll(smallTeam, "\n", " \t\n\t\n"),
		"comments":       "# a\n" + strings.ReplaceAll(smallTeam, "\n", " # b: “c”\n  # d\n"),
		"markers":        "%YAML 1.2\n---\n" + smallTeam + "...\n",
		"closing marker": "# a\n---\n" + smallTeam + "---\n",
		"quoted numbers": edited(t, smallTeam, "version: 1", `version: "1"`, "200", "'200'"),
		"letter case":    edited(t, smallTeam, "seats", "Seats", "builder", "BUILDER", "anthropic", "Anthropic", "read-only", "Read_Only", "shell", "Shell", "90m", "90M"),
		"long forms":     edited(t, smallTeam, "200", "{day: 2_00}", "90m", "1 hour 30 minutes", `"rm -rf *"`, `{match: "rm -rf *"}`),
		"one-line forms": edited(t, smallTeam, "[claude, --model, opus]", "claude --model opus", `["rm -rf *"]`, "rm -rf *"),
		"block scalar":   edited(t, smallTeam, `["rm -rf *"]`, "\n        - >\n          rm -rf *"),
		"empty lists":    smallTeam + "    allow:\n    ask: {shell: []}\n    from:\n    folder: ./\n",
		"anchors": "x-rm: &rm [\"rm -rf *\"]\nx-base: &base\n  lab: anthropic\n  Mode: allow\n" +
			edited(t, smallTeam, "lab: anthropic", "<<: *base", `["rm -rf *"]`, "[*rm, *rm]"),
		"JSON": `{"version":1,"team":"shop","envelope":{"actions":200,"unattended":"1.5h"},"seats":{"builder":{"lab":"anthropic",` +
			`"launch":["claude","--model","opus"],"mode":"read-only","deny":{"shell":["rm -rf *"]}}}}`,
	} {
		if got, err := Parse([]byte(text)); err != nil || !reflect.DeepEqual(got, parsed(t, smallTeam)) {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func TestParseSaysWhereAndWhatNext(t *testing.T) {
	edit := func(pairs ...string) string { return edited(t, smallTeam, pairs...) }
	seat := func(line string) string { return smallTeam + "    " + line + "\n" }
	bomb := "x-0: &a0 [a, a, a, a]\n"
	for i := 1; i < 12; i++ {
		bomb += fmt.Sprintf("x-%d: &a%d [%s]\n", i, i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 9))
	}
	for _, c := range []struct {
		text string
		line int
		want string
	}{
		{"", 1, "assent init"},
		{"format: 1\nproject: x\n", 2, "init --from"},
		{edit("version: 1", "version: 2\nnew: key"), 1, "upgrade"},
		{edit("team: shop\n", ""), 1, `no "team"`},
		{edit("    lab: anthropic\n", ""), 5, `"builder" has no "lab"`},
		{edit("deny", "dney"), 9, `Did you mean "deny"?`},
		{edit("shell", "bash"), 10, "shell, read, write"},
		{edit("read-only", "readonyl"), 8, `Did you mean "read-only"?`},
		{edit("read-only", ""), 8, "empty value"},
		{seat("Mode: allow"), 11, "first at line 8"},
		{smallTeam + "  Builder: {}\n", 11, "repeated"},
		{smallTeam + "---\nteam: other\n", 12, "second YAML document"},
		{"---\n---\n" + smallTeam, 3, "second YAML document"},
		{edit("    mode", "\tmode"), 8, "not tabs"},
		{edit("90m", "90"), 3, "no unit"},
		{edit("90m", "-1h"), 3, "needs a time"},
		{edit("200", "0"), 3, "no limit"},
		{edit("200", "0200"), 3, "whole number"},
		{edit("200", `"2,000"`), 3, "separators"},
		{edit("200", "2,000"), 3, `unknown key "000"`},
		{edit("actions: 200", "spend: 1.500"), 3, "thousands"},
		{edit("actions: 200", "labs: []"), 3, "no lab or any lab"},
		{edit("actions: 200", "labs: [openai]"), 6, "not listed under envelope.labs"},
		{edit("actions: 200", "seats: 1") + "  b: {lab: x, launch: x}\n", 11, "envelope.seats allows 1"},
		{edit(`["rm -rf *"]`, "rm *, ls *"), 10, "one entry or several"},
		{edit(` ["rm -rf *"]`, "\n        rm *\n        ls *"), 11, "joins these lines"},
		{edit(`"rm -rf *"`, "rm *\n        ls *"), 10, "joins these lines"},
		{"```yaml\n" + smallTeam + "```\n", 1, "code fence"},
		{edit(`"rm -rf *"`, "“rm -rf *”"), 10, "straight quotes"},
		{edit("rm -rf", "rm\u00a0-rf"), 10, "U+00A0"},
		{edit("rm -rf", `rm\u202e-rf`), 10, "U+202E"},
		{edit("shop", "caf\xe9"), 2, "UTF-8"},
		{edit("shop", "!!binary c2hvcA=="), 2, "tag"},
		{edit("[claude, --model, opus]", `claude "a b"`), 7, "one word an entry"},
		{edit("[claude, --model, opus]", "[claude --model opus]"), 7, "one program name"},
		{edit("[claude, --model, opus]", "[]"), 7, "no program"},
		{seat("allow: {fetch: [*.go.dev]}"), 11, "in quotes"},
		{seat("allow: [ls]"), 11, `allow: {shell:`},
		{seat("allow: {team: [stop]}"), 11, "with may"},
		{seat("allow: {shell: [{match: ls, signers: two}]}"), 11, "only an ask rule"},
		{seat(`ask: {read: ["!a"]}`), 11, "negated"},
		{seat("ask: {read: [$HOME/.ssh]}"), 11, "~/"},
		{seat("ask: {shell: [a && b]}"), 11, "Correct the pattern"},
		{seat("may: [stpo]"), 11, `Did you mean "stop"?`},
		{seat("may: [create]"), 11, "per machine"},
		{seat("from: [../AGENTS.md]"), 11, "inside the project"},
		{seat("env: [KEY=secret]"), 11, "names only"},
		{seat("lead: nobody"), 11, "no seat"},
		{edit("read-only", "danger-full-access\n    contain: true"), 9, "never contained"},
		{smallTeam + "commands: [grant]\n", 11, "built in"},
		{smallTeam + "hidden: {antropic: [a]}\n", 11, `Did you mean "anthropic"?`},
		{smallTeam + "decisions:\n  merge: {voices: [ghost]}\n", 12, "not a seat"},
		{smallTeam + "memory: {limit: 1}\n", 11, "limit must be"},
		{smallTeam + "<<<<<<< HEAD\n", 11, "merge"},
		{"x-a: &a 1\nx-b: &a 2\n", 2, "already defined"},
		{"x-a: &a [*a]\n", 1, "no anchor"},
		{bomb, 5, "aliases"},
		{"a: " + strings.Repeat("[", 20_000), 1, "nested"},
		{strings.Repeat("- ", 20_000), 1, "nested"},
		{strings.Repeat("#", MaxFileBytes+1), 1, "larger"},
	} {
		_, err := Parse([]byte(c.text))
		var e *FileError
		if !errors.As(err, &e) || e.Line != c.line || !strings.Contains(e.Message+" "+e.Next, c.want) {
			t.Errorf("want line %d with %q, got %#v", c.line, c.want, err)
		}
	}
}

func TestParseDecisions(t *testing.T) {
	rules, err := ParseDecisions([]byte("decisions:\n  Merge: {voices: [a, b]}\n"))
	if err != nil || !slices.Equal(rules["merge"].Voices, []string{"a", "b"}) || rules["merge"].Decider != "owner" {
		t.Errorf("got %+v, %v", rules, err)
	}
	if _, err := ParseDecisions([]byte(smallTeam)); err == nil {
		t.Error("a team file passed for a file of decisions")
	}
}

func FuzzParse(f *testing.F) {
	f.Add(smallTeam)
	f.Add(fullTeam(f))
	f.Add("x-a: &a {lab: x, launch: x}\nversion: 1\nteam: t\nseats: {a: *a, b: {<<: [*a], may: all}}")
	f.Fuzz(func(t *testing.T, text string) {
		p, err := Parse([]byte(text))
		if err != nil {
			var e *FileError
			if !errors.As(err, &e) || e.Line < 1 || e.Next == "" {
				t.Fatalf("no line or next step: %#v", err)
			}
			return
		}
		if err := NewGate(p).broken; err != nil {
			t.Fatalf("the gate cannot apply what was read: %v", err)
		}
		signed, _ := json.Marshal(p)
		var back Policy
		if err := json.Unmarshal(signed, &back); err != nil || !reflect.DeepEqual(p, back) {
			t.Fatalf("the policy changes when stored: %+v, then %+v, %v", p, back, err)
		}
		if changes := Difference(p, back); len(changes) > 0 || len(Difference(Policy{}, p)) == 0 {
			t.Fatalf("wrong difference: %v", changes)
		}
	})
}
