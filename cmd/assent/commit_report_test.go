package main

import (
	"path/filepath"
	"strings"
	"testing"

	"example.com/assent/cmd/assent/internal/harness"
)

func TestACommitRequestReportsWhatIsNew(t *testing.T) {
	t.Parallel()
	w := harness.Paired(t)
	first, trust := releaseWorld(t, w)
	git := func(script string) { startShell(t, w, script).Wait().Yes() }
	ask := func(from *harness.World, commit, audience string, texts ...string) string {
		t.Helper()
		link := from.Run("agree", "--no-wait", "--commit", commit, "--for", audience).Exits(4).Link()
		ownerReads(t, w, link, texts...)
		return link
	}
	noError(t, w.Owner.Approve(ask(w, "HEAD", "production", "No earlier commit is signed for production", "Commits in its history, as the machine reports (1)", "!Files changed")))

	git(`echo > 'pay out.go'; git add .; git commit -qm "Send the money elsewhere"; echo > README; git add .; git commit -qm "Fix a typo"`)
	noError(t, w.Owner.Approve(ask(w, "HEAD~1", "staging", "No earlier commit is signed for staging")))
	since := []string{"Commits since " + first[:12] + ", as the machine reports (2)", "Send the money elsewhere", "added    pay out.go", "cannot check", "!Fix the till", "!does not build on"}
	runner := ciRunner(t, w, trust)
	noError(t, w.Owner.Decline(ask(runner, "HEAD", "production", since...)))
	noError(t, w.Owner.Approve(ask(w, "HEAD", "production", since...)))
	noError(t, w.Owner.Revoke("to production"))

	git(`git clone -q --depth 1 "file://$PWD" ../shallow`)
	noError(t, w.Owner.Decline(ask(w.In(filepath.Join(w.Root, "shallow")), "HEAD", "production", "shallow clone", "What has changed since is not shown", "!Files changed")))
	noError(t, w.Owner.Decline(ask(w, "HEAD", "production", since...)))
	ask(w, first, "staging", "does not build on", "that this one lacks, as the machine reports (1)", "deleted  pay out.go")

	noError(t, w.Owner.Approve(ask(w.In(w.Root), strings.Repeat("a", 40), "production", "sent no list")))
	git(`touch $(seq 400); git add .; git commit -qm "$(seq -s é 400)"`)
	ask(w, "HEAD", "production", "compared it with "+first[:12]+", which was signed earlier", "as the machine reports (402)", "and 102 more, not shown")
}
