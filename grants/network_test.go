package grants_test

import (
	"net/netip"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"example.com/assent/grants"
)

func networkTeam(t *testing.T, keys string) grants.Policy {
	t.Helper()
	policy, err := parseNetworkTeam(keys)
	if err != nil {
		t.Fatal(err)
	}
	return policy
}

func parseNetworkTeam(keys string) (grants.Policy, error) {
	return grants.Parse([]byte("version: 1\nteam: shop\nseats:\n  builder: {lab: anthropic, launch: [claude], " + keys + "}\n"))
}

func TestAnAddressThatIsNotPublicMustBeNamed(t *testing.T) {
	list := grants.Network{Hosts: []string{"*", "10.*", "db.corp", "localhost:5432", "10.1.2.3:443", "192.168.1.9", "[fd00::1]:80"}}
	own := []netip.Addr{netip.MustParseAddr("203.0.113.9")}
	for want, addresses := range map[bool]string{
		true: `203.0.113.8:443 [2001:db8::1]:443 [64:ff9b::cb00:7108]:443 172.32.0.1:80 127.0.0.1:5432 [::1]:5432 [::ffff:127.0.0.1]:5432
			10.1.2.3:443 192.168.1.9:22 [fd00::1]:80`,
		false: `127.0.0.1:5433 127.0.0.2:5432 [::1]:80 0.0.0.0:5432 0.1.2.3:80 [::]:5432 10.1.2.3:80 10.1.2.4:443 172.16.0.1:80 192.168.1.8:22
			169.254.1.1:80 [fe80::1%eth0]:80 [fd00::2]:80 [fec0::1]:80 100.64.0.1:443 224.0.0.1:80 255.255.255.255:80 [ff02::1]:80
			[::ffff:10.0.0.1]:80 [::10.0.0.1]:80 [64:ff9b::a00:1]:80 [2002:a00:1::]:80 203.0.113.9:443`,
	} {
		for address := range strings.FieldsSeq(addresses) {
			if got := list.MayDial(netip.MustParseAddrPort(address), own); got != want {
				t.Errorf("%s: %t", address, got)
			}
		}
	}
}

func TestVerdictsUnderAClosedNetwork(t *testing.T) {
	const listed = `use: [everyday, node], network: [docs.example, "*.cdn.example:443", "localhost:5432"]`
	for _, c := range []struct {
		keys, action string
		hooked       bool
		want         grants.Outcome
	}{
		{listed, "connect docs.example:22", false, grants.Allow},
		{listed, "connect A.cdn.example.:443", false, grants.Allow},
		{listed, "connect a.cdn.example:80", false, grants.Ask},
		{listed, "connect 127.0.0.1:5432", false, grants.Allow},
		{listed, "connect localhost:5433", false, grants.Refuse},
		{listed, "connect 10.0.0.1:80", false, grants.Refuse},
		{listed, "connect 0x7f.1:80", false, grants.Refuse},
		{listed, "connect other.example@docs.example:80", false, grants.Refuse},
		{listed, "connect apİ.anthropic.com:443", false, grants.Refuse},
		{listed, "connect docs.example", false, grants.Refuse},
		{listed, "connect api.anthropic.com:443", false, grants.Allow},
		{listed, "connect api.openai.com:443", false, grants.Ask},
		{listed, "connect registry.npmjs.org:443", false, grants.Allow},
		{listed, "connect pypi.org:443", false, grants.Ask},
		{listed, "connect github.com:443", false, grants.Ask},
		{listed, "connect statsig.anthropic.com:443", false, grants.Refuse},
		{listed + ", mode: allow", "connect other.example:443", false, grants.Ask},
		{listed + ", mode: read-only", "connect other.example:443", false, grants.Refuse},
		{listed + ", deny: {fetch: [docs.example]}", "connect docs.example:443", false, grants.Refuse},
		{listed + `, deny: {fetch: ["*"]}`, "connect docs.example:443", false, grants.Allow},
		{listed + `, deny: {fetch: ["*"]}`, "connect other.example:443", false, grants.Refuse},
		{`network: ["*"]`, "connect 192.168.0.1:443", false, grants.Refuse},
		{"network: []", "connect api.anthropic.com:443", false, grants.Ask},

		{listed, "shell frobnicate all", false, grants.Allow},
		{listed, "shell curl https://other.example", false, grants.Allow},
		{listed, "shell npx prisma migrate reset", false, grants.Ask},
		{listed, "shell frobnicate all", true, grants.Ask},
		{listed + ", mode: allow", "shell frobnicate all", true, grants.Ask},
		{listed + ", mode: allow", "shell git reset --hard", true, grants.Ask},
		{listed + ", mode: workspace-write", "shell frobnicate all", false, grants.Refuse},
		{listed, "fetch https://docs.example/a", false, grants.Allow},
		{listed, "fetch https://docs.example/a", true, grants.Ask},
		{"use: [everyday]", "shell frobnicate all", false, grants.Ask},
		{"network: []", "shell frobnicate all", false, grants.Ask},
	} {
		kind, target, _ := strings.Cut(c.action, " ")
		seen := grants.Observe(grants.Place{Project: "/shop", Root: "/shop", Home: "/home/ada"}, fstest.MapFS{}, grants.Action{Kind: grants.Kind(kind), Target: target, Dir: "/shop"})
		if got := grants.NewGate(networkTeam(t, c.keys)).Judge("builder", seen, grants.Situation{Contained: !c.hooked}); got.Outcome != c.want {
			t.Errorf("%s (hooked: %t) under %s: %s: %s", c.action, c.hooked, c.keys, got.Outcome, got.Message)
		}
	}
}

func TestSlipsInANetworkListAreNamed(t *testing.T) {
	for keys, want := range map[string]string{
		"ports: [3000]":                              "ports needs network",
		"network: [], contain: false":                "only a contained seat",
		"network: [], mode: danger-full-access":      "only a contained seat",
		`network: ["https://docs.example"]`:          "more than a host and a port",
		"network: [localhost]":                       "has no port",
		`network: ["localhost:80"]`:                  "1024",
		`network: ["docs.example:70000"]`:            "not a host",
		`network: ["fd00::1"]`:                       "not a host",
		"network: [], ports: [web]":                  "not a port",
		`network: ["localhost:3000"], ports: [3000]`: "both",
	} {
		if _, err := parseNetworkTeam(keys); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", keys, err)
		}
	}
}

func TestOnlyAShorterNetworkListIsNarrower(t *testing.T) {
	before := `network: [a.example, "localhost:5432"], ports: [3000]`
	for _, c := range []struct {
		before, after  string
		widens, covers bool
	}{
		{before, `network: ["localhost:5432"], ports: [3000]`, false, true},
		{before, "network: [a.example], ports: [3000]", false, false},
		{before, `network: [a.example, "localhost:5432"]`, false, false},
		{before, `network: [a.example, b.example, "localhost:5432"], ports: [3000]`, true, true},
		{before, `network: [a.example, "localhost:5432"], ports: [3000, 3001]`, true, true},
		{before, "mode: prompt", true, false},
		{"mode: prompt", "network: []", true, false},
	} {
		was, is := networkTeam(t, c.before), networkTeam(t, c.after)
		changes := grants.Difference(was, is)
		if len(changes) == 0 || slices.ContainsFunc(changes, func(change grants.Change) bool { return change.Effect != grants.EffectNarrow }) != c.widens {
			t.Errorf("from %s to %s: %v", c.before, c.after, changes)
		}
		if old, now := was.Seats["builder"].Network, is.Seats["builder"].Network; old != nil && now != nil && now.Covers(*old) != c.covers {
			t.Errorf("from %s to %s, a run goes on: %t", c.before, c.after, !c.covers)
		}
	}
}
