package grants

import "testing"

func TestASealedSandboxSparesOnlyTheQuestionsThatItAnswers(t *testing.T) {
	const sealed = "network: [], env: [ANTHROPIC_API_KEY]"
	judge := func(keys, line string, contained bool) Outcome {
		policy := parsed(t, "version: 1\nteam: shop\nseats:\n  builder: {lab: anthropic, launch: [claude], mode: allow, use: [everyday, node], "+keys+"}\n")
		return NewGate(policy).Judge("builder", observed(t, shopRoot, KindShell, line), Situation{Contained: contained}).Outcome
	}
	for _, line := range []string{"pkill node", "killall -9 vite", "sudo apt-get install jq", "npm i -g tsx", "systemctl restart nginx", "env", "echo $API_KEY"} {
		if got := judge(sealed, line, true); got != Allow {
			t.Errorf("%s: got %s", line, got)
		}
		if judge(sealed, line, false) != Ask || judge("env: []", line, true) != Ask || judge(sealed+", paths: {read: [/run/docker.sock]}", line, true) != Ask {
			t.Errorf("%s is not asked where it could reach beyond a sandbox", line)
		}
	}
	for _, line := range []string{
		"sudo rm -rf data", "sudo git push", "pkill node; git reset --hard", "npx prisma migrate reset", "gh auth token", "source .env; env", "cat .env", "echo >CLAUDE.md",
	} {
		if got := judge(sealed, line, true); got != Ask {
			t.Errorf("%s: got %s", line, got)
		}
	}
	if judge("network: [], env: [DATABASE_URL]", "env", true) != Ask || judge(sealed+", ask: {shell: [\"pkill *\"]}", "pkill node", true) != Ask {
		t.Error("the seat's own variables or rules were passed over")
	}
}

func TestWhatASandboxStopsIsRefusedAndNotAsked(t *testing.T) {
	gate := NewGate(parsed(t, teamWith(ModeAllow, "use: [everyday]")))
	for line, want := range map[string]Outcome{"cat .env": Refuse, "echo >>.env": Refuse, "echo >>.git/config": Refuse, "grep -c KEY .env": Allow, "cat .git/config": Allow, "cat .env.local": Ask} {
		seen := observed(t, shopRoot, KindShell, line)
		seen.Sandbox = map[string]string{shopRoot + "/.env": SandboxMasks, shopRoot + "/.git/config": SandboxProtects}
		if got := gate.Judge("builder", seen, Situation{Contained: true}); got.Outcome != want {
			t.Errorf("%s: got %s (%s), want %s", line, got.Outcome, got.Message, want)
		}
		if got := gate.Judge("builder", seen, Situation{}); got.Outcome == Refuse {
			t.Errorf("%s: outside a sandbox: %s", line, got.Message)
		}
	}
}

func TestASealedSandboxSparesNothingThatActsThroughAnotherProgram(t *testing.T) {
	gate := NewGate(parsed(t, "version: 1\nteam: shop\nseats:\n  builder: {lab: anthropic, launch: [claude], mode: allow, use: [everyday, node, python], network: [\"localhost:2375\"]}\n"))
	for _, line := range []string{
		"docker rm -f $(docker ps -q)", "docker run --privileged a", "podman exec --privileged db dropdb shop", "pkexec rm -rf data",
		"pm2 deploy production", "pm2 start 'dropdb shop'", "echo dropdb shop | at now", "systemctl -H prod restart app", "systemctl --host=prod stop app",
		"uv run --system alembic downgrade base", "composer global exec phinx rollback", "gh extension exec a", "dart pub global run a",
	} {
		if got := gate.Judge("builder", observed(t, shopRoot, KindShell, line), Situation{Contained: true}); got.Outcome != Ask {
			t.Errorf("%s: got %s", line, got.Outcome)
		}
	}
}
