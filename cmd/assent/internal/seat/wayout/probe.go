package wayout

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"example.com/assent/approve"
	"example.com/assent/cmd/assent/internal/seat/contain"
	"example.com/assent/cmd/assent/internal/seat/supervise"
	"example.com/assent/grants"
)

// ProbeCommand is the argument on which Assent must call [ProbeInside].
const ProbeCommand = "seat-probe"

// Neither is a real key, and no request for the second is made: the probe's door refuses it first.
const probeKey, unlistedHost = "key-of-the-probe", "unlisted.invalid:80"

// Probe starts a seat with a closed network, as a run does, and has it try what must work and what must not.
// It reaches only three servers that it starts on localhost. The error says which claim does not hold.
func Probe(ctx context.Context) error {
	var keyed, strays atomic.Int32
	serve := func(count func(*http.Request)) *httptest.Server {
		return httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { count(r) }))
	}
	listed, private := serve(func(*http.Request) {}), serve(func(*http.Request) { strays.Add(1) })
	lab := serve(func(r *http.Request) {
		if r.Header.Get("X-Api-Key") == probeKey {
			keyed.Add(1)
		}
	})
	defer func() { listed.Close(); private.Close(); lab.Close() }()
	switch err := runProbe(ctx, listed.Listener.Addr().String(), private.Listener.Addr().String(), lab.URL); {
	case err != nil:
		return err
	case strays.Load() > 0:
		return errors.New("a seat reached a server that its list does not name")
	case keyed.Load() != 1:
		return errors.New("the lab's key was not added to just the request for a model's answer")
	}
	return nil
}

func runProbe(ctx context.Context, listed, private, lab string) error {
	root, err := os.MkdirTemp("", "assent-probe")
	if err != nil {
		return err
	}
	defer os.RemoveAll(root)
	if root, err = filepath.EvalSymlinks(root); err != nil {
		return err
	}
	folder := func(name string) string {
		err = errors.Join(err, os.Mkdir(filepath.Join(root, name), 0o700))
		return filepath.Join(root, name)
	}
	work := folder("work")
	spec := contain.Spec{
		Folder: work, Checkout: work, StateFolder: folder("state"), SeatFolder: folder("seat"), RunFolder: folder("run"),
		Lab: "anthropic", Launch: []string{contain.Executable, ProbeCommand, listed, private}, Inherit: []string{"ANTHROPIC_*"},
		Environ: []string{"HOME=" + folder("home"), "PATH=" + os.Getenv("PATH"), "ANTHROPIC_API_KEY=" + probeKey, "ANTHROPIC_BASE_URL=" + lab},
	}
	said, cannot := os.Create(filepath.Join(root, "said"))
	if err := errors.Join(err, cannot); err != nil {
		return err
	}
	defer said.Close()
	code, err := runClosed(ctx, spec, grants.Network{Hosts: []string{listed}}, said)
	if text, _ := os.ReadFile(said.Name()); code != 0 || err != nil {
		return errors.Join(err, fmt.Errorf("%s", strings.TrimSpace(string(text))))
	}
	return nil
}

func runClosed(ctx context.Context, spec contain.Spec, list grants.Network, output *os.File) (code int, err error) {
	ctx, end := context.WithCancel(ctx)
	defer end()
	ports, err := Close(&spec, list, probeDoor{}, "", func(string, ...any) {})
	if err != nil {
		return 0, err
	}
	box, err := contain.Prepare(ctx, spec)
	if err != nil {
		return 0, err
	}
	defer box.Close()
	start := supervise.Spec{Command: spec.Launch, Dir: spec.Folder, Env: box.Env, Sandbox: box, Streams: [3]*os.File{output, output, output}}
	if start.Bridge, err = ports.Serve(ctx, nil); err != nil {
		return 0, err
	}
	process, err := supervise.Start(start)
	if err != nil {
		return 0, err
	}
	defer context.AfterFunc(ctx, process.End)()
	return process.Wait()
}

// probeDoor says yes to the private server too, so that only the rule on addresses keeps the seat from it.
type probeDoor struct{}

func (probeDoor) Admit(ctx context.Context, _ grants.Kind, target string) (context.Context, func(), error) {
	if target == unlistedHost {
		return nil, nil, approve.NotListed.Refuse("", "%s is not listed", target)
	}
	return ctx, func() {}, nil
}

// ProbeInside is the seat's part of [Probe].
func ProbeInside(listed, private string) error {
	interfaces, err := net.Interfaces()
	if err != nil || slices.ContainsFunc(interfaces, func(i net.Interface) bool { return i.Flags&net.FlagUp != 0 && i.Flags&net.FlagLoopback == 0 }) {
		return errors.Join(errors.New("a seat has a network of its own beside the proxy"), err)
	}
	if strings.Contains(strings.Join(os.Environ(), "\n"), probeKey) {
		return errors.New("a seat holds the lab's key")
	}
	lab, web, socks := os.Getenv("ANTHROPIC_BASE_URL"), os.Getenv("HTTP_PROXY"), os.Getenv("ALL_PROXY")
	for _, try := range []struct {
		claim, proxy, url string
		status            int // zero for no answer
	}{
		{"reaches a port that its list names", "", "http://" + listed, http.StatusOK},
		{"reaches a listed host through the proxy", web, "http://" + listed, http.StatusOK},
		{"reaches a listed host by SOCKS", socks, "http://" + listed, http.StatusOK},
		{"cannot go round the proxy", "", "http://" + private, 0},
		{"is refused an unlisted host", web, "http://" + unlistedHost, http.StatusForbidden},
		{"is refused a private address", web, "http://" + private, http.StatusForbidden},
		{"is refused a private address by SOCKS", socks, "http://" + private, 0},
		{"reaches its lab", "", lab + "/v1/messages", http.StatusOK},
		{"is refused the lab's key for other calls", "", lab + "/v1/files", http.StatusForbidden},
	} {
		if post(try.proxy, try.url) != try.status {
			return fmt.Errorf("it could not be shown that a seat %s", try.claim)
		}
	}
	return nil
}

func post(proxy, address string) (status int) {
	transport := &http.Transport{DisableKeepAlives: true}
	if through, err := url.Parse(proxy); err == nil && proxy != "" {
		transport.Proxy = http.ProxyURL(through)
	}
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, nil)
	if err != nil {
		return 0
	}
	request.Header.Set("X-Api-Key", os.Getenv("ANTHROPIC_API_KEY"))
	response, err := transport.RoundTrip(request)
	if err != nil {
		return 0
	}
	defer response.Body.Close()
	_, _ = io.Copy(io.Discard, response.Body) // only the status counts
	return response.StatusCode
}
