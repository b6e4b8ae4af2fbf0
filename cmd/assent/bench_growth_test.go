package main

import (
	"bytes"
	"context"
	"database/sql"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/client"
	"example.com/assent/cmd/assent/internal/harness"
	"example.com/assent/grants"
)

var (
	benchEntries = flag.Int64("entries", 1_000_000, "the length of the ledger in BenchmarkLongStart")
	benchRecords = flag.Int("records", 300_000, "the length of the activity log in BenchmarkLog")
)

// inTurns returns the median time of each command, in milliseconds.
func inTurns(b *testing.B, w *harness.World, rounds int, commands ...[]string) (medians []float64) {
	times := make([]samples, len(commands))
	for range rounds {
		for i, args := range commands {
			times[i] = append(times[i], timeProcess(b, w.Command(args...)))
		}
	}
	for _, s := range times {
		medians = append(medians, s.median())
	}
	return medians
}

func BenchmarkLongStart(b *testing.B) {
	w := benchWorld(b, *benchEntries)
	began, verifier := time.Now(), w.Start("serve", "--listen", loopbackPort(w.Port))
	c, err := client.New(client.Config{Home: w.Home})
	benchCheck(b, err)
	for _, err = c.Health(b.Context()); err != nil && !verifier.Ended(); _, err = c.Health(b.Context()) {
		time.Sleep(100 * time.Millisecond)
	}
	b.ReportMetric(time.Since(began).Seconds(), "s")
	b.ReportMetric(memoryOf(b, verifier, "VmHWM"), "peak-MB")
	b.ReportMetric(processorTime(b, verifier).Seconds(), "processor-s")
	// Entries are a millisecond apart, so a million of them end in the future.
	if strings.Contains(w.Run(allowedCheck...).Stderr, "assent clock") {
		w.Signed("clock")
	}
	w.Run(allowedCheck...).Yes()
}

// processorTime reads what a running process has used, in Linux's ticks of a hundredth of a second.
func processorTime(b *testing.B, p *harness.Process) time.Duration {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", p.PID()))
	benchCheck(b, err)
	var user, system time.Duration
	_, err = fmt.Sscan(strings.Join(strings.Fields(string(stat))[13:15], " "), &user, &system)
	benchCheck(b, err)
	return (user + system) * 10 * time.Millisecond
}

// addPermit signs a lasting permit for one more command of the same program.
func (l *ledgerWriter) addPermit(tx *sql.Tx, team approve.ID, root string) approve.Entry {
	name := fmt.Sprint("target", l.head.Size)
	terms, err := json.Marshal(map[string]any{"root": root, "actions": []any{}, "rules": []grants.Permit{{Kind: grants.KindShell, Match: "frob " + name + " *"}}})
	l.check(err)
	attachment := approve.Attachment{Salt: make([]byte, 32), Data: terms}
	digest := attachment.Digest()
	_, err = tx.Exec("INSERT INTO attachments (digest, salt, data) VALUES (?, ?, ?)", digest[:], []byte(attachment.Salt), terms)
	l.check(err)
	asker := l.asker
	asker.Team, asker.Seat = "shop", "builder"
	return l.sign(approve.Statement{
		Kind: "permit", Subjects: []approve.Subject{{Type: "permit", Machine: asker.Machine, Name: name}}, Via: team, Asker: asker,
		Content: fmt.Appendf(nil, `{"terms":"%s"}`, digest),
	})
}

func BenchmarkManyPermits(b *testing.B) {
	w := benchWorld(b, 0)
	w.Serve()
	team := w.Owner.Overview().InForce[0].ID
	growLedger(b, w, 10_002, func(l *ledgerWriter, tx *sql.Tx) approve.Entry { return l.addPermit(tx, team, w.Dir) })
	w.Serve()
	newest := []string{"check", "--seat", "builder", "shell", "frob target10001 now"}
	_ = w.Command(newest...).Run() // the first check reads every permit
	w.Run(newest...).Yes()
	before := processorTime(b, w.Verifier)
	times := inTurns(b, w, 100, []string{"version"}, newest)
	b.ReportMetric(times[1]/times[0], "check/version")
	b.ReportMetric((processorTime(b, w.Verifier)-before).Seconds()*1000/100, "verifier-ms")
}

// BenchmarkLog has one refusal among each 16,000 records.
func BenchmarkLog(b *testing.B) {
	w := benchWorld(b, 100)
	w.Serve()
	request := recordCheck(b, w)
	for range (*benchRecords + 15_999) / 16_000 {
		w.Run("check", "--seat", "builder", "shell", "tool1 erase --all now").Refused("denied")
		load(b, client.SocketPath(w.Home), request, `"status":"allowed"`)
	}
	times := inTurns(b, w, 20, []string{"version"}, []string{"log", "--result", "refused"}, []string{"log", "--until", "1d"}, []string{"log", "--person", "Bo"})
	b.ReportMetric(times[2]/times[0], "until/version")
	b.ReportMetric(times[3]/times[0], "person/version")
	b.ReportMetric(times[1], "refused-ms")
	b.ReportMetric(times[1]/times[0], "refused/version")
	all := w.Command("log", "--all")
	b.ReportMetric(timeProcess(b, all).Seconds(), "all-s")
	b.ReportMetric(float64(all.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)/1000, "all-MB")
}

// BenchmarkStrangers has eight clients post a revocation whose signature is wrong.
func BenchmarkStrangers(b *testing.B) {
	w := benchWorld(b, 100)
	w.Serve()
	statement, err := json.Marshal(approve.Statement{
		Kind: "stop", Version: 1, Ledger: w.Owner.Overview().Ledger, Subjects: []approve.Subject{{Type: "ledger"}},
		Deadline: time.Now().UTC(), Nonce: make([]byte, 32), Content: []byte("{}"),
	})
	benchCheck(b, err)
	body, err := json.Marshal(map[string]any{"statement": approve.Bytes(statement), "proof": w.Owner.Prove(approve.ID{})})
	benchCheck(b, err)
	request := recordCheck(b, w)
	quiet, _ := load(b, client.SocketPath(w.Home), request, `"status":"allowed"`)
	ctx, stop := context.WithCancel(b.Context())
	var flood sync.WaitGroup
	for range 8 {
		flood.Go(func() {
			for ctx.Err() == nil {
				if answer, err := http.Post(w.Origin+"/v1/revocations", "application/json", bytes.NewReader(body)); err == nil {
					_, _ = io.Copy(io.Discard, answer.Body)
					answer.Body.Close()
				}
			}
		})
	}
	flooded, _ := load(b, client.SocketPath(w.Home), request, `"status":"allowed"`)
	stop()
	flood.Wait()
	b.ReportMetric(quiet/flooded, "quiet/flooded")
}
