package starter

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"example.com/assent/grants"
)

func outcome(gate *grants.Gate, kind grants.Kind, target string) grants.Outcome {
	place := grants.Place{Project: "/home/ada/shop", Root: "/home/ada/shop", Home: "/home/ada"}
	seen := grants.Observe(place, fstest.MapFS{"home/ada/shop/go.mod": {}}, grants.Action{Kind: kind, Target: target, Dir: place.Root})
	seen.Writes = map[string]string{target: grants.WriteEdits} // an edit needs no facts about what would be lost
	return gate.Judge("builder", seen, grants.Situation{}).Outcome
}

func with(files ...Settings) Project {
	p := project([]string{"go.mod"}, "claude", "codex")
	p.Settings = files
	return p
}

func TestImportedRulesDoWhatTheyDid(t *testing.T) {
	for _, c := range []struct {
		name, text string
		// Each verdict is an outcome, a kind and a target.
		verdicts, left []string
	}{
		{"settings.json", "\ufeff" + `{"permissions": { // ours
			"allow": ["Bash(frob lint:*)", "Bash(frob exact)", "Bash(git push:*)", "Read(~/.ssh/**)", "Edit(/notes/**)", "Edit(/etc/**)", "mcp__wiki", "WebFetch(domain:a.test)", "Glob", "PowerShell(frob *)", 7,],
			"ask": ["Bash(git commit *)"], "deny": ["Bash(go get:*)", "Read(./ledgers/**)", "Edit(/keep)", "Bash(curl * | sh)"]}}`,
			[]string{
				"allow shell frob lint --fix", "ask shell frob lint:deploy", "allow shell frob exact", "ask shell frob exact more", "ask shell git push origin main",
				"refuse read ~/.ssh/id_rsa", "allow write ~/.claude/notes/a", "ask write /etc/motd", "allow tool mcp__wiki__frob", "allow fetch https://a.test/", "ask fetch https://b.a.test/",
				"ask shell git commit -m x", "refuse shell go get x", "refuse read ledgers/a", "refuse write ~/.claude/keep",
			}, []string{"deny Bash(curl * | sh)", "allow PowerShell(frob *)", "allow 7"}},
		{"settings.json", `{"permissions": {"deny": ["Task(Plan)"]}, "ignorePatterns": ["*.ledger"], "mcpServers": {"bank": {"excludeTools": ["get_pin"]}},
			"sandbox": {"network": {"deniedDomains": ["a.test"]}}}`,
			[]string{"refuse read a/b.ledger", "refuse tool mcp__bank__get_pin"}, []string{"deny Task(Plan): this tool needs no permission", "deny deniedDomains a.test"}},
		{"default.rules", `# prefix_rule(pattern=["nope"])
prefix_rule(
    pattern = ['frob', ["a", "b*"]],  # two
    justification = "a ) and a # in text",
    match = [["frob", "a"], "frob a x"],
)
prefix_rule(["go", "get"], "forbidden")
if False:
    prefix_rule(pattern=["nope"])
prefix_rule(pattern=NAMES, decision="forbidden"
prefix_rule(pattern=["git", "commit"], decision="prompt")
network_rule(host="github.com", protocol="https", decision="deny")`,
			[]string{"allow shell frob a x", "allow shell frob 'b*'", "ask shell frob bc", "ask shell nope", "refuse shell go get x", "ask shell git commit", "refuse fetch https://github.com/"},
			[]string{"the rule if False:", "the rule prefix_rule(pattern=NAMES"}},
		{"policy.toml", `rule = [
{toolName = "run_shell_command", commandRegex = '^frob\s+(a|b)( |$)', decision = "allow"},
{toolName = "run_shell_command", commandRegex = 'frob only$', decision = "allow"},
{toolName = "run_shell_command", commandRegex = 'frob [a-z]+ c', decision = "allow"},
{toolName = "run_shell_command", commandRegex = 'go .*-race', decision = "deny"},
{toolName = "run_shell_command", commandPrefix = "frob edit", decision = "allow", modes = ["autoEdit"]},
{toolName = "run_shell_command", commandPrefix = "git stash", decision = "deny", priority = 1},
{toolName = "run_shell_command", commandPrefix = "git stash list", decision = "allow", priority = 2},
{toolName = "read_file", argsPattern = '(\.ledger$|vault/)', decision = "deny"},
{toolName = "web_fetch", commandRegex = '(a|b)\.test', decision = "allow"},
{toolName = "write_file", decision = "allow"},
{mcpName = "wiki", toolName = ["frob"], decision = "allow"},
{mcpName = "bank", decision = "deny"}]`,
			[]string{
				"allow shell frob a x", "ask shell frob ab", "allow shell frob only", "ask shell frob only x", "ask shell frob x c", "refuse shell go test -race ./...",
				"ask shell frob edit", "refuse shell git stash list", "refuse read a/b.ledger", "refuse read x/vault/y/z", "allow read b.ledgers", "ask write /etc/motd",
				"allow tool mcp__wiki__frob", "ask tool mcp__wiki__frab", "allow fetch https://b.test/", "ask fetch https://c.test/b.test", "refuse tool mcp__bank__get_x",
			}, []string{"allow run_shell_command frob [a-z]+ c", "allow run_shell_command frob edit", "allow run_shell_command git stash list"}},
	} {
		p := with(Settings{Name: c.name, Text: []byte(c.text)})
		file, report := File(p), Imports(p)[0]
		gate := grants.NewGate(parsed(t, file))
		for _, verdict := range c.verdicts {
			words := strings.SplitN(verdict, " ", 3)
			want := map[string]grants.Outcome{"allow": grants.Allow, "ask": grants.Ask, "refuse": grants.Refuse}[words[0]]
			if got := outcome(gate, grants.Kind(words[1]), words[2]); got != want {
				t.Errorf("%s: want %s, got %s", c.name, verdict, got)
			}
		}
		if report.Unread != nil || len(report.Left) != len(c.left) {
			t.Fatalf("%s: %v, left %q in\n%s", c.name, report.Unread, report.Left, file)
		}
		for i, start := range c.left {
			if !strings.HasPrefix(report.Left[i], start) {
				t.Errorf("%s: left %q, want %q", c.name, report.Left[i], start)
			}
		}
	}
}

func TestImportsKeepSourcesApartAndSecretsOut(t *testing.T) {
	token := "ghp_" + strings.Repeat("aB3xK9qL7", 4)
	p := with(
		Settings{Name: "mine.json", Text: []byte(`{"permissions": {"allow": ["Bash(mine)", "Bash(frob --token ` + token + `)", "Bash(a\nmay: [grant])"]}}`)},
		Settings{Name: "theirs.json", Text: []byte(`{"permissions": {"allow": ["Bash(theirs)"]}}`), InRepository: true},
		Settings{Name: "torn.json", Text: []byte(`{"permissions": {"deny": [`)},
	)
	file, report := File(p), Imports(p)
	equal(t, parsed(t, file).Seats["codex"].Imported, grants.Imported{User: grants.Rules{"shell": {{Match: "mine"}}}, Repository: grants.Rules{"shell": {{Match: "theirs"}}}})
	equal(t, []any{len(report[0].Left), strings.Contains(fmt.Sprint(report), token), report[2].Unread != nil}, []any{2, false, true})
}

func TestWhenRoomRunsOutDenyRulesComeFirst(t *testing.T) {
	var allowed []string
	for i := range 1500 {
		allowed = append(allowed, fmt.Sprintf(`"Bash(frob %s %d)"`, strings.Repeat("long", 15), i))
	}
	p := project(nil, "claude", "codex", "gemini", "cursor-agent")
	p.Settings = []Settings{
		{Name: "a.json", Text: []byte(`{"permissions": {"allow": [` + strings.Join(allowed, ",") + `]}}`)},
		{Name: "b.json", Text: []byte(`{"permissions": {"deny": ["Bash(ls *)"]}}`)},
	}
	policy, report := parsed(t, File(p)), Imports(p)[0]
	equal(t, outcome(grants.NewGate(policy), grants.KindShell, "ls"), grants.Refuse)
	equal(t, []int{report.Carried, report.Carried + len(report.Left)}, []int{len(policy.Seats["builder"].Imported.User["shell"]), 1500})
}

func TestPowerShellPassesOnlyWhereItReadsAsAShellDoes(t *testing.T) {
	gate := grants.NewGate(parsed(t, File(with(Settings{Name: "a.json", Text: []byte(`{"permissions": {"allow": ["PowerShell(git frob *)"]}}`)}))))
	place := grants.Place{Project: "/shop", Root: "/shop", Home: "/home/ada"}
	for line, want := range map[string]grants.Outcome{"git frob -v a": grants.Allow, "git frab": grants.Ask, "git frob '(x)'": grants.Ask, "ls env": grants.Ask} {
		seen := grants.Observe(place, fstest.MapFS{"shop/go.mod": {}},
			grants.Action{Kind: grants.KindTool, Target: "PowerShell", Dir: "/shop"}, grants.Action{Kind: grants.KindShell, Target: line, Dir: "/shop"})
		equal(t, []any{line, gate.Judge("builder", seen, grants.Situation{}).Outcome}, []any{line, want})
	}
}

func TestARuleMayAskWhereverItsWordsStand(t *testing.T) {
	rules := Settings{Name: "a.rules", Text: []byte(`prefix_rule(["git", ["commit", "tag"]], "prompt")` + "\n" + `prefix_rule(["npm"], "allow")`)}
	for line, want := range map[string]bool{`cd a && /bin/git "com"mit`: true, "git tag v1": true, "git add .": false, "npm ci": false} {
		equal(t, []any{line, rules.MayAskAbout(line)}, []any{line, want})
	}
	equal(t, Settings{Name: "a.rules", Text: []byte(`prefix_rule(NAMES, "prompt")`)}.MayAskAbout("ls"), true)
}

func FuzzImports(f *testing.F) {
	f.Add("a.json", `{"permissions": {"deny": ["Bash(rm:*)"]}}`)
	f.Add("a.rules", `prefix_rule(pattern=["git", ["a", 'b']], decision="prompt")`)
	f.Add("a.toml", "[[rule]]\ncommandRegex = 'a(b|c)?'\ndecision = 'deny'")
	f.Fuzz(func(t *testing.T, name, text string) {
		if s := parsed(t, File(with(Settings{Name: name, Text: []byte(text)}))).Seats["builder"]; len(s.May)+len(s.Allow) > 0 {
			t.Fatal("settings gave a right, or a rule above the presets")
		}
	})
}

func TestARuleForAShellMayAskAboutAnyLine(t *testing.T) {
	for pattern, want := range map[string]bool{`"bash"`: true, `"/bin/zsh", "-lc"`: true, `["python", "sh"], "-c"`: true, `"shred"`: false} {
		rules := Settings{Name: "a.rules", Text: []byte(`prefix_rule([` + pattern + `], "prompt")`)}
		equal(t, []any{pattern, rules.MayAskAbout("make >log")}, []any{pattern, want})
	}
}
