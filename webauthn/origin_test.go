package webauthn_test

import (
	"testing"

	"example.com/assent/webauthn"
)

func TestParseOriginNormalises(t *testing.T) {
	for _, c := range []struct{ raw, origin, rpID string }{
		{"http://localhost:4747", "http://localhost:4747", "localhost"},
		{"http://localhost:80/", "http://localhost", "localhost"},
		{"http://a.localhost:443", "http://a.localhost:443", "a.localhost"},
		{" HTTPS://Box.Example.ORG:443/\r\n", "https://box.example.org", "box.example.org"},
		{"https://box.tail1234.ts.net:08443", "https://box.tail1234.ts.net:8443", "box.tail1234.ts.net"},
		{"https://bücher.example", "https://xn--bcher-kva.example", "xn--bcher-kva.example"},
	} {
		origin, rpID, err := webauthn.ParseOrigin(c.raw)
		if err != nil || origin != c.origin || rpID != c.rpID {
			t.Errorf("%q: got %q, %q, %v; want %q, %q", c.raw, origin, rpID, err, c.origin, c.rpID)
		}
	}
}

func TestParseOriginRefuses(t *testing.T) {
	for raw, cause := range map[string]string{
		"":                           "https://NAME",
		"box.example.org":            "https://NAME",
		"ftp://box.example.org":      "https://NAME",
		"https://192.168.1.20":       "IP address",
		"http://127.0.0.1:4747":      "IP address",
		"https://[::1]:4747":         "IP address",
		"https://2130706433":         "IP address",
		"https://127.0x1":            "IP address",
		"http://box.example.org":     "plain http",
		"http://localhost.evil.org":  "plain http",
		"https://example.org/assent": "no path",
		"https://example.org?a=b":    "no path",
		"https://me@example.org":     "user name",
		"https://ts.net":             "public suffix",
		"https://github.io":          "public suffix",
		"https://trycloudflare.com":  "public suffix",
		"https://box":                "full host name",
		"https://a..example.org":     "valid host name",
		"https://*.example.org":      "valid host name",
		"https://example.org:70000":  "port",
	} {
		_, _, err := webauthn.ParseOrigin(raw)
		wantError(t, err, cause)
	}
}

func FuzzParseOrigin(f *testing.F) {
	for _, seed := range []string{"http://localhost:4747", "https://Bücher.example:443/", "https://[::1]"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, raw string) {
		origin, rpID, err := webauthn.ParseOrigin(raw)
		if err != nil {
			return
		}
		if again, againID, err := webauthn.ParseOrigin(origin); err != nil || again != origin || againID != rpID {
			t.Errorf("%q became %q, and that became %q, %v", raw, origin, again, err)
		}
	})
}
