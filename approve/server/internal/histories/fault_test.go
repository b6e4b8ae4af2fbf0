package histories

import (
	"bytes"
	"database/sql"
	"net/http"
	"os"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/internal/strict"
	"example.com/assent/approve/server/internal/signing"
)

func (v *verifier) editDatabase(query string) {
	v.t.Helper()
	db, err := sql.Open("sqlite3", filepath.Join(v.dir, "ledger.db"))
	v.ok(err)
	defer db.Close()
	_, err = db.Exec(query)
	v.ok(err)
}

func (v *verifier) stopEverything(by *phone) error {
	statement, err := strict.Marshal(approve.Statement{
		Kind: "stop", Version: 1, Ledger: v.ledger, Subjects: []approve.Subject{{Type: "ledger"}}, Deadline: time.Now().UTC(), Nonce: nonce(), Content: []byte("{}"),
	})
	v.ok(err)
	_, err = call[signing.Revoked](v, "", "/v1/revocations", signing.Revocation{Statement: statement, Proof: by.prove(approve.StatementID(statement))})
	return err
}

func TestAStopThatComesDuringAFaultHoldsAfterIt(t *testing.T) {
	for name, c := range map[string]struct {
		harm, mend string
		restart    bool
	}{
		"an edited entry":      {"UPDATE entries SET time_ms = time_ms + 1 WHERE position = 1", "UPDATE entries SET time_ms = time_ms - 1 WHERE position = 1", true},
		"a database that errs": {"ALTER TABLE entries RENAME TO away", "ALTER TABLE away RENAME TO entries", false},
	} {
		for byOwner, want := range map[bool]string{true: api.Refused, false: api.Allowed} {
			synctest.Test(t, func(t *testing.T) {
				t.Logf("%s, by an owner: %t", name, byOwner)
				v, signer := paired(t)
				v.approve(must[api.TeamAsked](v, v.machine, "/v1/team", api.AgreeTeam{Project: "/shop", File: []byte(teamFile)}).Request, signer)
				if !byOwner {
					signer = newPhone("Eve")
				}
				v.stop()
				v.editDatabase(c.harm)
				v.start()
				if v.stopEverything(signer) == nil {
					t.Fatal("it was confirmed, though not recorded")
				}
				if c.restart {
					v.stop()
				}
				if v.editDatabase(c.mend); c.restart {
					v.start()
				}
				time.Sleep(2 * time.Second)
				v.wantVerdict("uname", want)
				if got := v.serve(http.MethodGet, "", "/healthz", nil); got.Code != http.StatusOK {
					t.Errorf("its health is %s", got.Body)
				}
				if kept, _ := os.ReadFile(filepath.Join(v.dir, "revocations.json")); bytes.Contains(kept, []byte("statement")) {
					t.Errorf("it still keeps %s", kept)
				}
			})
		}
	}
}

func TestAStopThatTheDatabaseRefusesOutlastsARestart(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		v, ada := paired(t)
		v.approve(must[api.TeamAsked](v, v.machine, "/v1/team", api.AgreeTeam{Project: "/shop", File: []byte(teamFile)}).Request, ada)
		v.editDatabase("CREATE TRIGGER full BEFORE INSERT ON entries BEGIN SELECT RAISE(ABORT, 'disk full'); END")
		if v.stopEverything(ada) == nil {
			t.Fatal("it was confirmed, though not recorded")
		}
		v.stop()
		v.editDatabase("DROP TRIGGER full")
		v.start()
		if got := v.check("uname"); got.Reason != approve.Stopped {
			t.Errorf("a check gives %+v", got)
		}
	})
}

func TestKeptRevocationsThatCannotBeReadAllowNothing(t *testing.T) {
	for _, damaged := range []string{"", `[{"statement":"e3`, `[{"statement":"e30"}]`} {
		synctest.Test(t, func(t *testing.T) {
			v, ada := paired(t)
			file := filepath.Join(v.dir, "revocations.json")
			v.stop()
			v.ok(os.WriteFile(file, []byte(damaged), 0o600))
			v.start()
			if got := v.serve(http.MethodGet, "", "/healthz", nil); got.Code == http.StatusOK || !bytes.Contains(got.Body.Bytes(), []byte("revocations.json")) {
				t.Errorf("with %q, its health is %s", damaged, got.Body)
			}
			_ = v.stopEverything(ada)
			if kept, _ := os.ReadFile(file); string(kept) != damaged {
				t.Errorf("%q was overwritten with %s", damaged, kept)
			}
		})
	}
}
