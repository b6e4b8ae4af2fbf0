package promises_test

import (
	"encoding/json"
	"os/exec"
	"strings"
	"testing"

	"example.com/assent/cmd/assent/internal/harness"
)

const teamFile = `version: 1
team: shop
seats:
  builder:
    lab: anthropic
    launch: [sh]
    from: [AGENTS.md]
    allow: {shell: ["go test *"]}
    ask: {shell: ["git push *"]}
    deny: {shell: ["curl *"], read: [".env"]}
`

var words = strings.Fields

func shell(t *testing.T, w *harness.World, script string) {
	t.Helper()
	command := exec.Command("sh", "-ec", script)
	command.Dir, command.Env = w.Dir, w.With("GIT_AUTHOR_NAME=A", "GIT_AUTHOR_EMAIL=a@example.org", "GIT_COMMITTER_NAME=A", "GIT_COMMITTER_EMAIL=a@example.org").Env
	harness.Launch(t, command).Wait().Yes()
}

// shop starts a verifier with one program, and agrees to a team with the other.
func shop(t *testing.T, verifier, cli string) *harness.World {
	t.Helper()
	w := harness.New(t)
	w.Program = verifier
	w.Serve()
	w.Program = cli
	w.Pair()
	w.Write("assent.yaml", teamFile)
	w.Write("AGENTS.md", "Run the tests.\n")
	w.Write("NOTES.md", "Be brief.\n")
	w.Write("Makefile", "lint:\n\techo lint\n")
	shell(t, w, "git init -q -b main; git remote add origin https://git.example/shop; git add .; git commit -qm 'Add the team'")
	w.Signed("agree")
	w.Signed("agree", "NOTES.md")
	return w
}

func check(w *harness.World, kind, target string) harness.Result {
	return w.Run("check", "--no-wait", "--seat", "builder", kind, target)
}

func permit(t *testing.T, w *harness.World, line, choice string) {
	t.Helper()
	noError(t, w.Owner.Approve(check(w, "shell", line).Exits(4).Link(), choice))
}

func hook(t *testing.T, w *harness.World, tool string, input map[string]string) *harness.Process {
	t.Helper()
	call, err := json.Marshal(map[string]any{"hook_event_name": "PreToolUse", "session_id": "one", "cwd": w.Dir, "tool_name": tool, "tool_input": input})
	noError(t, err)
	command := w.Command(words("hook claude --seat builder --wait 100ms")...)
	command.Stdin = strings.NewReader(string(call))
	return harness.Launch(t, command)
}

func wantHookToPass(t *testing.T, w *harness.World, line string) {
	t.Helper()
	if answer := hook(t, w, "Bash", map[string]string{"command": line}).Wait().Yes(); strings.Contains(answer.Stdout, `"deny"`) {
		t.Errorf("want %s to pass\n%s", line, answer)
	}
}

func TestTheReleasedProgramWorksWithThisVerifier(t *testing.T) {
	t.Parallel()
	released := releasedProgram(t)
	for name, story := range map[string]func(*testing.T, *harness.World){
		"verify": func(_ *testing.T, w *harness.World) {
			w.Run("verify").Yes()
			w.Run("verify", "NOTES.md").Yes()
			w.Write("NOTES.md", "Be long.\n")
			w.Run("verify", "NOTES.md").Refused("changed")
			w.Write("assent.yaml", strings.Replace(teamFile, "go test", "go vet", 1))
			w.Signed("agree")
			check(w, "shell", "go vet ./...").Yes()
		},
		"check": func(t *testing.T, w *harness.World) {
			check(w, "shell", "go test ./...").Yes()
			check(w, "write", "main.go").Yes()
			check(w, "shell", "curl example.org").Refused("denied")
			check(w, "read", ".env").Refused("denied")
			w.Signed(words("check --seat builder tool mcp__tracker__close")...)
			permit(t, w, "make lint", "Once")
			check(w, "shell", "make lint").Yes()
			permit(t, w, "make lint", "Until revoked")
			check(w, "shell", "make lint").Yes()
			check(w, "shell", "make lint").Yes()
			w.Run("explain", "--seat", "builder", "shell", "make lint").Yes().Says("signed by Ada")
		},
		"push": func(t *testing.T, w *harness.World) {
			const push = "git push origin main"
			permit(t, w, push, "Once")
			check(w, "shell", push).Yes()
			noError(t, w.Owner.Decline(check(w, "shell", push).Exits(4).Link()))
		},
		"hook": func(t *testing.T, w *harness.World) {
			wantHookToPass(t, w, "go test ./...")
			hook(t, w, "Read", map[string]string{"file_path": ".env"}).Wait().Yes().Says(`"deny"`)
			hook(t, w, "Bash", map[string]string{"command": "make lint"}).Wait().Yes().Says(`"deny"`)
			permit(t, w, "make lint", "One hour")
			wantHookToPass(t, w, "make lint")
		},
		"exec and commits": func(_ *testing.T, w *harness.World) {
			w.Signed("exec", "--", "sh", "-c", "echo $((6*7))ran").Says("42ran")
			w.Signed(words("agree --commit HEAD --for production --receipt receipt.json")...)
			w.Run("status").Yes().Says("shop", "NOTES.md", "Release commit")
			w.Run("log").Yes().Says("Run sh", "Ada")
			w.Run("audit", "verify").Yes()
		},
		"resume": func(t *testing.T, w *harness.World) {
			w.Run("stop", "--all").Yes()
			w.Run("verify", "NOTES.md").Refused("stopped")
			w.Run("status").Yes().Says("(stopped)")
			var resume struct{ URL string }
			noError(t, w.Owner.Call("/v1/resume", struct{}{}, &resume))
			noError(t, w.Owner.Approve(resume.URL))
			w.Run("verify").Yes()
			w.Run("verify", "NOTES.md").Yes()
			wantHookToPass(t, w, "go test ./...")
			w.Run("log").Yes().Says("Resume 1 team, 1 file")
			// It cannot judge the new kind, so it must not call the records sound.
			w.Run("audit", "verify").Refused("unverifiable")
		},
		"revoke": func(t *testing.T, w *harness.World) {
			permit(t, w, "make lint", "Until revoked")
			w.Run("status").Yes().Says("make lint")
			w.Run("log").Yes().Says("make lint")
			w.Run("revoke", "NOTES.md").Yes()
			w.Run("verify", "NOTES.md").Refused("revoked")
			w.Run("revoke", "assent.yaml").Yes()
			check(w, "shell", "make lint").Refused("revoked")
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			story(t, shop(t, harness.Binary(), released))
		})
	}
}

func TestAReleasedStateFolderKeepsItsVerdicts(t *testing.T) {
	t.Parallel()
	released := releasedProgram(t)
	for name, cli := range map[string]string{"released": released, "upgraded": harness.Binary()} {
		t.Run(name+" program", func(t *testing.T) {
			t.Parallel()
			w := shop(t, released, released)
			permit(t, w, "cargo fmt", "Until revoked")
			permit(t, w, "make lint", "Until revoked")
			permit(t, w, "terraform plan", "Until revoked")
			noError(t, w.Owner.Revoke("terraform plan"))
			permit(t, w, "helm list", "Once")
			permit(t, w, "kubectl version", "Once")
			check(w, "shell", "kubectl version").Yes()
			waiting := w.Run("agree", "--no-wait", "Makefile").Exits(4).Link()
			wantVerdicts := func() {
				t.Helper()
				for line, code := range map[string]int{
					"go test ./...": 0, "cargo fmt": 0, "make lint": 0, "helm list": 0,
					"curl example.org": 3, "cat .env": 3, "terraform plan": 4, "kubectl version": 4, "git push origin main": 4,
				} {
					w.Run("explain", "--seat", "builder", "shell", line).Exits(code)
				}
			}
			wantVerdicts()

			w.Stop()
			w.Program = harness.Binary()
			w.Serve()
			w.Program = cli
			wantVerdicts()
			w.Run("verify").Yes()
			w.Run("audit", "verify").Yes()
			w.Run("log").Yes().Says("cargo fmt")
			noError(t, w.Owner.Approve(waiting))
			w.Run("verify", "NOTES.md", "Makefile").Yes()
			w.Run("revoke", "assent.yaml").Yes()
			check(w, "shell", "cargo fmt").Refused("revoked")
		})
	}
}
