package keys_test

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"example.com/assent/cmd/assent/internal/seat/keys"
	"example.com/assent/cmd/assent/internal/seat/npmrc"
)

// sent returns the address and headers that a handler passes on for "METHOD PATH", or nothing.
func sent(t *testing.T, handler func(keys.Pass) http.Handler, line string, header http.Header) (to string, passed http.Header) {
	t.Helper()
	method, path, _ := strings.Cut(line, " ")
	request := httptest.NewRequestWithContext(t.Context(), method, path, nil)
	request.Header = header
	handler(func(_ http.ResponseWriter, r *http.Request, u *url.URL) { to, passed = u.String(), r.Header }).ServeHTTP(httptest.NewRecorder(), request)
	return to, passed
}

func TestTheNpmTokenOnlyReadsPackages(t *testing.T) {
	const host, base = "https://npm.example", "/api/npm/shop"
	for _, setting := range []string{"registry", "@shop:registry"} {
		registry := keys.FindRegistries(npmrc.Settings{setting: host + base, "//npm.example/:_authToken": "real"})
		for path, want := range map[string]string{
			"/@shop%2ftool":                         base + "/@shop%2ftool",
			"/@shop/auth/1.0.0":                     base + "/@shop/auth/1.0.0",
			"/-/package/@shop%2ftool/dist-tags":     base + "/-/package/@shop%2ftool/dist-tags",
			base + "/@shop/auth/-/auth-1.0.0.tgz":   base + "/@shop/auth/-/auth-1.0.0.tgz",
			"/download/@shop/auth/1.0.0/0123abcdef": "/download/@shop/auth/1.0.0/0123abcdef",
		} {
			if to, header := sent(t, registry.Handler, "GET "+path, http.Header{}); to != host+want || header.Get("Authorization") != "Bearer real" {
				t.Errorf("%s: %s went to %q with %v", setting, path, to, header)
			}
		}
		for _, line := range []string{
			"PUT /@shop%2ftool", "GET /@shop%2ftool?_method=PUT", "GET /@shop%2ftool?a=1;_method=PUT", "GET /@shop/%2e%2e/x.tgz", "GET /@shop/%252e%252e/x.tgz",
			"GET /auth/shop", "GET /auth/1", "GET " + base + "/auth/@shop", "GET /api/npm/other/auth/@shop.tgz", "GET " + base + "/auth//@shop.tgz",
			"GET /-/npm/v1/tokens", "GET /api/security/apiKey;/@shop/x.tgz", "GET /api/v4/projects/@shop/variables",
		} {
			if to, _ := sent(t, registry.Handler, line, http.Header{}); to != "" {
				t.Errorf("%s: %s went to %s", setting, line, to)
			}
		}
	}
}

func openAI(t *testing.T) keys.Lab {
	t.Helper()
	labs, err := keys.Labs("openai", "codex", func(name string) string { return map[string]string{"OPENAI_API_KEY": "real"}[name] }, func(string) bool { return false })
	if err != nil || len(labs) != 1 {
		t.Fatal(labs, err)
	}
	return labs[0]
}

func TestALabsKeyGoesOnlyWhereItsServerExpectsIt(t *testing.T) {
	for _, c := range []struct{ line, name, value, want string }{
		{"POST /responses", "Authorization", "Bearer " + keys.Placeholder, "Bearer real"},
		{"POST /responses", "Api-Key", keys.Placeholder, "real"},
		{"POST /responses", "Authorization", keys.Placeholder, keys.Placeholder},
		{"POST /responses", "Api-Key", "Bearer " + keys.Placeholder, "Bearer " + keys.Placeholder},
		{"POST /responses", "X-Goog-Api-Key", keys.Placeholder, keys.Placeholder},
		{"POST /responses", "X_http_method_override", "DELETE", ""},
		{"POST /responses", "Upgrade", "h2c", ""},
		{"GET /responses", "Upgrade", "websocket", "websocket"},
	} {
		if to, header := sent(t, openAI(t).Handler, c.line, http.Header{c.name: {c.value}}); to != "https://api.openai.com/v1/responses" || header.Get(c.name) != c.want {
			t.Errorf("%v went to %q with %v", c, to, header)
		}
	}
}

func TestALabsKeyOnlyAsksForAnswers(t *testing.T) {
	for _, line := range []string{"GET /responses", "POST /files", "POST /responses/../files", "POST /responses%2f..%2ffiles", "POST //responses", "POST /responses;x"} {
		if to, _ := sent(t, openAI(t).Handler, line, http.Header{}); to != "" {
			t.Errorf("%s went to %s", line, to)
		}
	}
}

func severalRegistries() *keys.Registries {
	return keys.FindRegistries(npmrc.Settings{
		"@shop:registry": "https://npm.shop.example/npm/", "//npm.shop.example/npm/:_authToken": "shop",
		"@bank:registry": "https://npm.bank.example", "//npm.bank.example/:_authToken": "bank",
		"@open:registry": "https://open.example/r/", "//registry.npmjs.org/:_authToken": "publishes",
	})
}

func TestEachNpmTokenGoesToItsOwnRegistry(t *testing.T) {
	for path, want := range map[string]string{
		"/@shop%2ftool":                    "https://npm.shop.example/npm/@shop%2ftool Bearer shop",
		"/npm/@shop/tool/-/tool-1.0.0.tgz": "https://npm.shop.example/npm/@shop/tool/-/tool-1.0.0.tgz Bearer shop",
		"/download/@bank/pay/1.0.0/0a":     "https://npm.bank.example/download/@bank/pay/1.0.0/0a Bearer bank",
		"/@bank/pay/-/@shop/x.tgz":         "https://npm.bank.example/@bank/pay/-/@shop/x.tgz Bearer bank",
		"/r/@open/x/-/x-1.0.0.tgz":         "https://open.example/r/@open/x/-/x-1.0.0.tgz",
		"/left-pad/-/left-pad-1.0.0.tgz":   "https://registry.npmjs.org/left-pad/-/left-pad-1.0.0.tgz",
	} {
		answer := httptest.NewRecorder()
		severalRegistries().Handler(func(w http.ResponseWriter, r *http.Request, to *url.URL) {
			w.Header().Set("Location", to.String()+" "+r.Header.Get("Authorization"))
		}).ServeHTTP(answer, httptest.NewRequestWithContext(t.Context(), http.MethodGet, path, nil))
		if got := answer.Header().Get("Location"); got != want {
			t.Errorf("%s went to %q, not %q", path, got, want)
		}
	}
}

func TestADependencyFromGitKeepsItsHost(t *testing.T) {
	const bank = `"resolved": "https://npm.bank.example/x.tgz", "resolved": "packages/own", "resolved": "https://registry.npmjs.org/y.tgz"`
	for lock, want := range map[string]string{"": "always", bank: "always", bank + `"resolved": "git+ssh://git@git.example/a.git#1"`: "npm.bank.example"} {
		settings := npmrc.Settings{}
		if _, only := severalRegistries().Lead(settings, "http://127.0.0.1:1", []byte(lock)); settings["replace-registry-host"] != want || (only == "") != (want == "always") {
			t.Errorf("with %s: %v, and only %q", lock, settings, only)
		}
	}
}
