package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"example.com/assent/cmd/assent/internal/harness"
)

const teamWithRights = `version: 1
team: shop
envelope: {seats: 7}
seats:
  hand: &hand {lab: a, launch: [sh], from: [AGENTS.md], allow: {shell: ["go test *"]}}
  lead: {lab: a, launch: [sh], may: [all]}
  chief: &chief {lab: a, launch: [sh], may: [grant]}
  peer: *chief
  rival: {lab: b, launch: [sh], may: [grant]}
`

func worldWithRights(t *testing.T, more string) *harness.World {
	t.Parallel()
	w := harness.Paired(t)
	w.Write("AGENTS.md", "Be careful.\n")
	w.Write("assent.yaml", teamWithRights+more)
	w.Signed("agree").Says("chief becomes a second owner", "Second owners chief, peer, rival")
	return w
}

// goesToOwner expects that asking opens a request, and puts nothing in force.
func goesToOwner(w *harness.World, why string, file ...string) harness.Result {
	asked := w.Run(append([]string{"agree", "--no-wait"}, file...)...).Exits(4).Says(why)
	w.Run(append([]string{"verify"}, file...)...).Exits(3)
	return asked
}

func TestASeatAgreesToACopyAndNothingElse(t *testing.T) {
	w := worldWithRights(t, "")
	lead, withCopy := w.Seat("lead"), teamWithRights+"  two: *hand\n"
	w.Write("assent.yaml", withCopy)
	goesToOwner(w, "A program on")
	goesToOwner(w.Seat("hand"), "hand holds neither agree nor grant")
	w.Write("AGENTS.md", "Be bold.\n")
	goesToOwner(lead, "a file that seats start from has changed")
	w.Write("AGENTS.md", "Be careful.\n")

	lead.Run("agree", "--json").Yes().Says(`"right":"agree"`, `"status":"allowed"`)
	w.Kill()
	w.Serve()
	w.Run("verify").Yes().Says("the seat lead")
	w.Run("status").Yes().Says("under a right signed by Ada", "second owner")
	if line := w.Owner.Overview().History[0]; line.How != "told" || !strings.HasPrefix(line.By, "Agent lead in shop") {
		t.Errorf("recorded as %+v", line)
	}
	trust, receipt := w.Write("trust.json", w.Run("trust", "export").Yes().Stdout), w.Write("receipt.json", w.Run("receipt", "show", "assent.yaml").Yes().Stdout)
	w.Run("receipt", "verify", receipt, "--trust", trust, "--file", "assent.yaml").Refused("unsigned")

	// What a seat added is never signed unseen.
	w.Write("assent.yaml", withCopy+"wrappers: [nice]\n")
	link := goesToOwner(w.Seat("lead"), "may only add a copy").Link()
	if text := w.Owner.Text(link); !strings.Contains(text, "the new agent two") || !strings.Contains(text, "could not agree to this by itself") {
		t.Errorf("the owner reads:\n%s", text)
	}
	w.Write("assent.yaml", withCopy)
	w.Run("revoke", "assent.yaml").Yes()
	w.Run("verify").Refused("revoked")
}

func TestASeatStopsOnlyItsOwnTeamAndCannotResumeIt(t *testing.T) {
	w := worldWithRights(t, "")
	w.Write("../mall/assent.yaml", "version: 1\nteam: mall\nseats: {a: {lab: a, launch: sh}}")
	w.Signed("agree", "../mall/assent.yaml")
	hand, lead, chief := w.Seat("hand"), w.Seat("lead"), w.Seat("chief")
	hand.Run("stop").Refused("not_listed")
	hand.Run("revoke", "assent.yaml").Refused("not_listed")
	lead.Run("stop", "mall").Refused("denied")
	lead.Run("stop", "--all").Refused("denied")
	lead.Run("revoke", "../mall/assent.yaml").Refused("denied")
	w.Write("../mall/assent.yaml", "version: 1\nteam: mall\nseats: {a: {lab: a, launch: sh, mode: allow}}")
	// A request would show the seat how the other team's agreement differs.
	chief.Run("agree", "--no-wait", "../mall/assent.yaml").Refused("denied").Says("another team's project")
	lead.Run("stop").Yes()
	chief.Run("agree").Refused("stopped")
	w.Run("verify").Refused("stopped")
}

func TestASecondOwnerChangesSeatsButNotTheEnvelope(t *testing.T) {
	w := worldWithRights(t, "")
	chief := w.Seat("chief")
	w.Write("assent.yaml", strings.Replace(teamWithRights, "seats: 7", "seats: 8", 1))
	goesToOwner(chief, "cannot change the team's limits")
	for _, rule := range []string{"make *", "go *"} {
		w.Write("assent.yaml", strings.Replace(teamWithRights, "go test *", rule, 1))
		chief.Run("agree").Yes().Says("changed by a second owner")
	}
	w.Run("verify").Yes().Says("the seat chief")
	chief.Run("pair", "--no-wait").Refused("denied")

	// An owner who takes the right away also replaces what came through it.
	w.Write("assent.yaml", strings.Replace(teamWithRights, ", may: [grant]", "", 1))
	w.Signed("agree").Says("chief may no longer grant", "replaces what seats agreed to")
	w.Write("assent.yaml", teamWithRights)
	goesToOwner(chief, "holds neither")
}

func TestAProposalCountsOnceAnotherLabConfirms(t *testing.T) {
	const confirm = "confirm: other-lab\n"
	w := worldWithRights(t, confirm)
	chief, rival := w.Seat("chief"), w.Seat("rival")
	propose := func(rule string) string {
		w.Write("assent.yaml", strings.Replace(teamWithRights, "go test *", rule, 1)+confirm)
		return chief.Run("agree", "--json", "--reason", "only a typo").Exits(4).JSON()["id"].(string)
	}
	replaced, id := propose("make *"), propose("git push *")
	w.Run("verify").Refused("changed")
	if shown := rival.Run("confirm").Yes().Says("hand may now run git push without asking", id[:12]); strings.Contains(shown.Stderr, "typo") {
		t.Errorf("the proposer's own account is shown:\n%s", shown)
	}
	for _, seat := range []*harness.World{chief, w.Seat("peer"), w.Seat("lead")} {
		seat.Run("confirm", id).Refused("unsigned").Says("cannot confirm")
	}
	w.Run("confirm", id).Refused("denied")
	rival.Run("confirm", replaced).Refused("stale")
	rival.Run("confirm", id).Yes().Says("second owners chief and rival")
	rival.Run("confirm", id).Refused("stale")
	w.Kill()
	w.Serve()
	w.Run("verify").Yes()
}

func TestCreateStaysUnderItsCeilingsAndEndsWithItsRight(t *testing.T) {
	w := worldWithRights(t, "")
	hand := w.Seat("hand")
	project := func(name, keys string) string {
		return w.Write("../"+name+"/assent.yaml", "version: 1\nteam: new\nenvelope: {seats: 2}\nseats: {a: {lab: a, launch: [sh]"+keys+"}}\n")
	}
	one := project("new/one", "")
	goesToOwner(hand, "no right to create", one)
	hand.Run("allow-create", "hand", "--under", "/").Refused("denied")
	w.Run("allow-create", "hand").Exits(2)
	right := w.Signed("allow-create", "hand", "--under", "../new", "--teams", "2", "--json").JSON()["statement"].(string)

	goesToOwner(w.Seat("chief"), "no right to create", one)
	goesToOwner(hand, "only under", project("elsewhere", ""))
	goesToOwner(hand, "do not let a hold grant", project("new/two", ", may: [grant]"))
	hand.Run("agree", one).Yes().Says("under its right create")
	w.Run("verify", one).Yes().Says("the seat hand")
	goesToOwner(w.In(filepath.Dir(one)).Seat("a"), "no right to create", project("new/two", ""))

	// Widening the holder later does not raise what it may create.
	w.Write("assent.yaml", strings.Replace(teamWithRights, "from:", "mode: allow, from:", 1))
	w.Seat("chief").Run("agree").Yes()
	goesToOwner(hand, "more than hand", project("new/two", ", mode: allow"))
	two := project("new/two", "")
	hand.Run("agree", two).Yes()
	goesToOwner(hand, "all 2 teams", project("new/three", ""))
	goesToOwner(hand, "only a project's first agreement", project("new/two", ", mode: read-only"))

	w.Run("revoke", right).Yes()
	w.Run("verify", one).Refused("revoked")
	goesToOwner(hand, "no longer holds", project("new/four", ""))
	w.Run("verify").Yes()
}

// In the manual's example, a line after a command is a part of its output.
func TestTheWorkedExampleOfAgentsRights(t *testing.T) {
	t.Parallel()
	page, err := os.ReadFile("../../docs/agent-rights.md")
	if err != nil {
		t.Fatal(err)
	}
	block := func(language string) string {
		_, rest, found := strings.Cut(string(page), "```"+language+"\n")
		if !found {
			t.Fatalf("the page has no %s block", language)
		}
		text, _, _ := strings.Cut(rest, "```")
		return text
	}
	w := harness.Paired(t)
	w.Write("assent.yaml", block("yaml"))
	worlds := map[string]*harness.World{"owner": w}
	var last harness.Result
	for line := range strings.Lines(block("console")) {
		who, command, isCommand := strings.Cut(strings.TrimSpace(line), "$ ")
		switch {
		case !isCommand:
			last.Says(who)
		case who == "owner" && command == "assent agree":
			last = w.Signed("agree")
		default:
			if worlds[who] == nil {
				worlds[who] = w.Seat(who)
			}
			shell := exec.Command("sh", "-c", command)
			shell.Dir, shell.Env = w.Dir, worlds[who].Env
			last = harness.Launch(t, shell).Wait()
		}
	}
}

func TestASeatsAgreementDoesNotRenewTheEnvelope(t *testing.T) {
	t.Parallel()
	w, team := harness.Paired(t), strings.Replace(teamWithRights, "seats: 7", "unattended: 3s", 1)
	w.Write("AGENTS.md", "")
	w.Write("assent.yaml", team)
	w.Signed("agree")
	chief := w.Seat("chief")
	explain := func() harness.Result { return w.Run("explain", "--seat", "hand", "shell", "go test") }
	harness.Eventually(t, "the envelope runs out", func() bool { return explain().Code != 0 })
	w.Write("assent.yaml", team+"  two: *hand\n")
	chief.Run("agree").Yes()
	explain().Exits(4)
}

func TestASeatStartsOthersOnlyByItsRights(t *testing.T) {
	t.Parallel()
	const seat = "{lab: a, launch: [echo, started], contain: false"
	w := harness.Paired(t)
	w.Write("assent.yaml", "version: 1\nteam: shop\nseats:\n  hand: "+seat+"}\n  lead: "+seat+", may: [run]}\n")
	w.Signed("agree")
	hand, lead := w.Seat("hand"), w.Seat("lead")
	hand.Run("run", "lead").Refused("not_listed")
	lead.Run("run", "hand").Yes().Says("started")

	create := func(name string, flags ...string) *harness.World {
		w.Signed(append([]string{"allow-create", "hand", "--under", w.Root}, flags...)...)
		inside := hand.In(filepath.Dir(w.Write("../"+name+"/assent.yaml", "version: 1\nteam: "+name+"\nseats:\n  a: "+seat+"}\n")))
		inside.Run("agree").Yes()
		return inside
	}
	create("one").Run("run", "a").Refused("not_listed")
	two := create("two", "--start")
	two.Run("run", "a").Yes().Says("started")
	lead.In(two.Dir).Run("run", "a").Refused("not_listed")
	w.Run("status").Yes().Says(two.Dir + " on ")
}

func TestADecisionRuleBindsASecondOwner(t *testing.T) {
	const rule = "decisions: {grant: {decider: owner}}\n"
	w := worldWithRights(t, rule)
	chief := w.Seat("chief")
	w.Write("assent.yaml", teamWithRights+rule+"wrappers: [nice]\n")
	goesToOwner(chief, "asks for a decision")
	w.Write("AGENTS.md", "Be bold.\n")
	goesToOwner(chief, "covers the team file alone")
}
func TestTheOwnerIsToldOfASeatsAgreement(t *testing.T) {
	w := worldWithRights(t, "")
	webhook := listening(t, w, "webhook")
	w.Write("assent.yaml", teamWithRights+"  two: *hand\n")
	w.Seat("lead").Run("agree").Yes()
	if message := webhook.gets("Change the team shop"); !strings.Contains(message, "Agent lead in shop") {
		t.Errorf("the owner is told: %s", message)
	}
}

func TestRevokingTheRightEndsWhatCameThroughIt(t *testing.T) {
	w := worldWithRights(t, "")
	signed := w.Run("agree", "--json").Yes().JSON()["statement"].(string)
	w.Write("assent.yaml", teamWithRights+"  two: *hand\n")
	w.Seat("lead").Run("agree").Yes()
	two := w.Seat("two")
	two.Run("check", "shell", "go test").Yes()
	w.Run("revoke", signed).Yes()
	two.Run("check", "shell", "go test").Refused("revoked")
	w.Run("verify").Refused("revoked")
}
