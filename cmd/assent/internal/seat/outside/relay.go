package outside

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"sync"
	"time"
)

const (
	// SocketName is the supervisor's socket, in the folder that it shares with the seat.
	SocketName = "supervisor.sock"

	maxCalls     = 4                    // at once; more wait
	maxCallBytes = MaxBytes/3*4 + 1<<20 // the files are in base64
)

// A Call is one `assent exec` inside the sandbox.
type Call struct {
	Command  []string
	JSON, QR bool
	NoWait   bool
	Reason   string
	Timeout  time.Duration
	// Fetch is set by a [RemoteHelper], in place of all the rest.
	Fetch *Fetch `json:",omitempty"`
}

// An Outcome is how a call ended.
type Outcome struct {
	// Inside is set when the command is not on the seat's list, and is the caller's to run.
	Inside bool
	// Free is set when it is the caller's to run, and needs no signature.
	Free     bool
	Code     int
	Tracking map[string]string
}

// A frame is one message from the supervisor.
type frame struct {
	Gather         bool     `json:",omitempty"`
	Stdout, Stderr []byte   `json:",omitempty"`
	Outcome        *Outcome `json:",omitempty"`
}

// A Session is the supervisor's end of a call. What it writes to the two files, the caller prints.
type Session struct {
	Call
	Stdout, Stderr *os.File

	in     *json.Decoder
	mutex  sync.Mutex
	out    *json.Encoder
	hangUp context.CancelFunc
}

func (s *Session) send(f frame) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.out.Encode(f) != nil {
		s.hangUp()
	}
}

// Receive has the caller gather and send its files. From then on, the session's context ends if the caller leaves.
func (s *Session) Receive() (Request, error) {
	var request Request
	s.send(frame{Gather: true})
	if err := s.in.Decode(&request); err != nil {
		return request, fmt.Errorf("the command's files did not arrive, or are larger than %d MiB: %w", MaxBytes>>20, err)
	}
	s.EndWithCaller()
	request.Command = s.Command // the one that was judged
	return request, nil
}

// EndWithCaller ends the session's context if the caller leaves. Nothing can be received after it.
func (s *Session) EndWithCaller() {
	go func() {
		_, _ = s.in.Token()
		s.hangUp()
	}()
}

// Serve answers calls at a socket in folder until stop is called, which ends those in progress.
func Serve(ctx context.Context, folder string, answer func(context.Context, *Session) Outcome) (stop func(), err error) {
	dir, err := os.Open(folder)
	if err != nil {
		return nil, err
	}
	// By descriptor, since the folder's path may be longer than a socket's can be.
	listener, err := net.Listen("unix", filepath.Join("/proc/self/fd", fmt.Sprint(dir.Fd()), SocketName))
	if err != nil {
		return nil, errors.Join(err, dir.Close())
	}
	ctx, cancel := context.WithCancel(ctx)
	var workers sync.WaitGroup
	for range maxCalls {
		workers.Go(func() {
			for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
				serveCall(ctx, conn, answer)
			}
		})
	}
	return func() {
		cancel()
		listener.Close()
		workers.Wait()
		dir.Close()
	}, nil
}

func serveCall(ctx context.Context, conn net.Conn, answer func(context.Context, *Session) Outcome) {
	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	context.AfterFunc(ctx, func() { conn.Close() })
	s := &Session{in: json.NewDecoder(io.LimitReader(conn, maxCallBytes)), out: json.NewEncoder(conn), hangUp: hangUp}
	if s.in.Decode(&s.Call) != nil || len(s.Command) == 0 {
		return
	}
	var relays sync.WaitGroup
	var err1, err2 error
	s.Stdout, err1 = s.relay(ctx, &relays, func(data []byte) frame { return frame{Stdout: data} })
	s.Stderr, err2 = s.relay(ctx, &relays, func(data []byte) frame { return frame{Stderr: data} })
	outcome := Outcome{Code: 1}
	if err1 == nil && err2 == nil {
		outcome = answer(ctx, s)
	}
	s.Stdout.Close()
	s.Stderr.Close()
	relays.Wait()
	s.send(frame{Outcome: &outcome})
}

type writerFunc func([]byte)

func (w writerFunc) Write(data []byte) (int, error) {
	w(data)
	return len(data), nil
}

func (s *Session) relay(ctx context.Context, relays *sync.WaitGroup, wrap func([]byte) frame) (*os.File, error) {
	from, to, err := os.Pipe()
	if err == nil {
		context.AfterFunc(ctx, func() { from.Close() })
		relays.Go(func() { _, _ = io.Copy(writerFunc(func(data []byte) { s.send(wrap(data)) }), from) })
	}
	return to, err
}

// Ask is the seat's end of a call.
func Ask(ctx context.Context, socket string, call Call, stdout, stderr io.Writer) (Outcome, error) {
	conn, err := new(net.Dialer).DialContext(ctx, "unix", socket)
	if err != nil {
		return Outcome{}, fmt.Errorf("the seat's supervisor does not answer: %w", err)
	}
	defer conn.Close()
	in, out := json.NewDecoder(conn), json.NewEncoder(conn)
	for err = out.Encode(call); err == nil; {
		var f frame
		switch err = in.Decode(&f); {
		case err != nil:
		case f.Outcome != nil:
			return *f.Outcome, nil
		case f.Gather:
			request, failed := Gather(ctx, call.Command, stderr)
			if failed != nil {
				return Outcome{}, failed
			}
			err = out.Encode(request)
		default:
			_, _ = stdout.Write(f.Stdout) // the command goes on though no one reads
			_, _ = stderr.Write(f.Stderr)
		}
	}
	return Outcome{}, fmt.Errorf("the seat's supervisor broke off, so it is not known whether the command ran: %w", err)
}
