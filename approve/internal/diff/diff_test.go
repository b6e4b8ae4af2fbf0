package diff

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestTheFormat(t *testing.T) {
	for _, c := range []struct{ old, new, want string }{
		{"", "a\n", "@@ -0,0 +1 @@\n+a\n"},
		{"a\n", "", "@@ -1 +0,0 @@\n-a\n"},
		{"a\nb", "a\nb\n", "@@ -1,2 +1,2 @@\n a\n-b\n\\ No newline at end of file\n+b\n"},
		{"a\nb\n", "b\nc\n", "@@ -1,2 +1,2 @@\n-a\n b\n+c\n"},
		{"1\n2\n3\n4\n5\n6\n7\n8\n9\n", "x\n2\n3\n4\n5\n6\n7\n8\ny\n", "@@ -1,4 +1,4 @@\n-1\n+x\n 2\n 3\n 4\n@@ -6,4 +6,4 @@\n 6\n 7\n 8\n-9\n+y\n"},
	} {
		if got := Unified(c.old, c.new); got != "--- before\n+++ after\n"+c.want {
			t.Errorf("%q to %q:\n%s", c.old, c.new, got)
		}
	}
	if got := Unified("a\n", "a\n"); got != "" {
		t.Errorf("equal texts gave %q", got)
	}
}

// edited returns a text with many repeated lines, as code has, and an edited copy.
func edited(random *rand.Rand, lines, edits int) (old, new string) {
	line := func() string {
		if random.IntN(3) == 0 {
			return []string{"\n", "}\n", "\treturn nil\n"}[random.IntN(3)]
		}
		return fmt.Sprintf("line %d\n", random.IntN(lines))
	}
	var a, b strings.Builder
	for range lines {
		kept := line()
		if a.WriteString(kept); random.IntN(lines) >= edits {
			b.WriteString(kept)
			continue
		}
		for range random.IntN(4) {
			b.WriteString(line())
		}
	}
	return a.String(), b.String()
}

func TestGitAppliesItAndCountsTheSame(t *testing.T) {
	random, dir := rand.New(rand.NewPCG(1, 2)), t.TempDir()
	git := func(input string, args ...string) string {
		cmd := exec.Command("git", args...)
		cmd.Dir, cmd.Stdin, cmd.Env = dir, strings.NewReader(input), []string{"GIT_CONFIG_NOSYSTEM=1"}
		out, _ := cmd.CombinedOutput() // git diff exits with 1 for a difference
		return string(out)
	}
	for _, size := range [][2]int{{2, 2}, {3, 2}, {5, 3}, {8, 8}, {40, 10}, {700, 120}, {2000, 300}, {500, 500}} {
		old, new := edited(random, size[0], size[1])
		for name, text := range map[string]string{"before": old, "after": new} {
			if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		got := Unified(old, new)
		var added, removed int
		if _, err := fmt.Sscan(git("", "diff", "--no-index", "--minimal", "--numstat", "before", "after"), &added, &removed); err != nil {
			t.Fatal(err)
		}
		// Even with --minimal, git drops some common lines before it searches.
		if plus, minus := strings.Count(got, "\n+")-1, strings.Count(got, "\n-"); plus > added || minus > removed || plus-minus != added-removed {
			t.Errorf("%v: +%d -%d, where git has +%d -%d", size, plus, minus, added, removed)
		}
		said := git(strings.Replace(got, "+++ after", "+++ before", 1), "apply", "-p0", "--whitespace=nowarn")
		if patched, _ := os.ReadFile(filepath.Join(dir, "before")); string(patched) != new {
			t.Errorf("%v: the diff does not lead to the new text: %s", size, said)
		}
	}
}

func TestScatteredAdditionsMarkNoOtherLine(t *testing.T) {
	var old, new strings.Builder
	for i := range 60_000 {
		fmt.Fprintf(&old, "%d\n", i)
		if fmt.Fprintf(&new, "%d\n", i); i%100 == 0 {
			fmt.Fprintf(&new, "new %d\n", i)
		}
	}
	got := Unified(old.String(), new.String())
	if plus, minus := strings.Count(got, "\n+new"), strings.Count(got, "\n-"); plus != 600 || minus != 0 {
		t.Errorf("+%d -%d", plus, minus)
	}
}

func BenchmarkUnified(b *testing.B) {
	for _, edits := range []int{100, 10_000, 90_000} {
		old, new := edited(rand.New(rand.NewPCG(3, 4)), 90_000, edits)
		b.Run(fmt.Sprint(edits, " edits in 90000 lines"), func(b *testing.B) {
			for b.Loop() {
				Unified(old, new)
			}
		})
	}
}
