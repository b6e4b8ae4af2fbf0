package settings

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/assent/cmd/assent/internal/hook"
)

var ours = Command{Binary: "/opt/it's here/assent", Home: "/state dir", Seat: "builder"}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t testing.TB, path, text string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(t, os.WriteFile(path, []byte(text), 0o640))
}

func content(t testing.TB, f File) string {
	t.Helper()
	data, err := f.read()
	must(t, err)
	return string(data)
}

func TestInstallThenUninstallRestoresEveryByte(t *testing.T) {
	const theirs = `{"matcher": "Bash", "hooks": [{"type": "command", "command": "lint hook claude"}]}`
	for _, c := range []struct {
		program    hook.Program
		name, text string
	}{
		{hook.Claude, "s.json", "{}\n"},
		{hook.Claude, "s.json", `{"z":1.50,"big":12345678901234567890,"a":"\u00e9<"}`},
		{hook.Claude, "s.json", "\ufeff{\r\n\t\"model\": \"opus\"\r\n}\r\n"},
		{hook.Claude, "s.json", "{\n    \"hooks\": {\n        \"PreToolUse\": [\n            " + theirs + "\n        ]\n    },\n    \"x\": []\n}"},
		{hook.Codex, "h.json", `{"hooks":{"Stop":[` + theirs + `]}}`},
		{hook.Gemini, "s.json", "// mine\n{\n  /* dark */ \"theme\": \"x\" // why\n}\n"},
		{hook.Gemini, "s.json", "{\n  // nothing yet\n}\n"},
		{hook.Cursor, "h.json", `{"version":1,"hooks":{}}`},
		{hook.Cursor, "h.json", `{"version":1,"hooks":{"preToolUse":[{"command":"./audit"}]}}`},
		{hook.Codex, "r.toml", "# policy\nallowed_sandbox_modes = [\"read-only\"]\n"},
		{hook.Codex, "r.toml", "[features]\nx = true\n[[hooks.PreToolUse]]\n[[hooks.PreToolUse.hooks]]\ncommand = \"audit\"\n"},
	} {
		f := File{c.program, User, filepath.Join(t.TempDir(), c.name)}
		write(t, f.Path, c.text)
		for i, step := range []struct {
			command Command
			changes bool
		}{{Command{Binary: "/old/assent"}, true}, {ours, true}, {ours, false}} {
			if changed, err := f.Install(step.command); err != nil || changed != step.changes {
				t.Fatalf("%q, install %d: changed %v, %v", c.text, i, changed, err)
			}
		}
		hooks, err := f.installed()
		if err != nil || len(hooks) != 1 || hooks[0].Command != ours || hooks[0].weakness != "" {
			t.Errorf("%q: installed %+v, %v", c.text, hooks, err)
		}
		if strings.Contains(c.text, "\r\n") && strings.Count(content(t, f), "\n") != strings.Count(content(t, f), "\r\n") {
			t.Errorf("mixed line ends: %q", content(t, f))
		}
		for _, changes := range []bool{true, false} {
			if changed, err := f.Uninstall(); err != nil || changed != changes || content(t, f) != c.text {
				t.Errorf("%q became %q (changed %v, %v)", c.text, content(t, f), changed, err)
			}
		}
	}
}

func TestUninstallKeepsNeighbours(t *testing.T) {
	f := File{hook.Claude, User, filepath.Join(t.TempDir(), "s.json")}
	write(t, f.Path, `{"hooks":{"PreToolUse":[{"matcher":"Bash","hooks":[{"command":"assent hook claude"}]},{"hooks":[{"command":"assent hook claude"},{"command":"a"},{"command":"assent hook claude && b"}]}]}}`)
	_, err := f.Uninstall()
	must(t, err)
	if got := content(t, f); got != `{"hooks":{"PreToolUse":[{"hooks":[{"command":"a"},{"command":"assent hook claude && b"}]}]}}` {
		t.Error(got)
	}
}

func TestBrokenFilesAreLeftAlone(t *testing.T) {
	for text, want := range map[string]string{
		`{"a":`:                          "line 1",
		`[]`:                             "not a JSON object",
		`{"hooks":[]}`:                   "not an object",
		`{"hooks":{"SessionStart":"x"}}`: "not a list",
		"{ // note\n}":                   "needs plain JSON",
		strings.Repeat("[", 1<<20):       "objects and lists",
	} {
		f := File{hook.Claude, User, filepath.Join(t.TempDir(), "s.json")}
		write(t, f.Path, text)
		if _, err := f.Install(ours); err == nil || !strings.Contains(err.Error(), want) || content(t, f) != text {
			t.Errorf("%.40q: got %v, want %q", text, err, want)
		}
	}
}

func TestLinkAndModeSurvive(t *testing.T) {
	dir := t.TempDir()
	write(t, dir+"/dotfiles/s.json", "{}")
	must(t, os.Symlink("dotfiles/s.json", dir+"/s.json"))
	_, err := File{hook.Claude, User, dir + "/s.json"}.Install(ours)
	must(t, err)
	info, err := os.Stat(dir + "/dotfiles/s.json")
	if err != nil || info.Mode().Perm() != 0o640 || info.Size() < 100 {
		t.Errorf("got %v, %v", info, err)
	}
}

func TestInspect(t *testing.T) {
	for _, name := range []string{"CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME"} {
		t.Setenv(name, "")
	}
	self, err := os.Executable()
	must(t, err)
	for _, c := range []struct {
		program          hook.Program
		file, text, want string
	}{
		{hook.Claude, "shop/README", "", ""},
		{hook.Claude, "shop/.claude/settings.local.json", `{"disableAllHooks":true}`, "disableAllHooks"},
		{hook.Claude, ".claude/settings.json", `{"hooks":{"PreToolUse":[{"hooks":[{"command":"/gone/assent hook claude"}]}]}}`, "cannot be run"},
		{hook.Claude, ".claude/settings.json", `{"hooks":{"PreToolUse":[{"hooks":[{"command":"/gone/assent hook claude"}]}]}}`, "tools run when it fails"},
		{hook.Claude, "shop/.claude/settings.json", `{"hooks":{"PreToolUse":[{"hooks":[{"command":"assent hook claude"}]}]}}`, "asked twice"},
		{hook.Claude, ".claude/settings.json", `{,}`, "not valid JSON"},
		{hook.Gemini, "shop/.gemini/settings.json", `{"hooksConfig":{"enabled":false}}`, "hooksConfig.enabled"},
		{hook.Codex, "shop/README", "", "/hooks"},
		{hook.Codex, ".codex/config.toml", "features.hooks = false", "features.hooks"},
	} {
		home := t.TempDir()
		t.Setenv("HOME", home)
		f, err := UserFile(c.program)
		must(t, err)
		_, err = f.Install(Command{Binary: self})
		must(t, err)
		write(t, filepath.Join(home, c.file), c.text)
		_, problems := Inspect(c.program, home+"/shop")
		if got := fmt.Sprint(problems); !strings.Contains(got, c.want) || c.want == "" && len(problems) > 0 {
			t.Errorf("%s %s: got %s, want %q", c.file, c.text, got, c.want)
		}
	}
}

// The hash is the one that Codex 0.177.3 reported for this definition.
func TestCodexTrustIsForOneDefinition(t *testing.T) {
	home := t.TempDir()
	t.Setenv("CODEX_HOME", home)
	write(t, home+"/config.toml", fmt.Sprintf("[hooks.state.%q]\ntrusted_hash = %q\n", home+"/hooks.json:pre_tool_use:0:0",
		"sha256:b03f12260a2a25fcd2e1d5121710567fe029f304311aff33e7575ffa8f70e413"))
	for timeout, trusted := range map[int]bool{600: true, 601: false} {
		write(t, home+"/hooks.json", fmt.Sprintf(`{"hooks":{"PreToolUse":[{"hooks":[{"type":"command","command":"/x/assent hook codex >&2","timeout":%d,"onFailure":"block"}]}]}}`, timeout))
		hooks, problems := Inspect(hook.Codex, home)
		if len(hooks) != 1 || strings.Contains(fmt.Sprint(problems), "does not trust") == trusted {
			t.Errorf("timeout %d: %v, %v", timeout, hooks, problems)
		}
	}
}

func FuzzEdit(f *testing.F) {
	for _, seed := range []string{"", `{"a":1,}`, "{/**/}", `{"hooks":null}`, `{"hooks":{},"hooks":{"BeforeTool":[1,{"hooks":[// c
{"command":"assent hook gemini"} , ]}]}}`} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		file := File{Program: hook.Gemini, Scope: User}
		want := ours.entries(file.Program)
		once, err := file.editJSON(text, want)
		if err != nil {
			return
		}
		if twice, err := file.editJSON(once, want); err != nil || string(twice) != string(once) {
			t.Fatalf("a second install changed %q to %q, %v", once, twice, err)
		}
		gone, err := file.editJSON(once, nil)
		must(t, err)
		d, err := file.parse(gone)
		must(t, err)
		if len(file.find(d)) > 0 {
			t.Fatalf("still in %q", gone)
		}
	})
}
