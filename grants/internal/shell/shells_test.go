package shell

import (
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/assent/grants/internal/paths"
)

func TestAgreesWithBash(t *testing.T) { agreesWith(t, "bash", nil, nil) }

func TestAgreesWithZsh(t *testing.T) {
	agreesWith(t, "zsh",
		[]string{"**/*.go", "sub/**/f*", "**/", "**/three.go", "$x:h", `"$x:r"`, "$x:t:u", "${x:e}", "$x:8", "$=x", "$~x", "n<1-9>.txt", "*.go(.)", "sub/deep/four.go"},
		[]string{"noglob cd sub", "repeat 2 note a", "repeat 1 cd sub", "chdir sub", "nocorrect note b", "{note c}", "x='*.go'", "print -v x 7"})
}

// agreesWith runs generated lines in a real shell, where the program "note" prints
// its folder and arguments. The analysis must foresee each call, or doubt.
func agreesWith(t *testing.T, name string, ownWords, ownCommands []string) {
	if testing.Short() {
		t.Skip("-short leaves out the tests that start hundreds of shells")
	}
	shell, err := exec.LookPath(name)
	if err != nil && os.Getenv("CI") != "true" {
		t.Skip(name + " is not installed")
	}
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	// Deep enough that no line climbs into the shared temporary folder, which changes meanwhile.
	dir := filepath.Join(root, strings.Repeat("d/", 64))
	for _, name := range []string{"one.go", "two.go", ".dot.go", "sub/three.go", "sub/deep/four.go", "n7.txt"} {
		if err := os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(dir, name), nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	const note = `note() { local IFS='|'; printf '%s\0' "$PWD|$*" >&3; }; exec 3>&1 1>/dev/null; `
	random, compared := rand.New(rand.NewPCG(5, 6)), 0
	for range 400 {
		line := generatedLine(random, 3, ownWords, ownCommands)
		top := Analyse(line, Start{Dir: dir, Root: dir, Home: root}, paths.NewDisk(os.DirFS("/")))
		foreseen, certain := notes(top)
		// Where the folder is not certain, a wildcard stands for its matches in each.
		if !certain || strings.ContainsAny(line, "*<") && slices.ContainsFunc(foreseen, func(call string) bool { return call[0] == '|' }) {
			continue
		}
		run := exec.Command(shell, "-c", note+line)
		run.Dir, run.Env = dir, []string{"HOME=" + root, "PATH=/usr/bin:/bin"}
		printed, _ := run.Output() // a generated line may well end in failure
		for call := range strings.SplitSeq(string(printed), "\x00") {
			_, args, _ := strings.Cut(call, "|")
			if compared++; call != "" && !slices.Contains(foreseen, call) && !slices.Contains(foreseen, "|"+args) {
				t.Errorf("%s\nran %q, but foresaw only %q", line, call, foreseen)
			}
		}
	}
	if compared < 200 {
		t.Errorf("only %d calls were compared", compared)
	}
}

func notes(c *Command) (calls []string, certain bool) {
	certain = len(c.Doubts) == 0 && allKnown(c.Words)
	if c.Program() == "note" {
		texts := make([]string, len(c.Words)-1)
		for i, word := range c.Words[1:] {
			texts[i] = word.Text
		}
		calls = append(calls, c.Dir+"|"+strings.Join(texts, "|"))
	}
	for _, inner := range c.Runs {
		more, sure := notes(inner)
		calls, certain = append(calls, more...), certain && sure
	}
	return calls, certain
}

func generatedLine(random *rand.Rand, depth int, ownWords, ownCommands []string) string {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	word := func() string {
		if len(ownWords) > 0 && random.IntN(2) == 0 {
			return pick(ownWords...)
		}
		return pick("a", `b\ c`, `'d e'`, `"f\"\g"`, `$x`, `"$x"`, `p${x}q`, `""`, "{1,2}", "z{1..3}", "$(seq 2)", `"$(seq 9 10)"`, `\{1,2\}`, "*.go", `"*".go`, "s*/*", "no*",
			"~", "~/h", `"~"`, "k=~/h", `$'t\tu'`, `"${x%.go}"`, `"$PWD"`, "\"$(cat <<'E'\n$y \\$\nE\n)\"", "\"$(cat <<E\n$x \\$\nE\n)\"", "\"$(cat <<-E\n\tv\n\tE\n)\"")
	}
	if depth == 0 && len(ownCommands) > 0 && random.IntN(4) == 0 {
		return pick(ownCommands...)
	}
	if depth == 0 {
		return pick("note "+word()+" "+word(), "note "+word(), "note $x", "x="+word(), "x+="+word(), "cd sub", "cd ..", "cd missing", "false", "true")
	}
	a, b := generatedLine(random, depth-1, ownWords, ownCommands), generatedLine(random, random.IntN(depth), ownWords, ownCommands)
	return pick("x=1; "+a+"; "+b, a+"; "+b, a+" && "+b, a+" || "+b, "( "+a+" ); "+b, "{ "+a+"; } | { "+b+"; }", "! { "+a+"; } && "+b,
		"if "+a+"; then "+b+"; fi", "for x in "+word()+" w; do "+a+"; done; "+b, "for i in 1 2; do "+a+" && break; "+b+"; done",
		"f() { "+a+"; }; f; "+b, "eval "+Quote(a)+"; "+b, "x="+word()+"; "+a)
}
