package postgres_test

import (
	"context"
	"crypto/rand"
	"fmt"
	"net"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
)

const password = "correct-horse"

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A database is the URL of one.
type database string

// startServer returns the first database of a new server.
func startServer(t *testing.T) database {
	if testing.Short() {
		t.Skip("it starts PostgreSQL")
	}
	folder, err := os.MkdirTemp("", "assent-postgres-")
	must(t, err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	port := listener.Addr().(*net.TCPAddr).Port
	must(t, listener.Close())
	server := exec.Command("../../../../.ci/postgres", folder, strconv.Itoa(port))
	var output strings.Builder
	server.Stderr = &output
	must(t, server.Start())
	ended := make(chan struct{})
	go func() { _ = server.Wait(); close(ended) }()
	t.Cleanup(func() {
		_ = server.Process.Signal(os.Interrupt)
		<-ended
		must(t, os.RemoveAll(folder))
	})
	first := database(fmt.Sprintf("postgres://assent:%s@127.0.0.1:%d/postgres", password, port))
	for first.exec("SELECT 1") != nil {
		select {
		case <-ended:
			t.Fatalf("PostgreSQL did not start: %s", &output)
		case <-time.After(50 * time.Millisecond):
		}
	}
	return first
}

func (d database) exec(statement string) error {
	conn, err := pgx.Connect(context.Background(), string(d))
	if err != nil {
		return err
	}
	defer conn.Close(context.Background())
	_, err = conn.Exec(context.Background(), statement)
	return err
}

// another makes an empty database on the first one's server.
func (d database) another(t *testing.T) database {
	name := "t" + strings.ToLower(rand.Text())
	must(t, d.exec("CREATE DATABASE "+name))
	return database(strings.TrimSuffix(string(d), "postgres") + name)
}
