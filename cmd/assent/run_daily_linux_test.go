package main

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"example.com/assent/cmd/assent/internal/seattest"
)

func TestContainedSeatChecksOutOtherInstructions(t *testing.T) {
	if ranAsUser(t) {
		return
	}
	w := newContainedWorkshop(t)
	w.shell(`git checkout -qb other; echo Other. >docs/AGENTS.md; echo '# other' >>assent.yaml; git commit -qam other
		git checkout -qb without; git rm -q docs/AGENTS.md; git commit -qm without; git checkout -q main`)
	w.start("builder", `set -e; git checkout -q other; cat docs/AGENTS.md; test -z "$(git status -s)"
		if echo >>docs/AGENTS.md || rm assent.yaml; then exit 9; fi
		git switch -q without; test ! -e docs/AGENTS.md; git -C docs switch -q main; cat docs/AGENTS.md`).Wait().Yes().Says("Other.\n", "Be careful.\n")
	w.start("builder", "git checkout -q nowhere").Wait().Exits(1)
	w.start("builder", "git merge -q other").Wait().Yes()
	w.start("builder", "true").Wait().Refused("changed")
}

func TestContainedSeatMakesASignedEditOfAFromFile(t *testing.T) {
	if ranAsUser(t) {
		return
	}
	w := newContainedWorkshop(t)
	const hook = `hook() { echo '{"hook_event_name":"PreToolUse","session_id":"s","cwd":"'$PWD'","tool_name":"'$1'","tool_input":'"$2}" | assent hook claude; }; set -e; `
	const closes = "; while test -w docs/AGENTS.md; do sleep 0.02; done"
	edit := func(old, text string) string {
		return `; hook Edit '{"file_path":"docs/AGENTS.md","old_string":"` + old + `","new_string":"` + text + `"}'; sed -i s/` + old + "/" + text + "/ docs/AGENTS.md; echo made " + text + " >&2"
	}
	seat := w.start("builder", hook+"echo made careful >&2"+edit("careful", "quick")+edit("quick", "brief")+closes+edit("brief", "kind")+closes)
	for _, step := range [][2]string{{"careful", "quick"}, {"quick", "brief"}, {"brief", "kind"}} {
		words := strings.Fields(seat.Await(`(?s)made ` + step[0] + `.*?signature: \S+\n`))
		link := words[len(words)-1]
		expectShown(t, w.Owner.Text(link), "agree to the team shop", "-Be "+step[0]+".\n+Be "+step[1]+".")
		seattest.Must(t, w.Owner.Approve(link))
	}
	seat.Wait().Yes()
	w.start("builder", "cat docs/AGENTS.md").Wait().Yes().Says("Be kind.")

	// Any other text than the signed one starts no run.
	seat = w.start("builder", hook+"true"+strings.Replace(edit("kind", "fair"), "/fair/", "/unread/", 1))
	seattest.Must(t, w.Owner.Approve(seat.Link()))
	seat.Wait().Yes()
	w.start("builder", "true").Wait().Refused("changed")
	w.Write("docs/AGENTS.md", "Be fair.\n")

	seat = w.start("builder", hook+`hook Write '{"file_path":".claude/commands/new.md","content":"x"}'; test ! -w docs/AGENTS.md
		hook Bash '{"command":"echo more >>docs/AGENTS.md"}'; echo more >>docs/AGENTS.md`+closes)
	expectShown(t, w.Owner.Text(seat.Link(), "Once"), "echo more", "!agree to the team")
	seattest.Must(t, w.Owner.Approve(seat.Link(), "Once"))
	seat.Wait().Yes().Says("read-only in the sandbox")
	w.start("builder", "true").Wait().Refused("changed")
}

func TestContainedSeatsGitPassesOverSettings(t *testing.T) {
	if ranAsUser(t) {
		return
	}
	w := newContainedWorkshop(t)
	w.shell(`mkdir -p .claude .husky; echo {} | tee .claude/settings.json .claude/old.md .mcp.json .husky/h local.conf; git config core.hooksPath .husky
		git add -A; git commit -qm settings; git checkout -qb other; mkdir -p .codex '.claude/my skills'; git rm -q .claude/old.md
		echo '{ }' | tee .claude/settings.json .mcp.json .husky/h .codex/config.toml '.claude/my skills/new.md' code; git add -A; git commit -qm other
		git checkout -q main; git update-index --skip-worktree local.conf; echo mine >local.conf`)
	const clean = `clean() { git add -A; test -z "$(git status -s)"; git diff --quiet HEAD; }; set -e; `
	result := w.start("builder", clean+`git checkout -q other; test -e code; clean; git switch -q main; test ! -e code; clean`).Wait().Yes().Says("keeps its version of")
	if strings.Contains(result.Stderr, "git restore") {
		t.Errorf("the owner has nothing to do, and is told: %s", result.Stderr)
	}
	for _, command := range []string{"merge -q --no-edit", "rebase -q", "pull -q --rebase .", "cherry-pick", "reset -q --hard"} {
		w.start("builder", clean+`git checkout -qb work; echo a >a; git add .; git commit -qm a; git `+command+` other; test -e code; clean
			echo b >>code; git stash -qu; git stash pop -q; git commit -qam b; ! touch .claude/new`).Wait().Yes().Says(`another version of ".claude/my skills/new.md"`)
		w.start("builder", clean+"clean").Wait().Yes()
		const want = "{}\n{}\n{}\nmine\nS local.conf\n D .codex/config.toml\n M .mcp.json"
		if got := w.shell(`cat .claude/settings.json .mcp.json .husky/h local.conf; git ls-files -t | grep ^S; git status -s .codex .mcp.json
			git diff other HEAD -- .claude .codex .husky .mcp.json; test ! -e .git/info/sparse-checkout; git checkout -qf main; git branch -qD work`); got != want {
			t.Errorf("after git %s, the owner finds:\n%s", command, got)
		}
	}
}

func TestContainedSeatsGitPassesOverWhatItCannotRead(t *testing.T) {
	if ranAsUser(t) {
		return
	}
	w := newContainedWorkshop(t)
	w.Write("assent.yaml", workshopTeam+"  careful: {<<: *seat, deny: {read: [pay*.csv, vault]}}\n")
	w.Signed("agree")
	w.shell(`mkdir -p vault private; echo first | tee 'pay [1].csv' vault/key private/contract; git add -A; git commit -qm secrets
		git checkout -qb other; echo other | tee 'pay [1].csv' code; git add -A; git commit -qm other; git checkout -q main; echo unsaved >vault/key`)
	w.start("careful", `set -e; test -z "$(git status -s)"; echo a >a; for i in 1 2 3 4; do git --no-optional-locks status -s >>/tmp/seen & done; git add -A; wait
		git commit -qam a; echo b >>a; git stash -q; git rebase -q other; git stash pop -q; git add .; git commit -qm b; ! grep -e pay -e vault /tmp/seen && ! cat pay*`).Wait().Yes()
	const want = "a\nfirst\nunsaved\n M \"pay [1].csv\"\n M vault/key"
	if got := w.shell("git diff --name-only other HEAD; cat pay* vault/key; git status -s"); got != want {
		t.Errorf("the owner finds:\n%s", got)
	}

	seat := w.start("careful", `GIT_EDITOR='echo editing; sleep 1000 #' git commit --allow-empty & until test -e go; do sleep 0.02; done`)
	seat.Await("editing")
	w.Write("go", "")
	seat.Wait().Says("--no-skip-worktree")
	w.start("careful", "git status").Wait().Yes()
	w.shell("! git ls-files -t | grep ^S")
}

func TestContainedSeatsGitIsPlainInOtherRepositories(t *testing.T) {
	if ranAsUser(t) {
		return
	}
	w := newContainedWorkshop(t)
	// Ending a sparse checkout leaves its patterns behind.
	w.start("builder", `set -e; git init -q /tmp/other; cd /tmp/other; mkdir kept; touch kept/file; git add -A; git commit -qm one
		git sparse-checkout set elsewhere; git sparse-checkout disable; git reset -q --hard; test -e kept/file
		printf '#!/bin/sh\ntest ! -w %s/assent.yaml' $OLDPWD >.git/hooks/post-checkout; chmod +x .git/hooks/post-checkout; git checkout -qb next`).Wait().Yes()
}

func TestContainedSeatPullsANewBranchAndKnowsWhichWorktreesLast(t *testing.T) {
	if ranAsUser(t) {
		return
	}
	w := newContainedWorkshop(t)
	w.Write("claude", `eval "$SCRIPT"`)
	w.Write("assent.yaml", workshopTeam+"  agent: {lab: anthropic, launch: [sh, ./claude], env: [SCRIPT], network: []}\n")
	w.Signed("agree")
	w.shell(`git clone -q . ../far; git remote add origin "$PWD/../far"; cd ../far; git checkout -qb fix/one; git commit -q --allow-empty -m newest`)
	result := w.start("agent", `set -e; git fetch -q; git checkout -q fix/one; git reset -q HEAD~; git pull -q; git log -1 --format=%s
		git worktree add -q .claude/worktrees/own; echo work >.claude/worktrees/own/file; git worktree add -q ../beside; ! touch .claude/new`).Wait().Yes()
	if result.Says("newest", `beside" exists only in the sandbox`); strings.Count(result.Stderr, "exists only") != 1 || !seattest.Exists(w.Dir, ".claude/worktrees/own/file") {
		t.Errorf("%s", result)
	}
}

func TestContainedSeatCannotReadWhatIsDeniedAndMadeLater(t *testing.T) {
	if ranAsUser(t) {
		return
	}
	w := newContainedWorkshop(t)
	w.Write("assent.yaml", workshopTeam+"  careful: {<<: *seat, deny: {read: [\"*.pem\", vault]}}\n")
	w.Signed("agree")
	w.shell("git checkout -qb other; echo public >sample.pem; git add sample.pem; git commit -qm other; git checkout -q main; git commit -qam team")
	seat := w.start("careful", `set -e; git merge -q --no-edit other; touch filled.pem; echo ready
		for file in docs/new.pem deep/er/new.pem vault/key filled.pem; do until test -c $file; do sleep 0.02; done; done
		cat sample.pem; git add -A; git commit -q --allow-empty -m all; ! grep -rs decoy docs deep vault filled.pem`)
	seat.Await("ready")
	w.shell("mkdir -p deep/er vault; echo decoy | tee docs/new.pem deep/er/new.pem vault/key filled.pem")
	seat.Wait().Yes().Says("public")

	seat = w.start("careful", "mkdir many; for i in $(seq 501); do echo $i >many/$i.pem; done; exec sleep 1000")
	seat.Wait().Says("more than 500 files")
}

func TestContainedSeatIsNotAskedInVain(t *testing.T) {
	if ranAsUser(t) {
		return
	}
	w := newContainedWorkshop(t)
	w.Write(".env", "KEY=decoy\n")
	w.agreeToNetwork("use: [everyday], mode: allow, network: []")
	for line, want := range map[string]string{
		"cat .env": "3 .env is masked in the sandbox", "git remote add fork ../fork": "3 .git/config is read-only in the sandbox",
		"pkill node": "0 ", "echo >>assent.yaml": "4 ", "echo {} >.mcp.json": "4 ",
	} {
		code, words, _ := strings.Cut(want, " ")
		w.start("builder", "assent check --no-wait shell '"+line+"'; echo code $?").Wait().Says("code "+code, words)
	}
}

func TestContainedSeatAddsWorktreesAndSparesOthers(t *testing.T) {
	if ranAsUser(t) {
		return
	}
	w := newContainedWorkshop(t)
	w.shell("git worktree add -q ../early")
	seat := w.start("builder", `set -e; git worktree add -q trees/own; git -C trees/own commit -q --allow-empty -m own
		git worktree add -q trees/brief; git worktree remove trees/brief; ln -s ~ .git/worktrees/link; cat .git/commondir; echo ready
		until test -e go && ! test -w .git/worktrees/late; do sleep 0.02; done
		if echo / >.git/worktrees/early/commondir || perl -e 'exit !rename(".git/worktrees", ".git/moved")'; then exit 9; fi`)
	seat.Await("ready")
	w.shell("git worktree add -q ../late; touch go")
	seat.Wait().Yes().Says("./\n")
	w.start("builder", "git -C trees/own commit -q --allow-empty -m again").Wait().Yes()
	if got := w.shell("ls .git/worktrees; git -C trees/own log -1 --format=%s; git -C ../early status -s"); got != "early\nlate\nown\nagain" {
		t.Errorf("the owner finds %q", got)
	}
}

func TestContainedSeatCannotReadWhatIsDenied(t *testing.T) {
	if ranAsUser(t) {
		return
	}
	w := newContainedWorkshop(t)
	w.Write("assent.yaml", workshopTeam+`  careful: {<<: *seat, use: [everyday], paths: {read: [~/notes]}, allow: {read: [.env.test]},
    deny: {read: ["*.sqlite", vault, "~/notes/diary", /etc/passwd, payroll.csv]}}
`)
	w.Signed("agree")
	w.shell("echo open >fixture.key; echo open >.envrc; git add -A; git commit -qm more; ln -s settings.txt .env.local")
	hidden := strings.Fields(".env api/.env.production settings.txt .envrc data/Users.SQLite node_modules/x/a.sqlite vault/deep/file ../home/notes/diary")
	open := strings.Fields(".env.example .env.test node_modules/x/test.key ../home/notes/plan")
	for _, name := range hidden {
		w.Write(name, "decoy\n")
	}
	for _, name := range open {
		w.Write(name, "open\n")
	}
	read := "cat /etc/passwd " + strings.Join(hidden, " ") + " 2>/dev/null | grep -c 'decoy\\|^root'; cat fixture.key " + strings.Join(open, " ") + " | grep -c open"
	w.start("builder", "cat "+strings.Join(hidden[:7], " ")+" | grep -c decoy").Wait().Says("7\n")
	w.start("careful", read+"; ! ln .env other && ! mv api moved").Wait().Yes().Says("0\n5\n", `Git tracks ".envrc"`)

	seat := w.start("careful", `set -e; git add -A; git commit -qm all; echo ready; until test -e go && test -c .env; do sleep 0.02; done; ! cat .env`)
	seat.Await("ready")
	w.shell("echo decoy >saved; mv saved .env; touch go")
	seat.Wait().Yes()
	w.shell("! git grep -q decoy HEAD")
}

func TestContainedSeatKeepsItsPathAndRegistries(t *testing.T) {
	if ranAsUser(t) {
		return
	}
	w := newContainedWorkshop(t)
	w.Write("../home/.config/pip/pip.conf", "[global]\nindex-url = https://ada:decoy@pypi.test/simple\n")
	w.Write("../home/.cargo/config.toml", "[registries.corp]\nindex = 'sparse+https://crates.test/'\ntoken = 'decoy'\n")
	w.Write("../home/.config/go/env", "GOPRIVATE=corp.test\n")
	w.Write("../home/.yarnrc.yml", "npmRegistryServer: https://yarn.test\n")
	w.World = w.With("GOPROXY=https://decoy@go.test")
	result := w.start("builder", `for shell in sh bash; do test "$($shell -lc 'echo $PATH')" = "$PATH" || exit 9; done; bash -lc 'assent status' &&
		cat ~/.config/pip/pip.conf ~/.cargo/config.toml ~/.config/go/env; echo $GOPROXY`).Wait().Yes()
	result.Says("https://pypi.test/simple", "https://crates.test/", "GOPRIVATE=corp.test", "https://go.test", "holds a login", ".yarnrc.yml names a registry")
	if strings.Contains(result.Stdout, "decoy") {
		t.Errorf("a login came in:\n%s", result.Stdout)
	}
}

func TestRunAddsArgumentsWithinTheAgreement(t *testing.T) {
	if ranAsUser(t) {
		return
	}
	w := newContainedWorkshop(t)
	w.Write("claude", `printf '<%s>' "$@"`)
	w.Write("assent.yaml", workshopTeam+"  agent: {lab: anthropic, launch: [sh, ./claude], model: opus}\n")
	w.Signed("agree")
	w.Run("run", "agent", "--", "--resume", "7", "--model", "opus", "go on").Yes().Says("<--resume><7><--model><opus><go on>")
	w.Run("run", "agent", "--", "--model", "haiku").Exits(2).Says("agreed with the model opus")
	w.Run("run", "agent", "--", "--dangerously-skip-permissions").Exits(2).Says("launch")
	w.Run("run", "agent", "go on").Exits(2)
}

func TestContainmentWithoutTheGuardsCapability(t *testing.T) {
	if ranAsUser(t) {
		return
	}
	w := newContainedWorkshop(t)
	bwrap, err := exec.LookPath("bwrap")
	seattest.Must(t, err)
	w.Write("../stripping", "#!/bin/bash\nwords=(\"$@\"); words=(\"${words[@]/#--cap-add/--cap-drop}\")\nexec "+bwrap+" \"${words[@]}\"\n")
	w.shell("install -D ../stripping ../stripped/bwrap; echo {} >servers.json; ln -s servers.json .mcp.json")
	if said := w.Run("doctor", "--json").Stdout; strings.Contains(said, "right to add mounts") {
		t.Errorf("with the capability, doctor says %s", said)
	}
	w.World = w.With("PATH=" + w.Root + "/stripped:" + os.Getenv("PATH"))
	w.Run("doctor", "--json").Says("right to add mounts")
	w.start("builder", "git commit -q --allow-empty -m work && ! rm docs/AGENTS.md").Wait().Yes().Says("right to add mounts")
	w.start("builder", "ln -sf other .mcp.json; exec sleep 1000").Wait().Says("the seat was ended", ".mcp.json")
}
