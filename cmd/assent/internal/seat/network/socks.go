package network

import (
	"context"
	"io"
	"net"
	"net/http"
	"strconv"

	socks5 "github.com/things-go/go-socks5"
	"github.com/things-go/go-socks5/statute"
)

// SOCKS returns what serves one connection of a SOCKS5 proxy. It carries TCP only.
func (p *Proxy) SOCKS(ctx context.Context) func(net.Conn) {
	server := socks5.NewServer(
		socks5.WithResolver(unresolved{}), socks5.WithRule(&socks5.PermitCommand{EnableConnect: true}),
		socks5.WithConnectHandle(func(_ context.Context, client io.Writer, request *socks5.Request) error {
			return p.connectSOCKS(ctx, client.(net.Conn), request)
		}),
	)
	return func(conn net.Conn) { _ = server.ServeConn(conn) } // the client has been told all that SOCKS can say
}

func (p *Proxy) connectSOCKS(ctx context.Context, near net.Conn, request *socks5.Request) error {
	host := request.RawDestAddr.FQDN
	if host == "" {
		host = request.RawDestAddr.IP.String()
	}
	err := p.tunnel(ctx, net.JoinHostPort(host, strconv.Itoa(request.RawDestAddr.Port)), func() (net.Conn, io.Reader, error) {
		return near, request.Reader, socks5.SendReply(near, statute.RepSuccess, near.LocalAddr())
	})
	if err == nil {
		return nil
	}
	if status, _ := explain(err); status == http.StatusForbidden {
		return socks5.SendReply(near, statute.RepRuleFailure, nil)
	}
	return socks5.SendReply(near, statute.RepHostUnreachable, nil)
}

// unresolved leaves a name alone until it is allowed, since even a look-up carries data out.
type unresolved struct{}

func (unresolved) Resolve(ctx context.Context, _ string) (context.Context, net.IP, error) {
	return ctx, nil, nil
}
