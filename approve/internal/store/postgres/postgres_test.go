package postgres_test

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/activity/chain"
	"example.com/assent/approve/internal/seal"
	"example.com/assent/approve/internal/store"
	"example.com/assent/approve/internal/store/postgres"
	"example.com/assent/approve/internal/store/sqlite"
	"example.com/assent/approve/internal/store/storetest"
)

var key = seal.Key(seal.Random())

func secret() (seal.Key, error) { return key, nil }

func (d database) Open() (store.Store, error) {
	db, err := postgres.Connect(context.Background(), string(d), secret)
	if err != nil {
		return nil, err
	}
	defer db.Close()
	return db.Lead()
}

func (d database) Meddle() error {
	return d.exec("DELETE FROM entries WHERE position = (SELECT max(position) FROM entries)")
}

func (d database) connect(t *testing.T) *postgres.Database {
	db, err := postgres.Connect(t.Context(), string(d), secret)
	must(t, err)
	t.Cleanup(db.Close)
	return db
}

func (d database) lead(t *testing.T) *postgres.Store {
	s, err := d.connect(t).Lead()
	must(t, err)
	t.Cleanup(func() { must(t, s.Close()) })
	return s
}

func TestPostgreSQL(t *testing.T) {
	server := startServer(t)
	t.Run("the contract", func(t *testing.T) {
		storetest.Run(t, func(t *testing.T) storetest.Database { return server.another(t) })
	})
	for name, rule := range map[string]func(*testing.T, database){
		"a leader that was replaced writes nothing": fencing,
		"only a silent leader is ended":             silentLeaders,
		"a newer version's database is refused":     newerVersion,
		"a copy through SQLite loses nothing":       copies,
		"each turn hears of an earlier edit":        editsOutlastATurn,
		"attachments are encrypted":                 encryption,
		"no error holds the password":               passwords,
	} {
		t.Run(name, func(t *testing.T) { rule(t, server.another(t)) })
	}
}

var row = store.Sealed{ID: "a\x00\xff", Body: []byte("body"), MAC: []byte("mac")}

func fencing(t *testing.T, d database) {
	first := d.lead(t)
	if _, err := d.connect(t).Lead(); !errors.Is(err, postgres.ErrLed) {
		t.Fatalf("a second leader got %v", err)
	}
	must(t, first.Confirm(time.Now()))
	must(t, d.exec("SELECT pg_terminate_backend(pid, 60000) FROM pg_locks WHERE locktype = 'advisory'"))
	second := d.lead(t)
	if first.Confirm(time.Now()) == nil || first.Write(func(tx store.Tx) error { return tx.PutRun(row) }) == nil || first.Turn().Err() == nil {
		t.Error("the first leader goes on")
	}
	if runs, err := second.Runs(); len(runs) > 0 || err != nil {
		t.Errorf("the second leader reads %v, %v", runs, err)
	}
}

func editsOutlastATurn(t *testing.T, d database) {
	db := d.connect(t)
	for turn := range 2 {
		s, err := db.Lead()
		must(t, err)
		if turn == 0 {
			must(t, d.Meddle())
		}
		if written, err := s.WrittenByOthers(); !written || err != nil {
			t.Errorf("in turn %d: %t, %v", turn, written, err)
		}
		must(t, s.Close())
	}
}

func silentLeaders(t *testing.T, d database) {
	frozen, err := pgx.Connect(t.Context(), string(d))
	must(t, err)
	defer frozen.Close(t.Context())
	_, err = frozen.Exec(t.Context(), "SELECT pg_advisory_lock(x'61736e74'::bigint)")
	must(t, err)
	standby := d.connect(t)
	if ended, err := standby.EndSilentLeader(); ended || err != nil {
		t.Fatalf("a leader that has just spoken: ended %v, %v", ended, err)
	}
	for ended := false; !ended; time.Sleep(100 * time.Millisecond) {
		ended, err = standby.EndSilentLeader()
		must(t, err)
	}
	if frozen.Ping(t.Context()) == nil {
		t.Error("the silent session lives on")
	}
}

func newerVersion(t *testing.T, d database) {
	d.lead(t)
	must(t, d.exec("INSERT INTO migrations VALUES (999)"))
	if _, err := postgres.Connect(t.Context(), string(d), secret); err == nil || !strings.Contains(err.Error(), "newer version") {
		t.Errorf("got %v", err)
	}
}

func copies(t *testing.T, d database) {
	s, now, empty := d.lead(t), time.Now(), approve.Attachment{Salt: make([]byte, 32)}
	must(t, s.Append(approve.Entry{Time: now, Statement: []byte("{}")}, "head", func(store.EntryTx) error { return nil }))
	must(t, s.Write(func(tx store.Tx) error {
		return errors.Join(tx.Hold("", empty), tx.Hold("kept", approve.Attachment{Salt: empty.Salt, Data: row.Body}), tx.Keep(empty.Digest()),
			tx.PutRequest(row, time.Time{}), tx.AppendActivity(store.ActivityRow{Link: chain.Point{}.Next(row.Body), MAC: row.MAC}), tx.PutAnchor(chain.Anchor{}),
			tx.Enqueue(row, 1, 9), tx.PutChannel(row), tx.PutCount(store.Count{Key: row.ID, Actions: 1, Spend: 2, Updated: now, MAC: row.MAC}),
			tx.PutRun(row), tx.NoteUse("key", store.KeyUse{Time: now, Synced: true}), tx.PutReport(row, now))
	}))
	contents := func(dumper func(func(store.Dump) error) error) (text string) {
		must(t, dumper(func(dump store.Dump) error {
			for _, table := range store.Tables {
				before := text
				for values, err := range dump(table) {
					must(t, err)
					text += fmt.Sprintf("%s %#v\n", table, values)
				}
				if text == before {
					t.Errorf("%s is empty", table)
				}
			}
			return nil
		}))
		return text
	}
	path := filepath.Join(t.TempDir(), "copy.db")
	must(t, s.Dump(func(dump store.Dump) error { return sqlite.Fill(path, dump) }))
	copied, err := sqlite.Open(path)
	must(t, err)
	defer copied.Close()
	if got, err := copied.Request(row.ID); err != nil || got.ID != row.ID {
		t.Errorf("the copy has %v, %v", got, err)
	}
	want := contents(copied.Dump)
	must(t, d.exec("ALTER TABLE outbox ALTER id RESTART"))
	must(t, copied.Dump(func(dump store.Dump) error { return s.Replace(dump, key) }))
	wantNothingReadable(t, d)
	if got := contents(s.Dump); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
	must(t, s.Write(func(tx store.Tx) error { return tx.Enqueue(row, 1, 9) }))
}

// wantNothingReadable fails if an attachment holds the body of row.
func wantNothingReadable(t *testing.T, d database) {
	t.Helper()
	must(t, d.exec("ALTER TABLE attachments ADD CHECK (position('body' IN data) = 0)"))
}

func encryption(t *testing.T, d database) {
	s, a := d.lead(t), approve.Attachment{Salt: seal.Random(), Data: row.Body}
	must(t, s.Write(func(tx store.Tx) error { return tx.Hold("", a) }))
	wantNothingReadable(t, d)
	other, err := postgres.Connect(t.Context(), string(d), func() (seal.Key, error) { return seal.Key(seal.Random()), nil })
	must(t, err)
	defer other.Close()
	for reader, whole := range map[*postgres.Database]bool{d.connect(t): true, other: false} {
		if got, err := reader.Attachment(a.Digest()); err != nil || (got.Digest() == a.Digest()) != whole {
			t.Errorf("with the right key: %t, it reads %q, %v", whole, got.Data, err)
		}
	}
}

func passwords(t *testing.T, d database) {
	with := func(other string) string { return strings.Replace(string(d), password, other, 1) }
	for _, url := range []string{
		with("hunter2"), with("1/hunter2"), with("a@hunter2"), with("hunter2%zz"), with("1?hunter2"), with("1#hunter2"),
		with("hunter2") + "?sslmode=nonsense", with("x") + "?password=hunter2&connect_timeout=x", "password=hunter2 host", "mysql://a:hunter2@127.0.0.1/b",
	} {
		if _, err := postgres.Connect(t.Context(), url, secret); err == nil || strings.Contains(fmt.Sprintf("%+v", err), "hunter2") {
			t.Errorf("%s gives %v", url, err)
		}
	}
}
