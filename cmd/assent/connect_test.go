package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"example.com/assent/cmd/assent/internal/harness"
	"example.com/assent/cmd/assent/internal/nametest"
)

func connectedMachine(t *testing.T, verifier *harness.World, name string) *harness.World {
	w := harness.New(t)
	w.Owner = verifier.Owner
	w.Signed("connect", verifier.Origin, "--name", name).Says("Admit the machine "+name, "Connected to")
	return w
}

func TestConnectNeedsAnOwnersSignature(t *testing.T) {
	t.Parallel()
	verifier, w := harness.Paired(t), withOnlyPrograms(t, worldWithService(t), nil)
	w.Owner = verifier.Owner
	declined := w.Start("connect", verifier.Origin)
	noError(t, w.Owner.Decline(declined.Link()))
	declined.Wait().Refused("declined")
	w.Run("status").Exits(3)
	w.Run("connect", verifier.Origin, "--ledger", strings.Repeat("1", 64)).Refused("unverifiable")

	link := w.Run("connect", verifier.Origin, "--no-wait", "--ledger", w.Owner.Overview().Ledger.String()).Exits(4).Link()
	noError(t, w.Owner.Approve(link))
	w.Signed("init")
	if _, err := os.Stat(filepath.Join(w.Home, "verifier")); err == nil {
		t.Error("init started a second verifier")
	}
	w.Run("connect", verifier.Origin).Yes().Says("Already connected")
	w.Run("init", "--url", "https://localhost").Exits(2).Says("uses the verifier at " + verifier.Origin)

	// A new token keeps the machine's agreements, and the ledger stays pinned.
	w.Signed("connect").Says("a new token")
	w.Run("connect", harness.Paired(t).Origin).Refused("unverifiable").Says("does not hold it")
	w.Run("verify").Yes()
}

func TestMachinesSeeOnlyTheirOwn(t *testing.T) {
	t.Parallel()
	verifier := harness.Paired(t)
	one := connectedMachine(t, verifier, "one")
	two := connectedMachine(t, verifier, "two").In(one.Dir)
	one.Write("plan.md", "ship it\n")
	one.Write("draft.md", "not yet\n")
	grant := one.Signed("agree", "plan.md", "--json").JSON()["statement"].(string)
	one.Run("agree", "draft.md", "--no-wait").Exits(4)

	for _, args := range [][]string{{"status"}, {"log"}, {"receipt", "show", grant}, {"revoke", grant}} {
		if seen := two.Run(args...); strings.Contains(seen.Stdout+seen.Stderr, ".md") || len(args) > 1 && seen.Code == 0 {
			t.Errorf("the other machine got:\n%s", seen)
		}
	}
	// Only now, since this puts the name in the second machine's own log.
	two.Run("verify", "plan.md").Refused("unsigned")
	one.Run("verify", "plan.md").Yes()
	one.Run("status").Yes().Says("plan.md", "draft.md")

	link := one.Run("exec", "--no-wait", "--", "echo", "ran").Exits(4).Link()
	noError(t, verifier.Owner.Approve(link))
	if other := two.Run("exec", "--no-wait", "--", "echo", "ran").Exits(4); other.Link() == link {
		t.Error("the other machine was given the same request")
	}
}

func TestSystemTrustFileBeatsFlagsAndVariables(t *testing.T) {
	t.Parallel()
	genuine, rogue := harness.Paired(t), harness.Paired(t)
	for _, w := range []*harness.World{genuine, rogue} {
		w.Write("plan.md", "ship it\n")
		w.Signed("agree", "plan.md")
		w.Write("receipt.json", w.Run("receipt", "show", "plan.md").Yes().Stdout)
		w.Write("trust.json", w.Run("trust", "export").Yes().Stdout)
	}
	pinned := genuine.Write("etc/trust.json", genuine.Run("trust", "export").Yes().Stdout)
	mounts := []string{"--tmpfs", "/etc", "--ro-bind", "/etc/hosts", "/etc/hosts", "--ro-bind", filepath.Dir(pinned), "/etc/assent"}
	verify := []string{"assent", "verify", "plan.md"}
	offline := []string{"assent", "receipt", "verify", "receipt.json", "--trust", "trust.json", "--file", "plan.md"}
	asRootWithMounts(t, genuine, mounts, verify...).Yes()
	asRootWithMounts(t, genuine, mounts, offline...).Yes()

	token, err := os.ReadFile(filepath.Join(rogue.Home, "token"))
	noError(t, err)
	byVariables := rogue.With("ASSENT_HOME="+filepath.Join(rogue.Root, "empty"), "ASSENT_VERIFIER="+rogue.Origin, "ASSENT_SEAT_TOKEN="+strings.TrimSpace(string(token)))
	for cause, w := range map[string]*harness.World{"binds this machine": rogue, "another signed record": byVariables} {
		w.Run(verify[1:]...).Yes()
		asRootWithMounts(t, w, mounts, verify...).Refused("unverifiable").Says(cause)
	}
	asRootWithMounts(t, rogue, mounts, offline...).Refused("unverifiable")
	asRootWithMounts(t, harness.New(t), mounts, "assent", "connect", rogue.Origin).Refused("unverifiable")

	noError(t, os.Chmod(pinned, 0o666))
	asRootWithMounts(t, genuine, mounts, verify...).Refused("unverifiable").Says("someone other than root")
}

// An account is a world whose commands run under an unprivileged user id.
type account struct {
	*harness.World
	t  *testing.T
	id uint32
}

func (a account) launch(command *exec.Cmd) *harness.Process {
	command.Dir, command.Env = a.Dir, a.Env
	command.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: a.id, Gid: a.id}}
	return harness.Launch(a.t, command)
}

func (a account) assent(args ...string) *harness.Process { return a.launch(a.Command(args...)) }

func (a account) shell(script string) harness.Result {
	return a.launch(exec.Command("/bin/sh", "-ec", script)).Wait()
}

func TestRevocationOutlastsRestoringTheAgentsAccount(t *testing.T) {
	t.Parallel()
	needLinux(t, "SSL_CERT_FILE")
	if os.Geteuid() != 0 {
		t.Skip("needs root, to use two other accounts")
	}
	const daemon, nobody = 1, 65534
	verifier, agent := account{harness.New(t), t, daemon}, account{harness.New(t), t, nobody}
	address := loopbackPort(verifier.Port)
	name := nametest.New(t, verifier.Dir, "assent.example.org", address)
	agent.World = agent.With(name.Env...)
	agent.Write("plan.md", "ship it\n")
	for _, a := range []account{verifier, agent} {
		noError(t, os.Chmod(a.Root, 0o755))
		noError(t, exec.Command("chown", "-R", fmt.Sprint(a.id), a.Root).Run())
	}

	verifier.assent("serve", "--listen", address, "--url", name.Origin, "--tls-cert", name.CertPath, "--tls-key", name.KeyPath).Await("is running")
	phone, pairing := phoneAt(t, name), verifier.assent("pair")
	noError(t, phone.Enrol(pairing.Link(), "Ada"))
	pairing.Wait().Yes()
	for _, args := range [][]string{{"connect", name.Origin}, {"agree", "plan.md"}} {
		asking := agent.assent(args...)
		noError(t, phone.Approve(asking.Link()))
		asking.Wait().Yes()
	}
	agent.assent("verify", "plan.md").Wait().Yes()
	agent.shell("ls " + verifier.Home + " || exit 9").Exits(9)
	agent.shell("cd ..; tar -cf tmp/before.tar home shop state").Yes()

	noError(t, phone.Revoke("plan.md"))
	agent.assent("verify", "plan.md").Wait().Refused("revoked")
	agent.shell("cd ..; rm -r home shop state; tar -xf tmp/before.tar").Yes()
	agent.assent("verify", "plan.md").Wait().Refused("revoked")
}
