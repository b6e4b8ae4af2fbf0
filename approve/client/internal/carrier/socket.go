package carrier

import (
	"bufio"
	"context"
	"io"
	"net"
	"net/http"

	"example.com/assent/approve/internal/disk"
)

// A socketTransport makes each call on a new connection to a Unix socket, in the
// calling goroutine. A check is one call by one short process, for which the
// pool and goroutines of http.Transport cost more than the call itself.
type socketTransport string

func (path socketTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	var conn *net.UnixConn
	err := disk.WithSocketPath(string(path), func(short string) (err error) {
		conn, err = net.DialUnix("unix", nil, &net.UnixAddr{Net: "unix", Name: short})
		return err
	})
	if err != nil {
		return nil, err
	}
	body := socketBody{conn: conn, unwatch: context.AfterFunc(request.Context(), func() { conn.Close() })}
	closing := *request
	closing.Close = true
	// The verifier may refuse a body without reading it, so its answer counts even if the write failed.
	writeErr := closing.Write(conn)
	response, err := http.ReadResponse(bufio.NewReader(conn), request)
	if err != nil {
		body.Close()
		if writeErr != nil {
			return nil, writeErr
		}
		return nil, err
	}
	body.Reader, response.Body = response.Body, &body
	return response, nil
}

type socketBody struct {
	io.Reader
	conn    net.Conn
	unwatch func() bool
}

func (b *socketBody) Close() error {
	b.unwatch()
	return b.conn.Close()
}
