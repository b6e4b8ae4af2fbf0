// Package relaytest runs a real ntfy server with the public one's limits, behind a door that counts and can misbehave.
package relaytest

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

// A Post is one message on its way to the relay.
type Post struct {
	FromPhone bool
	Path      string
	Body      []byte
}

// A Relay sees the phone and the verifier as two addresses.
type Relay struct {
	URL string

	t    testing.TB
	ntfy string
	door *httptest.Server

	mu       sync.Mutex
	posts    []Post
	requests int
	down     bool
	tamper   func(Post) []Post
}

// Start takes settings of ntfy's that replace the public ones, as NAME=VALUE.
func Start(t testing.TB, settings ...string) *Relay {
	t.Helper()
	r := &Relay{t: t, door: httptest.NewUnstartedServer(nil)}
	r.URL = "http://" + r.door.Listener.Addr().String()
	r.ntfy = startNtfy(t, append([]string{
		"NTFY_BASE_URL=" + r.URL, "NTFY_BEHIND_PROXY=true", "NTFY_ATTACHMENT_CACHE_DIR=" + t.TempDir(),
		"NTFY_CACHE_FILE=" + filepath.Join(t.TempDir(), "cache.db"),
		"NTFY_VISITOR_MESSAGE_DAILY_LIMIT=250", "NTFY_VISITOR_REQUEST_LIMIT_BURST=60", "NTFY_VISITOR_REQUEST_LIMIT_REPLENISH=5s",
		"NTFY_VISITOR_SUBSCRIPTION_LIMIT=30", "NTFY_ATTACHMENT_FILE_SIZE_LIMIT=2M", "NTFY_VISITOR_ATTACHMENT_TOTAL_SIZE_LIMIT=20M",
		"NTFY_VISITOR_ATTACHMENT_DAILY_BANDWIDTH_LIMIT=200M",
	}, settings...)...)
	target, err := url.Parse(r.ntfy)
	if err != nil {
		t.Fatal(err)
	}
	proxy := &httputil.ReverseProxy{FlushInterval: -1, Rewrite: func(p *httputil.ProxyRequest) {
		p.SetURL(target)
		p.Out.Header.Set("X-Forwarded-For", addressOf(p.In.Header.Get("Origin") != ""))
	}}
	r.door.Config.Handler = r.guard(proxy)
	r.door.Start()
	t.Cleanup(func() {
		r.SetDown(true)
		r.door.Close()
	})
	return r
}

// addressOf gives addresses that are kept for examples. They only ever appear in a header.
func addressOf(phone bool) string {
	if phone {
		return "192.0.2.1"
	}
	return "192.0.2.2"
}

func (r *Relay) guard(ntfy http.Handler) http.HandlerFunc {
	return func(w http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body)
		post := Post{request.Header.Get("Origin") != "", request.URL.RequestURI(), body}
		r.mu.Lock()
		down, tamper, posting := r.down, r.tamper, request.Method == http.MethodPost
		if post.FromPhone {
			r.requests++
		}
		if posting && !down {
			r.posts = append(r.posts, post)
		}
		r.mu.Unlock()
		switch {
		case down:
			w.WriteHeader(http.StatusBadGateway)
		case posting && tamper != nil:
			w.Header().Set("Access-Control-Allow-Origin", "*")
			r.Deliver(tamper(post)...)
		default:
			request.Body = io.NopCloser(bytes.NewReader(body))
			ntfy.ServeHTTP(w, request)
		}
	}
}

// Deliver posts messages from an address of its own.
func (r *Relay) Deliver(posts ...Post) {
	for _, post := range posts {
		response, err := http.Post(r.ntfy+post.Path, "text/plain", bytes.NewReader(post.Body))
		if err != nil {
			r.t.Errorf("posting to ntfy: %v", err)
			return
		}
		if response.Body.Close(); response.StatusCode != http.StatusOK {
			r.t.Errorf("posting to ntfy: %s", response.Status)
		}
	}
}

// Tamper delivers what change returns in place of each post. Nil ends it.
func (r *Relay) Tamper(change func(Post) []Post) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.tamper = change
}

// SetDown cuts every connection, and refuses new ones while down.
func (r *Relay) SetDown(down bool) {
	r.mu.Lock()
	r.down = down
	r.mu.Unlock()
	r.door.CloseClientConnections()
}

// Posts returns what one side has sent.
func (r *Relay) Posts(fromPhone bool) (posts []Post) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, post := range r.posts {
		if post.FromPhone == fromPhone {
			posts = append(posts, post)
		}
	}
	return posts
}

// PhoneRequests counts all that the phone has asked of the relay: posts, subscriptions and attachments.
func (r *Relay) PhoneRequests() int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.requests
}

// StaticHost serves a folder's files as they are, and returns its origin.
func StaticHost(t testing.TB, dir string) string {
	server := httptest.NewServer(http.FileServer(http.Dir(dir)))
	t.Cleanup(server.Close)
	return strings.Replace(server.URL, "127.0.0.1", "localhost", 1)
}

// Spend uses up messages of the allowance of the verifier's address.
func (r *Relay) Spend(messages int) {
	for range messages {
		response, err := http.Post(r.URL+"/neighbours", "text/plain", strings.NewReader("hello"))
		if err != nil {
			r.t.Fatal(err)
		}
		response.Body.Close()
	}
}
