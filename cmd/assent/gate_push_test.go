package main

import (
	"os/exec"
	"testing"

	"example.com/assent/cmd/assent/internal/harness"
)

// pushWorld is on the branch topic, which the remote has, two commits ahead of main.
func pushWorld(t *testing.T, rules string) (w *harness.World, sh func(script string), check func(line string) harness.Result) {
	t.Helper()
	w = harness.Paired(t)
	sh = func(script string) {
		t.Helper()
		cmd := exec.Command("sh", "-ec", script)
		cmd.Dir, cmd.Env = w.Dir, w.Command().Env
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatal(script, err, string(out))
		}
	}
	sh(`git init -q -b main; git init -q --bare .git/far.git; git remote add origin .git/far.git
		git config user.name Dev; git config user.email dev@example.com
		git commit -q --allow-empty -m Base; git push -qu origin main; git checkout -qb topic
		git commit -q --allow-empty -m Tested; git commit -q --allow-empty -m Untested; git push -qu origin topic
		git config alias.p push; git config alias.up 'p -u origin'; git config alias.pf 'push --force'
		git config alias.send '!git push origin HEAD'; git config alias.lg 'log --oneline'`)
	w.Write("assent.yaml", "version: 1\nteam: shop\nseats:\n  builder:\n    lab: anthropic\n    launch: [claude]\n"+rules)
	w.Signed("agree")
	return w, sh, func(line string) harness.Result {
		return w.Run("check", "--seat", "builder", "--no-wait", "shell", line)
	}
}

func TestALastingYesToAnAliasCoversOneBranch(t *testing.T) {
	t.Parallel()
	for _, rules := range []string{"", "    ask: {shell: [\"git push *\"]}\n"} {
		w, sh, check := pushWorld(t, rules)
		link := check("git p").Exits(4).Link()
		ownerReads(t, w, link, "Branch: topic")
		noError(t, w.Owner.Approve(link, "Until revoked"))
		for _, line := range []string{"git p", "git up topic", "git push"} {
			check(line).Yes()
		}
		for _, line := range []string{"git p origin main", "git p -f"} {
			check(line).Exits(4)
		}
		for _, line := range []string{"git pf", "git send"} {
			ownerReads(t, w, check(line).Exits(4).Link(), "No lasting choice")
		}
		sh("git checkout -q main")
		check("git p").Exits(4)

		noError(t, w.Owner.Approve(check("git lg").Exits(4).Link(), "Until revoked"))
		check("git lg -3").Yes()
		sh("git config alias.lg '!git push'")
		check("git lg").Exits(4)
	}
}

func TestADenyRuleSeesThroughAnAlias(t *testing.T) {
	t.Parallel()
	_, _, check := pushWorld(t, "    allow: {shell: [\"git *\"]}\n    deny: {shell: [\"git push --force *\"]}\n")
	check("git pf").Refused("denied")
	check("git p").Yes()
}

func TestOnceBindsWhatAPushSetsTheBranchTo(t *testing.T) {
	t.Parallel()
	w, sh, check := pushWorld(t, "")
	sh("git reset -q --hard HEAD~")
	link := check("git push origin HEAD:main").Exits(4).Link()
	ownerReads(t, w, link, "Tested", "!Untested")
	noError(t, w.Owner.Approve(link))
	ownerReads(t, w, check("git push -f").Exits(4).Link(), "would lose", "Untested")
	sh("git reset -q --hard origin/topic")
	check("git push origin HEAD:main").Exits(4)
}
