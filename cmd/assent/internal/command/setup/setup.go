// Package setup holds the init, serve and service commands.
package setup

import (
	"github.com/spf13/cobra"

	"example.com/assent/cmd/assent/internal/setup/listen"
)

// addAddressFlags adds the flags of every command that can start the verifier.
func addAddressFlags(command *cobra.Command, f *listen.Flags) {
	flags := command.Flags()
	flags.StringVar(&f.Listen, "listen", "", "the `address` to listen on (default 127.0.0.1:4747; with TLS, the URL's port)")
	flags.StringVar(&f.URL, "url", "", "the permanent https `URL` at which a phone reaches the page")
	flags.StringVar(&f.TLSCert, "tls-cert", "", "serve TLS with the certificate in this `file`; renewals need no restart")
	flags.StringVar(&f.TLSKey, "tls-key", "", "the `file` with the certificate's private key")
	flags.StringVar(&f.Domain, "domain", "", "serve this public `name` with a certificate from Let's Encrypt, accepting its terms")
	flags.StringVar(&f.Page, "page", "", "the `URL` of the page on a static host, which then calls through a relay")
	flags.StringVar(&f.Relay, "relay", "", "the `URL` of that page's ntfy server, or none (default "+listen.PublicRelay+")")
	flags.StringVar(&f.Proxies, "trusted-proxy", "", "believe X-Forwarded-For from these `addresses` or ranges, with commas between, or none")
}
