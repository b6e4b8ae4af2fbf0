package grants

import (
	"errors"
	"net/netip"
	"slices"
	"strconv"
	"strings"
)

// Actions that a run's supervisor reports for a seat whose network is closed. Their
// target is a host and a port. They have no lists of their own, so [Kinds] leaves them out.
const (
	// KindConnect is a connection through the proxy.
	KindConnect Kind = "connect"
	// KindConnectWithKey is a request to which the supervisor adds the owner's key.
	KindConnectWithKey Kind = "connect-with-key"
)

// Connects reports whether the kind is [KindConnect] or [KindConnectWithKey].
func (k Kind) Connects() bool { return k == KindConnect || k == KindConnectWithKey }

// Network closes a contained seat's network, and says what is let through.
type Network struct {
	// Hosts are patterns as in fetch rules, without a scheme or a path.
	Hosts []string `json:"hosts,omitempty"`
	// Ports are the seat's own, which the owner reaches at localhost.
	Ports []uint16 `json:"ports,omitempty"`
}

// LocalPorts lists the ports of the owner's localhost that the seat reaches.
func (n Network) LocalPorts() (ports []uint16) {
	for _, entry := range n.Hosts {
		pattern, _ := parseHostPattern(entry) // one that cannot be read names no port
		if port, err := strconv.ParseUint(pattern.port, 10, 16); err == nil && pattern.isLocalhost() {
			ports = append(ports, uint16(port))
		}
	}
	slices.Sort(ports)
	return slices.Compact(ports)
}

// MayDial reports whether the proxy may connect to an address. One that is not public, or is
// among the machine's own, must itself be on the list: a name or a wildcard that leads to it is not enough.
func (n Network) MayDial(to netip.AddrPort, own []netip.Addr) bool {
	ip, port := to.Addr().Unmap().WithZone(""), strconv.Itoa(int(to.Port()))
	if isPublic(ip) && !slices.Contains(own, ip) {
		return true
	}
	return slices.ContainsFunc(n.Hosts, func(entry string) bool {
		pattern, err := parseHostPattern(entry)
		named, _ := netip.ParseAddr(pattern.host)
		same := named.IsValid() && named.Unmap() == ip || pattern.isLocalhost() && hostPattern{host: ip.String()}.isLocalhost()
		return err == nil && same && (pattern.port == "" || pattern.port == port)
	})
}

// Covers reports whether n gives all that a run started under another network holds until
// its end: its ports, and the addresses that it names. Names are judged at each connection.
func (n Network) Covers(started Network) bool {
	return len(without(started.Ports, n.Ports)) == 0 && !slices.ContainsFunc(without(started.Hosts, n.Hosts), func(entry string) bool {
		pattern, _ := parseHostPattern(entry)
		_, err := netip.ParseAddr(pattern.host)
		return err == nil || pattern.isLocalhost()
	})
}

func (p hostPattern) isLocalhost() bool {
	return p.host == "localhost" || p.host == "127.0.0.1" || p.host == "::1"
}

// notPublic has the ranges that package netip does not know as private: shared and reserved
// ones, a cloud's own services, and those that carry an IPv4 address inside an IPv6 one.
const notPublic = "0.0.0.0/8 100.64.0.0/10 168.63.129.16/32 192.0.0.0/24 240.0.0.0/4 ::/96 64:ff9b:1::/48 2001::/32 2002::/16 fec0::/10"

func isPublic(ip netip.Addr) bool {
	if netip.MustParsePrefix("64:ff9b::/96").Contains(ip) { // how a network without IPv4 reaches it
		ip = netip.AddrFrom4([4]byte(ip.AsSlice()[12:]))
	}
	return ip.IsGlobalUnicast() && !ip.IsPrivate() &&
		!slices.ContainsFunc(strings.Fields(notPublic), func(prefix string) bool { return netip.MustParsePrefix(prefix).Contains(ip) })
}

// parseDestination reads a host and a port, and nothing more.
func parseDestination(target string) (address, error) {
	host, port := target[:max(strings.LastIndex(target, ":"), 0)], target[strings.LastIndex(target, ":")+1:]
	if number, err := strconv.ParseUint(port, 10, 16); err != nil || number == 0 || host == "" || len(host) > 253 ||
		strings.ContainsAny(host, "/?#@%") || strings.Contains(host, ":") && host[0] != '[' {
		return address{}, errors.New("it is not a host and a port")
	}
	return parseAddress(target)
}

func (a address) hostAndPort() string {
	if strings.Contains(a.host, ":") {
		return "[" + a.host + "]:" + a.port
	}
	return a.host + ":" + a.port
}

func listsHost(entries []string, a address) bool {
	return slices.ContainsFunc(entries, func(entry string) bool {
		pattern, err := parseHostPattern(entry)
		if pattern.isLocalhost() && hostPattern(a).isLocalhost() {
			pattern.host = a.host
		}
		return err == nil && pattern.matches(a, false)
	})
}

// presetHosts lists what a seat's presets add to its network list: its lab, and package registries.
func (p Policy) presetHosts(seat Seat) []string {
	presets := p.PresetsOf(seat)
	return slices.Concat(presets.Labs[seat.Lab], presets.Registries)
}

// ruleClosed is what a verdict cites when it leaves a matter to the sandbox and the proxy.
const ruleClosed = "a closed network"

// closed reports whether the seat is known to run with the proxy as its only way out.
func (sc *scene) closed() bool { return sc.situation.Contained && sc.seat.Network != nil }

// onNetworkList reports whether the seat's network list, or its presets', has the address.
func (sc *scene) onNetworkList(a address) bool {
	return sc.seat.Network != nil && (listsHost(sc.seat.Network.Hosts, a) || listsHost(sc.gate.policy.presetHosts(sc.seat.Seat), a))
}

// passesUnknown reports whether the sandbox and the proxy stand in for a question about a command.
func (fo *focus) passesUnknown() bool {
	return fo.closed() && fo.seat.presets != nil && fo.seat.Mode == ModePrompt && fo.action.Kind == KindShell
}

// connect judges a connection. No mode lets one to an unlisted host through.
func (j *judgement) connect(action Action) {
	a, err := parseDestination(action.Target)
	switch {
	case err != nil:
		j.refuse(reasonDenied, "", quoteIfOdd(action.Target)+" cannot be reached: "+err.Error())
		j.verdict.Next = "Name a host and a port, such as example.com:443."
		return
	case j.seat.Network == nil:
		j.allowedBy("an open network")
		return
	case action.Kind == KindConnectWithKey:
		j.allowedBy("network")
		return
	}
	target, listed := a.hostAndPort(), j.onNetworkList(a)
	catching := func(l *list) []Rule {
		// A rule against all fetching turns an agent's web tools off, and is not meant for its lab or its registry.
		return slices.DeleteFunc(l.hosted(a), func(rule Rule) bool { return listed && rule.Match == "*" })
	}
	permit := Permit{Kind: KindConnect, Match: target}
	switch {
	case j.namesPrivate(a):
		j.refuse(reasonDenied, "network", target+" is on this machine or a private network, and is not on the network list of "+j.seat.name)
		j.verdict.Next = "Ask an owner to add it to network in the team file and run `assent agree`."
	case !listed && j.seat.presets != nil && listsHost(j.seat.presets.Telemetry, a):
		j.refuse(reasonNotListed, rulePreset, target+" gathers an agent program's statistics, and is not on the network list of "+j.seat.name)
	case j.caught(KindFetch, "connecting to "+target, catching(j.seat.deny), catching(j.seat.ask), j.whole()):
	case listed:
		j.allowedBy("network")
	case j.asksNothing():
		j.refuse(reasonNotListed, j.mode(), target+" is not on the network list of "+j.seat.name+", and it cannot ask for more ("+j.mode()+")")
	case !j.permitted(j.keysOf(permit), func(p Permit) bool { return p == permit }):
		j.ask(j.mode(), target+" is not on this agent's network list, and a connection can carry out whatever the agent can read", "", permit)
	}
}

// namesPrivate reports whether the proxy would refuse the address whatever an owner signed.
func (sc *scene) namesPrivate(a address) bool {
	if a.host == "localhost" || strings.HasSuffix(a.host, ".localhost") {
		a.host = "127.0.0.1"
	}
	to, err := netip.ParseAddrPort(a.hostAndPort())
	return err == nil && !sc.seat.Network.MayDial(to, nil)
}
