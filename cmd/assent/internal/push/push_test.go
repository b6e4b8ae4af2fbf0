package push

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"example.com/assent/grants"
)

// shop is on the branch topic. Its remotes are the folders origin.git and other.git beside it.
func shop(t *testing.T) (dir string) {
	t.Helper()
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	top, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	sh(t, top, `git init -q --bare origin.git; git init -q --bare other.git; git init -q -b main shop; cd shop; mkdir src
		git config user.name Dev; git config user.email dev@example.com
		git remote add origin ../origin.git; git remote add other ../other.git; git remote add web https://dev:hunter2secret@git.example/shop
		git commit -q --allow-empty -m Old; git push -qu origin main; git tag v1
		git checkout -q -b topic; git push -qu origin topic; git commit -q --allow-empty -m New; git branch side; git branch -qu origin/main side`)
	return filepath.Join(top, "shop")
}

func sh(t *testing.T, dir, script string) string {
	t.Helper()
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "GIT_ALLOW_PROTOCOL=file")
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatal(script, err, string(out))
	}
	return string(out)
}

func last(t *testing.T, dir, line string) (string, grants.Destination) {
	t.Helper()
	seen := grants.Observe(grants.Place{Root: dir}, os.DirFS("/"), grants.Action{Kind: grants.KindShell, Target: line, Dir: dir})
	texts, destinations := Describe(t.Context(), seen.Pushes())
	return texts[len(texts)-1], destinations[len(texts)-1]
}

func TestADestinationIsWhereGitReallyPushes(t *testing.T) {
	for _, line := range []string{
		"git push", "git push origin HEAD", "git push -uq other @", "git push origin refs/heads/topic", "git push origin HEAD:main",
		"git -C src push", "cd src && timeout 9 git push ../other.git topic", "git push --repo=other",
		"git -c push.default=upstream push origin side",
		"git -c push.default=upstream -c branch.side.pushRemote=other push other HEAD",
		"git -c remote.origin.push=refs/heads/topic:refs/heads/far push",
		"git -c 'remote.origin.push=refs/heads/*:refs/heads/dev/*' push origin topic",
		"git -c remote.origin.pushurl=../other.git push", "git -c remote.pushDefault=other push",
		"git -c url.../other.insteadOf=../origin push", "git -c url.../other.pushInsteadOf=../origin push origin topic",
		"git checkout -b x && git push -u origin x", "git switch -c x origin/main && git push other HEAD",
		"git add -A && git commit --allow-empty -m x && git push 2>&1 | tail -3",
		"git checkout main && git merge topic && git push",
	} {
		dir := shop(t)
		text, to := last(t, dir, line)
		if len(to.URLs) != 1 || len(to.Branches) != 1 || strings.Contains(text, "could not") {
			t.Errorf("%s: got %+v\n%s", line, to, text)
			continue
		}
		const list = "for r in origin other; do git -C ../$r.git for-each-ref --format=\"$r.git %(refname) %(objectname)\"; done"
		before := sh(t, dir, list)
		sh(t, dir, line)
		var moved []string
		for ref := range strings.Lines(sh(t, dir, list)) {
			if !strings.Contains(before, ref) {
				moved = append(moved, ref[:strings.LastIndexByte(ref, ' ')])
			}
		}
		if want := filepath.Base(to.URLs[0]) + " refs/heads/" + to.Branches[0]; strings.Join(moved, ", ") != want {
			t.Errorf("%s: git moved %q, and the destination is %s", line, moved, want)
		}
	}
}

func TestWhatIsMoreThanAPlainPushHasNoDestination(t *testing.T) {
	dir := shop(t)
	for _, line := range []string{
		"git push -f", "git push -uf origin topic", "git push --force-w", "git push origin +topic", "git push origin :topic", "git push -d origin topic",
		"git push --tags", "git push --follow-tags", "git push origin v1", "git push origin HEAD:v1", "git push origin tag v1", "git push --mirror", "git push --all",
		"git push --prune", "git push --receive-pack=x", "git push --exec x", "git push --no-verify", "git push -o merge", "git push origin HEAD:heads/main",
		"git push origin 'refs/heads/*'", "git push origin HEAD:refs/for/main", "git push nowhere", "git push origin $B",
		"git -c push.default=matching push", "git -c push.followTags push", "git -c remote.origin.mirror=true push", "git -c remote.origin.push=+HEAD push",
		"git -c core.sshCommand=x push", "git --git-dir=x push", "GIT_DIR=x git push", "export A=1; git push", "sudo git push", "ssh host git push",
		"git checkout main; git push", "git checkout main || git push", "(git checkout main); git push", "git checkout - && git push", "git checkout src && git push",
		"git push & git checkout main", "while true; do git push; git checkout main; done", "git branch -m main && git push", "git rebase topic main && git push",
		"git remote set-url origin ../other.git && git push", "git config push.default upstream && git push origin side", "echo x >> .git/config; git push",
		"./switch.sh && git push", "git push -u other topic && git push", "git checkout -b x other/main && git push", "trap 'git push' EXIT; git checkout main",
	} {
		if _, to := last(t, dir, line); len(to.URLs)+len(to.Branches) > 0 {
			t.Errorf("%s: got %+v", line, to)
		}
	}
}

func TestDescribe(t *testing.T) {
	dir := shop(t)
	for line, want := range map[string]string{
		"git push":                      `^Remote: origin \(.*/origin.git\)\nBranch: topic\nCommits: 1\n[0-9a-f]{12} New\n$`,
		"git push web":                  `^Remote: web \(https://git.example/shop\)\n`,
		"git push -u origin +HEAD:main": `Branch: main\nCommits: 1\n`,
		"git push -f origin main:topic side:main": `Commits for topic: none.*set to [0-9a-f]{12}\nCommits for main: 1\n`,
		"git push --tags":                         `Commits: none.*\n.*\n[0-9a-f]{12} v1\n$`,
		"git push origin main":                    `Branch: main\nCommits: none`,
		"git push origin --delete topic":          `Branch: topic \(deleted\)\n$`,
		"git push --all ../other.git":             `^Remote: ../other.git .*\nBranch: every branch\nCommits: 2\n`,
		"git push origin missing":                 `Branch: missing\n.*no branch, tag or commit missing yet\n$`,
		"git checkout main; git push":             `may go elsewhere`,

		"git checkout -b x && git push -u origin x": `Branch: x\nCommits: 1\n[0-9a-f]{12} New\n$`,
	} {
		if got, _ := last(t, dir, line); !regexp.MustCompile(want).MatchString(got) || strings.Contains(got, "hunter2") {
			t.Errorf("%s:\n%s\nwant %s", line, got, want)
		}
	}
}
