// Package network is the only way out of a seat whose network is closed: an HTTP and a
// SOCKS proxy, and forwarded ports. It never looks inside TLS.
package network

import (
	"context"
	"errors"
	"io"
	"net"
	"net/netip"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
	"unicode"

	"example.com/assent/approve"
	"example.com/assent/grants"
)

const (
	// maxConnections bounds those of one run, open or waiting for an answer.
	maxConnections = 1024
	dialTime       = 30 * time.Second
)

// A Door says which connections may be made. One must end when valid does, and then call release.
type Door interface {
	Admit(ctx context.Context, kind grants.Kind, target string) (valid context.Context, release func(), err error)
}

// A Proxy makes a seat's connections for it.
type Proxy struct {
	Door Door
	// List names the addresses that may be dialled though they are not public.
	List grants.Network
	// Verifier is the host and port of a verifier elsewhere, which a seat always reaches.
	Verifier string

	open atomic.Int32
}

// admit is [Door.Admit] within the limit on connections.
func (p *Proxy) admit(ctx context.Context, kind grants.Kind, target string) (valid context.Context, done func(), err error) {
	valid, release := context.WithoutCancel(ctx), func() {}
	switch {
	case p.open.Add(1) > maxConnections:
		err = approve.Denied.Refuse("Close some, and try again.", "a seat has at most %d connections at a time", maxConnections)
	case strings.ContainsFunc(target, func(c rune) bool { return c > unicode.MaxASCII }):
		// In lower case such a name can spell a listed one, and yet lead elsewhere.
		err = approve.Denied.Refuse("Write it in its xn-- form.", "%+.300q is not a plain host name", target)
	case target != p.Verifier || target == "":
		valid, release, err = p.Door.Admit(ctx, kind, strings.ToLower(target))
	}
	if err != nil {
		p.open.Add(-1)
		return nil, nil, err
	}
	return valid, func() { release(); p.open.Add(-1) }, nil
}

// dial resolves a name, and checks each address as it is about to be connected to. No later answer can take its place.
func (p *Proxy) dial(ctx context.Context, _, target string) (net.Conn, error) {
	dialer := net.Dialer{Timeout: dialTime, Control: func(_, address string, _ syscall.RawConn) error {
		to, err := netip.ParseAddrPort(address)
		own, unknown := ownAddresses()
		if err := errors.Join(err, unknown); err != nil || target == p.Verifier || p.List.MayDial(to, own) {
			return err
		}
		return approve.Denied.Refuse("If that is meant, ask an owner to add "+address+" to network in the team file, and to start the seat again.",
			"%s leads to %s, which is on this machine or a private network", target, to.Addr())
	}}
	return dialer.DialContext(ctx, "tcp", target)
}

func ownAddresses() (own []netip.Addr, err error) {
	addresses, err := net.InterfaceAddrs()
	for _, address := range addresses {
		if prefix, err := netip.ParsePrefix(address.String()); err == nil {
			own = append(own, prefix.Addr())
		}
	}
	return own, err
}

// tunnel joins a client to a host until either is done or the yes ends. accept tells the
// client that it is connected, and returns it with whatever it has sent already.
func (p *Proxy) tunnel(ctx context.Context, target string, accept func() (net.Conn, io.Reader, error)) error {
	valid, done, err := p.admit(ctx, grants.KindConnect, target)
	if err != nil {
		return err
	}
	defer done()
	far, err := p.dial(valid, "tcp", target) //nolint:contextcheck // it lasts as long as the yes
	if err != nil {
		return err
	}
	defer far.Close()
	if near, sent, err := accept(); err == nil { // else the client has left
		join(valid, near, sent, far) //nolint:contextcheck // likewise
	}
	return nil
}

// Forward joins a connection to a fixed host.
func (p *Proxy) Forward(ctx context.Context, near net.Conn, target string) {
	defer near.Close()
	_ = p.tunnel(ctx, target, func() (net.Conn, io.Reader, error) { return near, near, nil }) // plain TCP has no way to say why
}

// join copies both ways, which between two TCP sockets the kernel does by itself. It closes both.
func join(ctx context.Context, near net.Conn, fromNear io.Reader, far net.Conn) {
	hangUp := func() { near.Close(); far.Close() }
	defer hangUp()
	defer context.AfterFunc(ctx, func() {
		// A reset, so that a download that is cut short cannot pass for a whole one.
		if tcp, ok := near.(*net.TCPConn); ok {
			_ = tcp.SetLinger(0) // or it is closed already
		}
		hangUp()
	})()
	pour := func(to net.Conn, from io.Reader) {
		_, err := io.Copy(to, from)
		if tcp, ok := to.(*net.TCPConn); err != nil || !ok || tcp.CloseWrite() != nil {
			hangUp()
		}
	}
	var both sync.WaitGroup
	both.Go(func() { pour(far, fromNear) })
	pour(near, far)
	both.Wait()
}

// Each serves a listener's connections until it is closed.
func Each(listener net.Listener, serve func(net.Conn)) {
	for {
		switch conn, err := listener.Accept(); {
		case errors.Is(err, net.ErrClosed):
			return
		case err != nil:
			time.Sleep(100 * time.Millisecond) // out of descriptors, until a connection ends
		default:
			go serve(conn)
		}
	}
}
