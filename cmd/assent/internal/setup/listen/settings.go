// Package listen puts the verifier on the network: it remembers the addresses,
// opens them, and keeps the TLS certificate current.
package listen

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"example.com/assent/cmd/assent/internal/atomicfile"
	"example.com/assent/webauthn"
)

// Flags are the addresses as given on one command line.
type Flags struct {
	Listen, URL, TLSCert, TLSKey, Domain string
	// Page is the address of a page on a static host. Relay is its ntfy server's, or "none".
	Page, Relay string
	// Proxies is a list of addresses and ranges with commas between, or "none".
	Proxies string
}

// Settings last from one start to the next, because a passkey works only at
// the origin where it was made, port included.
type Settings struct {
	// URL is the origin that people open. Empty means localhost.
	URL string `json:"url,omitempty"`
	// HTTP and HTTPS are the addresses to bind.
	HTTP  string `json:"http,omitempty"`
	HTTPS string `json:"https,omitempty"`
	// The certificate comes from these files, or else by ACME.
	TLSCert string `json:"tls_cert,omitempty"`
	TLSKey  string `json:"tls_key,omitempty"`
	// Page, which ends in a slash, and Relay are set while a page on a static host is answered.
	Page  string `json:"page,omitempty"`
	Relay string `json:"relay,omitempty"`
	// Proxies may name a caller's address, and is written as in [Flags].
	Proxies string `json:"proxies,omitempty"`
}

func settingsPath(home string) string { return filepath.Join(home, "verifier", "listen.json") }

// Load reads the settings of the last start. Before the first, they are empty.
func Load(home string) (Settings, error) {
	var s Settings
	data, err := os.ReadFile(settingsPath(home))
	if errors.Is(err, fs.ErrNotExist) {
		return s, nil
	}
	if err != nil {
		return s, err
	}
	if err := json.Unmarshal(data, &s); err != nil {
		return Settings{}, fmt.Errorf("%s is damaged (%w); delete it and give the addresses again", settingsPath(home), err)
	}
	return s, nil
}

// Save keeps s for the next start.
func (s Settings) Save(home string) error {
	data, err := json.MarshalIndent(s, "", "  ")
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(settingsPath(home)), 0o700); err != nil {
		return err
	}
	return atomicfile.Write(settingsPath(home), append(data, '\n'), 0o600)
}

// With returns s changed by f. A new URL, domain or certificate replaces the
// whole earlier route. The plain HTTP port stays, so that a passkey made on
// localhost can still sign for the first key of the new origin.
func (s Settings) With(f Flags) (Settings, error) {
	if err := f.check(); err != nil {
		return Settings{}, err
	}
	var err error
	switch {
	case f.Domain != "":
		s, err = s.withDomain(f.Domain)
	case f.TLSCert != "":
		s, err = s.withCertificate(f)
	case f.URL != "":
		s, err = s.withURL(f.URL)
	}
	if err == nil {
		s, err = s.withPage(f)
	}
	switch {
	case err != nil:
		return Settings{}, err
	case f.Listen != "" && s.HTTPS != "":
		s.HTTPS = keepingPort(f.Listen, s.HTTPS)
	case f.Listen != "":
		s.HTTP = keepingPort(f.Listen, s.HTTP)
	}
	if s.URL == localOrigin(s.HTTP) {
		s.URL = ""
	}
	s.Proxies = cmp.Or(f.Proxies, s.Proxies)
	_, err = s.TrustedProxies()
	return s, err
}

// TrustedProxies returns the ranges whose X-Forwarded-For header is believed.
func (s Settings) TrustedProxies() ([]netip.Prefix, error) {
	if s.Proxies == "" || s.Proxies == "none" {
		return nil, nil
	}
	var ranges []netip.Prefix
	for entry := range strings.SplitSeq(s.Proxies, ",") {
		entry = strings.TrimSpace(entry)
		prefix, err := netip.ParsePrefix(entry)
		if address, errAddress := netip.ParseAddr(entry); errAddress == nil {
			prefix, err = address.Prefix(address.BitLen())
		}
		if err != nil {
			return nil, fmt.Errorf("--trusted-proxy takes addresses or ranges, such as 127.0.0.1,10.0.0.0/8, not %q", entry)
		}
		ranges = append(ranges, prefix)
	}
	return ranges, nil
}

// keepingPort reads port 0, "any", as the port of last time if there was one.
func keepingPort(address, earlier string) string {
	if host, ok := strings.CutSuffix(address, ":0"); ok && strings.HasPrefix(earlier, host+":") && host != "" {
		return earlier
	}
	return address
}

// Args returns f as arguments for `assent serve`.
func (f Flags) Args() []string {
	var args []string
	for _, flag := range [][2]string{
		{"listen", f.Listen}, {"url", f.URL}, {"tls-cert", f.TLSCert}, {"tls-key", f.TLSKey}, {"domain", f.Domain}, {"trusted-proxy", f.Proxies},
		{"page", f.Page}, {"relay", f.Relay},
	} {
		if flag[1] != "" {
			args = append(args, "--"+flag[0]+"="+flag[1])
		}
	}
	return args
}

func (f Flags) check() error {
	switch {
	case (f.TLSCert == "") != (f.TLSKey == ""):
		return errors.New("--tls-cert and --tls-key go together")
	case f.Domain != "" && (f.URL != "" || f.TLSCert != ""):
		return errors.New("--domain sets the URL and gets the certificate; leave out --url, --tls-cert and --tls-key")
	case f.Page != "" && (f.URL != "" || f.TLSCert != "" || f.Domain != "" || f.Relay == "none"):
		return errors.New("--page is a route of its own, through a relay; leave out --url, --domain, --tls-cert and --relay none")
	case f.Listen != "":
		_, port, err := net.SplitHostPort(f.Listen)
		if _, errPort := strconv.ParseUint(port, 10, 16); err != nil || errPort != nil {
			return fmt.Errorf("--listen takes HOST:PORT, such as 127.0.0.1:%d, not %q", defaultPort, f.Listen)
		}
	}
	return nil
}

func (s Settings) withURL(raw string) (Settings, error) {
	origin, _, err := webauthn.ParseOrigin(raw)
	if err != nil || origin == s.URL {
		return s, err
	}
	if strings.HasPrefix(origin, "http://") && portOf(s.HTTP) != originPort(origin) {
		s.HTTP = net.JoinHostPort("127.0.0.1", originPort(origin))
	}
	return Settings{URL: origin, HTTP: s.HTTP, Page: s.Page, Relay: s.Relay}, nil
}

func (s Settings) withDomain(domain string) (Settings, error) {
	origin, host, err := webauthn.ParseOrigin("https://" + strings.TrimPrefix(domain, "https://"))
	if err != nil {
		return s, err
	}
	if origin != "https://"+host || isLocalName(host) {
		return s, fmt.Errorf("--domain takes a public host name with no port, not %q", domain)
	}
	return s.withTLS(origin, "", ""), nil
}

func (s Settings) withCertificate(f Flags) (Settings, error) {
	certPath, errCert := filepath.Abs(f.TLSCert)
	keyPath, errKey := filepath.Abs(f.TLSKey)
	if err := errors.Join(errCert, errKey); err != nil {
		return s, err
	}
	pair, err := loadKeyPair(certPath, keyPath)
	if err != nil {
		return s, err
	}
	raw := cmp.Or(f.URL, s.URL)
	if names := pair.Leaf.DNSNames; raw == "" && len(names) == 1 && !strings.Contains(names[0], "*") {
		raw = "https://" + net.JoinHostPort(names[0], cmp.Or(portOf(f.Listen), "443"))
	}
	if !strings.HasPrefix(strings.ToLower(raw), "https://") {
		return s, errors.New("say which name the certificate is to serve, with --url https://NAME")
	}
	origin, _, err := webauthn.ParseOrigin(raw)
	if err != nil {
		return s, err
	}
	return s.withTLS(origin, certPath, keyPath), nil
}

func (s Settings) withTLS(origin, certPath, keyPath string) Settings {
	if origin != s.URL || s.HTTPS == "" {
		s.HTTPS = ":" + originPort(origin)
	}
	s.URL, s.TLSCert, s.TLSKey = origin, certPath, keyPath
	return s
}

// Origin is where people open the page.
func (s Settings) Origin() string { return cmp.Or(s.URL, s.LocalOrigin()) }

// LocalOrigin is the page on this computer, or "" if only TLS is served.
func (s Settings) LocalOrigin() string { return localOrigin(s.HTTP) }

// ReachesPhone reports whether the origin has a name that another device can open.
func (s Settings) ReachesPhone() bool { return s.URL != "" && !isLocalName(originHost(s.URL)) }

// Backend is the address to give a proxy on this computer.
func (s Settings) Backend() string {
	host, port, _ := net.SplitHostPort(s.HTTP)
	if host == "" || host == "localhost" || net.ParseIP(host).IsUnspecified() {
		host = "127.0.0.1"
	}
	return "http://" + net.JoinHostPort(host, cmp.Or(port, strconv.Itoa(defaultPort)))
}

func localOrigin(address string) string {
	if address == "" {
		return ""
	}
	return strings.TrimSuffix("http://localhost:"+portOf(address), ":80")
}

func isLocalName(host string) bool {
	return host == "localhost" || strings.HasSuffix(host, ".localhost")
}

func portOf(address string) string {
	_, port, _ := net.SplitHostPort(address)
	return port
}

func originHost(origin string) string {
	parsed, err := url.Parse(origin)
	if err != nil {
		return ""
	}
	return parsed.Hostname()
}

func originPort(origin string) string {
	if parsed, err := url.Parse(origin); err == nil && parsed.Port() != "" {
		return parsed.Port()
	}
	if strings.HasPrefix(origin, "http://") {
		return "80"
	}
	return "443"
}
