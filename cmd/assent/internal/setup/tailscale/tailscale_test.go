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
"serve status --json") echo '` + serveStatus + `';;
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
