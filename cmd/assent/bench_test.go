package main

import (
	"bytes"
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httputil"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/client"
	"example.com/assent/cmd/assent/internal/harness"
	"example.com/assent/grants/starter"
)

// Each benchmark takes its own number of samples, so run them with -benchtime 1x.
// docs/performance.md has the method and the figures.
const longLedger = 100_000

var allowedCheck = []string{"check", "--seat", "builder", "shell", "go test ./..."}

type samples []time.Duration

func (s samples) quantile(q float64) float64 {
	return float64(slices.Sorted(slices.Values(s))[int(q*float64(len(s)-1))]) / float64(time.Millisecond)
}

func (s samples) median() float64 { return s.quantile(0.5) }

func benchCheck(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

func yardstick(b *testing.B, name string) string {
	path := filepath.Join(b.TempDir(), name)
	benchCheck(b, exec.Command("go", "build", "-ldflags=-s -w", "-o", path, "./testdata/bench/"+name).Run())
	return path
}

func timeProcess(b *testing.B, command *exec.Cmd) time.Duration {
	start := time.Now()
	benchCheck(b, command.Run())
	return time.Since(start)
}

// hookCall makes Claude Code's call of the hook for a command that is allowed.
func hookCall(b *testing.B, w *harness.World, line string) func() *exec.Cmd {
	payload := fmt.Sprintf(`{"session_id":"s","cwd":%q,"hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":{"command":%q}}`, w.Dir, line)
	file := w.In(b.TempDir()).Write("payload.json", payload)
	w.Run("explain", "--seat", "builder", "shell", line).Yes()
	hook := func() *exec.Cmd {
		command := w.Command("hook", "claude")
		input, err := os.Open(file)
		benchCheck(b, err)
		command.Stdin = input
		return command
	}
	if answer, err := hook().Output(); err != nil || bytes.Contains(answer, []byte("deny")) {
		b.Fatalf("the hook answers %s, %v", answer, err)
	}
	return hook
}

// starterWorld has agreed to what init writes for a Node project.
func starterWorld(b *testing.B) *harness.World {
	w := harness.Paired(b)
	w.Write("package.json", `{"scripts": {"pretest": "npm run lint", "lint": "eslint src && tsc --noEmit", "test": "vitest run"}}`)
	w.Write("src/cart.js", "let price = 1\n")
	benchCheck(b, exec.Command("git", "init", "-q", w.Dir).Run())
	w.Write("assent.yaml", string(starter.File(starter.Project{Name: "shop", Files: os.DirFS(w.Dir), Installed: func(name string) bool { return name == "claude" }})))
	w.Signed("agree")
	return w
}

// BenchmarkProcess times whole processes in turn, so that drift hits them alike.
func BenchmarkProcess(b *testing.B) {
	long := benchWorld(b, longLedger)
	short := benchWorld(b, 100)
	long.Serve()
	short.Serve()
	empty := yardstick(b, "empty")
	fresh := starterWorld(b)
	commands := map[string]func() *exec.Cmd{
		"empty":   func() *exec.Cmd { return exec.Command(empty) },
		"version": func() *exec.Cmd { return long.Command("version") },
		"check":   func() *exec.Cmd { return long.Command(allowedCheck...) },
		"short":   func() *exec.Cmd { return short.Command(allowedCheck...) },
		"hook":    hookCall(b, long, "go test ./..."),
		"starter": hookCall(b, fresh, "git status --short && grep -n price src/cart.js | head"),
		"task":    hookCall(b, fresh, "npm test"),
	}
	times := map[string]samples{}
	for range 1000 {
		for name, command := range commands {
			times[name] = append(times[name], timeProcess(b, command()))
		}
	}
	version := times["version"].median()
	b.ReportMetric(version, "version-ms")
	b.ReportMetric(times["check"].median(), "check-ms")
	b.ReportMetric(version/times["empty"].median(), "version/empty")
	b.ReportMetric(times["check"].median()/version, "check/version")
	for _, name := range []string{"hook", "starter", "task"} {
		b.ReportMetric(times[name].median()/version, name+"/version")
	}
	b.ReportMetric(times["check"].median()/times["short"].median(), "long/short")
}

// recordCheck returns the very bytes that `assent check` sends, asking to close the connection.
func recordCheck(b *testing.B, w *harness.World) []byte {
	socket := filepath.Join(w.Root, "recorder.sock")
	listener, err := net.Listen("unix", socket)
	benchCheck(b, err)
	defer listener.Close()
	var last atomic.Pointer[[]byte] // a check can take several rounds
	verifier := &httputil.ReverseProxy{
		Rewrite: func(r *httputil.ProxyRequest) { r.Out.URL.Scheme, r.Out.URL.Host = "http", "verifier" },
		Transport: &http.Transport{DialContext: func(context.Context, string, string) (net.Conn, error) {
			return net.Dial("unix", client.SocketPath(w.Home))
		}},
	}
	go http.Serve(listener, http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) { //nolint:errcheck // it ends when the listener closes
		if r.Header.Set("Connection", "close"); r.URL.Path == "/v1/check" {
			dump, _ := httputil.DumpRequest(r, true)
			last.Store(&dump)
		}
		verifier.ServeHTTP(out, r)
	}))
	w.With("ASSENT_VERIFIER=unix:" + socket).Run(allowedCheck...).Yes()
	return *last.Load()
}

// load sends a request from 64 clients, each on a new connection every time.
func load(b *testing.B, socket string, request []byte, want string) (perSecond float64, latencies samples) {
	const clients, each = 64, 250
	latencies = make(samples, clients*each)
	var group sync.WaitGroup
	start := time.Now()
	for c := range clients {
		group.Go(func() {
			for i := range each {
				sent := time.Now()
				var answer []byte
				conn, err := net.Dial("unix", socket)
				if err == nil {
					_, _ = conn.Write(request)
					answer, _ = io.ReadAll(conn)
					conn.Close()
				}
				if latencies[c*each+i] = time.Since(sent); !bytes.Contains(answer, []byte(want)) {
					b.Errorf("got %q, %v", answer, err)
					return
				}
			}
		})
	}
	group.Wait()
	return clients * each / time.Since(start).Seconds(), latencies
}

func BenchmarkManyClients(b *testing.B) {
	w := benchWorld(b, longLedger)
	w.Serve()
	w.Run(allowedCheck...).Yes()
	request, bare := recordCheck(b, w), filepath.Join(w.Root, "echo.sock")
	harness.Launch(b, exec.Command(yardstick(b, "echo"), bare)).Await("listening")
	var rates, bareRates []float64
	var latencies samples
	for range 5 {
		bareRate, _ := load(b, bare, request, "200 OK")
		rate, round := load(b, client.SocketPath(w.Home), request, `"status":"allowed"`)
		rates, bareRates, latencies = append(rates, rate), append(bareRates, bareRate), append(latencies, round...)
	}
	slices.Sort(rates)
	slices.Sort(bareRates)
	b.ReportMetric(rates[2], "checks/s")
	b.ReportMetric(rates[2]/bareRates[2], "checks/empty")
	b.ReportMetric(latencies.quantile(0.99)/latencies.median(), "p99/median")
}

func BenchmarkSignatureToExit(b *testing.B) {
	w := benchWorld(b, longLedger)
	w.Serve()
	var waits, versions samples
	for i := range 100 {
		w.Write("plan.md", strconv.Itoa(i))
		agree := w.Start("agree", "plan.md", "--json")
		link := agree.Link()
		view, err := w.Owner.Read(link)
		benchCheck(b, err)
		proof := w.Owner.Prove(approve.StatementID(view.Options[0].Statement))
		time.Sleep(20 * time.Millisecond) // a person reads, and the CLI settles into its wait
		sent := time.Now()
		benchCheck(b, w.Owner.Submit(link, 0, proof))
		agree.Wait().Yes()
		waits, versions = append(waits, time.Since(sent)), append(versions, timeProcess(b, w.Command("version")))
	}
	b.ReportMetric(waits.median(), "ms")
	b.ReportMetric(waits.median()/versions.median(), "wait/version")
}

// memoryOf returns a line of a process's status in megabytes.
func memoryOf(b *testing.B, p *harness.Process, field string) float64 {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.PID()))
	if err != nil {
		b.Skip("memory is read from /proc")
	}
	kibibytes, err := strconv.ParseFloat(string(regexp.MustCompile(field + `:\s+(\d+)`).FindSubmatch(status)[1]), 64)
	benchCheck(b, err)
	return kibibytes * 1024 / 1e6
}

// bareSignatureChecks times nothing but P-256, on all cores.
func bareSignatureChecks(b *testing.B) time.Duration {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	benchCheck(b, err)
	digest := make([]byte, 32)
	signature, err := ecdsa.SignASN1(rand.Reader, key, digest)
	benchCheck(b, err)
	var group sync.WaitGroup
	start := time.Now()
	for range runtime.GOMAXPROCS(0) {
		group.Go(func() {
			for range longLedger / runtime.GOMAXPROCS(0) {
				if !ecdsa.VerifyASN1(&key.PublicKey, digest, signature) {
					b.Error("the signature does not verify")
				}
			}
		})
	}
	group.Wait()
	return time.Since(start)
}

func BenchmarkStart(b *testing.B) {
	w := benchWorld(b, longLedger)
	var starts, bare samples
	var peak float64
	for range 3 {
		bare = append(bare, bareSignatureChecks(b))
		began := time.Now()
		w.Serve()
		starts, peak = append(starts, time.Since(began)), max(peak, memoryOf(b, w.Verifier, "VmHWM"))
		w.Run(allowedCheck...).Yes()
		w.Stop()
	}
	b.ReportMetric(starts.median(), "ms")
	b.ReportMetric(starts.median()/bare.median(), "start/signatures")
	b.ReportMetric(peak, "peak-MB")
}

// BenchmarkWaitingRequests opens 1,000 requests of 4 KiB, each with a caller that waits for it.
func BenchmarkWaitingRequests(b *testing.B) {
	w := harness.Paired(b)
	c, err := client.New(client.Config{Home: w.Home})
	benchCheck(b, err)
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	before := memoryOf(b, w.Verifier, "VmRSS")
	text := strings.Repeat("Run the tests.\n", 273)
	for i := range 1000 {
		request, err := c.Agree(ctx, api.Agree{Files: []api.File{textFile(fmt.Sprintf("/plans/%d.md", i), text)}})
		benchCheck(b, err)
		go c.Wait(ctx, request, nil) //nolint:errcheck // it ends with the benchmark
	}
	time.Sleep(time.Second)
	b.ReportMetric(memoryOf(b, w.Verifier, "VmHWM")-before, "added-MB")
}
