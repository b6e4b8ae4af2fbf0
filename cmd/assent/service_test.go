package main

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"example.com/assent/cmd/assent/internal/harness"
	"example.com/assent/cmd/assent/internal/setup/service"
)

func TestSetupScripts(t *testing.T) {
	t.Parallel()
	harness.Scripts(t, "testdata/setup", nil)
}

// worldWithService stops the world's background verifier when the test ends.
func worldWithService(t *testing.T) *harness.World {
	w := harness.New(t)
	t.Cleanup(func() {
		if output, err := w.Command("service", "stop").CombinedOutput(); err != nil {
			t.Errorf("%v: %s", err, output)
		}
	})
	return w
}

func loopbackPort(port int) string { return fmt.Sprintf("127.0.0.1:%d", port) }

// withOnlyPrograms gives the world a PATH that holds assent and these shell scripts.
func withOnlyPrograms(t *testing.T, w *harness.World, scripts map[string]string) *harness.World {
	dir := filepath.Join(w.Root, "bin")
	for name, script := range scripts {
		if err := os.Chmod(w.In(dir).Write(name, "#!/bin/sh\n"+script+"\n"), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	return w.With("PATH=" + dir + ":" + filepath.Dir(harness.Binary()))
}

// standInSystemctl records its calls, and on a restart runs the verifier as the unit would.
const standInSystemctl = `echo "$*" >>"$HOME/systemctl-calls"
case "$*" in *restart*) trap '' HUP; assent serve >/dev/null 2>&1 </dev/null & ;; esac`

func needLinux(t *testing.T, why string) {
	if runtime.GOOS != "linux" {
		t.Skip("needs Linux, for " + why)
	}
}

func TestServiceKeepsItsAddressAndLedger(t *testing.T) {
	t.Parallel()
	w := worldWithService(t)
	first := w.Run("service", "start", "--listen", loopbackPort(w.Port), "--json").Yes().JSON()
	w.Pair()
	w.Write("plan.md", "ship it\n")
	w.Signed("agree", "plan.md")
	if again := w.Run("service", "start", "--json").Yes().JSON(); again["pid"] != first["pid"] || again["origin"] != w.Origin {
		t.Errorf("a second start gave %v after %v", again, first)
	}

	w.Run("service", "stop").Yes().Says("has stopped")
	w.Run("verify", "plan.md").Refused("unreachable")
	w.Run("service", "stop").Yes().Says("No verifier was running")
	pid := w.Run("service", "start", "--json").Yes().Says(w.Origin).JSON()["pid"].(float64)
	w.Run("verify", "plan.md").Yes()

	// A crash leaves the lock file and the socket behind.
	if err := syscall.Kill(int(pid), syscall.SIGKILL); err != nil {
		t.Fatal(err)
	}
	harness.Eventually(t, "the verifier is gone", func() bool {
		_, running, err := service.Running(w.Home)
		return err == nil && !running
	})
	w.Run("service", "stop").Yes().Says("No verifier was running")
	w.Run("service", "start").Yes().Says(w.Origin)
	w.Run("verify", "plan.md").Yes()
}

func TestServiceStatusAndRestart(t *testing.T) {
	t.Parallel()
	w := worldWithService(t)
	w.Run("service", "status").Refused("unreachable")
	first := w.Run("service", "start", "--listen", loopbackPort(w.Port), "--json").Yes().JSON()
	second := w.Run("service", "restart", "--json").Yes().JSON()
	if now := w.Run("service", "status", "--json").Yes().JSON(); second["pid"] == first["pid"] || now["pid"] != second["pid"] || now["origin"] != w.Origin {
		t.Errorf("started %v, restarted %v, and now %v", first, second, now)
	}
}

func TestTheVerifierEndsWithItsStateFolder(t *testing.T) {
	t.Parallel()
	w := harness.Paired(t)
	noError(t, os.Rename(w.Home, w.Home+".old"))
	w.Verifier.Wait().Yes().Says("state folder was removed")
}

func TestServiceGoesBackWhenNewAddressFails(t *testing.T) {
	t.Parallel()
	other, w := harness.New(t), worldWithService(t)
	other.Serve()
	w.Run("service", "start", "--listen", loopbackPort(w.Port)).Yes()
	w.Pair()
	w.Run("service", "start", "--listen", loopbackPort(other.Port)).Exits(1).Says("address already in use")
	w.Run("status").Yes().Says(w.Origin)

	w.Run("service", "start", "--listen", loopbackPort(harness.FreePort(t))).Yes().Says("none can sign", "--url "+w.Origin)
	w.Run("service", "start", "--url", w.Origin).Yes()
	w.Owner.Overview()
}

func TestServiceStartsOnceWhenStartedTwiceAtOnce(t *testing.T) {
	t.Parallel()
	w := worldWithService(t)
	args := []string{"service", "start", "--json", "--listen", loopbackPort(w.Port)}
	one, two := w.Start(args...), w.Start(args...)
	if a, b := one.Wait().Yes().JSON(), two.Wait().Yes().JSON(); a["pid"] != b["pid"] {
		t.Errorf("got %v and %v", a, b)
	}
}

func TestServiceInstallForUser(t *testing.T) {
	t.Parallel()
	needLinux(t, "systemd's units")
	w := withOnlyPrograms(t, worldWithService(t), map[string]string{"systemctl": standInSystemctl, "loginctl": "exit 1"})
	w.Run("service", "start", "--listen", loopbackPort(w.Port)).Yes()
	w.Run("service", "install").Yes().Says("starts when you log in", "enable-linger", w.Origin)
	w.Run("service", "stop").Yes()
	w.Run("service", "start").Yes()

	unit, _ := os.ReadFile(filepath.Join(w.Root, "home/.config/systemd/user/assent.service"))
	calls, _ := os.ReadFile(filepath.Join(w.Root, "home/systemctl-calls"))
	if !strings.Contains(string(unit), "ASSENT_HOME="+w.Home) || strings.Count(string(calls), "--user restart assent.service") != 2 {
		t.Errorf("the unit is\n%s\nand systemctl was called with\n%s", unit, calls)
	}

	w.With("ASSENT_HOME="+w.Dir).Run("service", "uninstall").Yes().Says("No service is installed")
	w.Run("service", "uninstall").Yes().Says("Removed", "signed record is kept")
	w.Run("service", "stop").Yes().Says("No verifier was running")
	w.Run("service", "uninstall").Yes().Says("No service is installed")
	w.Run("service", "start").Yes().Says(w.Origin)
	after, _ := os.ReadFile(filepath.Join(w.Root, "home/systemctl-calls"))
	if since := string(after[len(calls):]); !strings.HasSuffix(since, "--user disable --now assent.service\n") {
		t.Errorf("from the uninstall on, systemctl was called with\n%s", since)
	}
}

func TestServiceInstallWithoutManager(t *testing.T) {
	t.Parallel()
	w := withOnlyPrograms(t, worldWithService(t), nil)
	w.Run("service", "start", "--listen", loopbackPort(w.Port)).Yes()
	w.Run("service", "install").Exits(1).Says("no service manager")
	w.Run("service", "start").Yes().Says("already running")
}

// asRootWithMounts runs a command as root of a namespace, where the machine's
// own files are read-only and the mounts change nothing outside.
func asRootWithMounts(t *testing.T, w *harness.World, mounts []string, command ...string) harness.Result {
	t.Helper()
	base := []string{"--unshare-user", "--uid", "0", "--gid", "0", "--unshare-pid", "--die-with-parent", "--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc"}
	if output, err := exec.Command("bwrap", append(base, "true")...).CombinedOutput(); err != nil {
		t.Skipf("needs bubblewrap with user namespaces: %v: %s", err, output)
	}
	args := append(append(base, "--bind", w.Root, w.Root), mounts...)
	inside := exec.Command("bwrap", append(args, command...)...)
	inside.Dir, inside.Env = w.Dir, w.Env
	return harness.Launch(t, inside).Wait()
}

func TestServiceTakesTheNextPortAtItsFirstStartOnly(t *testing.T) {
	t.Parallel()
	script := `one() { ASSENT_HOME=$HOME/one assent service "$@"; }; two() { ASSENT_HOME=$HOME/two assent service "$@"; }
		one start; two start; one stop; two stop; two start`
	output := asRootWithMounts(t, harness.New(t), []string{"--unshare-net"}, "sh", "-ec", script).Yes().Stdout
	if strings.Count(output, "http://localhost:4747") != 1 || strings.Count(output, "http://localhost:4748") != 2 {
		t.Error(output)
	}
}

func TestServeBelievesOnlyTheProxiesItIsGiven(t *testing.T) {
	t.Parallel()
	for proxies, wantRationed := range map[string]bool{"none": true, "10.0.0.0/8": true, "127.0.0.1": false} {
		w, rationed := harness.New(t), false
		w.Serve("--trusted-proxy", proxies)
		for caller := range 20 {
			request, err := http.NewRequest(http.MethodPost, "http://"+loopbackPort(w.Port)+"/v1/machines", strings.NewReader("{}"))
			noError(t, err)
			request.Header.Set("Content-Type", "application/json")
			request.Header.Set("X-Forwarded-For", fmt.Sprint("192.0.2.", caller))
			response, err := http.DefaultClient.Do(request)
			noError(t, err)
			response.Body.Close()
			rationed = rationed || response.StatusCode == http.StatusTooManyRequests
		}
		if rationed != wantRationed {
			t.Errorf("--trusted-proxy %s: twenty callers were rationed as one: %v", proxies, rationed)
		}
	}
}

func TestServiceInstallForSystem(t *testing.T) {
	t.Parallel()
	w := withOnlyPrograms(t, harness.New(t), map[string]string{
		"systemd-sysusers": `echo "$*" >"$HOME/account"`,
		"systemctl": `[ "$1" != restart ] || while IFS== read -r key value; do
			[ "$key" != ExecStart ] || start=$value
		done </etc/systemd/system/assent.service
		export ASSENT_HOME=/var/lib/assent
		eval "${start:-true} >/dev/null 2>&1 </dev/null &"`,
	})
	mounts := []string{"--tmpfs", "/etc", "--tmpfs", "/usr/local/bin", "--tmpfs", "/var/lib"}
	asRootWithMounts(t, w, mounts, "assent", "service", "install", "--system", "--listen", loopbackPort(w.Port)).Yes().
		Says("under the account assent", "ASSENT_HOME=/var/lib/assent /usr/local/bin/assent pair", "assent connect "+w.Origin)
	if account, _ := os.ReadFile(filepath.Join(w.Root, "home/account")); !strings.HasPrefix(string(account), "--inline u assent ") {
		t.Errorf("the account was made with %q", account)
	}
}
