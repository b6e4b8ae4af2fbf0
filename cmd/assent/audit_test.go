package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/assent/approve"
	"example.com/assent/approve/audit"
	"example.com/assent/cmd/assent/internal/harness"
)

// audited returns a world with 4 entries and 4 activity records.
func audited(t *testing.T) *harness.World {
	w := harness.Paired(t)
	agreeAuditedTeam(w)
	for i := range 4 {
		builderRuns(w, fmt.Sprint("go test ./p", i)).Yes()
	}
	w.Signed("audit", "settings", "--keep", "100d")
	w.Signed("audit", "settings", "--keep", "200d")
	return w
}

func TestAuditVerifyNamesTheFirstBadRecord(t *testing.T) {
	t.Parallel()
	w := audited(t)
	w.Run("audit", "verify").Yes().Says("Entries: 4. Activity records: 4")
	w.Stop()
	var keep, putBack string
	for _, table := range []string{"entries", "head", "attachments", "activity", "anchor"} {
		keep += fmt.Sprintf("CREATE TABLE sound_%[1]s AS SELECT * FROM %[1]s;", table)
		putBack += fmt.Sprintf("DELETE FROM %[1]s; INSERT INTO %[1]s SELECT * FROM sound_%[1]s;", table)
	}
	editDatabase(t, w, keep)
	for edit, want := range map[string]string{
		"UPDATE entries SET statement = CAST(replace(statement, 'shop', 'shoe') AS BLOB) WHERE position > 0":                    "entry 1 of the signed record does not verify",
		"UPDATE entries SET time_ms = time_ms + 1 WHERE position = 1":                                                           "entry 1 of the signed record was changed",
		"UPDATE entries SET time_ms = time_ms + 1 WHERE position = 3":                                                           "entry 3 of the signed record was changed",
		"DELETE FROM entries WHERE position = 2":                                                                                "entry 2 of the signed record is missing",
		"DELETE FROM entries WHERE position = 3":                                                                                "entry 3 of the signed record is missing: its tail was cut",
		"UPDATE attachments SET data = CAST('x' AS BLOB)":                                                                       "attachment",
		"UPDATE activity SET record = CAST(replace(record, 'p2', 'p9') AS BLOB)":                                                "activity record 2 was changed",
		"DELETE FROM activity WHERE position = 0":                                                                               "activity record 0 is missing",
		"DELETE FROM activity WHERE position > 1":                                                                               "activity record 2 is missing: the log's tail was cut",
		"DELETE FROM activity; DELETE FROM anchor":                                                                              "anchor",
		`DELETE FROM activity WHERE position = 3; UPDATE anchor SET body = CAST(replace(body, '"size":4', '"size":3') AS BLOB)`: "anchor",
	} {
		editDatabase(t, w, putBack+edit)
		w.Run("audit", "verify").Refused("unverifiable").Says(want)
	}

	editDatabase(t, w, putBack+"DELETE FROM entries WHERE position = 2")
	w.Serve()
	w.Run("status").Refused("unverifiable")
	w.Run("audit", "verify").Refused("unverifiable").Says("entry 2 of the signed record is missing")
	editDatabase(t, w, putBack)
	w.Run("audit", "verify").Yes()
}

func TestARestartDoesNotSignForDamagedActivity(t *testing.T) {
	t.Parallel()
	w := audited(t)
	w.Stop()
	editDatabase(t, w, "DELETE FROM activity WHERE position > 1; UPDATE activity SET record = CAST(replace(record, 'p0', 'forged') AS BLOB)")
	w.Serve()
	builderRuns(w, "go test ./later").Yes()
	w.Run("audit", "verify").Refused("unverifiable").Says("activity record 0 was changed")
	w.Run("audit", "export", "audit.jsonl").Refused("unverifiable")
	if result := w.Run("log", "--seat", "builder").Yes().Says("record 0 was changed", "./p1", "records 2 to 3 are missing", "./later"); strings.Contains(result.Stdout, "forged") {
		t.Errorf("%s", result)
	}

	w.Stop()
	editDatabase(t, w, "DELETE FROM activity; DELETE FROM anchor")
	w.Serve()
	builderRuns(w, "go test ./again").Yes()
	w.Run("audit", "verify").Refused("unverifiable").Says("anchor was missing or forged", "audit prune")
	w.Signed("audit", "prune")
	builderRuns(w, "go test ./afresh").Yes()
	w.Run("audit", "verify").Yes().Says("Activity records: 1")
}

func TestACountersignatureShowsAnOlderActivityLog(t *testing.T) {
	t.Parallel()
	w := audited(t)
	editDatabase(t, w, "CREATE TABLE older AS SELECT * FROM anchor")
	builderRuns(w, "go test ./unwelcome").Yes()
	w.Signed("audit", "export", "audit.jsonl", "--countersign")
	w.Stop()
	editDatabase(t, w, "DELETE FROM activity WHERE position = 4; REPLACE INTO anchor SELECT * FROM older")
	w.Run("audit", "verify").Refused("unverifiable").Says("an owner countersigned the log up to record 4")
	w.Serve()
	builderRuns(w, "go test ./harmless").Yes()
	w.Run("audit", "verify").Refused("unverifiable").Says("not the one that an owner countersigned")
}

func TestABundleIsCheckedOnAnotherMachine(t *testing.T) {
	t.Parallel()
	w, stranger := audited(t), harness.New(t)
	stranger.Write("trust.json", w.Run("trust", "export").Yes().Stdout)
	verify := func(bundle string) harness.Result {
		stranger.Write("audit.jsonl", bundle)
		return stranger.Run("audit", "verify", "audit.jsonl", "--trust", "trust.json")
	}
	verify(w.Run("audit", "export").Yes().Stdout).Yes().Says("No owner has countersigned")
	bundle := w.Signed("audit", "export", "--countersign").Stdout
	w.Stop()
	verify(bundle).Yes().Says("Entries: 5. Activity records: 4", "Countersigned by Ada", "Exported")
	verify("\ufeff" + strings.ReplaceAll(bundle, "\n", "\r\n") + "\r\n").Yes()
	stranger.Run("audit", "verify", "audit.jsonl").Exits(2).Says("--trust")

	lines := slices.Collect(strings.Lines(bundle))
	for i := range lines {
		verify(strings.Join(lines[:i], "")).Refused("unverifiable")
		verify(strings.Join(slices.Delete(slices.Clone(lines), i, i+1), "")).Refused("unverifiable")
	}
	verify(strings.Join(lines[:len(lines)-1], "")).Says("activity record 3 is missing: the log's tail was cut")
	verify(bundle[:len(bundle)-20]).Refused("unverifiable").Says("line 10", "cut short")
	verify(bundle + lines[len(lines)-1]).Refused("unverifiable").Says("out of place")
	verify(strings.Replace(bundle, "./p1", "./p7", 1)).Refused("unverifiable").Says("line 8: activity record 1 was changed")
	verify(strings.Replace(bundle, `"time":"20`, `"time":"21`, 1)).Refused("unverifiable").Says("header is not signed")
	verify(strings.Replace(bundle, `"version":1`, `"version":2`, 1)).Refused("unverifiable").Says("upgrade")

	verify(harness.Paired(t).Run("audit", "export").Yes().Stdout).Refused("unverifiable").Says("the trusted signed record is")
}

func TestTheChainsOutliveALostKeyFileANewKeyAndARestore(t *testing.T) {
	t.Parallel()
	w := audited(t)
	r := listening(t, w, "webhook")
	w.Stop()
	keys := filepath.Join(w.Home, "verifier", "keys.json")
	noError(t, os.Rename(keys, keys+".aside"))
	w.Serve()
	builderRuns(w, "go test ./...").Refused("unverifiable")
	w.Stop()
	noError(t, os.Rename(keys+".aside", keys))
	w.Serve()
	w.Run("audit", "export", "before.jsonl").Yes().Says("Activity records: 4")

	w.Signed("devices", "replace-verifier-key")
	w.Signed("connect")
	w.Run("audit", "verify").Yes()
	w.Run("audit", "verify", "before.jsonl").Yes().Says("has been replaced since")

	w.Run("backup", "assent.backup").Yes()
	w.Signed("audit", "settings", "--keep", "300d")
	addPhone(t, w, words("pair"), w.Owner)
	w.Stop()
	link := w.Run("restore", "assent.backup").Yes().Link()
	w.Serve()
	r.gets(`"type":"restore"`)
	w.Run("audit", "verify").Yes()
	noError(t, w.Owner.Approve(link))
	builderRuns(w, "go test ./...").Yes()
	w.Run("audit", "export", "after.jsonl").Yes().Says("Activity records: 5")
}

func FuzzAuditBundle(f *testing.F) {
	w := harness.Paired(f)
	agreeAuditedTeam(w)
	builderRuns(w, "go test ./...").Yes()
	bundle, trust := w.Signed("audit", "export", "--countersign").Stdout, w.Run("trust", "export").Yes().Stdout
	header, _, _ := strings.Cut(bundle, "\n")
	for _, seed := range []string{bundle, "", header, header + "\n{}", header + "\n" + `{"activity":{}}`, header + "\n" + `{"entry":{"position":-1}}`} {
		f.Add(seed, trust)
	}
	f.Fuzz(func(t *testing.T, bundle, trustText string) {
		trust, err := approve.ParseTrust([]byte(trustText))
		if err != nil {
			return
		}
		if _, err := audit.Verify(strings.NewReader(bundle), trust); err != nil {
			return
		}
		bundle = strings.TrimSpace(bundle)
		if _, err := audit.Verify(strings.NewReader(bundle[:strings.LastIndex(bundle, "\n")]), trust); err == nil {
			t.Error("a bundle verifies without its last line")
		}
	})
}
