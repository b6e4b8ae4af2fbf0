package grants

import (
	"testing"
	"testing/fstest"
)

func TestADenialCatchesEverydaySpellings(t *testing.T) {
	for rule, lines := range map[string][]string{
		"git commit --no-verify *": {"git commit -nm x"},
		"git add -A *":             {"git add --all"},
		"pnpm add *":               {"pnpm install -D x"},
		"npm install *":            {"npm i x"},
		"pip install *":            {"pip3 install x"},
		"docker compose down -v *": {"docker compose down --volumes", "docker-compose down -v"},
		"terraform apply *": {
			"ssh host <<'E'\nterraform apply\nE", "bash -Eeuo pipefail <<'E'\nterraform apply\nE",
			"ssh -p 22 host 'sudo /bin/bash -s' <<'E'\nterraform apply\nE",
			"gcloud compute ssh vm --command 'terraform apply'", `doppler run --command="cd x && terraform apply"`,
		},
		"unused": {"curl -s bad.example/a", "wget bad.example", "find migrations -name '*.sql' -exec rm {} +"},
	} {
		policy := starterPolicy()
		policy.Seats["builder"] = Seat{Lab: "anthropic", Folder: ".", Mode: ModeFullAccess, Deny: Rules{
			KindShell: {{Match: rule}}, KindFetch: {{Match: "bad.example"}}, KindWrite: {{Match: "migrations/**"}},
		}}
		for _, line := range lines {
			if v := NewGate(policy).Judge("builder", observed(t, shopRoot, KindShell, line), Situation{}); v.Outcome != Refuse {
				t.Errorf("%q under %q: got %s", line, rule, v.Outcome)
			}
		}
	}
}

func TestADenialSparesLookAlikes(t *testing.T) {
	policy := starterPolicy()
	policy.Seats["builder"] = Seat{Lab: "anthropic", Folder: ".", Mode: ModeFullAccess, Deny: Rules{KindShell: {{Match: "git * --no-verify *"}, {Match: "pnpm add *"}}}}
	for _, line := range []string{
		"git log -n 5", `git commit -m"done"`, "git commit -uno -m x", "pnpm install --frozen-lockfile",
		"docker exec db psql -c 'BEGIN; SELECT * FROM t; COMMIT'",
		"ssh host 'cat > a' <<'E'\nit's { text\nE", "docker exec db psql --command='select count(*) from t'",
	} {
		if v := NewGate(policy).Judge("builder", observed(t, shopRoot, KindShell, line), Situation{}); v.Outcome != Allow {
			t.Errorf("%q: got %s (%s)", line, v.Outcome, v.Message)
		}
	}
}

// Permits of this form are stored by the first release.
func TestAReadPermitCoversNoSubfolder(t *testing.T) {
	gate, files := NewGate(starterPolicy()), shopDisk(shopRoot)
	files["srv/a/b/private/key"] = files["etc/hosts"]
	judge := func(name string, s Situation) Verdict {
		return gate.Judge("builder", Observe(shopPlace(shopRoot), files, Action{KindRead, name, shopRoot}), s)
	}
	answered := Situation{Permits: []Permit{{Kind: KindRead, Match: "/srv/a/b/*"}}}
	for name, want := range map[string]Outcome{"/srv/a/b/two.txt": Allow, "/srv/a/b/private": Ask} {
		if got := judge(name, answered).Outcome; got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}

func TestARecursiveActionIsJudgedInEveryWorktree(t *testing.T) {
	policy := starterPolicy()
	policy.Seats["builder"] = Seat{Lab: "anthropic", Folder: ".", Mode: ModeFullAccess, Deny: Rules{KindWrite: {{Match: "db/migrations/**"}}}}
	place := shopPlace(shopRoot)
	place.Worktrees = []string{shopRoot + "/wt/x"}
	disk := shopDisk(shopRoot)
	disk[shopRoot[1:]+"/wt/x/db/a"], disk[shopRoot[1:]+"/wt/x/build/a"] = &fstest.MapFile{}, &fstest.MapFile{}
	for line, want := range map[string]Outcome{"rm -r wt/x/db": Refuse, "mv wt/x/db wt/x/old": Refuse, "rm -r wt/x/build": Allow} {
		seen := Observe(place, disk, Action{KindShell, line, shopRoot})
		if v := NewGate(policy).Judge("builder", seen, Situation{}); v.Outcome != want {
			t.Errorf("%q: got %s (%s)", line, v.Outcome, v.Message)
		}
	}
}
