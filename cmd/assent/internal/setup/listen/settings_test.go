package listen

import (
	"os"
	"strings"
	"testing"

	"example.com/assent/cmd/assent/internal/certtest"
)

const name, origin = "box.example.org", "https://box.example.org"

func wantError(t *testing.T, err error, cause string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), cause) {
		t.Errorf("got %v, want an error about %q", err, cause)
	}
}

func TestFlagsChangeSettings(t *testing.T) {
	cert, key, _ := certtest.Write(t, t.TempDir(), name)
	const plain = "127.0.0.1:4800"
	local := Settings{HTTP: plain}
	proxied := Settings{URL: origin, HTTP: plain}
	secure := Settings{URL: origin, HTTP: plain, HTTPS: ":443", TLSCert: cert, TLSKey: key}
	for title, c := range map[string]struct {
		before Settings
		flags  Flags
		want   Settings
	}{
		"no flags keep everything":    {secure, Flags{}, secure},
		"any port is the same port":   {local, Flags{Listen: "127.0.0.1:0"}, local},
		"a URL keeps the local port":  {local, Flags{URL: origin + "/"}, proxied},
		"the same URL keeps TLS":      {secure, Flags{URL: origin}, secure},
		"a new URL ends TLS":          {secure, Flags{URL: "https://b.example.org"}, Settings{URL: "https://b.example.org", HTTP: plain}},
		"back to localhost":           {secure, Flags{URL: "http://localhost:4800"}, local},
		"a local URL names the port":  {Settings{}, Flags{URL: "http://localhost:4800"}, local},
		"a tunnel has another port":   {Settings{}, Flags{URL: "http://localhost:9000", Listen: plain}, Settings{URL: "http://localhost:9000", HTTP: plain}},
		"a certificate keeps the URL": {proxied, Flags{TLSCert: cert, TLSKey: key}, secure},
		"a certificate names the URL": {Settings{}, Flags{TLSCert: cert, TLSKey: key, Listen: ":8443"}, Settings{URL: origin + ":8443", HTTPS: ":8443", TLSCert: cert, TLSKey: key}},
		"a domain drops the files":    {secure, Flags{Domain: name}, Settings{URL: origin, HTTP: plain, HTTPS: ":443"}},
	} {
		if got, err := c.before.With(c.flags); err != nil || got != c.want {
			t.Errorf("%s: got %+v, %v; want %+v", title, got, err, c.want)
		}
	}
}

func TestBadFlags(t *testing.T) {
	cert, key, _ := certtest.Write(t, t.TempDir(), "*.example.org")
	for cause, flags := range map[string]Flags{
		"go together":    {TLSCert: cert},
		"leave out":      {Domain: name, URL: origin},
		"or ranges":      {Proxies: "127.0.0.1, proxy.example.org"},
		"HOST:PORT":      {Listen: "4747"},
		"IP address":     {URL: "https://192.168.1.5"},
		"with no port":   {Domain: name + ":8443"},
		"public host":    {Domain: "localhost"},
		"which name":     {TLSCert: cert, TLSKey: key},
		"cannot use the": {TLSCert: key, TLSKey: cert, URL: origin},
	} {
		_, err := Settings{}.With(flags)
		wantError(t, err, cause)
	}
}

func TestSettingsAreRemembered(t *testing.T) {
	home := t.TempDir()
	if got, err := Load(home); err != nil || got != (Settings{}) {
		t.Fatalf("before the first start: %+v, %v", got, err)
	}
	want := Settings{URL: origin, HTTP: "127.0.0.1:4800"}
	if err := want.Save(home); err != nil {
		t.Fatal(err)
	}
	if got, err := Load(home); err != nil || got != want {
		t.Errorf("got %+v, %v; want %+v", got, err, want)
	}
	if err := os.WriteFile(settingsPath(home), []byte("{"), 0o600); err != nil {
		t.Fatal(err)
	}
	_, err := Load(home)
	wantError(t, err, "damaged")
}
