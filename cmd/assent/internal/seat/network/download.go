package network

import (
	"context"
	"io"
	"net"
	"net/http"
	"net/http/httptrace"
)

// largeAnswer is worth a connection that cannot be used again.
const largeAnswer = 4 << 20

// A download is a large answer in plain HTTP, whose body the kernel moves from socket to socket, as in a tunnel.
type download struct {
	from *upstream
	body io.ReadCloser // nil unless it has been taken over
	left int64
}

// upstream notes where it has last read to.
type upstream struct {
	*net.TCPConn
	into *byte
}

func (u *upstream) Read(p []byte) (int, error) {
	if len(p) > 0 {
		u.into = &p[0]
	}
	return u.TCPConn.Read(p)
}

// watch has a request made with this context name its connection.
func (d *download) watch(ctx context.Context) context.Context {
	return httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: func(got httptrace.GotConnInfo) { d.from, _ = got.Conn.(*upstream) }})
}

// takeOver leaves a large answer with only its head.
func (d *download) takeOver(answer *http.Response) error {
	if d.from != nil && answer.StatusCode >= http.StatusOK && answer.ContentLength >= largeAnswer && answer.Body != http.NoBody {
		d.body, d.left, answer.Body = answer.Body, answer.ContentLength, http.NoBody
	}
	return nil
}

// finish sends the body, if it was taken over. The server hangs up on a client that has got less than the head announced.
func (d *download) finish(w http.ResponseWriter) {
	if d.body == nil {
		return
	}
	defer d.body.Close()
	// Once a read has gone straight to the socket, the library holds none of the rest.
	for piece := make([]byte, 64<<10); d.from.into != &piece[0]; {
		count, err := d.body.Read(piece)
		d.left -= int64(count)
		if _, failed := w.Write(piece[:count]); failed != nil || err != nil || http.NewResponseController(w).Flush() != nil {
			return
		}
	}
	defer d.from.Close()
	_, _ = io.CopyN(w, d.from.TCPConn, d.left)
}
