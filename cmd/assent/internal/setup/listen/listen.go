package listen

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"net"
	"net/http"
	"strconv"
	"syscall"
	"time"

	"golang.org/x/net/netutil"
)

const (
	defaultPort = 4747
	// sparePorts are tried after the default, on a first start only.
	sparePorts = 20
	// maxConnections is for each TCP address. The socket has no limit, so a
	// flood from outside never holds up a revocation on this machine.
	maxConnections = 2048
	maxHeaderBytes = 32 << 10

	headerTimeout   = 10 * time.Second
	exchangeTimeout = 2 * time.Minute
	idleTimeout     = time.Minute
	shutdownTimeout = 5 * time.Second
)

// Listeners are the verifier's open addresses.
type Listeners struct {
	// Settings has the ports that were really bound.
	Settings Settings

	tcp    []net.Listener
	logger *slog.Logger
}

// Open binds the addresses in s.
func Open(s Settings, home string, logger *slog.Logger) (*Listeners, error) {
	l := &Listeners{Settings: s, logger: logger}
	if err := l.openTCP(home); err != nil {
		l.Close()
		return nil, err
	}
	return l, nil
}

func (l *Listeners) openTCP(home string) error {
	s := l.Settings
	switch {
	case s.HTTPS != "":
		return l.openHTTPS(home)
	case s.HTTP != "":
		return l.openHTTP(s.HTTP)
	}
	err := l.openHTTP(loopback(defaultPort))
	// No passkey or proxy relies on the port yet, so any free one will do.
	for spare := 1; spare <= sparePorts && (s.URL == "" || s.Apart()) && errors.Is(err, syscall.EADDRINUSE); spare++ {
		err = l.openHTTP(loopback(defaultPort + spare))
	}
	return err
}

func loopback(port int) string { return net.JoinHostPort("127.0.0.1", strconv.Itoa(port)) }

func (l *Listeners) openHTTPS(home string) error {
	config, err := l.Settings.tlsConfig(home, l.logger)
	if err != nil {
		return err
	}
	listener, bound, err := bind(l.Settings.HTTPS)
	if err != nil {
		return err
	}
	l.tcp, l.Settings.HTTPS = append(l.tcp, tls.NewListener(listener, config)), bound
	if l.Settings.HTTP == "" {
		return nil
	}
	// Beside TLS, plain HTTP is only for older passkeys, and only on this computer.
	if err := l.openHTTP(net.JoinHostPort("127.0.0.1", portOf(l.Settings.HTTP))); err != nil {
		l.logger.Warn("passkeys made on localhost cannot sign", "origin", l.Settings.LocalOrigin(), "cause", err)
	}
	return nil
}

func (l *Listeners) openHTTP(address string) error {
	listener, bound, err := bind(address)
	if err != nil {
		return err
	}
	switch ip := listener.Addr().(*net.TCPAddr).IP; {
	case !ip.IsLoopback():
		l.logger.Warn("plain HTTP is open to the network; let only your proxy reach it", "address", bound)
	case ip.To4() != nil:
		// Browsers try ::1 first for localhost, so whoever held it would serve the page.
		twin, _, err := bind(net.JoinHostPort("::1", portOf(bound)))
		if errors.Is(err, syscall.EADDRINUSE) {
			listener.Close()
			return err
		}
		if err == nil {
			l.tcp = append(l.tcp, twin)
		}
	}
	l.tcp, l.Settings.HTTP = append(l.tcp, listener), bound
	return nil
}

// bind also returns address with the port that was bound, in case it was 0.
func bind(address string) (net.Listener, string, error) {
	listener, err := net.Listen("tcp", address)
	switch {
	case errors.Is(err, syscall.EADDRINUSE):
		return nil, "", fmt.Errorf("cannot listen on %s: %w; stop the program that has it, or choose another with --listen", address, syscall.EADDRINUSE)
	case errors.Is(err, fs.ErrPermission):
		return nil, "", fmt.Errorf("this account may not listen on %s; choose a port above 1023 with --listen, or use `assent service install --system`", address)
	case err != nil:
		return nil, "", err
	}
	host, _, _ := net.SplitHostPort(address)
	return netutil.LimitListener(listener, maxConnections), net.JoinHostPort(host, portOf(listener.Addr().String())), nil
}

// Close releases every address.
func (l *Listeners) Close() {
	for _, listener := range l.tcp {
		listener.Close()
	}
}

// Serve answers the network with handler and socket with socketHandler, until ctx
// ends or an address fails. Requests see ctx end too, so that one held open does
// not delay the stop.
func (l *Listeners) Serve(ctx context.Context, handler http.Handler, socket net.Listener, socketHandler http.Handler) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	local, network := l.newServer(ctx, socketHandler), l.newServer(ctx, handler)
	network.ReadTimeout, network.WriteTimeout = exchangeTimeout, exchangeTimeout

	failed := make(chan error, 1+len(l.tcp))
	go func() { failed <- local.Serve(socket) }()
	for _, listener := range l.tcp {
		go func() { failed <- network.Serve(listener) }()
	}
	var err error
	select {
	case err = <-failed:
		cancel()
	case <-ctx.Done():
	}
	grace, stop := context.WithTimeout(context.WithoutCancel(ctx), shutdownTimeout)
	defer stop()
	for _, server := range []*http.Server{network, local} {
		if server.Shutdown(grace) != nil {
			server.Close()
		}
	}
	return err
}

func (l *Listeners) newServer(ctx context.Context, handler http.Handler) *http.Server {
	return &http.Server{
		Handler:     handler,
		BaseContext: func(net.Listener) context.Context { return ctx },
		// Scanners fail handshakes all day, and must not fill the log.
		ErrorLog:          slog.NewLogLogger(l.logger.Handler(), slog.LevelDebug),
		MaxHeaderBytes:    maxHeaderBytes,
		ReadHeaderTimeout: headerTimeout,
		IdleTimeout:       idleTimeout,
	}
}
