package grants

import (
	"errors"
	"net/netip"
	"net/url"
	"path"
	"strings"
)

// address is a URL reduced to what rules look at.
type address struct{ scheme, host, port, path string }

// parseAddress refuses every URL that two programs might read differently.
func parseAddress(text string) (address, error) {
	if !strings.Contains(text, "://") {
		text = "https://" + text
	}
	parsed, err := url.Parse(text)
	if err != nil || strings.Contains(text, `\`) {
		return address{}, errors.New("it cannot be read as a URL")
	}
	a := address{
		scheme: parsed.Scheme, port: strings.TrimLeft(parsed.Port(), "0"), path: path.Clean("/" + parsed.Path),
		host: strings.TrimSuffix(strings.ToLower(parsed.Hostname()), "."),
	}
	if a.scheme != "http" && a.scheme != "https" {
		return a, errors.New("it is not an http or https URL")
	}
	if a.port == "" {
		a.port = "443"
		if a.scheme == "http" {
			a.port = "80"
		}
	}
	if ip, err := netip.ParseAddr(a.host); err == nil {
		a.host = ip.Unmap().String()
		return a, nil
	}
	last := a.host[strings.LastIndex(a.host, ".")+1:]
	numeric := strings.Trim(last, "0123456789") == "" || strings.HasPrefix(last, "0x")
	// As it is written, since "İ" is "i" in lower case, and another host's letter to a browser.
	if numeric || strings.Trim(parsed.Hostname(), "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789.-_") != "" {
		return a, errors.New("its host is not a plain name or IP address")
	}
	return a, nil
}

// hostPattern is a host with wildcards. The scheme, port and path are optional.
type hostPattern address

func parseHostPattern(text string) (hostPattern, error) {
	var p hostPattern
	if scheme, rest, ok := strings.Cut(text, "://"); ok {
		p.scheme, text = strings.ToLower(scheme), rest
	}
	host, folder, _ := strings.Cut(text, "/")
	p.path = strings.TrimSuffix(path.Clean("/"+strings.TrimRight(folder, "*")), "/")
	if colon := strings.LastIndex(host, ":"); colon > strings.LastIndex(host, "]") {
		host, p.port = host[:colon], strings.TrimSuffix(host[colon+1:], "*")
	}
	p.host = strings.TrimSuffix(strings.ToLower(strings.Trim(host, "[]")), ".")
	if p.host == "" || strings.Trim(p.host, "abcdefghijklmnopqrstuvwxyz0123456789.-_*:") != "" ||
		strings.Trim(p.port, "0123456789") != "" || strings.Contains(p.path, "*") {
		return p, errors.New(`it is not a host such as "go.dev", "*.go.dev", "localhost:3000" or "github.com/golang/*"`)
	}
	return p, nil
}

func (p hostPattern) matches(a address, generous bool) bool {
	if ok, _ := path.Match(p.host, a.host); !ok || p.port != "" && p.port != a.port {
		return false
	}
	if generous {
		return strings.HasPrefix(strings.ToLower(a.path)+"/", strings.ToLower(p.path)+"/")
	}
	return (p.scheme == "" || p.scheme == a.scheme) && strings.HasPrefix(a.path+"/", p.path+"/")
}

func (l *list) hosted(a address) (found []Rule) {
	for _, rule := range l.hosts {
		if rule.pattern.matches(a, l.name != "allow") {
			found = append(found, rule.Rule)
		}
	}
	return found
}

func (j *judgement) fetch(target string) {
	a, err := parseAddress(target)
	subject := "fetching " + target
	caught := j.caught(KindFetch, subject, j.seat.deny.hosted(a), j.seat.ask.hosted(a), j.whole())
	switch {
	case strings.HasPrefix(strings.ToLower(target), "file:"):
		j.refuse(reasonDenied, "", target+" is a file: ask to read it instead")
	case err != nil:
		j.doubt("the address " + target + " is unclear: " + err.Error())
	case caught || j.listed(KindFetch, j.seat.allow.hosted(a)) || j.allowedBelow(KindFetch, func(l *list) []Rule { return l.hosted(a) }):
	case j.passesUnknown() || j.closed() && j.onNetworkList(a):
		j.allowedBy(ruleClosed) // the proxy asks, if need be
	default:
		host := a.host
		if strings.Contains(host, ":") {
			host = "[" + host + "]"
		}
		if a.port != "80" && a.port != "443" {
			host += ":" + a.port
		}
		j.unlisted(subject, Permit{Kind: KindFetch, Match: host}, host)
	}
}

// mentionedURL applies the ask and deny lists to a URL in a command's arguments.
func (j *judgement) mentionedURL(target string) {
	if a, _ := parseAddress(target); a.host != "" {
		j.caught(KindFetch, "fetching "+target, j.seat.deny.hosted(a), j.seat.ask.hosted(a), j.exact())
	}
}
