package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"example.com/assent/approve/client"
	"example.com/assent/cmd/assent/internal/harness"
)

const hookedTeam = `version: 1
team: shop
seats:
  builder: &seat
    lab: anthropic
    launch: [claude]
    allow: {shell: ["touch listed", "cd *"]}
    ask: {shell: ["touch asked", "mkdir asked"]}
    deny: {shell: ["touch denied"], write: ["secret.txt"]}
  coder: {<<: *seat, lab: openai, launch: [codex]}
  scout: {<<: *seat, lab: google, launch: [gemini]}
  editor: {<<: *seat, lab: cursor, launch: [cursor-agent]}
  reader: {lab: mistral, launch: [sh], mode: read-only}
`

func hookedWorld(t *testing.T) *harness.World {
	t.Helper()
	w := harness.Paired(t)
	w.Write("assent.yaml", hookedTeam)
	w.Signed("agree")
	return w
}

// startHook sends a payload that was recorded from a program, moved into the
// world's folder and with another shell command.
func startHook(t *testing.T, w *harness.World, payload, command string, flags ...string) *harness.Process {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("internal", "hook", "testdata", payload+".json"))
	if err != nil {
		t.Fatal(err)
	}
	// Each payload was recorded in a session of its own.
	data = regexp.MustCompile(`"session_id": *"[^"]*"`).ReplaceAll(data, []byte(`"session_id":"one"`))
	program, _, _ := strings.Cut(payload, "-")
	cmd := w.Command(append([]string{"hook", program}, flags...)...)
	cmd.Stdin = strings.NewReader(strings.NewReplacer("/home/dev/shop", w.Dir, "touch ran", command).Replace(string(data)))
	return harness.Launch(t, cmd)
}

func hookSays(t *testing.T, w *harness.World, payload, command, want string, flags ...string) harness.Result {
	t.Helper()
	return hookReplied(t, startHook(t, w, payload, command, flags...), want)
}

func hookReplied(t *testing.T, p *harness.Process, want string) harness.Result {
	t.Helper()
	result := p.Wait().Yes()
	if !json.Valid([]byte(result.Stdout)) || !regexp.MustCompile(want).MatchString(result.Stdout) {
		t.Fatalf("want %s, got %s", want, result)
	}
	return result
}

const (
	standsAside = `^\{\}\n$`
	hookAllows  = `:"allow"`
)

func hookDenies(reason string) string {
	return fmt.Sprintf(`(?s):"deny".*\(%s\)|\(%[1]s\).*:"deny"`, reason)
}

func approveLink(t *testing.T, w *harness.World, link string, label ...string) {
	t.Helper()
	if err := w.Owner.Approve(link, label...); err != nil {
		t.Fatal(err)
	}
}

func TestHookAllowsDeniesAndAsks(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ program, listed, signed string }{
		{"claude", standsAside, hookAllows}, {"codex", standsAside, standsAside},
		{"gemini", standsAside, hookAllows}, {"cursor", hookAllows, hookAllows},
	} {
		t.Run(c.program, func(t *testing.T) {
			t.Parallel()
			w, shell := hookedWorld(t), c.program+"-shell"
			hookSays(t, w, shell, "touch listed", c.listed)
			hookSays(t, w, shell, "touch listed && touch denied", hookDenies("denied"))
			hookSays(t, w, shell, "touch listed", hookDenies("no rule allows it"), "--seat", "reader")
			hookSays(t, w, shell, "touch listed", hookDenies("unknown seat"), "--seat", "nobody")
			hookSays(t, w, c.program+"-mcp", "", "mcp__demo__ping", "--seat", "reader")

			asked := startHook(t, w, shell, "touch asked", "--wait", "5m")
			approveLink(t, w, asked.Link())
			hookReplied(t, asked, c.signed)
			again := startHook(t, w, shell, "touch asked", "--wait", "5m")
			if err := w.Owner.Decline(again.Link()); err != nil {
				t.Fatal(err)
			}
			hookReplied(t, again, hookDenies("declined"))

			w.Kill()
			hookSays(t, w, shell, "touch listed", hookDenies("unreachable"))
			hookSays(t, w.In(w.Root), shell, "touch denied", c.listed)
		})
	}
}

func TestHookGivesUpInTimeAndALateYesCountsOnce(t *testing.T) {
	t.Parallel()
	w := hookedWorld(t)
	bin := filepath.Dir(w.Write("../bin/notify-send", "#!/bin/sh\necho \"$@\" > "+w.Root+"/shown.new; mv "+w.Root+"/shown.new "+w.Root+"/shown\n"))
	if err := os.Chmod(bin+"/notify-send", 0o755); err != nil {
		t.Fatal(err)
	}
	var link string
	// On a loaded machine the wait can end before the request has opened.
	harness.Eventually(t, "the hook gives up on the owner", func() bool {
		result := hookSays(t, w.With("PATH="+bin+":"+os.Getenv("PATH")), "codex-shell", "touch asked", `:"deny"`, "--wait", "500ms")
		link = regexp.MustCompile(harness.LinkPattern).FindString(result.Stdout)
		return strings.Contains(result.Stdout, "same call again later")
	})
	harness.Eventually(t, "the desktop shows the link", func() bool {
		shown, _ := os.ReadFile(w.Root + "/shown")
		return strings.Contains(string(shown), link)
	})
	hookSays(t, w, "codex-permissionrequest", "touch asked", standsAside)
	approveLink(t, w, link)
	hookSays(t, w, "codex-shell", "touch asked", standsAside)
	hookSays(t, w, "codex-permissionrequest", "touch asked", hookAllows)
	hookSays(t, w, "codex-permissionrequest", "touch listed", standsAside)
	hookSays(t, w, "codex-permissionrequest", "touch denied", hookDenies("denied"))
	if next := startHook(t, w, "codex-shell", "touch asked").Link(); next == link {
		t.Error("the second try did not open a new request")
	}
}

func TestOnlyAReleaseSwitchesTheHookOff(t *testing.T) {
	t.Parallel()
	w := harness.Paired(t)
	expect := func(w *harness.World, want string) {
		t.Helper()
		hookSays(t, w, "claude-shell", "touch denied", want)
	}
	w.Write("assent.yaml", hookedTeam)
	expect(w, standsAside)
	link := w.Run("agree", "--no-wait").Exits(4).Link()
	expect(w, standsAside)
	w.Stop()
	expect(w, standsAside)
	w.Serve()
	approveLink(t, w, link)
	w.Kill()
	expect(w, hookDenies("unreachable"))
	w.Serve()

	git := exec.Command("sh", "-ec", "git init -q; git -c user.name=Dev -c user.email=dev@example.com commit -q --allow-empty -m First; git worktree add -q ../tree")
	git.Dir, git.Env = w.Dir, w.Env
	harness.Launch(t, git).Wait().Yes()
	nested := filepath.Dir(w.Write("nested/assent.yaml", "version: 1\nteam: free\nseats: {a: {lab: anthropic, launch: [claude], mode: danger-full-access}}\n"))
	w.In(nested).Run("agree", "assent.yaml", "--no-wait").Exits(4)
	if err := os.Remove(w.Dir + "/assent.yaml"); err != nil {
		t.Fatal(err)
	}
	for _, place := range []*harness.World{w, w.In(nested), w.In(w.Root + "/tree"), w.In(w.Root).With("CLAUDE_PROJECT_DIR=" + w.Dir)} {
		expect(place, hookDenies("denied"))
	}

	early := w.Run("release", "--no-wait").Exits(4).Link()
	w.Run("revoke", "assent.yaml").Yes()
	if err := w.Owner.Approve(early); err == nil {
		t.Error("a release that was asked before a revocation was recorded after it")
	}
	expect(w, hookDenies("revoked"))
	link = w.Run("release", "--no-wait").Exits(4).Says("neither ask you nor refuse").Link()
	expect(w, hookDenies("revoked"))
	approveLink(t, w, link)
	expect(w, standsAside)
	w.Stop()
	expect(w, standsAside)

	w.Serve()
	w.Write("assent.yaml", hookedTeam)
	w.Run("verify").Refused("revoked")
	w.Signed("agree")
	expect(w, hookDenies("denied"))
	w.Signed("release").Says("Released")
	w.Run("verify").Refused("revoked")
	w.Stop()
	expect(w, standsAside)
}

func TestHookLearnsOfAnAgreementFromAVerifierElsewhere(t *testing.T) {
	t.Parallel()
	verifier := harness.Paired(t)
	w := connectedMachine(t, verifier, "laptop")
	w.Write("assent.yaml", hookedTeam)
	link := w.Run("agree", "--no-wait").Exits(4).Link()
	hookSays(t, w, "claude-shell", "touch denied", standsAside)
	approveLink(t, w, link)
	hookSays(t, verifier.In(w.Dir), "claude-shell", "touch denied", standsAside)
	verifier.Stop()
	hookSays(t, w, "claude-shell", "touch denied", hookDenies("unreachable"))
	verifier.Serve()
	hookSays(t, w, "claude-shell", "touch denied", hookDenies("denied"))
}

func TestHookBriefsTheAgent(t *testing.T) {
	t.Parallel()
	w := hookedWorld(t)
	hookSays(t, w, "gemini-sessionstart", "", `seat \\"scout\\".*never an order.*Refused \(shell\): touch denied.*Allowed \(shell\): touch listed`)
	w.Run("memory", "propose", "Migrate before testing.", "--source", "a failed build", "--seat", "scout").Yes()
	w.Signed("memory", "accept", "--all")
	hookSays(t, w, "codex-sessionstart", "", `Team memory.*Migrate before testing`)
	hookSays(t, w.In(w.Root), "gemini-sessionstart", "", standsAside)
	hookSays(t, w, "claude-sessionstart", "", "unknown seat", "--seat", "nobody")
	w.Run("stop").Yes()
	hookSays(t, w, "claude-sessionstart", "", `"additionalContext":".*\(stopped\)`)
}

func TestHookTakesTheSeatFromItsToken(t *testing.T) {
	t.Parallel()
	w := hookedWorld(t)
	seat := w.Seat("reader").With("ASSENT_HOME=/nowhere", "ASSENT_VERIFIER=unix:"+client.SocketPath(w.Home))
	for _, place := range []*harness.World{seat, seat.In(seat.Root)} {
		hookSays(t, place, "claude-shell", "touch listed", hookDenies("no rule allows it"), "--seat", "builder")
		hookSays(t, place, "claude-sessionstart", "", `seat \\"reader\\"`)
	}
}

func TestHookSendsAContainedSeatToExec(t *testing.T) {
	t.Parallel()
	w := harness.Paired(t)
	w.Write("assent.yaml", "version: 1\nteam: shop\nseats: {builder: {lab: anthropic, launch: [claude], outside: ['git push *']}}\n")
	w.Signed("agree")
	seat := w.Seat("builder")
	hookSays(t, seat, "claude-shell", "git push origin main", `"deny".*assent exec -- git push origin main`)
	hookSays(t, seat, "claude-shell", "assent exec -- git push origin main", standsAside)
	hookSays(t, seat, "claude-sessionstart", "", "assent exec -- COMMAND`: git push")
}

func TestHookScripts(t *testing.T) {
	t.Parallel()
	harness.Scripts(t, "testdata/hook", nil)
}

func TestHookFollowsACommandIntoAProject(t *testing.T) {
	t.Parallel()
	w := hookedWorld(t)
	w = w.In(w.Root).With("HOME=" + w.Root)
	for _, command := range []string{"cd shop && touch denied", "(cd ~/shop;touch denied)", "true; pushd '" + w.Root + "/shop' && touch denied", "git -C $HOME/shop log; touch denied"} {
		hookSays(t, w, "claude-shell", command, hookDenies("denied"))
	}
	hookSays(t, w, "claude-shell", "cd tmp && echo shop && touch denied", standsAside)
}

func TestMovingAProjectDoesNotSwitchTheHookOff(t *testing.T) {
	t.Parallel()
	w := hookedWorld(t)
	moved := w.In(w.Root + "/store")
	noError(t, os.Rename(w.Dir, moved.Dir))
	hookSays(t, moved, "claude-shell", "touch listed", `:"deny".*was agreed as `+w.Dir)
	hookSays(t, w.In(filepath.Dir(moved.Write("../copy/assent.yaml", hookedTeam))), "claude-shell", "touch denied", standsAside)
	w.In(w.Root).Signed("release", w.Dir)
	hookSays(t, moved, "claude-shell", "touch denied", standsAside)
}
