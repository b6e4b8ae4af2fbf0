package notifytest

import (
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"
)

// StartNtfy runs the ntfy server found on PATH and returns its address.
// Without a server it skips the test, or fails it when CI is "true".
func StartNtfy(t testing.TB) string {
	t.Helper()
	if testing.Short() {
		t.Skip("-short leaves out the tests that start an ntfy server")
	}
	program, err := exec.LookPath("ntfy")
	if err != nil && os.Getenv("CI") == "true" {
		t.Fatal("CI must put the ntfy server on PATH")
	}
	if err != nil {
		t.Skip("the ntfy server is not on PATH")
	}
	home, address := t.TempDir(), freeAddress(t)
	config := filepath.Join(home, "server.yml") // keeps the machine's own settings out
	if err := os.WriteFile(config, []byte("listen-http: "+address+"\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	server := exec.Command(program, "serve", "--config", config)
	server.Env, server.Stderr = []string{"HOME=" + home}, t.Output()
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = server.Process.Kill()
		_ = server.Wait()
	})
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if response, err := http.Get("http://" + address + "/v1/health"); err == nil {
			response.Body.Close()
			return "http://" + address
		}
	}
	t.Fatal("the ntfy server did not start")
	return ""
}

func freeAddress(t testing.TB) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	return listener.Addr().String()
}
