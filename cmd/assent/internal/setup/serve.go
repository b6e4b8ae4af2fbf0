package setup

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"path/filepath"

	"example.com/assent/approve/client"
	"example.com/assent/approve/server"
	"example.com/assent/cmd/assent/internal/courier"
	"example.com/assent/cmd/assent/internal/home"
	"example.com/assent/cmd/assent/internal/projects"
	"example.com/assent/cmd/assent/internal/setup/listen"
	"example.com/assent/cmd/assent/internal/setup/service"
)

// Serve runs the verifier until ctx ends. It calls running once calls are answered,
// with the reason why the addresses could not be remembered, if there is one. database, if not empty,
// is the URL of the PostgreSQL database to use from now on.
func Serve(ctx context.Context, flags listen.Flags, database string, log *slog.Logger, running func(at listen.Settings, unsaved error)) error {
	dir, err := home.Dir()
	if err != nil {
		return err
	}
	settings, err := AddressesFor(dir, flags)
	if err != nil {
		return err
	}
	claim, err := service.Claim(dir)
	if err != nil {
		return err
	}
	defer claim.Close()
	ctx, end := context.WithCancel(ctx)
	defer end()
	go func() {
		if service.AwaitRemoval(ctx, claim) {
			log.Warn("stopping, since the state folder was removed or replaced", "folder", dir)
			end()
		}
	}()
	listeners, err := listen.Open(settings, dir, log)
	if err != nil {
		return err
	}
	defer listeners.Close()
	verifier, err := newServer(dir, database, listeners.Settings, log)
	if err != nil {
		return err
	}
	return errors.Join(answerCalls(ctx, dir, listeners, verifier, running), verifier.Close())
}

// An answerer is a verifier on either kind of database.
type answerer interface {
	Handler() http.Handler
	SocketHandler() http.Handler
	Close() error
}

func newServer(dir, database string, settings listen.Settings, log *slog.Logger) (answerer, error) {
	proxies, err := settings.TrustedProxies()
	if err != nil {
		return nil, err
	}
	config := server.Config{
		Dir: filepath.Join(dir, "verifier"), Origin: settings.Origin(), Page: settings.Page, Relay: settings.Relay, TrustedProxies: proxies, Log: log,
		Deliver: courier.For(settings.Origin()), Landed: projects.MarkAgreedProjects(dir),
	}
	if database != "" {
		if err := server.UseDatabase(config.Dir, database); err != nil {
			return nil, err
		}
	}
	if server.IsShared(config.Dir) {
		return server.NewShared(config)
	}
	return server.New(config)
}

func answerCalls(ctx context.Context, dir string, listeners *listen.Listeners, verifier answerer, running func(listen.Settings, error)) error {
	settings := listeners.Settings
	// A full disk must not keep the owner from revoking.
	unsaved := settings.Save(dir)
	socket, err := server.ListenSocket(client.SocketPath(dir))
	if err != nil {
		return err
	}
	running(settings, unsaved)
	return listeners.Serve(ctx, verifier.Handler(), socket, verifier.SocketHandler())
}
