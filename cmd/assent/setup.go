package main

import (
	"net"
	"net/http"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"example.com/assent/approve/api"
	"example.com/assent/approve/client"
	"example.com/assent/approve/server"
	"example.com/assent/cmd/assent/internal/home"
)

func (a *app) setupCommands() []*cobra.Command {
	var address string
	serve := &cobra.Command{Use: "serve", Short: "Run the verifier in the foreground", RunE: func(*cobra.Command, []string) error {
		dir, err := home.Dir()
		if err != nil {
			return err
		}
		_, port, _ := net.SplitHostPort(address)
		s, err := server.New(server.Config{Dir: filepath.Join(dir, "verifier"), Origin: "http://localhost:" + port})
		if err != nil {
			return err
		}
		page, err := net.Listen("tcp", address)
		if err != nil {
			return err
		}
		socket, err := server.ListenSocket(client.SocketPath(dir))
		if err != nil {
			return err
		}
		go http.Serve(socket, s.SocketHandler()) //nolint:errcheck
		return http.Serve(page, s.Handler())
	}}
	serve.Flags().StringVar(&address, "listen", "127.0.0.1:4747", "the address to listen on")
	var flags askFlags
	pair := &cobra.Command{Use: "pair", Short: "Add a passkey", RunE: func(command *cobra.Command, _ []string) error {
		c, err := a.client()
		if err != nil {
			return err
		}
		name, _ := os.Hostname()
		request, err := c.Pair(command.Context(), api.Pair{Asking: flags.asking(), Machine: name})
		if err != nil {
			return err
		}
		if request, err = a.await(command.Context(), c, request, flags); err == nil {
			a.done(signedLine(request), "Paired. Fingerprint %s", request.Fingerprint)
		}
		return err
	}}
	flags.addTo(pair)
	return []*cobra.Command{serve, pair}
}
