package main

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/sha256"
	"database/sql"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/mod/sumdb/tlog"

	"example.com/assent/approve"
	"example.com/assent/cmd/assent/internal/harness"
)

// A ledgerWriter appends entries to a stopped verifier's database, as
// docs/formats.md describes them. Signing 100,000 through the API would take minutes.
type ledgerWriter struct {
	tb     testing.TB
	owner  *harness.Phone
	ledger approve.ID
	head   approve.Head
	time   time.Time
	hashes []tlog.Hash
	asker  approve.Asker
}

func (l *ledgerWriter) check(err error) {
	l.tb.Helper()
	if err != nil {
		l.tb.Fatal(err)
	}
}

func (l *ledgerWriter) ReadHashes(indexes []int64) ([]tlog.Hash, error) {
	hashes := make([]tlog.Hash, len(indexes))
	for i, index := range indexes {
		hashes[i] = l.hashes[index]
	}
	return hashes, nil
}

func (l *ledgerWriter) note(entry approve.Entry) {
	added, err := tlog.StoredHashesForRecordHash(entry.Position, tlog.Hash(entry.Leaf()), l)
	l.check(err)
	l.hashes = append(l.hashes, added...)
	root, err := tlog.TreeHash(entry.Position+1, l)
	l.check(err)
	l.head, l.time = approve.Head{Size: entry.Position + 1, Root: approve.Digest(root)}, entry.Time
}

// addFile signs an agreement to a file of its own, so that every entry stays in force.
func (l *ledgerWriter) addFile(*sql.Tx) approve.Entry {
	path := fmt.Sprintf("/srv/projects/shop/plans/plan-%06d.md", l.head.Size)
	content, err := json.Marshal(approve.FileContent{Files: []approve.File{{Path: path, Size: 1, SHA256: sha256.Sum256([]byte(path))}}})
	l.check(err)
	return l.sign(approve.Statement{Kind: approve.KindFile, Subjects: []approve.Subject{{Type: "file", Machine: l.asker.Machine, Name: path}}, Asker: l.asker, Content: content})
}

// sign completes a statement as the next entry.
func (l *ledgerWriter) sign(s approve.Statement) approve.Entry {
	s.Version, s.Ledger, s.Seen, s.Deadline, s.Nonce = 1, l.ledger, l.head, l.time.Add(time.Hour), make([]byte, 32)
	rand.Read(s.Nonce)
	s.Shown = sha256.Sum256(s.Nonce)
	statement, err := json.Marshal(s)
	l.check(err)
	return approve.Entry{Position: l.head.Size, Time: l.time.Add(time.Millisecond), Statement: statement, Proofs: []approve.Proof{l.owner.Prove(approve.StatementID(statement))}}
}

// growLedger fills a world's ledger up to a size.
func growLedger(tb testing.TB, w *harness.World, size int64, next func(*ledgerWriter, *sql.Tx) approve.Entry) {
	l := &ledgerWriter{tb: tb, owner: w.Owner, ledger: w.Owner.Overview().Ledger}
	w.Stop()
	db, err := sql.Open("sqlite3", filepath.Join(w.Home, "verifier", "ledger.db"))
	l.check(err)
	defer db.Close()
	tx, err := db.Begin()
	l.check(err)
	l.readExisting(tx)
	for l.head.Size < size {
		entry := next(l, tx)
		proofs, err := json.Marshal(entry.Proofs)
		l.check(err)
		_, err = tx.Exec("INSERT INTO entries VALUES (?, ?, ?, ?)", entry.Position, entry.Time.UnixMilli(), []byte(entry.Statement), proofs)
		l.check(err)
		l.note(entry)
	}
	var keys struct{ Seeds []approve.Bytes }
	data, err := os.ReadFile(filepath.Join(w.Home, "verifier", "keys.json"))
	l.check(err)
	l.check(json.Unmarshal(data, &keys))
	head, err := l.head.Sign(l.ledger, ed25519.NewKeyFromSeed(keys.Seeds[0]))
	l.check(err)
	_, err = tx.Exec("UPDATE head SET note = ?", string(head))
	l.check(err)
	l.check(tx.Commit())
}

func (l *ledgerWriter) readExisting(tx *sql.Tx) {
	rows, err := tx.Query("SELECT position, time_ms, statement, proofs FROM entries ORDER BY position")
	l.check(err)
	defer rows.Close()
	for rows.Next() {
		var entry approve.Entry
		var ms int64
		var statement, proofs []byte
		l.check(rows.Scan(&entry.Position, &ms, &statement, &proofs))
		l.check(json.Unmarshal(proofs, &entry.Proofs))
		entry.Statement, entry.Time = statement, time.UnixMilli(ms)
		parsed, err := approve.ParseStatement(statement)
		l.check(err)
		l.asker = parsed.Asker
		l.note(entry)
	}
	l.check(rows.Err())
}

// benchWorld has an agreed team with 200 rules, in a ledger of this size. Its verifier is stopped.
func benchWorld(tb testing.TB, entries int64) *harness.World {
	var allow, ask, deny []string
	for i := range 66 {
		allow, ask, deny = append(allow, fmt.Sprintf(`"tool%d build *"`, i)), append(ask, fmt.Sprintf(`"tool%d publish *"`, i)), append(deny, fmt.Sprintf(`"tool%d erase --all *"`, i))
	}
	w := harness.Paired(tb)
	w.Write("assent.yaml", fmt.Sprintf(`version: 1
team: shop
envelope: {actions: 100000000}
seats:
  builder:
    lab: anthropic
    launch: [claude]
    allow: {shell: [%s, "go test *"]}
    ask: {shell: [%s]}
    deny: {shell: [%s], read: ["**/.env"]}
`, strings.Join(allow, ", "), strings.Join(ask, ", "), strings.Join(deny, ", ")))
	w.Signed("agree")
	growLedger(tb, w, entries, (*ledgerWriter).addFile)
	return w
}

// The benchmarks' ledger is written from the documented format alone.
func TestALedgerWrittenFromTheDocumentedFormatOpens(t *testing.T) {
	t.Parallel()
	w := benchWorld(t, 600)
	w.Serve()
	w.Run("check", "--seat", "builder", "shell", "go test ./...").Yes()
	w.Run("status").Yes().Says("600 entries", "plan-000599.md")
}
