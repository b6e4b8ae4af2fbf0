package settings

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/assent/cmd/assent/internal/hook"
)

// freshHome returns an empty home folder with a repository named shop in it.
func freshHome(t *testing.T) (home string, command Command) {
	for name := range strings.FieldsSeq("CLAUDE_CONFIG_DIR CODEX_HOME GEMINI_CLI_HOME GEMINI_CLI_TRUST_WORKSPACE GEMINI_CLI_TRUSTED_FOLDERS_PATH") {
		t.Setenv(name, "")
	}
	home, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	t.Setenv("HOME", home)
	write(t, home+"/shop/.git/HEAD", "")
	command.Binary, err = os.Executable()
	must(t, err)
	return home, command
}

func install(t *testing.T, f File, command Command) {
	t.Helper()
	_, err := f.Install(command)
	must(t, err)
}

func expectProblem(t *testing.T, problems []Problem, want string) {
	t.Helper()
	if got := fmt.Sprint(problems); !strings.Contains(got, want) || want == "" && len(problems) > 0 {
		t.Errorf("got %s, want %q", got, want)
	}
}

func TestAProjectsHookReachesItsSubfoldersAndNoOtherProject(t *testing.T) {
	for _, program := range []hook.Program{hook.Claude, hook.Codex, hook.Gemini} {
		home, command := freshHome(t)
		f := ProjectFile(program, home+"/shop")
		install(t, f, command)
		if changed, err := f.Install(command); changed || err != nil {
			t.Errorf("%s: a second install gave %v, %v", program, changed, err)
		}
		for dir, want := range map[string]int{"/shop": 1, "/shop/src/deep": 1, "/shopping": 0, "": 0} {
			if hooks, _ := Inspect(program, home+dir); len(hooks) != want {
				t.Errorf("%s in %q has %v", program, dir, hooks)
			}
		}
		_, err := f.Uninstall()
		must(t, err)
		expectProblem(t, AtLaunch(program, home+"/shop/src", nil, nil), "has no hook")
	}
}

func TestGeminiWithoutTheExtensionNeedsTrust(t *testing.T) {
	home, command := freshHome(t)
	install(t, File{hook.Gemini, User, home + "/.gemini/settings.json"}, command)
	expectProblem(t, AtLaunch(hook.Gemini, home+"/shop", nil, nil), "")
	write(t, home+"/.gemini/extensions/extension-enablement.json", `{"assent":{"overrides":["!`+home+`/*"]}}`)
	for rules, want := range map[string]string{
		`{}`:                         "does not trust",
		`{"~":"TRUST_FOLDER"}`:       "",
		`{"~/other":"TRUST_PARENT"}`: "",
		`{"~/sho":"TRUST_FOLDER"}`:   "does not trust",
		`{"~/shop":"DO_NOT_TRUST","~":"TRUST_FOLDER"}`: "does not trust",
	} {
		write(t, home+"/.gemini/trustedFolders.json", strings.ReplaceAll(rules, "~", home))
		expectProblem(t, AtLaunch(hook.Gemini, home+"/shop", nil, nil), want)
	}
}

func TestAManagedHookIsNoReasonToRemoveTheUsers(t *testing.T) {
	home, command := freshHome(t)
	managed := Installed{File: ManagedFile(hook.Claude), handler: command.entries(hook.Claude)[0].handler}
	user := Installed{File: File{hook.Claude, User, home + "/.claude/settings.json"}, handler: managed.handler}
	expectProblem(t, repeats([]Installed{managed, user}), "")
	user.handler.Command += " --seat other"
	expectProblem(t, repeats([]Installed{managed, user}), "Keep the one in "+user.Path)

	expectProblem(t, gaps(hook.Claude, home, []Installed{managed}), "if your organisation sends")
	write(t, home+"/.claude/remote-settings.json", `{"model":"opus"}`)
	expectProblem(t, gaps(hook.Claude, home, []Installed{managed}), "remote-settings.json comes before")
	expectProblem(t, gaps(hook.Claude, home, []Installed{managed, user}), "")

	install(t, user.File, command)
	write(t, home+"/.claude/remote-settings.json", `{"allowManagedHooksOnly":true}`)
	expectProblem(t, AtLaunch(hook.Claude, home, nil, nil), "Ask its administrator")
}

func TestALaunchCanLoseTheHook(t *testing.T) {
	home, command := freshHome(t)
	install(t, File{hook.Claude, User, home + "/.claude/settings.json"}, command)
	for launch, want := range map[string]string{
		"claude -p go":                        "",
		"claude --restricted":                 "--restricted makes Claude Code skip",
		"claude --setting-sources project":    "--setting-sources=project makes Claude Code skip",
		"claude --setting-sources=user,local": "",
		"claude --bare":                       "--bare makes Claude Code skip",
		"env CLAUDE_CONFIG_DIR=/other claude": "/other/settings.json has no hook",
	} {
		expectProblem(t, AtLaunch(hook.Claude, home+"/shop", strings.Fields(launch), nil), want)
	}
	t.Setenv("CLAUDE_CONFIG_DIR", home+"/work")
	expectProblem(t, AtLaunch(hook.Claude, home+"/shop", nil, nil), "has no hook")
}
