package network

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"slices"
	"time"

	"example.com/assent/cmd/assent/internal/seat/bridge"
)

// firstOwnPort lies above those that Linux hands out by itself.
const firstOwnPort = 61080

// Ports plans what listens on a seat's localhost, and then serves it.
type Ports struct {
	// Variables point the seat's programs at the proxy.
	Variables []string

	taken  []uint16 // by the seat's own servers
	ports  []uint16
	serves []func(context.Context, net.Listener)
}

// Plan opens the two proxies, and those ports of the owner's localhost that the list names. also names further ones.
func Plan(p *Proxy, also ...uint16) *Ports {
	local := slices.Compact(slices.Sorted(slices.Values(append(p.List.LocalPorts(), also...))))
	plan := &Ports{taken: p.List.Ports}
	for _, port := range local {
		plan.add(port, func(ctx context.Context, listener net.Listener) {
			Each(listener, func(conn net.Conn) { p.Forward(ctx, conn, fmt.Sprint("localhost:", port)) })
		})
	}
	web := plan.Handle(p.HTTP())
	socks := plan.add(plan.free(), func(ctx context.Context, listener net.Listener) { Each(listener, p.SOCKS(ctx)) })
	const own = "localhost,127.0.0.1,::1,0.0.0.0,.localhost"
	plan.Variables = []string{
		"HTTP_PROXY=" + web, "http_proxy=" + web, "HTTPS_PROXY=" + web, "https_proxy=" + web, "NO_PROXY=" + own, "no_proxy=" + own, "NODE_USE_ENV_PROXY=1",
		// The empty one hides the other from Python, whose httpx would otherwise demand a SOCKS package.
		"ALL_PROXY=socks5h://" + socks, "all_proxy=",
	}
	return plan
}

// Handle gives a handler a port of its own, and returns its URL in the sandbox.
func (p *Ports) Handle(handler http.Handler) string {
	return "http://" + p.add(p.free(), func(ctx context.Context, listener net.Listener) {
		server := http.Server{
			Handler: handler, ReadHeaderTimeout: time.Minute, MaxHeaderBytes: 64 << 10, ErrorLog: silent(),
			BaseContext: func(net.Listener) context.Context { return ctx },
		}
		defer server.Close()
		_ = server.Serve(listener) // until the listener is closed
	})
}

func (p *Ports) add(port uint16, serve func(context.Context, net.Listener)) (address string) {
	p.ports, p.serves = append(p.ports, port), append(p.serves, serve)
	return fmt.Sprint("127.0.0.1:", port)
}

func (p *Ports) free() uint16 {
	port := uint16(firstOwnPort)
	for slices.Contains(p.ports, port) || slices.Contains(p.taken, port) {
		port++
	}
	return port
}

// Serve returns the bridge to start the sandbox with, and serves its ports until ctx ends. It also
// shows the seat's own ports on this machine's localhost; busy is told of each that cannot be.
func (p *Ports) Serve(ctx context.Context, busy func(port uint16, err error)) (*bridge.Bridge, error) {
	b, err := bridge.New(p.ports)
	if err != nil {
		return nil, err
	}
	context.AfterFunc(ctx, b.Close)
	shown := map[uint16]net.Listener{}
	for _, port := range p.taken {
		listener, err := new(net.ListenConfig).Listen(ctx, "tcp4", fmt.Sprint("127.0.0.1:", port))
		if err != nil {
			busy(port, err)
			continue
		}
		context.AfterFunc(ctx, func() { listener.Close() })
		shown[port] = listener
	}
	go func() {
		for _, serve := range p.serves {
			listener, err := b.Accept()
			if err != nil {
				return // the sandbox did not start, and says why
			}
			context.AfterFunc(ctx, func() { listener.Close() })
			go serve(ctx, listener)
		}
		for port, listener := range shown {
			go Each(listener, func(owner net.Conn) {
				defer owner.Close()
				if seat, err := b.Dial(port); err == nil {
					join(ctx, owner, owner, seat)
				}
			})
		}
	}()
	return b, nil
}
