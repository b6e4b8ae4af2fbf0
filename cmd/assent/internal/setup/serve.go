package setup

import (
	"context"
	"errors"
	"log/slog"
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
// with the reason why the addresses could not be remembered, if there is one.
func Serve(ctx context.Context, flags listen.Flags, log *slog.Logger, running func(at listen.Settings, unsaved error)) error {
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
	verifier, err := newServer(dir, listeners.Settings, log)
	if err != nil {
		return err
	}
	return errors.Join(answerCalls(ctx, dir, listeners, verifier, running), verifier.Close())
}

func newServer(dir string, settings listen.Settings, log *slog.Logger) (*server.Server, error) {
	proxies, err := settings.TrustedProxies()
	if err != nil {
		return nil, err
	}
	return server.New(server.Config{
		Dir: filepath.Join(dir, "verifier"), Origin: settings.Origin(), Page: settings.Page, Relay: settings.Relay, TrustedProxies: proxies, Log: log,
		Deliver: courier.For(settings.Origin()), Landed: projects.MarkAgreedProjects(dir),
	})
}

func answerCalls(ctx context.Context, dir string, listeners *listen.Listeners, verifier *server.Server, running func(listen.Settings, error)) error {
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
