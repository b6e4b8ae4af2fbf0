package main

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestAuditVerifyMissesNoSignedText(t *testing.T) {
	t.Parallel()
	w := agreedAndRevoked(t)
	w.Stop()
	editDatabase(t, w, "DELETE FROM attachments")
	w.Run("audit", "verify").Refused("unverifiable").Says("entry 1 of the signed record names is missing")
}

func TestAPruneClearsOnlyTheDamageThatCameBeforeItWasAsked(t *testing.T) {
	t.Parallel()
	w := agreedAndRevoked(t)
	early := w.Run("audit", "prune", "--no-wait").Exits(exitAsk).Link()
	w.Run("verify", "a.md").Yes()
	w.Stop()
	editDatabase(t, w, "DELETE FROM anchor")
	w.Serve()
	noError(t, w.Owner.Approve(early))
	w.Run("audit", "verify").Refused("unverifiable").Says("missing or forged")
	w.Signed("audit", "prune")
	w.Run("audit", "verify").Yes()
}

func TestAPruneMendsACountersignedLogThatWasLost(t *testing.T) {
	t.Parallel()
	w := agreedAndRevoked(t)
	w.Run("verify", "a.md").Yes()
	w.Signed("audit", "export", "before.jsonl", "--countersign")
	w.Stop()
	editDatabase(t, w, "DELETE FROM activity; DELETE FROM anchor")
	w.Serve()
	w.Run("audit", "verify").Refused("unverifiable")
	w.Signed("audit", "prune")
	for range 5 {
		w.Run("audit", "verify").Yes().Says("countersigned at entry", "was lost", "No owner has countersigned")
		w.Run("verify", "a.md").Yes()
	}
}

func TestABundleHasNoRoomBetweenMilliseconds(t *testing.T) {
	t.Parallel()
	w := agreedAndRevoked(t)
	lines := strings.SplitAfter(w.Run("audit", "export").Yes().Stdout, "\n")
	before, after, _ := strings.Cut(lines[2], `Z","statement"`)
	if !strings.Contains(before, ".") {
		before += "."
	}
	lines[2] = before + `0001Z","statement"` + after
	w.Run("audit", "verify", w.Write("edited.jsonl", strings.Join(lines, ""))).Refused("unverifiable").Says("whole milliseconds")
}

func TestARestoreSaysWhenItCouldNotLookForLaterRevocations(t *testing.T) {
	t.Parallel()
	for edit, cause := range map[string]string{
		"INSERT INTO migrations VALUES (9999)":                 "newer version",
		"UPDATE entries SET proofs = x'00' WHERE position = 3": "entry 3 is damaged",
	} {
		w := agreedAndRevoked(t)
		backup := filepath.Join(w.Root, "backup")
		w.Run("backup", backup).Yes()
		w.Stop()
		editDatabase(t, w, edit)
		w.Run("restore", backup).Says("Later revocations may be missing", cause)
	}
}
