package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"example.com/assent/cmd/assent/internal/harness"
	"example.com/assent/cmd/assent/internal/seattest"
)

// folderOfRepositories is a world whose folder has one agreement for every repository below it.
type folderOfRepositories struct {
	*harness.World
	t *testing.T
}

func agreedUnder(t *testing.T) folderOfRepositories {
	t.Helper()
	w := harness.Paired(t)
	w.Signed("init", "--under", ".").Says("Every repository below "+w.Dir+", present or future", "its own work folder", "revoked, stopped or moved")
	return folderOfRepositories{w, t}
}

func (f folderOfRepositories) at(name string) *harness.World { return f.In(filepath.Join(f.Dir, name)) }

func (f folderOfRepositories) git(args ...string) {
	f.t.Helper()
	command := exec.Command("git", append([]string{"-c", "user.name=Ada", "-c", "user.email=ada@example.org"}, args...)...)
	command.Dir, command.Env = f.Dir, f.Env
	harness.Launch(f.t, command).Wait().Yes()
}

func (f folderOfRepositories) check(dir, line string) harness.Result {
	return f.at(dir).Run("check", "--no-wait", "--seat", "builder", "shell", line)
}

// denial is why the hook denies a command in dir, or empty.
func (f folderOfRepositories) denial(dir, line string) string {
	f.t.Helper()
	payload, err := json.Marshal(map[string]any{
		"hook_event_name": "PreToolUse", "session_id": "s", "cwd": f.at(dir).Dir, "tool_name": "Bash", "tool_input": map[string]string{"command": line},
	})
	noError(f.t, err)
	command := f.at(dir).Command("hook", "claude")
	command.Stdin = strings.NewReader(string(payload))
	if reply := harness.Launch(f.t, command).Wait().Stdout; strings.Contains(reply, `"deny"`) {
		return reply
	}
	return ""
}

func TestOneAgreementCoversEachRepositoryBelowAFolder(t *testing.T) {
	t.Parallel()
	f := agreedUnder(t)
	for _, name := range []string{"mill", "org/barn", "mill/vendor/inner"} {
		f.git("init", "-q", name)
	}
	f.git("-C", "mill", "commit", "-q", "--allow-empty", "-m", "Begin")
	f.git("-C", "mill", "worktree", "add", "-q", "../../apart")
	f.Write("mill/assent.yaml", "{version: 1, team: free, seats: {builder: {lab: x, launch: [x], mode: danger-full-access}}}")
	for _, c := range []struct {
		dir, line string
		code      int
	}{
		{"mill", "touch a", 0}, {"org/barn", "touch a", 0}, {"mill/vendor/inner", "touch ../../a", 0}, {"../apart", "touch a ../shop/mill/a", 0},
		{"mill", "frob", 4}, {"mill", "touch ../org/barn/a", 4}, {"mill", "touch ../a", 4}, {"mill", "touch ../assent.yaml", 4}, {"../apart", "touch ../shop/org/barn/a", 4},
		{"org", "ls", 0}, {"org", "touch a", 4}, {".", "touch mill/a", 4},
	} {
		f.check(c.dir, c.line).Exits(c.code)
	}
	if f.denial("mill", "touch a")+f.denial(".", "cd mill && touch a") != "" || f.denial("org/barn", "cat ~/.ssh/id_rsa") == "" {
		t.Error("the hook does not apply the agreement")
	}
	asked := f.at("../apart").Start("check", "--seat", "builder", "shell", "frob list")
	noError(t, f.Owner.Approve(asked.Link(), "Until revoked"))
	asked.Wait().Yes()
	f.check("mill", "frob list").Yes()
	f.check("org/barn", "frob list").Exits(4)

	f.at("org/barn").Run("verify").Yes()
	f.With("HOME="+f.Root).Run("init", "--under=~/shop").Yes().Says("Already agreed")
	f.Run("init", "--under", ".").Yes().Says("Already agreed")
	f.Run("init", "--under", "mill").Exits(2).Says("one project")
	f.Run("run", "builder").Refused("denied").Says("starts in one of those")

	f.at("org/barn").Run("stop").Yes()
	f.check("mill", "ls").Refused("stopped")
}

func TestAProjectWithItsOwnTeamNeverFallsBack(t *testing.T) {
	t.Parallel()
	f := agreedUnder(t)
	for _, name := range []string{"revoked", "stopped", "moved", "unmarked"} {
		f.git("init", "-q", name)
		f.Signed("init", name)
	}
	f.git("-C", "moved", "commit", "-q", "--allow-empty", "-m", "Begin")
	f.git("-C", "moved", "worktree", "add", "-q", "../left")
	f.at("revoked").Run("revoke", "assent.yaml").Yes()
	f.at("stopped").Run("stop").Yes()
	f.at("unmarked").Run("stop").Yes()
	markers, _ := filepath.Glob(filepath.Join(f.Home, "projects", "*"))
	for _, marker := range markers {
		if text, _ := os.ReadFile(marker); strings.HasSuffix(string(text), "/unmarked\n") {
			noError(t, os.Remove(marker))
		}
	}
	noError(t, os.Rename(f.at("moved").Dir, f.at("elsewhere").Dir))
	for dir, reason := range map[string]string{"revoked": "revoked", "stopped": "stopped", "unmarked": "stopped", "elsewhere": "unsigned", "left": "unsigned"} {
		noError(t, os.RemoveAll(filepath.Join(f.at(dir).Dir, "assent.yaml")))
		f.check(dir, "ls").Refused(reason)
		if f.denial(dir, "ls") == "" || f.denial(".", "cd "+dir+" && ls") == "" {
			t.Errorf("the hook lets agents work in %s", dir)
		}
	}
	f.at("revoked").Signed("release").Says("come under the team of " + f.Dir)
	f.check("revoked", "touch a").Yes()
}

func TestAContainedRunKeepsToItsRepository(t *testing.T) {
	t.Parallel()
	seattest.NeedSandbox(t)
	f := folderOfRepositories{harness.Paired(t), t}
	f.Write("assent.yaml", `{version: 1, team: code, covers: repositories, seats: {builder: {lab: x, use: [everyday],
  launch: [sh, -c, "touch made ../barn/made; assent explain shell 'touch a' && echo inside; assent explain shell 'touch ../barn/a' || echo beside"]}}}`)
	f.Signed("agree")
	f.git("init", "-q", "mill")
	f.git("init", "-q", "barn")
	f.at("mill").Run("run", "builder").Says("inside\n", "beside\n")
	if !seattest.Exists(f.Dir, "mill", "made") || seattest.Exists(f.Dir, "barn", "made") {
		t.Error("the run did not write in its own repository alone")
	}
}
