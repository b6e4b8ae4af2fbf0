package network

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync"
	"time"

	"example.com/assent/approve"
	"example.com/assent/grants"
)

// HTTP returns the handler of an HTTP proxy: CONNECT, and plain requests for whole URLs.
func (p *Proxy) HTTP() http.Handler {
	dial := func(ctx context.Context, kind, target string) (net.Conn, error) {
		conn, err := p.dial(ctx, kind, target)
		if err != nil {
			return nil, err
		}
		return &upstream{TCPConn: conn.(*net.TCPConn)}, nil
	}
	transport := &http.Transport{DialContext: dial, DisableCompression: true, IdleConnTimeout: 30 * time.Second, MaxIdleConnsPerHost: 16}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.Method == http.MethodConnect:
			p.connect(w, r)
		case r.URL.Scheme == "http" || r.URL.Scheme == "https":
			p.pass(w, r, grants.KindConnect, r.URL, transport)
		default:
			Refuse(w, approve.Denied.Refuse("Ask it for a whole http or https URL.", "this is a proxy"))
		}
	})
}

func (p *Proxy) connect(w http.ResponseWriter, r *http.Request) {
	answer := http.NewResponseController(w)
	failed := p.tunnel(r.Context(), r.URL.Host, func() (net.Conn, io.Reader, error) {
		near, buffered, err := answer.Hijack()
		if err != nil {
			return nil, nil, err
		}
		early, _ := buffered.Peek(buffered.Reader.Buffered())
		_, _ = io.WriteString(near, "HTTP/1.1 200 Connection established\r\n\r\n") // a client that has left shows in the copy
		return near, io.MultiReader(bytes.NewReader(early), near), nil
	})
	if failed == nil {
		return
	}
	// Of a failed CONNECT most programs show the status line at best, so the reason goes there too.
	if near, _, err := answer.Hijack(); err == nil {
		defer near.Close()
		status, why := explain(failed)
		refusal := http.Response{
			StatusCode: status, Status: fmt.Sprint(status, " ", why), ProtoMajor: 1, ProtoMinor: 1, Close: true,
			Header: http.Header{"Content-Type": {"text/plain"}}, Body: io.NopCloser(strings.NewReader(why + "\n")), ContentLength: int64(len(why) + 1),
		}
		_ = refusal.Write(near) // or the client has left
	}
}

// PassWithKey sends on a request that carries a key of the owner's, and streams the answer. to is
// the owner's choice, so it may be any address, and the owner's own proxy settings apply.
func (p *Proxy) PassWithKey(w http.ResponseWriter, r *http.Request, to *url.URL) {
	p.pass(w, r, grants.KindConnectWithKey, to, http.DefaultTransport)
}

// pass follows no redirect: the seat gets it, and has only its placeholder to take along.
func (p *Proxy) pass(w http.ResponseWriter, r *http.Request, kind grants.Kind, to *url.URL, transport http.RoundTripper) {
	valid, done, err := p.admit(r.Context(), kind, HostAndPort(to))
	if err != nil {
		Refuse(w, err)
		return
	}
	defer done()
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	defer context.AfterFunc(valid, cancel)()             //nolint:contextcheck // it ends with either
	_ = http.NewResponseController(w).EnableFullDuplex() // an answer may begin before the request has ended
	forward := httputil.ReverseProxy{
		Rewrite:   func(r *httputil.ProxyRequest) { r.Out.URL, r.Out.Host = to, "" },
		Transport: transport, FlushInterval: -1, BufferPool: &bodyBuffers, ErrorLog: silent(),
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, err error) { Refuse(w, err) },
	}
	var large download
	if forward.ModifyResponse = large.takeOver; kind == grants.KindConnectWithKey {
		// A session that the key has opened would do all that the key does.
		forward.ModifyResponse = func(answer *http.Response) error { answer.Header.Del("Set-Cookie"); return nil }
	}
	forward.ServeHTTP(w, r.WithContext(large.watch(ctx)))
	large.finish(w)
}

// bodyBuffers are large, since each piece of an answer costs two system calls.
var bodyBuffers buffers

type buffers struct{ pool sync.Pool }

type buffer = [256 << 10]byte

func (b *buffers) Get() []byte {
	if used, ok := b.pool.Get().(*buffer); ok {
		return used[:]
	}
	return new(buffer)[:]
}

func (b *buffers) Put(used []byte) { b.pool.Put((*buffer)(used)) }

// HostAndPort fills in the port that a URL's scheme implies.
func HostAndPort(u *url.URL) string {
	return net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), map[string]string{"http": "80", "https": "443"}[u.Scheme]))
}

// Refuse tells a program why its request goes no further.
func Refuse(w http.ResponseWriter, err error) {
	status, why := explain(err)
	http.Error(w, why, status)
}

// explain gives one line of plain text. A program tries again after a 502, and not after a 403.
func explain(err error) (status int, why string) {
	status, why = http.StatusBadGateway, "Assent could not connect: "+err.Error()
	if refusal, ok := errors.AsType[*approve.Refusal](err); ok && refusal.Reason != approve.Unreachable {
		status, why = http.StatusForbidden, "Assent refused: "+strings.TrimSuffix(refusal.Message, ".")+". "+refusal.Next
	}
	return status, strings.Map(func(c rune) rune {
		if c < ' ' || c > '~' {
			return ' '
		}
		return c
	}, strings.TrimSpace(why))
}

// silent keeps a library's complaints off the terminal, which is the seat's.
func silent() *log.Logger { return log.New(io.Discard, "", 0) }
