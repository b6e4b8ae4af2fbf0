package gatekeeper_test

import (
	"testing"

	"example.com/assent/approve/internal/gatekeeper"
	"example.com/assent/grants"
)

func TestAYesToAHostCoversThatHostAndPortAlone(t *testing.T) {
	f := start(t, "")
	f.team = f.Sign(f.Team(project, "version: 1\nteam: shop\nseats: {builder: {lab: anthropic, launch: [claude], mode: allow, network: []}}\n")).Subjects[0]
	connect := func(target string) gatekeeper.Check { return act(grants.KindConnect, target) }

	f.pick(connect("docs.example:443"), "Once")
	f.want(connect("docs.example:443"), gatekeeper.Allowed)
	f.pick(connect("docs.example:443"), "One hour")
	f.want(connect("DOCS.example.:443"), gatekeeper.Allowed)
	for _, other := range []gatekeeper.Check{connect("docs.example:22"), connect("a.docs.example:443"), act(grants.KindFetch, "https://docs.example")} {
		f.want(other, gatekeeper.Ask)
	}
	f.pick(act(grants.KindFetch, "https://read.example"), "One hour")
	f.want(connect("read.example:443"), gatekeeper.Ask)
}
