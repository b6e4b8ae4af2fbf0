package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"example.com/assent/approve/api"
	"example.com/assent/approve/client"
	"example.com/assent/cmd/assent/internal/harness"
)

// agreeAuditedTeam returns the agreement's id.
func agreeAuditedTeam(w *harness.World) string {
	w.Write("assent.yaml", auditedTeam)
	return w.Signed("agree", "--json").JSON()["statement"].(string)
}

func builderRuns(w *harness.World, command string) harness.Result {
	return w.Run("check", "--no-wait", "--seat", "builder", "shell", command)
}

func logOf(t *testing.T, w *harness.World, args ...string) (lines []api.LogLine) {
	t.Helper()
	for text := range strings.Lines(w.Run(append([]string{"log", "--json"}, args...)...).Yes().Stdout) {
		var line api.LogLine
		noError(t, json.Unmarshal([]byte(text), &line))
		lines = append(lines, line)
	}
	return lines
}

func resultsOf(lines []api.LogLine) string {
	var words []string
	for _, line := range lines {
		words = append(words, line.Result+"/"+line.How)
	}
	return strings.Join(words, " ")
}

func TestLogFiltersAndFollows(t *testing.T) {
	t.Parallel()
	w := harness.Paired(t)
	agreement := agreeAuditedTeam(w)
	builderRuns(w, "go test ./...").Yes()
	builderRuns(w, "rm \x1b[2Jx").Refused("denied")
	run := startUnwatchedRun(t, w, agreement)
	w.With("ASSENT_SEAT_TOKEN="+run.Token).Run("check", "read", "README.md").Yes()
	w.Run("stop", "shop").Yes()

	all := logOf(t, w)
	refusedAt := all[3].Time.Format(time.RFC3339Nano)
	for filter, want := range map[string]string{
		"--all":                           "signed/seen signed/seen allowed/claimed refused/claimed allowed/told allowed/told recorded/told ended/told",
		"-n 2":                            "recorded/told ended/told",
		"--team shop":                     "signed/seen allowed/claimed refused/claimed allowed/told allowed/told recorded/told ended/told",
		"--team other":                    "",
		"--seat builder":                  "allowed/claimed refused/claimed",
		"--seat builder --result refused": "refused/claimed",
		"--run " + run.ID:                 "allowed/told allowed/told ended/told",
		"--person ada --result signed":    "signed/seen signed/seen",
		"--person Grace":                  "",
		"--since " + refusedAt:            "refused/claimed allowed/told allowed/told recorded/told ended/told",
		"--since 1h --until " + refusedAt: "signed/seen signed/seen allowed/claimed",
	} {
		if got := resultsOf(logOf(t, w, strings.Fields(filter)...)); got != want {
			t.Errorf("log %s: got %q, want %q", filter, got, want)
		}
	}
	for _, line := range all[1:] {
		if line.Agreement.String() != agreement || line.By == "" {
			t.Errorf("a line lacks its agreement or who: %+v", line)
		}
	}
	w.Run("log").Yes().Says(agreement[:12]+`  refused (denied)  shell rm \u{001B}[2Jx  (rule: deny.shell "rm *"; reported by agent builder in shop (name not verified), on`, "run "+run.ID)
	w.Run("log", "--result", "maybe").Exits(2).Says("allowed, refused")
	w.Run("log", "--since", "teatime").Exits(2).Says("2h")
	w.With("ASSENT_SEAT_TOKEN=" + run.Token).Run("log").Exits(3)

	follow := w.Start("log", "--follow", "-n", "1")
	follow.Await(`ended \(stopped\) +run `)
	builderRuns(w, "go test ./one").Refused("stopped")
	follow.Await(`go test \./one`)
	w.Kill()
	w.Serve()
	w.Signed("agree")
	follow.Await(`signed .*signed with a passkey by Ada`)
	follow.Signal(os.Interrupt)
	if result := follow.Wait().Yes(); strings.Count(result.Stdout, "\n") != 3 {
		t.Errorf("want each line once\n%s", result)
	}
}

func TestWhatWasDeclinedOrWithdrawnIsLogged(t *testing.T) {
	w := gatedWorld(t, oneSeatTeam)
	exec := w.Start("exec", "--", "sh", "-c", "echo --password 'hunter2'")
	noError(t, w.Owner.Decline(exec.Link()))
	exec.Wait().Refused("declined")
	w.Write("plan.md", "Ship it.\n")
	waiting := w.Run("agree", "plan.md", "--no-wait", "--json").Exits(exitAsk).JSON()["id"].(string)
	w.Run("status").Yes().Says(waiting)
	w.Run("revoke", waiting).Yes().Says("Withdrew the request")
	w.Run("status").Yes().Says("Nothing is waiting")
	w.Run("stop", "--all").Yes().Says("Resume")

	refused := w.Run("log", "--result", "refused").Yes().Says("(declined)  request: Run sh", "(withdrawn)  request: Agree to plan.md")
	if strings.Contains(refused.Stdout, "hunter2") {
		t.Errorf("the log shows a secret: %s", refused)
	}
	if got := resultsOf(logOf(t, w, "--team", "shop")); got != "signed/seen refused/told recorded/told" {
		t.Errorf("the team's log is %q, and should end in the stop of everything", got)
	}
}

func TestAMachineReadsOnlyItsOwnRecords(t *testing.T) {
	t.Parallel()
	w := harness.Paired(t)
	other := joined(t, w, "runner")
	agreeAuditedTeam(other)
	builderRuns(other, "go test ./theirs").Yes()

	other.Run("log").Yes().Says("./theirs")
	if result := w.Run("log", "--all", "--json").Yes(); strings.Contains(result.Stdout, "shop") || strings.Contains(result.Stdout, "theirs") {
		t.Errorf("%s", result)
	}
	var page api.LogPage
	if err := w.Owner.Call("/v1/log?seat=builder", nil, &page); err != nil || len(page.Lines) != 1 {
		t.Errorf("the owner reads %+v, %v", page, err)
	}
	if result := other.Run("audit", "export").Refused("unsigned").Says("--countersign"); result.Stdout != "" {
		t.Errorf("%s", result)
	}
	other.Signed("audit", "export", "all.jsonl", "--countersign").Says("Countersigned by Ada")
	other.Run("audit", "verify").Yes()
	w.Run("audit", "export").Refused("unsigned")
}

func storedAnywhere(t *testing.T, w *harness.World, text string) bool {
	names, _ := filepath.Glob(filepath.Join(w.Home, "verifier", "ledger.db*"))
	return slices.ContainsFunc(names, func(name string) bool {
		data, err := os.ReadFile(name)
		noError(t, err)
		return bytes.Contains(data, []byte(text))
	})
}

func TestLevelsOfDetailTakeASignature(t *testing.T) {
	t.Parallel()
	w := harness.Paired(t)
	agreeAuditedTeam(w)
	fetch := func(password string) api.LogLine {
		builderRuns(w, "curl https://me:"+password+"@example.com").Yes()
		builderRuns(w, "curl https://me:"+password+"@example.com").Yes()
		return logOf(t, w, "-n", "1")[0]
	}
	w.Run("audit", "settings", "--detail", "none").Exits(2).Says("counts, metadata")
	w.Run("audit", "settings", "--keep", "1h").Exits(2).Says("1 day")
	w.Run("audit", "settings", "--detail", "counts", "--no-wait").Exits(4)
	w.Run("audit", "settings").Yes().Says("redacted", "90d")
	if line := fetch("swordfish1"); !strings.HasSuffix(line.Target, "@example.com") || storedAnywhere(t, w, "swordfish1") {
		t.Errorf("redacted: %+v", line)
	}
	w.Signed("audit", "settings", "--detail", "metadata")
	if line := fetch("swordfish2"); line.Title != "shell" || storedAnywhere(t, w, "swordfish2") {
		t.Errorf("metadata: %+v", line)
	}
	w.Signed("audit", "settings", "--detail", "counts")
	if line := fetch("swordfish3"); line.Count < 1 || line.Kind != "" || line.Seat != "builder" || storedAnywhere(t, w, "swordfish3") {
		t.Errorf("counts: %+v", line)
	}
	w.Signed("audit", "settings", "--detail", "full")
	if line := fetch("swordfish4"); !strings.HasSuffix(line.Target, "@example.com") || storedAnywhere(t, w, "swordfish4") {
		t.Errorf("full: %+v", line)
	}
	if fetch("x@example.com/swordfish4/"); !storedAnywhere(t, w, "swordfish4") {
		t.Error("want a password that nothing gives away to be stored")
	}

	w.Signed("audit", "prune")
	w.Run("audit", "verify").Yes().Says("Activity records: 0")
	if storedAnywhere(t, w, "swordfish4") {
		t.Error("pruning left the password in the database's files")
	}
}

func TestRetentionPrunesWithoutBreakingTheChain(t *testing.T) {
	t.Parallel()
	w := harness.New(t)
	var ahead atomic.Int64
	stop := serveAhead(t, w, &ahead)
	w.Pair()
	agreeAuditedTeam(w)
	builderRuns(w, "go test ./old").Yes()
	builderRuns(w, "go test ./old").Yes()
	ahead.Store(int64(91 * 24 * time.Hour))
	builderRuns(w, "rm new").Refused("denied")
	stop()
	serveAhead(t, w, &ahead)

	harness.Eventually(t, "old activity is pruned", func() bool { return w.Run("audit", "verify", "--json").Yes().JSON()["pruned"] == 2.0 })
	if got := resultsOf(logOf(t, w)); got != "signed/seen signed/seen refused/claimed" {
		t.Errorf("got %s", got)
	}
	w.Run("audit", "export", "audit.jsonl").Yes().Says("Activity records: 1, after 2 pruned")
}

func TestActionsAtOnceAreEachRecordedAndOutliveACrash(t *testing.T) {
	t.Parallel()
	w := harness.Paired(t)
	agreeAuditedTeam(w)
	var checks sync.WaitGroup
	for i := range 24 {
		checks.Go(func() {
			if result := builderRuns(w, fmt.Sprint("go test ./p", i)); result.Code != 0 {
				t.Errorf("%s", result)
			}
		})
	}
	checks.Wait()
	w.Kill()
	w.Run("audit", "verify").Yes().Says("Activity records: 24,")
	w.Serve()

	// Pages of any size give the same lines, backwards and forwards.
	c, err := client.New(client.Config{Home: w.Home})
	noError(t, err)
	var backwards, forwards []api.LogLine
	for query := (api.LogQuery{Limit: 5}); len(backwards) == 0 || query.Before != ""; {
		page, err := c.Log(t.Context(), query)
		noError(t, err)
		backwards, query.Before = append(page.Lines, backwards...), page.Older
	}
	for query := (api.LogQuery{Limit: 7, After: "0.0"}); len(forwards) < 26; {
		page, err := c.Log(t.Context(), query)
		noError(t, err)
		forwards, query.After = append(forwards, page.Lines...), page.Newer
	}
	if all := logOf(t, w); len(all) != 26 || !slices.Equal(all, backwards) || !slices.Equal(all, forwards) {
		t.Errorf("all: %v\nbackwards: %v\nforwards: %v", all, backwards, forwards)
	}
}
