package relaytest

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"testing"

	"example.com/assent/cmd/assent/internal/harness"
)

// startNtfy takes ntfy's settings as environment variables, and returns its address.
func startNtfy(t testing.TB, settings ...string) string {
	t.Helper()
	if _, err := exec.LookPath("ntfy"); testing.Short() || err != nil && os.Getenv("CI") != "true" {
		t.Skip("this needs the ntfy server on PATH, and is left out by -short")
	}
	address := fmt.Sprint("127.0.0.1:", harness.FreePort(t))
	server := exec.Command("ntfy", "serve", "--config", os.DevNull, "--listen-http", address) // keeps the machine's own settings out
	server.Env = append([]string{"HOME=" + t.TempDir()}, settings...)
	harness.Launch(t, server)
	harness.Eventually(t, "the ntfy server answers", func() bool {
		response, err := http.Get("http://" + address + "/v1/health")
		return err == nil && response.Body.Close() == nil
	})
	return "http://" + address
}
