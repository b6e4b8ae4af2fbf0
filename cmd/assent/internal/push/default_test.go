package push

import (
	"os/exec"
	"strings"
	"testing"

	"example.com/assent/grants"
)

func TestTheDefaultBranchIsTheRemotesOrElseAUsualOne(t *testing.T) {
	dir := t.TempDir()
	for _, step := range []struct{ commands, want string }{
		{"init -q -b topic; commit -q --allow-empty -m one; remote add origin " + t.TempDir(), ""},
		{"branch main/notes", ""},
		{"update-ref refs/remotes/origin/master HEAD", "master"},
		{"update-ref refs/remotes/origin/trunk HEAD; remote set-head origin trunk", "trunk"},
	} {
		for command := range strings.SplitSeq(step.commands, "; ") {
			git := exec.Command("git", append([]string{"-C", dir, "-c", "user.name=a", "-c", "user.email=a@example.com"}, strings.Fields(command)...)...)
			if output, err := git.CombinedOutput(); err != nil {
				t.Fatalf("%s: %v: %s", command, err, output)
			}
		}
		if _, to := describe(t.Context(), grants.Push{Dir: dir, Args: []string{"origin", "topic"}}); to.Default != step.want || len(to.Branches) != 1 {
			t.Errorf("after %s: got %+v, want the default %q", step.commands, to, step.want)
		}
	}
}
