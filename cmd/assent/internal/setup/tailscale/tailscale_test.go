package tailscale

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

const (
	backend   = "http://127.0.0.1:4747"
	connected = `{"BackendState":"Running","Self":{"DNSName":"box.tail1.ts.net."}}`
)

// fake puts a tailscale on PATH that gives these answers, and returns the file where it notes a change.
func fake(t *testing.T, status, serveStatus string) string {
	dir := t.TempDir()
	changes := filepath.Join(dir, "changes")
	script := `#!/bin/sh
case "$*" in
"status --json") echo '` + status + `';;
"serve status --json") if [ -f '` + changes + `' ] && [ -z "$HTTPS_OFF" ]; then read -r _ _ port to <'` + changes + `'
	echo '{"Web":{"box.tail1.ts.net:'"${port#*=}"'":{"Handlers":{"/":{"Proxy":"'"$to"'"}}}}}'
	else echo '` + serveStatus + `'; fi;;
*) echo "$*" >>'` + changes + `';;
esac`
	if err := os.WriteFile(filepath.Join(dir, "tailscale"), []byte(script), 0o755); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", dir)
	return changes
}

func TestServe(t *testing.T) {
	on443 := func(handlers string) string {
		return `{"TCP":{"443":{"HTTPS":true}},"Web":{"box.tail1.ts.net:443":{"Handlers":{` + handlers + `}}}}`
	}
	const ours = `"/":{"Proxy":"` + backend + `"}`
	for name, c := range map[string]struct{ config, origin, change string }{
		"nothing served":  {"{}", "https://box.tail1.ts.net", "serve --bg --https=443 " + backend},
		"already set up":  {on443(ours), "https://box.tail1.ts.net", ""},
		"443 is another":  {on443(`"/":{"Proxy":"http://127.0.0.1:3000"}`), "https://box.tail1.ts.net:8443", "serve --bg --https=8443 " + backend},
		"443 is shared":   {on443(ours + `,"/app":{"Path":"/srv"}`), "https://box.tail1.ts.net:8443", "serve --bg --https=8443 " + backend},
		"443 in a window": {`{"Foreground":{"a1":` + on443(ours) + `}}`, "https://box.tail1.ts.net:8443", "serve --bg --https=8443 " + backend},
		"every port used": {`{"TCP":{"443":{},"8443":{},"10000":{}}}`, "", ""},
	} {
		changes := fake(t, connected, c.config)
		node, err := Find(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		origin, err := node.Serve(t.Context(), backend, io.Discard)
		change, _ := os.ReadFile(changes)
		if origin != c.origin || (err != nil) != (c.origin == "") || strings.TrimSpace(string(change)) != c.change {
			t.Errorf("%s: got %q, %v, after %q", name, origin, err, change)
		}
	}
}

func TestServeNoticesThatNothingIsServed(t *testing.T) {
	fake(t, connected, "{}")
	t.Setenv("HTTPS_OFF", "1")
	node, _ := Find(t.Context())
	if _, err := node.Serve(t.Context(), backend, io.Discard); err == nil || !strings.Contains(err.Error(), "turn on HTTPS") {
		t.Errorf("got %v", err)
	}
}

func TestFindSeesAPhone(t *testing.T) {
	for system, want := range map[string]bool{"iOS": true, "android": true, "linux": false} {
		fake(t, strings.Replace(connected, "{", `{"Peer":{"k":{"OS":"`+system+`"}},`, 1), "")
		if node, err := Find(t.Context()); err != nil || node.HasPhone != want {
			t.Errorf("%s: got %+v, %v", system, node, err)
		}
	}
}

func TestFindSaysWhatToDo(t *testing.T) {
	for status, advice := range map[string]string{
		`{"BackendState":"NeedsLogin"}`:                    "tailscale up",
		`{"BackendState":"Running","Self":{"DNSName":""}}`: "MagicDNS",
		`not JSON`: "`tailscale status --json` failed",
	} {
		fake(t, status, "")
		if _, err := Find(t.Context()); err == nil || !strings.Contains(err.Error(), advice) {
			t.Errorf("%s: got %v, want %q", status, err, advice)
		}
	}
}

func TestNotInstalled(t *testing.T) {
	if runtime.GOOS == "darwin" {
		t.Skip("the app is found whatever PATH says")
	}
	t.Setenv("PATH", t.TempDir())
	if _, err := Find(t.Context()); !errors.Is(err, ErrNotInstalled) {
		t.Errorf("got %v", err)
	}
}
