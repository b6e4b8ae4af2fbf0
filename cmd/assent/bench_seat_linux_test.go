package main

import (
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"example.com/assent/cmd/assent/internal/harness"
	"example.com/assent/cmd/assent/internal/seat/snapshot"
)

// A race is a project in which the same work is done in several sandboxes.
type race struct {
	*harness.World
	b *testing.B
}

// newRace skips unless the other sandboxes are installed.
func newRace(b *testing.B, peers ...string) race {
	for _, peer := range peers {
		if _, err := exec.LookPath(peer); err != nil {
			b.Skipf("%s is not on the PATH; docs/performance.md says how to install it", peer)
		}
	}
	return race{harness.Paired(b), b}
}

// run returns what a command printed, and how long it took.
func (r race) run(words ...string) (string, time.Duration) {
	var complaint strings.Builder
	command := exec.Command(words[0], words[1:]...)
	command.Dir, command.Env, command.Stderr = r.Dir, r.Env, &complaint
	start := time.Now()
	said, err := command.Output()
	if err != nil {
		r.b.Fatalf("%q: %v: %s%s", words, err, said, &complaint)
	}
	return string(said), time.Since(start)
}

func (r race) agreeSeat(launch, network string) {
	r.Write("assent.yaml", fmt.Sprintf("version: 1\nteam: shop\nseats:\n  builder: {lab: anthropic, use: [everyday], launch: %s, network: %s}\n", launch, network))
	r.Signed("agree")
}

// BenchmarkSeatStart times a seat that does nothing, with a closed network and a snapshot, in turn with three other
// sandboxes. Each of those has no network by default.
func BenchmarkSeatStart(b *testing.B) {
	r := newRace(b, "srt", "fence", "codex")
	for i := range 400 {
		r.Write(fmt.Sprintf("package%d/file%d.go", i/20, i), fmt.Sprintln("package", i))
	}
	r.agreeSeat(`["true"]`, "[]")
	r.run("sh", "-ec", "git init -q; git add -A; git -c user.name=A -c user.email=a@example.com commit -qm one")
	commands := map[string][]string{
		"assent": {r.Program, "run", "builder"}, "srt": {"srt", "true"}, "fence": {"fence", "--", "true"}, "codex": {"codex", "sandbox", "true"},
	}
	time.Sleep(2 * time.Second) // a snapshot reads younger files every time
	for range snapshot.Keep {   // from then on each start also drops a snapshot
		r.run(commands["assent"]...)
	}
	times := map[string]samples{}
	for range 21 {
		for name, command := range commands {
			_, taken := r.run(command...)
			times[name] = append(times[name], taken)
		}
	}
	for name, taken := range times {
		if b.ReportMetric(taken.median(), name+"-ms"); name != "assent" {
			b.ReportMetric(taken.median()/times["assent"].median(), name+"/assent")
		}
	}
}

// BenchmarkDownload has curl fetch a large file from a server on this machine, directly and from inside each sandbox.
// The times are curl's own, so a sandbox's start does not count.
func BenchmarkDownload(b *testing.B) {
	const size = 256 << 20
	chunk := make([]byte, 1<<20)
	for _, way := range []struct {
		name, flags string
		start       func(http.Handler) *httptest.Server
	}{{"https", "--insecure", httptest.NewTLSServer}, {"http", "", httptest.NewServer}, {"tunnel", "--proxytunnel", httptest.NewServer}} {
		b.Run(way.name, func(b *testing.B) {
			r := newRace(b, "srt", "fence")
			server := way.start(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
				w.Header().Set("Content-Length", strconv.Itoa(size))
				for range size / len(chunk) {
					_, _ = w.Write(chunk) // the client counts
				}
			}))
			defer server.Close()
			// The sandboxes' own proxy settings apply, though they exempt loopback. fence would hide a certificate in this folder.
			download := `curl -sSf --noproxy "" -o /dev/null -w "%{size_download} %{time_total}" ` + way.flags + " " + server.URL
			r.Write("peer.json", `{"network": {"allowedDomains": ["127.0.0.1"], "deniedDomains": []}, "filesystem": {"denyRead": [], "allowWrite": [], "denyWrite": []}}`)
			r.agreeSeat(fmt.Sprintf("[sh, -c, %q]", download), fmt.Sprintf("[%q]", server.Listener.Addr()))
			commands := map[string][]string{
				"direct": {"sh", "-c", download}, "assent": {r.Program, "run", "builder"},
				"srt": {"srt", "--settings", "peer.json", "-c", download}, "fence": {"fence", "--settings", "peer.json", "-c", download},
			}
			times := map[string]samples{}
			for range 5 {
				for _, name := range slices.Sorted(maps.Keys(commands)) {
					said, _ := r.run(commands[name]...)
					seconds, err := time.ParseDuration(strings.TrimPrefix(said, fmt.Sprint(size, " ")) + "s")
					benchCheck(b, err)
					times[name] = append(times[name], seconds)
				}
			}
			for name, taken := range times {
				if b.ReportMetric(size/1e3/taken.median(), name+"-MB/s"); name != "direct" {
					b.ReportMetric(times["direct"].median()/taken.median(), name+"/direct")
				}
			}
		})
	}
}
