package usage

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"example.com/assent/approve/api"
	"example.com/assent/approve/reported"
)

// A listener stands in for the verifier.
type listener struct {
	counted bool
	err     error
	reports []reported.Report
}

func (l *listener) reporter(t *testing.T) Reporter {
	return Reporter{Folder: t.TempDir(), Send: func(_ context.Context, r reported.Report) (api.ReportResult, error) {
		l.reports = append(l.reports, r)
		return api.ReportResult{Counted: l.counted}, l.err
	}}
}

func byModel(reports ...reported.Report) map[string]reported.Tokens {
	sums := map[string]reported.Tokens{}
	for _, r := range reports {
		for _, u := range r.Usage {
			sums[u.Model] = sums[u.Model].Plus(u.Tokens)
		}
	}
	return sums
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// The records were written by the real programs against a scripted model, and cut down. A forked
// session, an unfinished count and a repeated one were added. The figures are ccusage 20.0.24's.
func TestTokensAgreeWithCcusage(t *testing.T) {
	t.Setenv("CLAUDE_CONFIG_DIR", "testdata/claude")
	t.Setenv("CODEX_HOME", "testdata/codex")
	t.Setenv("GEMINI_CLI_HOME", "testdata")
	want := map[string]reported.Tokens{
		"claude-sonnet-4-5-20250929": {Input: 140, Output: 1435, CacheRead: 280_000, CacheWrite: 15_000, CacheWriteHour: 10_000},
		"gpt-5":                      {Input: 21_000, Output: 903, CacheRead: 9000},
		"gemini-2.5-pro":             {Input: 36_033, Output: 153, Thinking: 600, CacheRead: 12_000},
	}
	var l listener
	r, checkout := l.reporter(t), t.TempDir()
	for _, round := range []string{"read anew", "remembered"} {
		l.reports = nil
		must(t, r.CatchUp(t.Context(), time.Time{}, func(dir string) (string, string, bool) { return dir, checkout, dir == "/home/dev/shop" }))
		if got := byModel(l.reports...); !maps.Equal(got, want) || len(l.reports) != 4 {
			t.Errorf("%s: got %+v in %d reports, want %+v in 4", round, got, len(l.reports), want)
		}
	}
	l.reports = nil
	must(t, r.CatchUp(t.Context(), time.Time{}, func(string) (string, string, bool) { return "", "", false }))
	if len(l.reports) > 0 {
		t.Errorf("sessions outside agreed projects were reported: %+v", l.reports)
	}
}

func claudeLine(id string, output int) string {
	return fmt.Sprintf(`{"timestamp":%q,"message":{"id":%q,"model":"m","usage":{"output_tokens":%d}}}`+"\n", time.Now().Format(time.RFC3339), id, output)
}

func TestACallReportsEachNewTokenOnlyWhereTokensCount(t *testing.T) {
	for counted, want := range map[bool]string{false: "[1]", true: "[1 21 321]"} {
		l := listener{counted: counted}
		r, s := l.reporter(t), Session{Program: "claude", ID: "one", Transcript: filepath.Join(t.TempDir(), "one.jsonl")}
		var text string
		third := claudeLine("c", 300)
		for _, more := range []string{"\ufeff" + claudeLine("a", 1), "", `{"usage": broken` + "\r\n" + claudeLine("x", -5) + claudeLine("b", 20) + third[:40], third[40:]} {
			text += more
			must(t, os.WriteFile(s.Transcript, []byte(text), 0o600))
			must(t, r.BeforeCall(t.Context(), s))
		}
		var totals []int64
		for _, report := range l.reports {
			totals = append(totals, byModel(report)["m"].Output)
		}
		if fmt.Sprint(totals) != want {
			t.Errorf("counted %t: reported %v, want %s", counted, totals, want)
		}
		l.err = errors.New("away")
		must(t, os.WriteFile(s.Transcript, []byte(text+claudeLine("d", 1)), 0o600))
		for range 2 {
			if err := r.BeforeCall(t.Context(), s); (err != nil) != counted {
				t.Errorf("counted %t: a report that failed gave %v", counted, err)
			}
		}
	}
}

func TestChangesAreThoseOfTheSessionsTime(t *testing.T) {
	dir := t.TempDir()
	cmd := exec.Command("sh", "-ec", `git init -q; git config user.name A; git config user.email a@example.com
		touch old gone; git add .; GIT_COMMITTER_DATE=2020-01-01T00:00:00Z git commit -qm Old
		echo 1 > 'a b'; git add .; git commit -qm Draft; git commit -q --amend -m Feature
		rm gone; touch new; touch -t 202001010000 stale
		git config filter.x.clean 'touch ran; cat'; git config filter.x.required true; echo '* filter=x' > .git/info/attributes; touch -t 202101010000 old`)
	cmd.Dir, cmd.Env = dir, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + dir}
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	commits, files := changes(t.Context(), dir, time.Now().Add(-time.Hour), time.Now().Add(time.Minute))
	if _, err := os.Stat(filepath.Join(dir, "ran")); err == nil {
		t.Error("the repository's filter was run")
	}
	var got []string
	for _, commit := range commits {
		got = append(got, commit.Subject)
	}
	for _, file := range files {
		got = append(got, file.Path)
	}
	if got, want := strings.Join(got, ","), "Feature,gone,new,a b"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func BenchmarkBeforeCall(b *testing.B) {
	for _, counted := range []bool{false, true} {
		b.Run(fmt.Sprint("counted=", counted), func(b *testing.B) {
			r := Reporter{Folder: b.TempDir(), Send: func(context.Context, reported.Report) (api.ReportResult, error) {
				return api.ReportResult{Counted: counted}, nil
			}}
			s := Session{Program: "claude", ID: "one", Transcript: filepath.Join(b.TempDir(), "one.jsonl")}
			file, err := os.Create(s.Transcript)
			if err != nil {
				b.Fatal(err)
			}
			defer file.Close()
			for i := range 2000 {
				fmt.Fprint(file, claudeLine(fmt.Sprint(i), 1))
			}
			for b.Loop() {
				fmt.Fprint(file, claudeLine("last", 1))
				if err := r.BeforeCall(b.Context(), s); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
