package gate

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"example.com/assent/grants"
)

func TestDescribePush(t *testing.T) {
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	dir := t.TempDir()
	setup := exec.Command("sh", "-ec", `git init -q -b main; git config user.name Dev; git config user.email dev@example.com
		git remote add origin https://dev:hunter2secret@git.example/shop; git commit -q --allow-empty -m Old
		git update-ref refs/remotes/origin/main HEAD; git checkout -q -b topic; git commit -q --allow-empty -m New`)
	setup.Dir = dir
	if out, err := setup.CombinedOutput(); err != nil {
		t.Fatal(err, string(out))
	}
	for args, want := range map[string]string{
		"":                      `^Remote: origin \(.*git.example/shop\)\nBranch: topic\nCommits: 1\n[0-9a-f]{12} New\n$`,
		"-u origin +HEAD:main":  `Branch: main\nCommits: 1\n`,
		"origin main":           `Branch: main\nCommits: none`,
		"origin --delete topic": `Branch: topic \(deleted\)\n$`,
		"--all ../other":        `^Remote: ../other\nBranch: every branch\nCommits: 2\n`,
		"origin missing":        `Branch: missing\nWhat it sends could not be listed`,
	} {
		got := describePush(t.Context(), grants.Push{Dir: dir, Args: strings.Fields(args)})
		if !regexp.MustCompile(want).MatchString(got) || strings.Contains(got, "hunter2") {
			t.Errorf("git push %s:\n%s\nwant %s", args, got, want)
		}
	}
}
