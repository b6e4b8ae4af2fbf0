package listen

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/url"
	"strings"

	"example.com/assent/cmd/assent/internal/lazy"
	"example.com/assent/webauthn"
)

// PublicRelay is the relay of whoever names no other.
const PublicRelay = "https://ntfy.sh"

var (
	plainPath = lazy.Regexp(`^(/[\w~-][\w.~-]*)*/?$`)
	plainHost = lazy.Regexp(`^[a-z0-9.-]+(:\d+)?$`)
)

// Apart reports whether new passkeys are made on a page on a static host.
func (s Settings) Apart() bool {
	return s.Page != "" && strings.HasPrefix(s.Page, s.URL+"/") && s.URL != ""
}

// Address is where people open the page, with its path if it is on a static host.
func (s Settings) Address() string {
	if s.Apart() {
		return s.Page
	}
	return s.Origin()
}

// withPage follows the other routes, which leave the page apart running so that its passkeys can sign for the new origin's.
func (s Settings) withPage(f Flags) (Settings, error) {
	if f.Relay == "none" {
		if s.Apart() {
			s.URL = ""
		}
		s.Page, s.Relay = "", ""
		return s, nil
	}
	if f.Page != "" {
		origin, page, err := parsePage(f.Page)
		if err != nil {
			return s, err
		}
		s = Settings{URL: origin, HTTP: s.HTTP, Page: page, Relay: s.Relay, Proxies: s.Proxies}
	}
	if s.Page == "" && f.Relay != "" {
		return s, errors.New("--relay goes with --page, the address at which you published the files of `assent page export`")
	} else if s.Page == "" {
		return s, nil
	}
	var err error
	s.Relay, err = ParseRelay(cmp.Or(f.Relay, s.Relay, PublicRelay))
	return s, err
}

func parsePage(raw string) (origin, page string, err error) {
	address, err := url.Parse(strings.TrimSuffix(strings.TrimSpace(raw), "index.html"))
	if err != nil || address.User != nil || address.RawQuery != "" || address.Fragment != "" || !plainPath().MatchString(address.Path) {
		return "", "", fmt.Errorf("--page takes the address of a folder on a static host, such as https://NAME.github.io/assent/, not %q", raw)
	}
	if origin, _, err = webauthn.ParseOrigin(address.Scheme + "://" + address.Host); err != nil {
		return "", "", err
	}
	return origin, origin + strings.TrimSuffix(address.Path, "/") + "/", nil
}

// ParseRelay returns a relay's address as the page and the verifier both write it.
func ParseRelay(raw string) (string, error) {
	address, err := url.Parse(strings.ToLower(strings.TrimSpace(raw)))
	if err != nil || !plainHost().MatchString(address.Host) || address.User != nil || strings.Trim(address.Path, "/") != "" || address.RawQuery != "" {
		return "", fmt.Errorf("--relay takes the address of an ntfy server, with no topic, such as %s, not %q", PublicRelay, raw)
	}
	local := isLocalName(address.Hostname()) || net.ParseIP(address.Hostname()).IsLoopback()
	if address.Scheme != "https" && (address.Scheme != "http" || !local) {
		return "", fmt.Errorf("browsers let the page use a relay only over https, which %q is not", raw)
	}
	return address.Scheme + "://" + address.Host, nil
}
