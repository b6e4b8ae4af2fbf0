// Package keys keeps the owner's keys out of a sandbox. The seat gets a placeholder and an address
// on its own localhost, and a handler there adds the real key to those requests that may have it.
package keys

import (
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

// Placeholder stands for a key inside. It is worth nothing anywhere else.
const Placeholder = "assent-keeps-the-real-key-outside"

// Pass sends a request on to an address, and streams the answer.
type Pass func(w http.ResponseWriter, r *http.Request, to *url.URL)

// Mask puts the placeholder in every variable whose value is one of the secrets.
func Mask(environ, secrets []string) []string {
	masked := slices.Clone(environ)
	for i, variable := range masked {
		if name, value, _ := strings.Cut(variable, "="); value != "" && slices.Contains(secrets, strings.TrimSpace(value)) {
			masked[i] = name + "=" + Placeholder
		}
	}
	return masked
}

// withoutOverrides copies a request without the headers by which some servers take it for another method, path or protocol.
func withoutOverrides(r *http.Request) *http.Request {
	r = r.Clone(r.Context())
	overrides := strings.Fields("x-http-method-override x-http-method x-method-override x-original-url x-rewrite-url upgrade")
	maps.DeleteFunc(r.Header, func(name string, _ []string) bool {
		return slices.Contains(overrides, strings.ToLower(strings.ReplaceAll(name, "_", "-"))) // many servers read the two alike
	})
	return r
}
