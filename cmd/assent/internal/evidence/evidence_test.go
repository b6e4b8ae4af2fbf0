package evidence

import (
	"io"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"example.com/assent/grants/decisions"
)

func shell(t *testing.T, dir, script string) {
	t.Helper()
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir = dir
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
}

const commit = "git -c user.name=t -c user.email=t@example.com -c commit.gpgsign=false commit -qam change"

func gather(t *testing.T, before string, fact ...string) (decisions.Ground, error) {
	dir := t.TempDir()
	shell(t, dir, "git init -q; echo one > file; git add file; "+commit)
	state, err := Current(t.Context(), dir, "")
	if err != nil {
		t.Fatal(err)
	}
	shell(t, dir, before)
	return Gather(t.Context(), dir, decisions.Opening{State: state}, decisions.Rule{Fact: fact}, io.Discard)
}

func TestRunIsRecordedWithoutSecrets(t *testing.T) {
	token := "ghp_" + strings.Repeat("aB3dE5", 6)
	ground, err := gather(t, "echo "+token+" > stray", "sh", "-c", "seq 9000; cat stray; echo broken >&2; exit 7")
	if err != nil {
		t.Fatal(err)
	}
	run := ground.Runs[0]
	if run.Exit != 7 || len(run.Output) > keptOutput || !strings.HasSuffix(run.Output, "broken") || strings.Contains(run.Output, token) ||
		!slices.Equal(ground.Untracked, []string{"stray"}) {
		t.Fatalf("%+v", ground)
	}
}

func TestMissingProgramIsNoResult(t *testing.T) {
	if ground, err := gather(t, ":", "./missing"); err != nil || ground.Runs[0].Exit != -1 || ground.Runs[0].Output == "" {
		t.Fatalf("%+v, %v", ground, err)
	}
}

func TestFactRunsOnlyOnTheNamedState(t *testing.T) {
	for _, c := range []struct{ before, fact, want string }{
		{"echo two > file", ":", "file differs"},
		{"echo two > file; " + commit, ":", "the decision is on"},
		{":", "echo two > file", "moved during the run"},
	} {
		if _, err := gather(t, c.before, "sh", "-c", c.fact); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v: %v", c, err)
		}
	}
}

func TestCheckingTheStateRunsNoFilter(t *testing.T) {
	const filtered = "git config filter.x.clean 'touch ran; cat'; echo 'file filter=x' > .git/info/attributes; touch -t 200101010000 file"
	if ground, err := gather(t, "mkdir -p .git/info; "+filtered, "test", "!", "-e", "ran"); err != nil || ground.Runs[0].Exit != 0 {
		t.Fatalf("%+v, %v", ground, err)
	}
}
