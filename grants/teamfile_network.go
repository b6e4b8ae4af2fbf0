package grants

import (
	"slices"
	"strconv"
	"strings"
)

const (
	// firstUserPort is the lowest port that a sandbox can open without privileges.
	firstUserPort = 1024
	// maxPorts bounds the listeners of one run in each direction.
	maxPorts = 64
)

// network reads a seat's keys "network" and "ports". Without the first, its network is open.
func (r *fileReader) network(entry yamlNode, s Seat) *Network {
	hosts, closed := entry.Get("network")
	ports, shows := entry.Get("ports")
	switch {
	case !closed && shows:
		r.Fail(ports, "Remove ports, or close the network with network: [].", "ports needs network: without it, all of the seat's ports are open already")
		return nil
	case !closed:
		return nil
	case !s.Contain:
		r.Fail(hosts, "Remove network, or let the seat be contained.", "only a contained seat can be held to a network list")
	}
	n := &Network{Hosts: listOf(r, r.host)(hosts)}
	if shows {
		for _, item := range r.Items(ports) {
			port := r.port(item, r.Line(item))
			if slices.Contains(n.LocalPorts(), port) {
				r.Fail(item, "Remove it from ports or from network.", "port %d cannot be both the seat's and yours", port)
			}
			n.Ports = append(n.Ports, port)
		}
	}
	slices.Sort(n.Ports)
	if n.Ports = slices.Compact(n.Ports); max(len(n.Ports), len(n.LocalPorts())) > maxPorts {
		r.Fail(hosts, "Name fewer.", "a seat shows at most %d ports, and reaches as many at localhost", maxPorts)
	}
	return n
}

func (r *fileReader) host(n yamlNode) string {
	const next = `Write a host with an optional port, such as docs.stripe.com, "*.go.dev" or "localhost:5432".`
	text := strings.ToLower(r.Line(n))
	pattern, err := parseHostPattern(text)
	number, badPort := strconv.ParseUint(pattern.port, 10, 16)
	switch {
	case strings.Contains(text, "/"):
		r.Fail(n, next, "%q has more than a host and a port, which is all that the proxy sees of a connection", text)
	case err != nil, strings.Count(text, ":") > 1 && !strings.HasPrefix(text, "["), pattern.port != "" && (badPort != nil || number == 0 || pattern.port[0] == '0'):
		r.Fail(n, next+" An IPv6 address goes in brackets.", "%q is not a host with an optional port", text)
	case pattern.isLocalhost() && pattern.port == "":
		r.Fail(n, `Name each port, as in "localhost:5432". The seat's own servers need no entry.`, "%q has no port", text)
	case pattern.isLocalhost():
		r.port(n, pattern.port)
	}
	return text
}

func (r *fileReader) port(n yamlNode, text string) uint16 {
	port, err := strconv.ParseUint(text, 10, 16)
	if err != nil || port < firstUserPort {
		r.Fail(n, "Use a port such as 3000.", "%q is not a port from %d to 65535, which are those that a sandbox can open", text, firstUserPort)
	}
	return uint16(port)
}
