package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"example.com/assent/cmd/assent/internal/harness"
)

// workingDay has a commit, an uncommitted edit, notes, ignored data, build folders, a stash, branches and a worktree.
const workingDay = `
put() { mkdir -p "$(dirname "$1")"; printf '%s\n' "${2:-$1}" >"$1"; }
git init -q -b main
git config user.name a; git config user.email a@example.org
printf '%s\n' node_modules dist __pycache__ data '*.log' '.env' >.gitignore
for name in src/a.ts src/b.ts docs/guide.md build/make.sh .env.example; do put $name; done
git add -A; git commit -qm start
git branch merged
git checkout -qb lonely; git commit -q --allow-empty -m 'only here'; git checkout -q main
git commit -q --allow-empty -m 'not pushed'
git worktree add -q ../tidy -b tidy merged; git worktree add -q ../busy -b busy merged; put ../busy/draft.md
echo stashed >>src/b.ts; git stash -q
echo edit >>src/a.ts
for name in notes/idea.md notes/plan.md scratch.txt data/dev.sqlite .env node_modules/x/i.js dist/a.js src/__pycache__/m.pyc run.log build/.env; do put $name; done
ln -s data shortcut
`

func inShell(t *testing.T, w *harness.World, script string) {
	t.Helper()
	command := exec.CommandContext(t.Context(), "sh", "-ec", script)
	command.Dir, command.Env = w.Dir, []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}
	if out, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v: %s", script, err, out)
	}
}

// workingWorld agrees to a team with presets and more lists, in a project on a working day.
func workingWorld(t *testing.T, lists string) *harness.World {
	t.Helper()
	w := harness.Paired(t)
	w = w.In(filepath.Dir(w.Write("shop/assent.yaml",
		"version: 1\nteam: shop\nseats:\n  builder: {lab: anthropic, launch: [claude], mode: prompt, use: [everyday, node, python]"+lists+"}\n")))
	inShell(t, w, workingDay)
	w.Signed("agree")
	return w
}

// wantVerdicts takes lines of a verdict, a space and a command line.
func wantVerdicts(t *testing.T, w *harness.World, table string) {
	t.Helper()
	for line := range strings.Lines(strings.TrimSpace(table)) {
		want, command, _ := strings.Cut(strings.TrimSpace(line), " ")
		result := w.Run("explain", "--seat", "builder", "shell", strings.ReplaceAll(command, "⏎", "\n"))
		if got := map[int]string{0: "allow", 3: "refuse", 4: "ask"}[result.Code]; got != want {
			t.Errorf("%s: want %s, got %s", command, want, result)
		}
	}
}

func TestOnlyARealLossIsAsked(t *testing.T) {
	t.Parallel()
	wantVerdicts(t, workingWorld(t, ""), `
		ask git checkout -- .
		ask git checkout src/a.ts
		ask git checkout -f main
		ask git checkout HEAD -- '*.ts'
		ask git restore src
		ask cd src && git restore a.ts
		ask git -C src restore .
		ask git switch --discard-changes main
		ask git reset --hard
		ask git rm -f src/a.ts
		ask git clean -fd
		ask git clean -fdX
		ask git stash drop
		ask git stash clear
		ask git branch -D lonely
		ask git worktree remove --force ../busy
		ask git worktree remove --force busy
		allow git worktree remove ../tidy
		allow git -C ../tidy reset --hard
		allow git branch -D merged
		allow git checkout merged && git branch -D tidy
		allow git checkout -- src/b.ts
		allow git restore --staged src/a.ts
		allow git stash && git checkout merged
		allow git checkout -b topic
		allow git clean -nd
		allow git clean -fdx dist
		ask rm -rf notes
		ask rm -rf data
		ask rm -rf build
		ask git mv -f src/b.ts src/a.ts
		ask rm data/dev.sqlite
		ask rm -rf shortcut/
		ask rm src/a.ts
		ask rm -rf src
		ask rm notes/*
		ask rm notes/idea.md; rm notes/plan.md
		ask rm -rf "$OUT"
		ask ls | xargs rm
		ask npx rimraf data
		ask find . -name '*.sqlite' -delete
		ask find notes -type f -exec rm {} +
		ask find . -name '*.pyc' -o -type f -delete
		allow find . -name __pycache__ -type d -exec rm -rf {} +
		allow find . -name '*.pyc' -delete
		allow npx rimraf dist
		allow rm shortcut
		allow rm scratch.txt
		allow rm -r docs src/b.ts missing
		allow rm -rf node_modules && npm install
		allow npm test; rm -rf dist/* run.log
		allow d=$(mktemp -d) && cp src/a.ts "$d" && rm -rf "$d"
		allow echo 1 > t.py && python t.py && rm t.py
		ask cp .env.example .env
		ask mv scratch.txt data/dev.sqlite
		ask cp src/b.ts src/a.ts
		ask : > src/a.ts
		ask echo > data/dev.sqlite
		ask echo x | tee data/dev.sqlite
		ask truncate -s 0 data/dev.sqlite
		ask rsync -a --delete docs/ data/
		allow cp -n src/b.ts data/dev.sqlite
		allow cp -r docs/. data
		allow cp src/b.ts data/
		allow echo x >> data/dev.sqlite
		allow echo x > src/a.ts; echo y > scratch.txt; npm test > run.log
		allow sort src/a.ts > sorted && mv sorted src/a.ts
		allow mkdir old && mv notes old && mv scratch.txt old
		ask mv data dist/ && rm -rf dist
		ask mv data dist/ && rm -rf dist/*
		ask mv data fresh; rm -rf fresh
		ask d=$(mktemp -d) && mv data "$d" && rm -rf "$d"
		ask echo x >> src/b.ts && git restore src/b.ts
		ask git stash pop && git checkout -- src/b.ts
		ask git commit -am x && git branch -D merged`)
}

func TestAYesCoversTheListedLossAndUndoBringsItBack(t *testing.T) {
	t.Parallel()
	w := workingWorld(t, "")
	const line = "git restore . && rm -rf data"
	check := []string{"check", "--seat", "builder", "--no-wait", "shell", line}
	link := w.Run(check...).Exits(4).Link()
	ownerReads(t, w, link, "with a copy kept first", "src/a.ts (uncommitted edits)", "data/dev.sqlite (ignored by git)", "!src/b.ts", "!no copy kept")
	noError(t, w.Owner.Approve(link))
	w.Write("data/new.csv", "more\n")
	link = w.Run(check...).Exits(4).Link()
	ownerReads(t, w, link, "data/new.csv")
	noError(t, w.Owner.Approve(link))
	w.Run(check...).Exits(0)
	inShell(t, w, line+"; echo later >docs/guide.md; echo later >later.txt")

	w.Run("undo", "--yes").Exits(0).Says("before "+line, "data/dev.sqlite")
	inShell(t, w, "grep -q edit src/a.ts; grep -q more data/new.csv; grep -q later docs/guide.md; test -f later.txt")
	w.Run("undo", "--yes").Exits(0)
	inShell(t, w, "test ! -e data; grep -c edit src/a.ts | grep -q 0; test -f later.txt; test -f notes/idea.md")
}

func TestUndoBringsBackWhatGitHasClearedAway(t *testing.T) {
	t.Parallel()
	for line, c := range map[string]struct{ shown, isBack string }{
		"git branch -D lonely":      {"only here", "git log lonely | grep -q 'only here'"},
		"git reset --hard merged":   {"not pushed", "git log --branches | grep -q 'not pushed'; grep -q edit src/a.ts"},
		"git stash drop":            {"WIP on main", "git stash show -p | grep -q stashed"},
		"mv data dist; rm -rf dist": {"Do not count on a copy", "test -f data/dev.sqlite"},
	} {
		w := workingWorld(t, "")
		check := []string{"check", "--seat", "builder", "--no-wait", "shell", line}
		link := w.Run(check...).Exits(4).Link()
		ownerReads(t, w, link, c.shown, "!no copy kept")
		noError(t, w.Owner.Approve(link))
		w.Run(check...).Exits(0)
		inShell(t, w, line+"; git reflog expire --expire-unreachable=now --all; git gc -q --prune=now")
		w.Run("undo", "--yes").Exits(0)
		inShell(t, w, c.isBack+"; git fsck --no-dangling")
		w.Run("undo", "--list").Exits(0).Says("before " + line)
	}
}

func TestAnUntrackedFileGoesUnaskedOnlyWithACopy(t *testing.T) {
	t.Parallel()
	w := workingWorld(t, "")
	write := fmt.Sprintf(`{"file_path": %q, "content": "new"}`, filepath.Join(w.Dir, "scratch.txt"))
	sentCall{program: "claude", tool: "Write", input: write}.start(t, w).Wait().Exits(0)
	w.Write("scratch.txt", "new")
	w.Run("undo", "--yes").Exits(0).Says("before writing scratch.txt")
	inShell(t, w, "grep -q scratch.txt scratch.txt; truncate -s 101M large.bin")

	check := func(kind, target string) harness.Result {
		return w.Run("check", "--seat", "builder", "--no-wait", kind, target)
	}
	ownerReads(t, w, check("write", ".env").Exits(4).Link(), ".env (ignored by git)", "with a copy kept first")
	ownerReads(t, w, check("shell", "rm large.bin").Exits(4).Link(), "no copy kept", "larger than 100 MiB", "!with a copy kept")
	copies := filepath.Join(w.Home, "snapshots")
	noError(t, os.RemoveAll(copies))
	noError(t, os.WriteFile(copies, nil, 0o600))
	link := check("shell", "rm scratch.txt").Exits(4).Link()
	ownerReads(t, w, link, "no copy kept", "saving it failed")
	noError(t, w.Owner.Approve(link))
	check("shell", "rm scratch.txt").Exits(0)
}

func TestLookingRunsNothingOfTheRepositoryAndOrdinaryCallsNoGit(t *testing.T) {
	t.Parallel()
	w := workingWorld(t, "")
	inShell(t, w, `
		echo '* filter=spy' >.gitattributes; touch -d '1 hour ago' src/b.ts
		for key in filter.spy.clean filter.spy.process core.fsmonitor; do git config $key "touch $PWD/../ran; false"; done
		git config filter.spy.required true
		mkdir ../bin; printf '#!/bin/sh\ntouch %s/../git-ran\n' "$PWD" >../bin/git; chmod +x ../bin/git`)
	wantVerdicts(t, w, "allow git restore src/b.ts\nallow rm src/b.ts\nask rm -rf src")
	spied := w.With("PATH=" + filepath.Join(w.Dir, "../bin") + ":" + os.Getenv("PATH"))
	wantVerdicts(t, spied, "allow git checkout merged\nallow echo x > new.txt\nallow npm test")
	edit := fmt.Sprintf(`{"file_path": %q, "old_string": "s", "new_string": "t"}`, filepath.Join(w.Dir, "scratch.txt"))
	sentCall{program: "claude", tool: "Edit", input: edit}.start(t, spied).Wait().Exits(0)
	write := fmt.Sprintf(`{"file_path": %q, "content": "new"}`, filepath.Join(w.Dir, "docs/guide.md"))
	sentCall{program: "claude", tool: "Write", input: write}.start(t, spied).Wait().Exits(0)
	inShell(t, w, "test ! -e ../ran; test ! -e ../git-ran")
}

func TestAWriteOverUncommittedEditsKeepsACopy(t *testing.T) {
	t.Parallel()
	w := workingWorld(t, "")
	write := fmt.Sprintf(`{"file_path": %q, "content": "new"}`, filepath.Join(w.Dir, "src/a.ts"))
	sentCall{program: "claude", tool: "Write", input: write}.start(t, w).Wait().Exits(0)
	w.Write("src/a.ts", "new")
	w.Run("undo", "--yes").Exits(0).Says("before writing a.ts")
	inShell(t, w, "grep -q edit src/a.ts")
}

func TestAnArchiveIsJudgedByTheFilesThatItHolds(t *testing.T) {
	t.Parallel()
	w := workingWorld(t, "")
	inShell(t, w, "tar czf ../safe.tgz docs src/b.ts; tar cf ../data.tar data; git archive -o ../safe.zip HEAD docs; git archive -o ../all.zip HEAD")
	wantVerdicts(t, w, `
		allow tar xzf ../safe.tgz
		allow unzip -oq ../safe.zip
		allow tar -xf ../data.tar -C docs
		allow tar -xkf ../data.tar
		ask tar -xf ../data.tar
		ask unzip -o ../all.zip
		ask tar xzf ../safe.tgz --strip-components=1
		ask tar czf ../shop/safe.tgz data && tar xzf safe.tgz
		ask cat ../safe.tgz | tar xz`)
	ownerReads(t, w, w.Run("check", "--seat", "builder", "--no-wait", "shell", "unzip -o ../all.zip").Exits(4).Link(), "src/a.ts (uncommitted edits)", "!notes/idea.md")
}
