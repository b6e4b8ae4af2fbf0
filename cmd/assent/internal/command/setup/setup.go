// Package setup holds the init, serve and service commands.
package setup

import (
	"github.com/spf13/cobra"

	"example.com/assent/cmd/assent/internal/exit"
	"example.com/assent/cmd/assent/internal/listen"
)

// addAddressFlags adds the flags of every command that can start the verifier.
func addAddressFlags(command *cobra.Command, f *listen.Flags) {
	flags := command.Flags()
	flags.StringVar(&f.Listen, "listen", "", "the `address` to listen on (default 127.0.0.1:4747; with TLS, the URL's port)")
	flags.StringVar(&f.URL, "url", "", "the permanent https `URL` at which a phone reaches the page")
	flags.StringVar(&f.TLSCert, "tls-cert", "", "serve TLS with the certificate in this `file`; renewals need no restart")
	flags.StringVar(&f.TLSKey, "tls-key", "", "the `file` with the certificate's private key")
	flags.StringVar(&f.Domain, "domain", "", "serve this public `name` with a certificate from Let's Encrypt, accepting its terms")
	flags.StringVar(&f.Proxies, "trusted-proxy", "", "believe X-Forwarded-For from these `addresses` or ranges, with commas between, or none")
}

// addressesFor returns the remembered addresses, changed by the flags.
func addressesFor(home string, flags listen.Flags) (listen.Settings, error) {
	remembered, err := listen.Load(home)
	if err != nil {
		return remembered, err
	}
	return withAddressFlags(remembered, flags)
}

func withAddressFlags(settings listen.Settings, flags listen.Flags) (listen.Settings, error) {
	settings, err := settings.With(flags)
	if err != nil {
		return settings, exit.Usagef("`assent serve --help` shows the ways to give the verifier an address.", "%v", err)
	}
	return settings, nil
}
