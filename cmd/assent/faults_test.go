package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"example.com/assent/approve"
	"example.com/assent/approve/server"
	"example.com/assent/cmd/assent/internal/harness"
)

// serveAfterMounting starts the verifier with mounts of its own. The script has its folder as $1.
func serveAfterMounting(t *testing.T, w *harness.World, script string) {
	t.Helper()
	if err := exec.Command("unshare", "-Urm", "true").Run(); err != nil {
		if os.Getenv("CI") == "true" {
			t.Fatalf("no user namespaces: %v", err)
		}
		t.Skipf("this test needs Linux user namespaces: %v", err)
	}
	dir := filepath.Join(w.Home, "verifier")
	noError(t, os.MkdirAll(dir, 0o700))
	command := exec.Command("unshare", "-Urm", "sh", "-ec", fmt.Sprintf("%s; exec assent serve --listen 127.0.0.1:%d", script, w.Port), "sh", dir)
	command.Env = w.Env
	w.Verifier = harness.Launch(t, command)
}

func TestAFullDiskNeverSaysYesAndLosesNothing(t *testing.T) {
	t.Parallel()
	w := harness.New(t)
	serveAfterMounting(t, w, `mount -t tmpfs -o size=8m tmpfs "$1"`)
	w.Verifier.Await("running")
	w.Pair()
	for _, name := range []string{"kept.md", "revoked.md"} {
		w.Write(name, name)
		w.Signed("agree", name)
	}
	link, _ := leaveOpen(t, w, "new.md")
	once := words("exec --no-wait -- touch ran")
	noError(t, w.Owner.Approve(w.Run(once...).Link()))
	w.Owner.Overview()

	filler := fmt.Sprintf("/proc/%d/root%s/verifier/filler", w.Verifier.PID(), w.Home)
	if err := os.WriteFile(filler, make([]byte, 9<<20), 0o600); err == nil {
		t.Fatal("the disk did not fill")
	}
	harness.Eventually(t, "health fails", func() bool { return strings.Contains(w.Run("doctor").Stdout, "disk is full") })
	w.Run("service", "status").Refused("unverifiable").Says("disk is full")
	wantRefusal(t, w.Owner.Approve(link), approve.Unverifiable, "disk is full")
	w.Run(once...).Refused("unverifiable").Says("disk is full")
	wantRefusal(t, w.Owner.Revoke("revoked.md"), approve.Unverifiable, "disk is full")
	w.Run("verify", "revoked.md").Refused("unverifiable").Says("a revocation could not be written")
	if _, err := os.Stat(filepath.Join(w.Dir, "ran")); err == nil {
		t.Fatal("a command ran whose use was not recorded")
	}

	noError(t, os.Remove(filler))
	harness.Eventually(t, "the verifier recovers", func() bool { return w.Run("verify", "kept.md").Code == 0 })
	harness.Eventually(t, "health returns", func() bool { return w.Run("service", "status").Code == 0 })
	w.Run("verify", "revoked.md").Refused("revoked")
	w.Run("verify", "new.md").Refused("unsigned")
	noError(t, w.Owner.Approve(link))
	w.Run("verify", "new.md").Yes()
}

func TestAReadOnlyFolderIsRefused(t *testing.T) {
	t.Parallel()
	w := agreedAndRevoked(t)
	w.Stop()
	serveAfterMounting(t, w, `mount --bind "$1" "$1"; mount -o remount,bind,ro "$1"`)
	w.Verifier.Wait().Exits(1).Says("read-only file system")
	w.Run("verify", "a.md").Refused("unreachable")
	w.Serve()
	w.Run("verify", "a.md").Yes()
}

func TestACorruptOrNewerDatabaseIsRefusedAndLeftAlone(t *testing.T) {
	t.Parallel()
	w := agreedAndRevoked(t)
	w.Stop()
	path := filepath.Join(w.Home, "verifier", "ledger.db")
	sound, err := os.ReadFile(path)
	noError(t, err)
	serve := []string{"serve", "--listen", fmt.Sprintf("127.0.0.1:%d", w.Port)}

	garbled := append(bytes.Repeat([]byte("x"), 100), sound[100:]...)
	noError(t, os.WriteFile(path, garbled, 0o600))
	w.Run(serve...).Exits(1).Says("not a database")
	if after, _ := os.ReadFile(path); !bytes.Equal(after, garbled) {
		t.Error("the damaged database was written to")
	}

	noError(t, os.WriteFile(path, bytes.ReplaceAll(sound, []byte(`"kind":"revoke"`), []byte(`"kind":"rev0ke"`)), 0o600))
	w.Serve()
	w.Run("verify", "b.md").Refused("unverifiable").Says("entry 3", "not known")
	w.Stop()

	noError(t, os.WriteFile(path, sound, 0o600))
	editDatabase(t, w, "INSERT INTO migrations VALUES (9999)")
	w.Run(serve...).Exits(1).Says("a newer version of Assent")
	w.Run("verify", "a.md").Refused("unreachable")

	editDatabase(t, w, "DELETE FROM migrations WHERE number = 9999")
	w.Serve()
	w.Run("verify", "a.md").Yes()
	w.Run("verify", "b.md").Refused("revoked")
}

func TestASecondVerifierOnOneFolderIsRefused(t *testing.T) {
	t.Parallel()
	w := agreedAndRevoked(t)
	w.Run("serve", "--listen", fmt.Sprintf("127.0.0.1:%d", harness.FreePort(t))).Exits(1).Says("running")
	if _, err := server.New(server.Config{Dir: filepath.Join(w.Home, "verifier"), Origin: w.Origin}); err == nil || !strings.Contains(err.Error(), "another verifier") {
		t.Errorf("a second server got %v", err)
	}
	w.Run("verify", "a.md").Yes()
}

// The binary has no way to move its clock, so this verifier runs in the test's process.
