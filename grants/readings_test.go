package grants

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func teamWith(mode Mode, lists string) string {
	return fmt.Sprintf("{version: 1, team: shop, seats: {builder: {lab: anthropic, launch: [claude], mode: %s, %s}}}", mode, lists)
}

func oneRule(list, kind, rule string) string {
	mode := ModeFullAccess
	if list == "allow" {
		mode = ModePrompt
	}
	return teamWith(mode, fmt.Sprintf("%s: {%s: [%q]}", list, kind, rule))
}

func outcome(t *testing.T, policy Policy, kind Kind, target string) Outcome {
	return NewGate(policy).Judge("builder", observed(t, shopRoot, kind, target), Situation{}).Outcome
}

func TestRulesMeanWhatPeopleWrite(t *testing.T) {
	for _, line := range linesIn(t, "rules.tsv") {
		f := strings.Split(line, "\t")
		policy := parsed(t, oneRule(f[1], f[2], f[3]))
		if got := outcome(t, policy, Kind(f[4]), f[5]); got != Outcome(f[0]) {
			t.Errorf("%s: got %s", line, got)
		}
		if policy.Semantics = Semantics; f[1] != "allow" && outcome(t, policy, Kind(f[4]), f[5]) != Outcome(f[0]) {
			t.Errorf("%s: it does not hold for a released agreement", line)
		}
	}
}

func TestOnlyWhatMayGiveMoreTakesNewSemantics(t *testing.T) {
	for lists, want := range map[string]int{
		`allow: {shell: ["git status *", "git push origin feature/*"]}, ask: {shell: ["git push *"]}`: Semantics,
		`deny: {tool: ["Bash(git push:*)"], read: [/.env]}`:                                           Semantics,
		`allow: {tool: [mcp__docs]}`:                                                                  SemanticsAsMeant,
		`ask: {shell: ["git checkout -- *"]}`:                                                         SemanticsAsMeant,
	} {
		if got := parsed(t, teamWith(ModePrompt, lists)).Semantics; got != want {
			t.Errorf("%s: got semantics %d", lists, got)
		}
	}
	if widened := starterPolicy("go", "node", "python", "rust"); len(widened.widenedAsMeant())+len(widened.Warnings()) > 0 {
		t.Errorf("the starter's rules are read anew: %q %q", widened.widenedAsMeant(), widened.Warnings())
	}
}

// toTheLetter is a gate that reads no rule as it was meant, as the first release did.
func toTheLetter(t *testing.T, policy Policy) *Gate {
	gate := NewGate(policy)
	s := gate.seats["builder"]
	s.askToLetter = nil
	for name, l := range map[string]**list{"allow": &s.allow, "ask": &s.ask, "deny": &s.deny} {
		var err error
		if *l, err = compileList(name, map[string]Rules{"allow": s.Allow, "ask": s.Ask, "deny": s.Deny}[name]); err != nil {
			t.Fatal(err)
		}
	}
	return gate
}

func TestACorrectionOnlyMakesAReleasedAgreementStricter(t *testing.T) {
	rules := [][2]string{{"shell", "nice:*"}, {"tool", "Bash(sudo *)"}, {"shell", "assent *"}, {"shell", "git *"}, {"shell", "nice *"}, {"shell", "cat *"}, {"write", "src/**"}}
	var actions []Observation
	for _, line := range []string{"nice make", "sudo make", "nice git push", "assent exec -- git push", "git $X", "git push > /etc/a", "assent stop"} {
		actions = append(actions, observed(t, shopRoot, KindShell, line))
	}
	for _, line := range linesIn(t, "rules.tsv") {
		f := strings.Split(line, "\t")
		if checkPattern(Kind(f[2]), f[3]) == nil {
			rules = append(rules, [2]string{f[2], f[3]})
		}
		actions = append(actions, observed(t, shopRoot, Kind(f[4]), f[5]))
	}
	random, stricter, level := rand.New(rand.NewPCG(11, 2)), 0, map[Outcome]int{Refuse: 0, Ask: 1, Allow: 2}
	modes := []Mode{ModeReadOnly, ModeWorkspaceWrite, ModePrompt, ModeAllow, ModeFullAccess}
	for range 100 {
		seat := Seat{Folder: ".", Mode: modes[random.IntN(len(modes))], Allow: Rules{}, Ask: Rules{}, Deny: Rules{}}
		for _, i := range []int{0, 0, 0, 0, 1, 1, 1, 1, 2} {
			picked := rules[random.IntN([]int{len(rules), 7}[random.IntN(2)])]
			if i == 2 {
				picked = rules[random.IntN(len(rules))]
			}
			rule, l := Rule{Match: picked[1]}, []Rules{seat.Allow, seat.Ask, seat.Deny}[i]
			if i < 2 && random.IntN(12) == 0 {
				rule.Decision = "review"
			}
			l[Kind(picked[0])] = append(l[Kind(picked[0])], rule)
		}
		policy := Policy{Semantics: Semantics, Seats: map[string]Seat{"builder": seat}}
		released, now := toTheLetter(t, policy), NewGate(policy)
		for _, action := range actions {
			was, is := released.Judge("builder", action, Situation{}), now.Judge("builder", action, Situation{})
			if level[is.Outcome] > level[was.Outcome] {
				t.Fatalf("%v went from %s to %s (%s) under %+v", action.Actions, was.Outcome, is.Outcome, is.Rule, seat)
			}
			if is.Outcome != was.Outcome {
				stricter++
			}
			if is.Outcome == Ask && now.Judge("builder", action, Situation{Permits: is.Remember}).Outcome == Ask {
				t.Fatalf("a yes to %v does not answer it under %+v", action.Actions, seat)
			}
		}
	}
	if stricter < 100 {
		t.Errorf("only %d verdicts were corrected", stricter)
	}
}

func TestARuleThatNoLongerAllowsStillWaitsForItsDecision(t *testing.T) {
	policy := parsed(t, teamWith(ModeFullAccess, `allow: {shell: [{match: "git push origin feature/*", decision: review}]}`))
	if got := outcome(t, policy, KindShell, "git push origin feature/x:main"); got != Refuse {
		t.Errorf("got %s", got)
	}
}

func TestProtectingAFileTurnsNoRefusalIntoAQuestion(t *testing.T) {
	policy := parsed(t, teamWith(ModePrompt, `allow: {write: [{match: "**", decision: review}]}`))
	checkVerdicts(t, policy, "refuse write src/a.ts", "refuse write .claude/skills/a/SKILL.md")
}

func TestARuleOnAProtectedFolderGivesNothingProtectedInsideIt(t *testing.T) {
	policy := parsed(t, teamWith(ModePrompt, `from: [.claude/commands/lead.md], allow: {write: [".claude/commands/**"]}`))
	checkVerdicts(t, policy, "allow write .claude/commands/a.md",
		"ask write .claude/commands/lead.md", "ask write .claude/commands/assent.yaml", "ask write .claude/commands/.git/config")
}

func TestAVoidRuleOpensWithAWarning(t *testing.T) {
	for _, c := range [][3]string{
		{"tool", "Bash(curl * | sh)", "one pattern for each"},
		{"tool", "Skill(deploy)", "write Skill under tool"},
		{"tool", "git push *", "under shell"},
		{"tool", "Grep", "under read"},
		{"tool", "Task", "own settings"},
		{"shell", "echo * > /etc/*", "under read or write"},
		{"shell", "^sudo", "regular expression"},
		{"shell", "git push.*", "regular expression"},
		{"write", "Write(/a/!(b)/**)", "leave things out"},
		{"shell", ".*git push.*", "regular expression"},
		{"shell", "Bash (git push *)", "like Bash(git push *)"},
		{"shell", "Bash(git push *", "like Bash(git push *)"},
		{"shell", "Bash: git push *", "like Bash(git push *)"},
		{"tool", "mcp__db__drop|mcp__db__wipe", "names one tool"},
		{"tool", "mcp__db__{drop,wipe}", "names one tool"},
		{"team", "stop now", "Write stop"},
	} {
		policy := parsed(t, oneRule("deny", c[0], c[1]))
		if got := strings.Join(policy.Warnings(), "\n"); !strings.Contains(got, "can never match") || !strings.Contains(got, c[2]) {
			t.Errorf("%q: got %q", c, got)
		}
		if got := told(Difference(Policy{}, policy)); strings.Contains(got, "may never") || strings.Contains(got, "may not") {
			t.Errorf("%q is announced as if it held: %s", c, got)
		}
	}
}

// realRules returns the deny and ask rules of others' settings files, each with its natural kind.
func realRules(t *testing.T) map[string]string {
	files, _ := filepath.Glob("../../shared/cases/permissions/*--*")
	if len(files) == 0 {
		t.Skip("the shared settings files are absent")
	}
	natural := map[string]string{"Bash": "shell", "PowerShell": "shell", "prefix_rule": "shell", "Read": "read", "Edit": "write", "Write": "write"}
	rules := map[string]string{}
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		var settings struct {
			Deny, Ask   []string
			Permissions struct{ Deny, Ask []string }
		}
		if filepath.Ext(file) == ".json" && json.Unmarshal(text, &settings) != nil {
			t.Fatal(file, "cannot be read")
		}
		codex := regexp.MustCompile(`prefix_rule\(.*"(forbidden|prompt|ask)"\)`).FindAllString(string(text), -1)
		for _, rule := range slices.Concat(settings.Deny, settings.Ask, settings.Permissions.Deny, settings.Permissions.Ask, codex) {
			name, _, _ := strings.Cut(rule, "(")
			rules[rule] = natural[name]
		}
	}
	return rules
}

func TestNoRealRuleIsVoidInSilence(t *testing.T) {
	warned, stopped := 0, 0
	for rule, kind := range realRules(t) {
		_, inner, _ := strings.Cut(strings.TrimSuffix(rule, ")"), "(")
		spellings := [][2]string{{"tool", rule}, {kind, rule}, {kind, inner}}
		target := strings.NewReplacer("**", "a/b", " :*", " :a", ":*", " a", "*", "a").Replace(inner)
		if kind != "shell" {
			target = strings.TrimPrefix(target, "/")
		} else if strings.HasPrefix(rule, "prefix_rule") {
			// The first of each list of choices.
			words := regexp.MustCompile(`\["([^"]*)"[^\[\]]*\]`).ReplaceAllString(inner[len("pattern=["):strings.LastIndex(inner, "]")], "$1")
			target, spellings = strings.NewReplacer(`"`, "", ",", "").Replace(words)+" a", spellings[:2]
		}
		for _, s := range spellings {
			policy, err := Parse([]byte(oneRule("deny", s[0], s[1])))
			if err != nil || len(policy.Warnings()) > 0 {
				warned++
				t.Log(s, err, policy.Warnings())
			} else if stopped++; outcome(t, policy, Kind(kind), target) != Refuse {
				t.Errorf("%q does not stop %q", s, target)
			}
		}
	}
	if t.Logf("%d stop their example, %d are warned of or refused", stopped, warned); warned > stopped/20 {
		t.Error("too few are understood")
	}
}
