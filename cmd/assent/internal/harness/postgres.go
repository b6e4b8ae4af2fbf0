package harness

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"

	"github.com/jackc/pgx/v5"
)

// DatabasePassword is in the URL of every [Postgres].
const DatabasePassword = "correct-horse"

// A Postgres is a database server of one test's own.
type Postgres struct {
	URL string

	t       T
	folder  string
	port    int
	process *Process
}

// NewPostgres starts a server with an empty database, for a test in cmd/assent.
func NewPostgres(t T) *Postgres {
	t.Helper()
	skipIfShort(t)
	folder, err := os.MkdirTemp("", "assent-postgres-")
	must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(folder) })
	p := &Postgres{t: t, folder: folder, port: FreePort(t)}
	p.URL = fmt.Sprintf("postgres://assent:%s@127.0.0.1:%d/postgres", DatabasePassword, p.port)
	p.Start()
	return p
}

// Start returns once the server takes calls.
func (p *Postgres) Start() {
	p.t.Helper()
	process := Launch(p.t, exec.Command("../../.ci/postgres", p.folder, strconv.Itoa(p.port)))
	p.process = process
	p.t.Cleanup(func() { process.Signal(syscall.SIGQUIT); process.Wait() })
	Eventually(p.t, "PostgreSQL answers", func() bool {
		if process.Ended() {
			p.t.Fatalf("PostgreSQL ended: %s", process.Wait())
		}
		return p.Exec("SELECT 1") == nil
	})
}

// Stop ends the server in order with SIGINT, and as a crash would with SIGQUIT.
func (p *Postgres) Stop(signal syscall.Signal) {
	p.process.Signal(signal)
	p.process.Wait()
}

// Exec runs statements as another program would.
func (p *Postgres) Exec(statements string) error {
	ctx := context.Background()
	conn, err := pgx.Connect(ctx, p.URL)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	_, err = conn.Exec(ctx, statements)
	return err
}

// Replica copies the server as it is now, and returns the way to fail over to that copy.
func (p *Postgres) Replica() (failOver func()) {
	p.t.Helper()
	data, replica := filepath.Join(p.folder, "data"), filepath.Join(p.folder, "replica")
	p.Stop(syscall.SIGINT)
	must(p.t, exec.Command("cp", "-pR", data, replica).Run())
	p.Start()
	return func() {
		p.Stop(syscall.SIGQUIT)
		must(p.t, os.RemoveAll(data))
		must(p.t, os.Rename(replica, data))
		p.Start()
	}
}
