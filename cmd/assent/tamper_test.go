package main

import (
	"database/sql"
	"os"
	"path/filepath"
	"testing"

	"example.com/assent/cmd/assent/internal/harness"
)

// agreedAndRevoked has a.md in force and b.md revoked, in entries 1 to 3.
func agreedAndRevoked(t *testing.T) *harness.World {
	w := harness.Paired(t)
	for _, name := range []string{"a.md", "b.md"} {
		w.Write(name, "text of "+name)
		w.Signed("agree", name)
	}
	noError(t, w.Owner.Revoke("b.md"))
	return w
}

func editDatabase(t *testing.T, w *harness.World, statements string) {
	t.Helper()
	db, err := sql.Open("sqlite3", filepath.Join(w.Home, "verifier", "ledger.db")+"?_busy_timeout=5000")
	noError(t, err)
	defer db.Close()
	_, err = db.Exec(statements)
	noError(t, err)
}

func TestAnEditedLedgerIsRefused(t *testing.T) {
	t.Parallel()
	for name, edit := range map[string]string{
		"a statement edited": `UPDATE entries SET statement = CAST(replace(CAST(statement AS TEXT), 'b.md', 'c.md') AS BLOB) WHERE position = 3`,
		"a time edited":      `UPDATE entries SET time_ms = time_ms + 1 WHERE position = 3`,
		"a row added":        `INSERT INTO entries SELECT 4, time_ms + 1000000, statement, proofs FROM entries WHERE position = 2`,
		"a row removed":      `DELETE FROM entries WHERE position = 2`,
		"the tail removed":   `DELETE FROM entries WHERE position = 3`,
		"tail and head gone": `DELETE FROM entries WHERE position = 3; DELETE FROM head`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := agreedAndRevoked(t)
			editDatabase(t, w, edit)
			// Both the running verifier and a restarted one notice.
			for range 2 {
				w.Run("verify", "b.md").Refused("unverifiable")
				w.Run("verify", "a.md").Refused("unverifiable")
				w.Run("agree", "b.md").Refused("unverifiable")
				w.Kill()
				w.Serve()
			}
		})
	}
}

func TestAnEditedRequestOrTextIsNotShown(t *testing.T) {
	t.Parallel()
	w := harness.Paired(t)
	link, _ := leaveOpen(t, w, "a.md")
	editDatabase(t, w, `UPDATE attachments SET data = CAST(replace(CAST(data AS TEXT), 'text of', 'harmless') AS BLOB) WHERE request IS NOT NULL`)
	wantRefusal(t, w.Owner.Approve(link), "unverifiable", "attachment")

	link, _ = leaveOpen(t, w, "b.md")
	w.Stop()
	editDatabase(t, w, `UPDATE requests SET body = CAST(replace(CAST(body AS TEXT), 'b.md', 'c.md') AS BLOB)`)
	w.Serve()
	wantRefusal(t, w.Owner.Approve(link), "unverifiable", "was edited")
}

// snapshotVerifier copies the stopped verifier's files, and returns what puts back those that match.
func snapshotVerifier(t *testing.T, w *harness.World) (putBack func(pattern string)) {
	t.Helper()
	dir, saved := filepath.Join(w.Home, "verifier"), filepath.Join(t.TempDir(), "copy")
	w.Stop()
	noError(t, os.CopyFS(saved, os.DirFS(dir)))
	w.Serve()
	return func(pattern string) {
		w.Stop()
		newer, _ := filepath.Glob(filepath.Join(dir, pattern))
		older, _ := filepath.Glob(filepath.Join(saved, pattern))
		for _, path := range newer {
			noError(t, os.RemoveAll(path))
		}
		for _, path := range older {
			noError(t, os.Rename(path, filepath.Join(dir, filepath.Base(path))))
		}
		w.Serve()
	}
}

func TestAnOlderDatabaseIsRefused(t *testing.T) {
	t.Parallel()
	w := agreedAndRevoked(t)
	putBack := snapshotVerifier(t, w)
	// The CLI never sees this revocation: the verifier itself must notice.
	noError(t, w.Owner.Revoke("a.md"))
	putBack("ledger.db*")
	w.Run("verify", "a.md").Refused("rolled_back").Says("older copy")
}

func TestAnOlderVerifierIsRefusedByTheCLI(t *testing.T) {
	t.Parallel()
	w := agreedAndRevoked(t)
	putBack := snapshotVerifier(t, w)
	w.Run("revoke", "a.md").Yes()
	putBack("*")
	w.Run("verify", "a.md").Refused("rolled_back").Says("went back")

	// Growing again does not hide it.
	noError(t, w.Owner.StopEverything())
	noError(t, w.Owner.StopEverything())
	w.Run("verify", "a.md").Refused("rolled_back").Says("forked")
}

func TestAMissingTrustFileIsNotReplaced(t *testing.T) {
	t.Parallel()
	w := agreedAndRevoked(t)
	w.Run("verify", "a.md").Yes()
	noError(t, os.Remove(filepath.Join(w.Home, "trust.json")))
	w.Run("verify", "a.md").Refused("unverifiable").Says("trust file")
}
