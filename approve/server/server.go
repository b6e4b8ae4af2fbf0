// Package server is the verifier's HTTP interface: the routes that the CLI and
// the phone page call, and the page itself.
package server

import (
	"cmp"
	"context"
	"crypto/ecdsa"
	"errors"
	"io/fs"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/labstack/echo/v4"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/internal/datadir"
	"example.com/assent/approve/internal/disk"
	"example.com/assent/approve/internal/outbox"
	"example.com/assent/approve/internal/seal"
	"example.com/assent/approve/internal/shown"
	"example.com/assent/approve/internal/verifier"
	"example.com/assent/approve/server/internal/monitor"
	"example.com/assent/approve/server/internal/relay"
	"example.com/assent/approve/server/internal/strangers"
	"example.com/assent/ui"
	"example.com/assent/webauthn"
)

// Config is what a server is started with.
type Config struct {
	// Dir is the verifier's folder. One server at a time can use it.
	Dir string
	// Origin is where people reach the page, such as https://assent.example.org.
	Origin string
	// Page and Relay are set for a page on a static host: its address, ending in a slash, and that of
	// the ntfy server through which it calls. New passkeys are made there if Origin is the page's.
	Page, Relay string
	// TrustedProxies may name a caller's address in X-Forwarded-For. No one else is believed.
	TrustedProxies []netip.Prefix
	// Deliver sends notifications. Without it they wait in the outbox.
	Deliver Deliver
	// Landed, if set, is called with each statement once it is on disk. It must be quick.
	Landed func(approve.Statement)
	// Log defaults to slog.Default.
	Log *slog.Logger
	// Now defaults to time.Now.
	Now func() time.Time
}

// A Server is a running verifier.
type Server struct {
	verifier *datadir.Opened
	instance string
	closed   context.Context // ends the calls that wait
	close    context.CancelFunc
	echo     *echo.Echo
	routes   []route
	log      *slog.Logger
	ration   strangers.Ration
	turns    strangers.Turns
	monitor  *monitor.Monitor
	relay    *relay.Relay // nil without a page on a static host
	jobs     sync.WaitGroup
}

// New takes the folder and starts the verifier. It returns before the ledger is
// verified; calls wait for that.
func New(config Config) (*Server, error) {
	if IsShared(config.Dir) {
		return nil, errors.New("the folder's records are in PostgreSQL, so it needs NewShared")
	}
	return start(config, func(parts verifier.Config) (*datadir.Opened, error) { return datadir.Open(config.Dir, parts) })
}

func start(config Config, open func(verifier.Config) (*datadir.Opened, error), middleware ...echo.MiddlewareFunc) (*Server, error) {
	origin, _, err := webauthn.ParseOrigin(config.Origin)
	if err != nil {
		return nil, err
	}
	if (config.Page == "") != (config.Relay == "") {
		return nil, errors.New("a page on a static host and a relay go together")
	}
	if config.Now == nil {
		config.Now = time.Now
	}
	s := &Server{instance: seal.RandomID(), echo: echo.New(), log: cmp.Or(config.Log, slog.Default())}
	parts := verifier.Config{Origin: origin, Page: config.Page, Log: s.log, Now: config.Now, Recorded: config.Landed}
	var checkDestination func(api.Destination) error
	if config.Deliver != nil {
		parts.Send = func(pushKey *ecdsa.PrivateKey, site shown.Site) outbox.Send {
			courier := config.Deliver(pushKey)
			checkDestination = courier.Check
			return sendBy(courier, site)
		}
	}
	if s.verifier, err = open(parts); err != nil {
		return nil, err
	}
	s.monitor = &monitor.Monitor{Verifier: s.verifier.Verifier}
	s.closed, s.close = context.WithCancel(context.Background())
	s.echo.IPExtractor = addressExtractor(config.TrustedProxies)
	s.echo.HTTPErrorHandler = s.answerError
	s.echo.Pre(middleware...)
	s.addRoutes(checkDestination)
	s.echo.RouteNotFound("/v1/*", func(echo.Context) error { return echo.ErrNotFound })
	s.echo.RouteNotFound("/*", echo.WrapHandler(ui.Handler()))
	if config.Relay != "" {
		if err := s.dialRelay(config); err != nil {
			return nil, errors.Join(err, s.Close())
		}
	}
	return s, nil
}

// Handler serves the network. No address, loopback included, is a credential.
func (s *Server) Handler() http.Handler { return s.echo }

type overSocket struct{}

// SocketHandler serves the listener from [ListenSocket], and must serve no
// other: whoever reaches it can start the first pairing.
func (s *Server) SocketHandler() http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.echo.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), overSocket{}, true)))
	})
}

// ListenSocket listens on a Unix socket that only this user can reach. Call it
// after [New], whose lock shows that a socket left at path is dead. The folder
// is never made anew, since running seats have it mounted.
func ListenSocket(path string) (net.Listener, error) {
	folder := filepath.Dir(path)
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return nil, err
	}
	if err := os.Chmod(folder, 0o700); err != nil {
		return nil, err
	}
	if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var listener *net.UnixListener
	err := disk.WithSocketPath(path, func(short string) (err error) {
		listener, err = net.ListenUnix("unix", &net.UnixAddr{Net: "unix", Name: short})
		return err
	})
	if err != nil {
		return nil, err
	}
	// The short name may lead elsewhere by the time the listener closes.
	listener.SetUnlinkOnClose(false)
	return listener, nil
}

// Close ends every waiting call and releases the folder.
func (s *Server) Close() error {
	s.close()
	s.jobs.Wait()
	return s.verifier.Close()
}
