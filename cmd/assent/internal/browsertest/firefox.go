package browsertest

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// Firefox is a second engine, with WebDriver's virtual authenticator. It is driven through
// Marionette, Firefox's own form of WebDriver, since Debian has no geckodriver.
type Firefox struct {
	t       testing.TB
	conn    net.Conn
	replies *bufio.Reader
}

// Everything but localhost goes to a proxy of the test's, which refuses it.
const firefoxSettings = `user_pref("marionette.port", 0);
user_pref("security.webauth.webauthn_enable_softtoken", true);
user_pref("security.webauth.webauthn_enable_usbtoken", false);
user_pref("network.proxy.type", 1);
user_pref("network.proxy.http", "127.0.0.1");
user_pref("network.proxy.http_port", %[1]d);
user_pref("network.proxy.ssl", "127.0.0.1");
user_pref("network.proxy.ssl_port", %[1]d);
user_pref("network.proxy.allow_bypass", false);
user_pref("network.proxy.failover_direct", false);
user_pref("network.dns.disabled", true);
`

// NewFirefox starts Firefox with a fresh profile. Without Firefox it skips the test, or fails it when CI=true.
func NewFirefox(t testing.TB) *Firefox {
	t.Helper()
	if testing.Short() {
		t.Skip("-short leaves out the tests that drive a browser")
	}
	program, err := exec.LookPath("firefox-esr")
	if err != nil && os.Getenv("CI") != "true" {
		t.Skip("skipping a browser test: install Firefox (Debian: apt install firefox-esr) to run it")
	}
	f, profile := &Firefox{t: t}, t.TempDir()
	f.check(err)
	proxy := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(proxy.Close)
	f.check(os.WriteFile(filepath.Join(profile, "user.js"), fmt.Appendf(nil, firefoxSettings, proxy.Listener.Addr().(*net.TCPAddr).Port), 0o600))
	browser := exec.Command(program, "--headless", "--marionette", "--no-remote", "--profile", profile)
	browser.Env = []string{"HOME=" + profile, "PATH=" + os.Getenv("PATH")}
	f.check(browser.Start())
	t.Cleanup(func() {
		_ = browser.Process.Kill()
		_ = browser.Wait()
	})
	f.until("Firefox to start", func() bool {
		port, _ := os.ReadFile(filepath.Join(profile, "MarionetteActivePort"))
		if len(port) > 0 {
			f.conn, _ = net.Dial("tcp", "127.0.0.1:"+strings.TrimSpace(string(port)))
		}
		return f.conn != nil
	})
	t.Cleanup(func() { _ = f.conn.Close() })
	f.replies = bufio.NewReader(f.conn)
	f.receive() // its greeting
	f.must("WebDriver:NewSession", map[string]any{})
	f.must("WebAuthn:AddVirtualAuthenticator", map[string]any{
		"protocol": "ctap2_1", "transport": "internal", "hasResidentKey": true, "hasUserVerification": true, "isUserVerified": true, "isUserConsenting": true,
	})
	return f
}

// Open loads an address afresh.
func (f *Firefox) Open(url string) {
	f.t.Helper()
	f.must("WebDriver:Navigate", map[string]any{"url": "about:blank"})
	f.must("WebDriver:Navigate", map[string]any{"url": url})
}

// Click waits for the button or link with exactly this label, and taps it.
func (f *Firefox) Click(label string) {
	f.t.Helper()
	path := fmt.Sprintf("(//button[not(@aria-busy or @disabled)] | //a)[normalize-space() = %q]", label)
	f.until("the control "+label, func() bool {
		found, err := f.call("WebDriver:FindElement", map[string]any{"using": "xpath", "value": path})
		if err == nil {
			_, err = f.call("WebDriver:ElementClick", map[string]any{"id": found.(map[string]any)["element-6066-11e4-a52e-4f735466cecf"]})
		}
		return err == nil
	})
}

// WaitFor waits until the page holds each of the texts.
func (f *Firefox) WaitFor(texts ...string) {
	f.t.Helper()
	for _, text := range texts {
		f.until("the text "+text, func() bool { return strings.Contains(f.text(), text) })
	}
}

func (f *Firefox) text() string {
	if f.conn == nil {
		return ""
	}
	text, _ := f.call("WebDriver:ExecuteScript", map[string]any{"script": "return document.body.textContent", "args": []any{}})
	return fmt.Sprint(text)
}

func (f *Firefox) until(what string, holds func() bool) {
	f.t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			f.t.Fatalf("gave up waiting for %s; the page says:\n%.3000s", what, f.text())
		}
	}
}

func (f *Firefox) must(command string, parameters map[string]any) {
	f.t.Helper()
	_, err := f.call(command, parameters)
	f.check(err)
}

// call sends [0, id, command, parameters], and is answered [1, id, error, result].
func (f *Firefox) call(command string, parameters map[string]any) (any, error) {
	message, err := json.Marshal([]any{0, 1, command, parameters})
	f.check(err)
	_, err = fmt.Fprintf(f.conn, "%d:%s", len(message), message)
	f.check(err)
	var reply [4]any
	f.check(json.Unmarshal(f.receive(), &reply))
	if reply[2] != nil {
		return nil, fmt.Errorf("%s: %v", command, reply[2])
	}
	result, _ := reply[3].(map[string]any)
	return result["value"], nil
}

func (f *Firefox) receive() []byte {
	f.check(f.conn.SetDeadline(time.Now().Add(patience)))
	var size int
	_, err := fmt.Fscanf(f.replies, "%d:", &size)
	f.check(err)
	message := make([]byte, size)
	_, err = io.ReadFull(f.replies, message)
	f.check(err)
	return message
}

func (f *Firefox) check(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatalf("driving Firefox: %v", err)
	}
}
