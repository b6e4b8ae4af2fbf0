package gatekeeper_test

import (
	"slices"
	"testing"
	"testing/fstest"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/gatekeeper"
	"example.com/assent/approve/internal/ledger/ledgertest"
	"example.com/assent/approve/internal/requests"
	"example.com/assent/grants"
)

const widthsTeam = `version: 1
team: shop
seats:
  builder: &builder
    lab: anthropic
    launch: [claude]
    prompts: phone
    allow: {shell: [lint, "cd *"]}
    ask: {shell: ["git push *", "frob wipe *"], write: ["db/**", "db/live/**"], tool: [mcp__tracker__close]}
    deny: {shell: ["frob burn *"], read: ["/srv/data/private/**"], tool: [mcp__tracker__purge]}
  tester: *builder
`

func withWidths(t *testing.T) *fixture {
	f := start(t, "")
	f.team = f.Sign(f.Team(project, widthsTeam)).Subjects[0]
	return f
}

func act(kind grants.Kind, target string, changes ...func(*gatekeeper.Check)) gatekeeper.Check {
	c := shell(target, changes...)
	c.Program = "claude"
	c.Seen = grants.Observe(c.Seen.Place, fstest.MapFS{}, grants.Action{Kind: kind, Target: target, Dir: c.Seen.Place.Root})
	return c
}

func line(command string, changes ...func(*gatekeeper.Check)) gatekeeper.Check {
	return act(grants.KindShell, command, changes...)
}

func pushTo(branch, usual string, changes ...func(*gatekeeper.Check)) gatekeeper.Check {
	c := line("git push origin "+branch, changes...)
	c.Pushes, c.Destinations = []string{"two commits"}, []grants.Destination{{URLs: []string{"/remote"}, Branches: []string{branch}, Default: usual}}
	return c
}

func prompted(c *gatekeeper.Check) { c.Prompt = true }

func in(folder string) func(*gatekeeper.Check) {
	return func(c *gatekeeper.Check) {
		c.Seen.Place.Project, c.Seen.Place.Root, c.Seen.Actions[0].Dir = folder, folder, folder
	}
}

func (f *fixture) offered(c gatekeeper.Check, label string) int {
	f.t.Helper()
	return slices.IndexFunc(f.want(c, gatekeeper.Ask).Options, func(o requests.Option) bool { return o.Label == label })
}

func (f *fixture) pick(c gatekeeper.Check, label string) approve.Subject {
	f.t.Helper()
	at := f.offered(c, label)
	if at < 0 {
		f.t.Fatalf("%q is not offered for %s", label, c.Seen.Actions[0].Target)
	}
	return f.answer(c, at)
}

func TestAWiderYesCoversItsKindAndNoMore(t *testing.T) {
	read := func(name string) gatekeeper.Check { return act(grants.KindRead, name) }
	write := func(name string) gatekeeper.Check { return act(grants.KindWrite, name) }
	tool := func(name string) gatekeeper.Check { return act(grants.KindTool, name) }
	for _, c := range []struct {
		width                  string
		asked                  gatekeeper.Check
		covered, asks, refused []gatekeeper.Check
	}{
		{
			"this program", line("frob list"), []gatekeeper.Check{line("frob sync -v"), line("cd web && frob sync"), line("frob")},
			[]gatekeeper.Check{line("frob wipe x"), line("frob deploy"), line("frob exec rm x"), line("./frob sync"), line("X=1 frob sync"), line("frob sync && other x"), line("frob sync", asTester)},
			[]gatekeeper.Check{line("frob burn x")},
		},
		{
			"this folder", read("/srv/data/a.csv"), []gatekeeper.Check{read("/srv/data/b.csv"), read("/srv/data/old/c.csv")},
			[]gatekeeper.Check{read("/srv/database/a.csv"), read("/srv/data/.env"), write("/srv/data/a.csv")},
			[]gatekeeper.Check{read("/srv/data/private/a.csv")},
		},
		{
			"this folder", write("db/1.sql"), []gatekeeper.Check{write("db/old/2.sql")},
			[]gatekeeper.Check{write("db/live/3.sql"), write("db/.claude/settings.json")}, nil,
		},
		{
			"this server", tool("mcp__tracker__list"), []gatekeeper.Check{tool("mcp__tracker__create")},
			[]gatekeeper.Check{tool("mcp__tracker__close"), tool("mcp__tracker2__list"), tool("mcp__tracker__x__list")},
			[]gatekeeper.Check{tool("mcp__tracker__purge")},
		},
		{
			"any but the default branch", pushTo("topic", "trunk"), []gatekeeper.Check{pushTo("other", "trunk")},
			[]gatekeeper.Check{pushTo("trunk", "trunk"), pushTo("main", "trunk"), pushTo("trunk", "topic"), pushTo("other", "")}, nil,
		},
	} {
		t.Run(c.width, func(t *testing.T) {
			f := withWidths(t)
			narrow := f.pick(c.asked, "Until revoked")
			f.want(c.asked, gatekeeper.Allowed)
			f.want(c.covered[0], gatekeeper.Ask)
			f.Sign(ledgertest.Revoke(narrow))
			f.pick(c.asked, "Until revoked, "+c.width)
			f.restart()
			for _, check := range append(c.covered, c.asked) {
				f.want(check, gatekeeper.Allowed)
			}
			for _, check := range c.asks {
				f.want(check, gatekeeper.Ask)
			}
			for _, check := range c.refused {
				f.want(check, approve.Denied)
			}
		})
	}
}

func TestNothingWiderIsOfferedWhereItWouldOpenEverything(t *testing.T) {
	f := withWidths(t)
	for _, c := range []gatekeeper.Check{
		line("python tools/x.py"), line("npx cowsay hi"), line("frob wipe x"), line("uv run ./x.sh"),
		act(grants.KindWrite, ".claude/skills/a/SKILL.md"), pushTo("main", "main"), pushTo("topic", ""),
	} {
		for _, option := range f.want(c, gatekeeper.Ask).Options {
			if len(option.Picks) > 0 && option.Picks[1] != "Only these" {
				t.Errorf("%s: %q is offered", c.Seen.Actions[0].Target, option.Label)
			}
		}
	}
}

func TestAYesForAllProjects(t *testing.T) {
	f := withWidths(t)
	f.Sign(f.Team("/blog", widthsTeam))
	f.Sign(f.Team("/bank", "version: 1\nteam: bank\nseats: {builder: {lab: a, launch: [sh], ask: {shell: [frob *]}}}"))
	f.Sign(f.Team("/vault", "version: 1\nteam: vault\nseats: {builder: {lab: a, launch: [sh], mode: read-only}}"))
	if at := f.offered(act(grants.KindTool, "mcp__tracker__close"), "Until revoked, all projects"); at >= 0 {
		t.Error("an answer to this team's ask rule is offered for all projects")
	}
	f.pick(line("other list"), "Until revoked")
	f.want(line("other list", in("/blog")), gatekeeper.Ask)

	f.pick(line("frob list"), "One hour, this program, all projects")
	f.restart()
	f.want(line("frob sync", in("/blog")), gatekeeper.Allowed)
	f.want(line("frob sync", in("/blog"), asTester), gatekeeper.Ask)
	f.want(line("frob sync", in("/bank")), gatekeeper.Ask)
	f.want(line("frob sync", in("/vault")), approve.NotListed)
	f.Sign(ledgertest.Stop(f.team))
	f.want(line("frob sync", in("/blog")), gatekeeper.Ask)
}

func TestOnlyAnOwnerAnswersTheProgramsOwnPrompt(t *testing.T) {
	f := withWidths(t)
	f.want(line("frob burn x", prompted), approve.Denied)
	f.pick(line("lint", prompted), "Once")
	f.want(line("lint", prompted), gatekeeper.Allowed)
	if verdict, _, _ := f.keeper.Check(machine, line("lint", explained)); verdict.JustSpent || !verdict.AnswersPrompts {
		t.Errorf("one answer to a prompt must not serve for the next: %+v", verdict)
	}
	f.pick(line("lint", prompted), "One hour")
	f.want(line("lint", prompted), gatekeeper.Allowed)

	f.pick(line("frob list"), "Until revoked, this program")
	f.want(line("frob list", prompted), gatekeeper.Ask)

	f.pick(pushTo("topic", "main"), "One hour")
	f.want(pushTo("topic", "main", prompted), gatekeeper.Allowed)
	more := line("git push origin topic && lint", prompted)
	more.Pushes, more.Destinations = []string{"two commits"}, pushTo("topic", "main").Destinations
	f.want(more, gatekeeper.Ask)
}

func TestAYesToLeaveTheSandboxAnswersNoRule(t *testing.T) {
	f, leaves := withWidths(t), func(c *gatekeeper.Check) { c.Prompt, c.NoRuleAsks = true, true }
	if f.offered(line("lint; lint", prompted), "One hour, any allowed call") >= 0 {
		t.Error("it is offered where a rule of the program may ask")
	}
	f.pick(line("lint", leaves), "One hour, any allowed call")
	f.want(line("lint && lint", leaves), gatekeeper.Allowed)
	f.want(line("lint", prompted), gatekeeper.Ask)
	f.want(line("lint", leaves, asTester), gatekeeper.Ask)
	f.want(line("frob list", leaves), gatekeeper.Ask)
	f.want(line("frob list"), gatekeeper.Ask)
	f.want(line("frob burn x", leaves), approve.Denied)
}

func TestAWiderYesAnswersPresetsForServersAndBranches(t *testing.T) {
	f := start(t, "")
	for _, folder := range []string{project, "/blog"} {
		f.Sign(f.Team(folder, "version: 1\nteam: shop\nseats: {builder: {lab: a, launch: [claude], use: [everyday]}}"))
	}
	tool := func(name string, changes ...func(*gatekeeper.Check)) gatekeeper.Check {
		return act(grants.KindTool, "mcp__tracker__"+name, changes...)
	}
	f.pick(tool("create_issue"), "One hour, all projects")
	f.want(tool("create_issue", in("/blog")), gatekeeper.Allowed)
	f.pick(tool("update_issue"), "One hour, this server")
	f.want(tool("delete_issue"), gatekeeper.Allowed)
	f.want(tool("delete_issue", in("/blog")), gatekeeper.Ask)

	f.pick(pushTo("topic", "main"), "One hour, any but the default branch")
	f.want(pushTo("other", "main"), gatekeeper.Allowed)
	f.want(pushTo("main", "main"), gatekeeper.Ask)
}

func TestALastingYesReachesWorktreesOnlyWithPresets(t *testing.T) {
	f := start(t, "")
	for _, folder := range []string{project, "/blog"} {
		f.Sign(f.Team(folder, "version: 1\nteam: shop\nseats: {builder: {lab: a, launch: [claude], use: [everyday]}, tester: {lab: a, launch: [codex], mode: prompt}}"))
	}
	f.pick(line("frob list"), "One hour")
	f.want(line("frob list", inAWorktree), gatekeeper.Allowed)
	f.want(line("frob list", in("/blog")), gatekeeper.Ask)
	f.want(line("frob list", inAWorktree, asTester), gatekeeper.Ask)
	f.pick(line("frob list", asTester), "One hour")
	f.want(line("frob list", inAWorktree, asTester), gatekeeper.Ask)
}
