package ui

import (
	"io/fs"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"
)

func get(method, path string, header http.Header) *httptest.ResponseRecorder {
	request := httptest.NewRequest(method, path, nil)
	request.Header = header
	response := httptest.NewRecorder()
	Handler().ServeHTTP(response, request)
	return response
}

func TestHandlerServesOnlyThePage(t *testing.T) {
	for _, c := range []struct {
		method, path string
		status       int
		contentType  string
	}{
		{"GET", "/", 200, "text/html"},
		{"GET", "/r/abc", 200, "text/html"},
		{"GET", "/r/abc%23secret", 200, "text/html"},
		{"HEAD", "/app.js", 200, "text/javascript"},
		{"GET", "/styles/base.css", 200, "text/css"},
		{"GET", "/manifest.webmanifest", 200, "application/manifest+json"},
		{"GET", "/icon-512.png", 200, "image/png"},
		{"GET", "/lib", 404, "text/plain"},
		{"GET", "/lib/", 404, "text/plain"},
		{"GET", "/../handler.go", 404, "text/plain"},
		{"GET", "/<script>", 404, "text/plain"},
		{"POST", "/", 405, "text/plain"},
	} {
		response := get(c.method, c.path, http.Header{})
		if got := response.Header().Get("Content-Type"); response.Code != c.status || !strings.HasPrefix(got, c.contentType) {
			t.Errorf("%s %s: got %d %s, want %d %s", c.method, c.path, response.Code, got, c.status, c.contentType)
		}
		if policy := response.Header().Get("Content-Security-Policy"); !strings.Contains(policy, "frame-ancestors 'none'") {
			t.Errorf("%s %s: can be framed; policy %q", c.method, c.path, policy)
		}
	}
}

func TestHandlerSendsAnUnchangedFileOnce(t *testing.T) {
	tag := get("GET", "/app.js", http.Header{}).Header().Get("ETag")
	if code := get("GET", "/app.js", http.Header{"If-None-Match": {tag}}).Code; code != http.StatusNotModified {
		t.Errorf("the same file: got %d, want 304", code)
	}
	if code := get("GET", "/kit.js", http.Header{"If-None-Match": {tag}}).Code; code != http.StatusOK {
		t.Errorf("another file: got %d, want 200", code)
	}
}

func TestOnlyTheTransportsUseTheNetwork(t *testing.T) {
	network := regexp.MustCompile(`\b(fetch\(|XMLHttpRequest|WebSocket|EventSource|sendBeacon)`)
	var users []string
	err := fs.WalkDir(page, ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(name, ".js") {
			return err
		}
		source, err := page.ReadFile(name)
		if network.Match(source) {
			users = append(users, name)
		}
		return err
	})
	if err != nil || strings.Join(users, " ") != "page/lib/api.js page/lib/relay/ntfy.js" {
		t.Errorf("modules that use the network: %v (error %v); want only the two transports", users, err)
	}
}
