// Package nametest gives a test an HTTPS host name without DNS. Programs reach
// it through a proxy on loopback, which leads every name to one address.
package nametest

import (
	"crypto/tls"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"testing"

	"example.com/assent/cmd/assent/internal/certtest"
)

// A Name is a host name with a certificate.
type Name struct {
	Origin            string
	CertPath, KeyPath string
	// Env makes a Go program on Linux find and trust the name; Client does so itself.
	Env    []string
	Client *http.Client
}

// New leads host to the TLS server at address. The certificate goes in dir.
func New(t *testing.T, dir, host, address string) Name {
	cert, key, roots := certtest.Write(t, dir, host)
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { tunnel(w, address) }))
	t.Cleanup(proxy.Close)
	transport := &http.Transport{
		Proxy:           http.ProxyURL(&url.URL{Scheme: "http", Host: proxy.Listener.Addr().String()}),
		TLSClientConfig: &tls.Config{RootCAs: roots},
	}
	return Name{
		Origin: "https://" + host, CertPath: cert, KeyPath: key,
		Env: []string{"HTTPS_PROXY=" + proxy.URL, "SSL_CERT_FILE=" + cert}, Client: &http.Client{Transport: transport},
	}
}

// InFrontOf ends TLS for host and passes requests on to a plain HTTP port, as Tailscale Serve does.
func InFrontOf(t *testing.T, host, backend string) Name {
	front := httptest.NewUnstartedServer(httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: backend}))
	name := New(t, t.TempDir(), host, front.Listener.Addr().String())
	pair, err := tls.LoadX509KeyPair(name.CertPath, name.KeyPath)
	if err != nil {
		t.Fatal(err)
	}
	front.TLS = &tls.Config{Certificates: []tls.Certificate{pair}}
	front.StartTLS()
	t.Cleanup(front.Close)
	return name
}

func tunnel(w http.ResponseWriter, address string) {
	server, err := net.Dial("tcp", address)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadGateway)
		return
	}
	defer server.Close()
	client, _, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	defer client.Close()
	go func() {
		_, _ = io.Copy(server, client)
		server.Close()
	}()
	_, _ = io.WriteString(client, "HTTP/1.1 200 OK\r\n\r\n")
	_, _ = io.Copy(client, server)
}
