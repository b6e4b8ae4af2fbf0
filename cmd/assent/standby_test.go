package main

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"example.com/assent/cmd/assent/internal/harness"
)

const countedTeam = `version: 1
team: shop
envelope: {actions: 3}
seats:
  builder:
    lab: anthropic
    launch: [sh, -c, "echo working; while [ ! -e done ]; do sleep 0.1; done"]
    allow: {shell: ["go test *"]}
    ask: {shell: ["git push *"]}
`

func TestAStandbyTakesOver(t *testing.T) {
	t.Parallel()
	f := newFleet(t)
	w := f.machine
	f.awaitStatus(1, "standby")
	w.Write("assent.yaml", countedTeam)
	w.Signed("agree")
	w.Run(allowedCheck...).Yes()
	w.Run(allowedCheck...).Yes()
	w.Write("plan.md", "ship it\n")
	waiting, seat := w.Start("agree", "plan.md"), w.Start("run", "builder")
	link := waiting.Link()
	seat.Await("working")

	f.verifiers[0].Kill()
	w.Run(allowedCheck...).Yes() // it finds no leader at first
	noError(t, w.Owner.Approve(link))
	waiting.Wait().Yes()
	w.Write("done", "")
	seat.Wait().Yes()
	if over := w.Run(append(allowedCheck, "--no-wait")...); over.Code == 0 {
		t.Errorf("the envelope's count was lost: %s", over)
	}
	f.start(0)
	f.awaitStatus(0, "standby")
	f.verifiers[0].Run("audit", "verify").Yes()
	f.verifiers[0].Run("service", "status").Yes().Says("stands by")
	if _, code := healthAt(f.verifiers[0].Origin + "/livez"); code != http.StatusNoContent {
		t.Errorf("a standby's sign of life is %d", code)
	}
	f.database.Stop(syscall.SIGINT)
	f.awaitStatus(0, "refusing")
	f.verifiers[0].Run("service", "status").Refused("unreachable").Says("cannot lead", "Check that PostgreSQL")
	f.verifiers[0].Run("audit", "verify").Refused("unverifiable").Says("Check that PostgreSQL")
	if health, _ := healthAt(f.verifiers[0].Origin + "/healthz"); health.Refusal != nil {
		t.Errorf("a stranger is told %v", health.Refusal)
	}
	for _, v := range f.verifiers {
		if strings.Contains(v.Verifier.Output()+v.Run("serve", "--help").Stdout, harness.DatabasePassword) {
			t.Error("the password was printed")
		}
	}
}

func TestAFrozenLeaderSaysNoFurtherYes(t *testing.T) {
	t.Parallel()
	f := newFleet(t)
	w, old := f.machine, f.verifiers[0]
	w.Write("plan.md", "ship it\n")
	w.Write("next.md", "and then\n")
	w.Signed("agree", "plan.md")
	waiting := w.Start("agree", "next.md")
	link := waiting.Link()
	token, err := os.ReadFile(filepath.Join(w.Home, "token"))
	noError(t, err)

	old.Verifier.Signal(syscall.SIGSTOP)
	w.Run("verify", "plan.md").Yes() // it is sent to the frozen one at first
	noError(t, w.Owner.Approve(link))
	waiting.Wait().Yes()
	w.Run("revoke", "plan.md").Yes()
	// These calls are there as it wakes, and could be answered from its memory alone.
	var callers []net.Conn
	for range 20 {
		conn, err := net.Dial("tcp", fmt.Sprint("127.0.0.1:", old.Port))
		noError(t, err)
		defer conn.Close()
		_, err = fmt.Fprintf(conn, "GET /v1/sync HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\n\r\n", strings.TrimSpace(string(token)))
		noError(t, err)
		callers = append(callers, conn)
	}
	old.Verifier.Signal(syscall.SIGCONT)
	for _, conn := range callers {
		response, err := http.ReadResponse(bufio.NewReader(conn), nil)
		noError(t, err)
		if response.Body.Close(); response.StatusCode != http.StatusBadGateway && response.StatusCode != http.StatusServiceUnavailable {
			t.Errorf("the replaced leader answers %s", response.Status)
		}
	}
	f.awaitStatus(0, "standby")
	f.verifiers[1].Stop()
	f.awaitLeader()
	w.Run("verify", "plan.md").Refused("revoked")
}

func TestAReplicaThatLacksEntriesIsARollback(t *testing.T) {
	t.Parallel()
	f := newFleet(t)
	w := f.machine
	w.Write("plan.md", "ship it\n")
	w.Signed("agree", "plan.md")
	f.verifiers[1].Stop()
	failOver := f.database.Replica()
	f.awaitLeader()
	w.Run("revoke", "plan.md").Yes()
	f.verifiers[0].Stop()
	failOver()

	// The second verifier never saw the revocation, but the machine did.
	f.start(1)
	f.awaitLeader()
	w.Run("verify", "plan.md").Refused("rolled_back")
	f.awaitStatus(1, "ok")
	// The first saw it too, and tells the leader.
	f.start(0)
	f.awaitStatus(0, "refusing")
	f.awaitStatus(1, "refusing")

	backup := filepath.Join(w.Root, "assent.backup")
	f.verifiers[1].Run("backup", backup).Yes()
	f.verifiers[0].Stop()
	f.verifiers[0].Run("restore", backup).Exits(2).Says("Stop every verifier")
	f.verifiers[1].Stop()
	link := f.verifiers[1].Run("restore", backup).Link()
	f.start(0)
	f.start(1)
	f.awaitLeader()
	noError(t, w.Owner.Approve(link))
	f.awaitStatus(0, "ok")
	f.awaitStatus(1, "standby")
	f.verifiers[1].Run("audit", "verify").Yes()
}

func TestMovingToPostgreSQLAndBack(t *testing.T) {
	t.Parallel()
	database, w := harness.NewPostgres(t), harness.Paired(t)
	for _, name := range []string{"plan.md", "old.md", "next.md"} {
		w.Write(name, name)
	}
	w.Signed("agree", "plan.md")
	w.Signed("agree", "old.md")
	var delivered atomic.Int64
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		if body, _ := io.ReadAll(r.Body); r.URL.Path == "/hidden-topic" && bytes.Contains(body, []byte(`"test"`)) {
			delivered.Add(1)
		}
	}))
	defer receiver.Close()
	w.Signed("notify", "add", "webhook", receiver.URL+"/hidden-topic")
	link := w.Run("agree", "next.md", "--no-wait").Exits(4).Link()
	before := w.Owner.Overview()
	w.Run("move", database.URL).Exits(2).Says("Stop it first")
	w.Stop()
	w.Run("serve", "--database", database.URL).Exits(2).Says("assent move")
	if wrong := w.Run("move", strings.Replace(database.URL, harness.DatabasePassword, "hunter2", 1)).Exits(1).Says("password authentication failed"); strings.Contains(wrong.Stderr+wrong.Stdout, "hunter2") {
		t.Errorf("the password was printed: %s", wrong)
	}
	w.Run("move", database.URL).Yes()
	w.Serve()
	if after := w.Owner.Overview(); after.Ledger != before.Ledger || after.Head != before.Head {
		t.Errorf("the ledger was %v, and is %v", before.Head, after.Head)
	}
	noError(t, w.Owner.Approve(link))
	w.Run("verify", "plan.md", "next.md").Yes()

	other := harness.Paired(t)
	other.Stop()
	harness.New(t).Run("serve", "--listen", fmt.Sprint("127.0.0.1:", harness.FreePort(t)), "--database", database.URL).Exits(3).Says("Copy keys.json")
	backup := filepath.Join(w.Root, "assent.backup")
	w.Run("backup", backup).Yes()
	w.Run("revoke", "old.md").Yes()
	w.Stop()
	other.Run("move", database.URL).Exits(2).Says("other records")
	restore := w.Run("restore", backup).Says("1 later revocations").Link()
	w.Serve()
	noError(t, w.Owner.Approve(restore))
	w.Run("verify", "plan.md").Yes()
	w.Run("verify", "old.md").Refused("revoked")
	w.Run("audit", "verify").Yes()

	w.Run("notify", "test").Yes()
	if delivered.Load() != 1 {
		t.Errorf("%d tests were delivered", delivered.Load())
	}
	for table, column := range map[string]string{"attachments": "data", "requests": "body", "channels": "body", "outbox": "body", "entries": "statement", "activity": "record"} {
		noError(t, database.Exec(fmt.Sprintf("ALTER TABLE %s ADD CHECK (position('hidden-topic' IN %s) + position('whsec_' IN %[2]s) = 0)", table, column)))
	}

	w.Write("assent.yaml", oneSeatTeam)
	noError(t, database.Exec("ALTER TABLE requests ADD CONSTRAINT closed CHECK (false) NOT VALID"))
	w.Run("agree").Refused("unverifiable").Says("Check that PostgreSQL")

	noError(t, database.Exec("UPDATE entries SET time_ms = time_ms + 1 WHERE position = 1"))
	w.Run("verify", "plan.md").Refused("unverifiable")
	w.Run("audit", "verify").Refused("unverifiable")

	onSQLite := harness.New(t)
	onSQLite.Run("restore", backup).Link()
	onSQLite.Run("audit", "verify").Yes()
}

func TestAStandbyWithoutTheNewKeyDoesNotLead(t *testing.T) {
	t.Parallel()
	f := newFleet(t)
	f.machine.Signed("devices", "replace-verifier-key")
	f.awaitStatus(1, "refusing")
	f.verifiers[1].Verifier.Await("cannot sign for the records")
	f.verifiers[0].Stop()
	if f.leads(1) {
		t.Error("it leads without the key")
	}
	copyKeys(t, f.verifiers[0], f.verifiers[1])
	f.awaitStatus(1, "ok")
}

func TestAWaitingHookAndTheOutboxOutlastTheLeader(t *testing.T) {
	t.Parallel()
	f := newFleet(t)
	w := f.machine
	var open atomic.Bool
	var delivered atomic.Int64
	receiver := httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
		if body, _ := io.ReadAll(r.Body); !open.Load() {
			out.WriteHeader(http.StatusServiceUnavailable)
		} else if bytes.Contains(body, []byte("/r/")) {
			delivered.Add(1)
		}
	}))
	defer receiver.Close()
	w.Write("assent.yaml", hookedTeam)
	w.Signed("agree")
	w.Signed("notify", "add", "webhook", receiver.URL)
	asked := startHook(t, w, "claude-shell", "touch asked", "--wait", "5m")
	link := asked.Link()

	f.verifiers[0].Kill()
	open.Store(true)
	harness.Eventually(t, "the standby sends what waited", func() bool { return delivered.Load() > 0 })
	f.awaitLeader()
	approveLink(t, w, link)
	hookReplied(t, asked, hookAllows)
}
