package webauthn

import (
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/idna"
	"golang.org/x/net/publicsuffix"
)

// ParseOrigin turns an address as a person types it into the origin as a
// browser writes it, and the relying party ID to go with it. It refuses, with
// the reason, an address on which browsers do not allow passkeys.
//
// The list of public suffixes changes between releases, so use it on new
// addresses only, never to judge a key that is already enrolled.
func ParseOrigin(raw string) (origin, rpID string, err error) {
	raw = strings.TrimSpace(raw)
	origin, rpID, err = parseOrigin(raw)
	if err != nil {
		return "", "", fmt.Errorf("passkeys cannot work at %.300q: %w", raw, err)
	}
	return origin, rpID, nil
}

func parseOrigin(raw string) (origin, host string, err error) {
	address, err := url.Parse(raw)
	switch {
	case err != nil || address.Host == "" || address.Scheme != "https" && address.Scheme != "http":
		return "", "", errors.New("write the address as https://NAME or https://NAME:PORT")
	case address.User != nil:
		return "", "", errors.New("the address must not hold a user name or password")
	case address.Path != "" && address.Path != "/" || address.RawQuery != "" || address.Fragment != "":
		return "", "", errors.New("the address must have no path or query, since every page under one name can use its passkeys")
	}
	if host, err = parseHost(address.Hostname()); err != nil {
		return "", "", err
	}
	if address.Scheme == "http" && !isLocalhost(host) {
		return "", "", errors.New("browsers allow plain http only on localhost; use https")
	}
	port, err := portSuffix(address)
	if err != nil {
		return "", "", err
	}
	return address.Scheme + "://" + host + port, host, nil
}

func parseHost(typed string) (string, error) {
	if isIPAddress(typed) {
		return "", errors.New("browsers tie a passkey to a host name and refuse an IP address; use a name")
	}
	host, err := idna.Lookup.ToASCII(typed)
	if err != nil || !withinDNSLimits(host) || isIPAddress(host) {
		return "", errors.New("that is not a valid host name")
	}
	if isLocalhost(host) {
		return host, nil
	}
	if !strings.Contains(host, ".") {
		return "", errors.New("use the full host name, with its domain")
	}
	if suffix, _ := publicsuffix.PublicSuffix(host); suffix == host {
		return "", fmt.Errorf("%s is a public suffix, shared by many owners; use your own name under it", host)
	}
	return host, nil
}

// isIPAddress follows browsers, which read any host that ends in a number as IPv4.
func isIPAddress(host string) bool {
	if _, err := netip.ParseAddr(host); err == nil {
		return true
	}
	last := strings.ToLower(host[strings.LastIndexByte(host, '.')+1:])
	if hex, ok := strings.CutPrefix(last, "0x"); ok {
		return strings.Trim(hex, "0123456789abcdef") == ""
	}
	return last != "" && strings.Trim(last, "0123456789") == ""
}

func withinDNSLimits(host string) bool {
	const maxName, maxLabel = 253, 63
	return len(host) <= maxName && !slices.ContainsFunc(strings.Split(host, "."), func(label string) bool {
		return label == "" || len(label) > maxLabel
	})
}

func isLocalhost(host string) bool {
	return host == "localhost" || strings.HasSuffix(host, ".localhost")
}

// portSuffix is ":PORT", or nothing for the scheme's default port.
func portSuffix(address *url.URL) (string, error) {
	if address.Port() == "" {
		return "", nil
	}
	port, err := strconv.ParseUint(address.Port(), 10, 16)
	if err != nil || port == 0 {
		return "", errors.New("the port must be between 1 and 65535")
	}
	if address.Scheme == "https" && port == 443 || address.Scheme == "http" && port == 80 {
		return "", nil
	}
	return ":" + strconv.FormatUint(port, 10), nil
}
