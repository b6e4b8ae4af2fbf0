package main

import (
	"bufio"
	"bytes"
	"flag"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/client"
	"example.com/assent/cmd/assent/internal/harness"
)

var postgresEntries = flag.Int64("postgres.entries", longLedger, "the size of BenchmarkPostgreSQL's ledgers")

// serveOnPostgreSQL moves a stopped verifier to a new database, and starts it beside a standby.
func serveOnPostgreSQL(b *testing.B, w *harness.World) (standby *harness.World) {
	database, standby := harness.NewPostgres(b), harness.New(b)
	w.Run("move", database.URL).Yes()
	w.Serve()
	copyKeys(b, w, standby)
	standby.Serve("--database", database.URL)
	return standby
}

func BenchmarkPostgreSQL(b *testing.B) {
	worlds := [2]*harness.World{benchWorld(b, *postgresEntries), benchWorld(b, *postgresEntries)}
	worlds[0].Serve()
	standby := serveOnPostgreSQL(b, worlds[1])
	var requests [2][]byte
	for i, w := range worlds {
		w.Run(allowedCheck...).Yes() // the first check learns which links to look at
		requests[i] = recordCheck(b, w)
	}
	var rates [2][]float64
	for range 5 {
		for i, w := range worlds {
			rate, _ := load(b, client.SocketPath(w.Home), requests[i], `"status":"allowed"`)
			rates[i] = append(rates[i], rate)
		}
	}
	slices.Sort(rates[0])
	slices.Sort(rates[1])
	b.ReportMetric(rates[1][2], "checks/s")
	b.ReportMetric(rates[1][2]/rates[0][2], "postgres/sqlite")

	killed := time.Now()
	worlds[1].Kill()
	harness.Eventually(b, "the standby answers", func() bool {
		health, _ := healthAt(standby.Origin + "/healthz")
		return health.Status == "ok"
	})
	b.ReportMetric(time.Since(killed).Seconds(), "takeover-s")
}

// BenchmarkManyMachines has 500 machines, each with its own token, team agreement and
// connection, check all at once on PostgreSQL, while each also holds a long poll.
func BenchmarkManyMachines(b *testing.B) {
	const machines, each = 500, 40
	w := benchWorld(b, 100)
	serveOnPostgreSQL(b, w)
	first, err := os.ReadFile(filepath.Join(w.Home, "token"))
	benchCheck(b, err)
	w.Run(allowedCheck...).Yes()
	request := bytes.ReplaceAll(recordCheck(b, w), []byte("Connection: close"), []byte("Connection: keep-alive"))
	tokens := make([][]byte, machines)
	for i := range tokens {
		tokens[i] = admitWithTeam(b, w, fmt.Sprint("machine", i))
	}
	dial := func() net.Conn {
		conn, err := net.Dial("tcp", fmt.Sprint("127.0.0.1:", w.Port))
		benchCheck(b, err)
		b.Cleanup(func() { conn.Close() })
		return conn
	}
	var changes struct{ Revision int64 }
	benchCheck(b, w.Owner.Call("/v1/changes", nil, &changes))
	latencies := make(samples, machines*each)
	var group sync.WaitGroup
	start := time.Now()
	for m, token := range tokens {
		_, err := fmt.Fprintf(dial(), "GET /v1/changes?after=%d HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\n\r\n", changes.Revision, token)
		benchCheck(b, err)
		conn, own := dial(), bytes.Replace(request, bytes.TrimSpace(first), token, 1)
		group.Go(func() {
			answers := bufio.NewReader(conn)
			for i := range each {
				sent := time.Now()
				answer, err := exchangeOn(conn, answers, own)
				if latencies[m*each+i] = time.Since(sent); !bytes.Contains(answer, []byte(`"status":"allowed"`)) {
					b.Errorf("got %q, %v", answer, err)
					return
				}
			}
		})
	}
	group.Wait()
	b.ReportMetric(machines*each/time.Since(start).Seconds(), "checks/s")
	b.ReportMetric(latencies.quantile(0.99), "p99-ms")
	b.ReportMetric(memoryOf(b, w.Verifier, "VmHWM"), "peak-MB")
}

// admitWithTeam returns the token of a new machine that has agreed the world's team file.
func admitWithTeam(b *testing.B, w *harness.World, name string) []byte {
	c, err := client.New(client.Config{Home: b.TempDir(), Verifier: "unix:" + client.SocketPath(w.Home)})
	benchCheck(b, err)
	admission, err := c.Connect(b.Context(), api.Connect{Name: name}, approve.ID{})
	benchCheck(b, err)
	benchCheck(b, w.Owner.Approve(admission.Request.URL))
	file, err := os.ReadFile(filepath.Join(w.Dir, "assent.yaml"))
	benchCheck(b, err)
	var asked api.TeamAsked
	benchCheck(b, w.Owner.Send("/v1/team", "Bearer "+admission.Token, api.AgreeTeam{Project: w.Dir, File: file}, &asked))
	benchCheck(b, w.Owner.Approve(asked.Request.URL))
	return []byte(admission.Token)
}

func exchangeOn(conn net.Conn, answers *bufio.Reader, request []byte) ([]byte, error) {
	if _, err := conn.Write(request); err != nil {
		return nil, err
	}
	response, err := http.ReadResponse(answers, nil)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	return io.ReadAll(response.Body)
}
