package listen

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"log/slog"
	"net"
	"net/http"
	"os"
	"strings"
	"testing"

	"example.com/assent/cmd/assent/internal/certtest"
)

const anyPort = "127.0.0.1:0"

func open(t *testing.T, s Settings) (*Listeners, error) {
	return Open(s, t.TempDir(), slog.New(slog.NewTextHandler(t.Output(), nil)))
}

func serve(t *testing.T, s Settings) *Listeners {
	l, err := open(t, s)
	if err != nil {
		t.Fatal(err)
	}
	socket, err := net.Listen("tcp", anyPort)
	if err != nil {
		t.Fatal(err)
	}
	ended := make(chan error)
	go func() { ended <- l.Serve(t.Context(), http.NotFoundHandler(), socket, http.NotFoundHandler()) }()
	t.Cleanup(func() {
		if err := <-ended; err != nil {
			t.Error(err)
		}
	})
	return l
}

// get fetches url over a new connection to address, whatever host url names.
func get(url, address string, roots *x509.CertPool) error {
	client := http.Client{Transport: &http.Transport{
		DialContext:       func(context.Context, string, string) (net.Conn, error) { return net.Dial("tcp", address) },
		TLSClientConfig:   &tls.Config{RootCAs: roots},
		DisableKeepAlives: true,
	}}
	response, err := client.Get(url)
	if err != nil {
		return err
	}
	return response.Body.Close()
}

func TestLocalhostIsServedBesideTLS(t *testing.T) {
	cert, key, roots := certtest.Write(t, t.TempDir(), name)
	l := serve(t, Settings{URL: origin, HTTP: "0.0.0.0:0", HTTPS: anyPort, TLSCert: cert, TLSKey: key})
	if !strings.HasPrefix(l.Settings.HTTP, "127.0.0.1:") {
		t.Errorf("beside TLS, plain HTTP is on %s", l.Settings.HTTP)
	}
	for _, err := range []error{
		get(origin, l.Settings.HTTPS, roots),
		get(l.Settings.LocalOrigin(), l.Settings.HTTP, nil),
	} {
		if err != nil {
			t.Error(err)
		}
	}
}

func TestRenewedCertificateIsServed(t *testing.T) {
	dir := t.TempDir()
	cert, key, oldRoots := certtest.Write(t, dir, name)
	address := serve(t, Settings{URL: origin, HTTPS: anyPort, TLSCert: cert, TLSKey: key}).Settings.HTTPS
	if err := os.WriteFile(key, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	if err := get(origin, address, oldRoots); err != nil {
		t.Errorf("midway through the renewal: %v", err)
	}
	_, _, newRoots := certtest.Write(t, dir, name)
	if err := get(origin, address, newRoots); err != nil {
		t.Errorf("after the renewal: %v", err)
	}
}

func TestDomainAsksForNoOtherName(t *testing.T) {
	home := t.TempDir()
	config, err := Settings{URL: origin}.tlsConfig(home, slog.New(slog.DiscardHandler))
	if err != nil {
		t.Fatal(err)
	}
	_, err = config.GetCertificate(&tls.ClientHelloInfo{ServerName: "other.example.org"})
	wantError(t, err, "not configured")
}

func TestARememberedPortIsNeverSwapped(t *testing.T) {
	first := serve(t, Settings{HTTP: anyPort})
	_, err := open(t, first.Settings)
	wantError(t, err, "address already in use")
}

func TestRefusesAPortThatAnotherHoldsOnIPv6(t *testing.T) {
	squatter, err := net.Listen("tcp", "[::1]:0")
	if err != nil {
		t.Skip("no IPv6 loopback")
	}
	defer squatter.Close()
	_, err = open(t, Settings{HTTP: "127.0.0.1:" + portOf(squatter.Addr().String())})
	wantError(t, err, "address already in use")
}
