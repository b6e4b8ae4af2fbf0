package setup

import (
	"context"
	"errors"
	"net"
	"net/http"
	"strings"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/client"
	"example.com/assent/cmd/assent/internal/setup/listen"
	"example.com/assent/cmd/assent/internal/setup/service"
	"example.com/assent/cmd/assent/internal/setup/tailscale"
)

// A Route is how a phone reaches the verifier. The zero route is the remembered one.
type Route struct {
	Addresses listen.Flags
	Tailscale bool
}

// Named reports whether r says more than where to listen.
func (r Route) Named() bool {
	return r.Tailscale || r.Addresses.URL != "" || r.Addresses.Domain != "" || r.Addresses.TLSCert != "" || r.Addresses.Page != "" || r.Addresses.Relay != ""
}

// StartOn runs the verifier on a route. A new route that does not lead to
// it is not kept, since it would cut off a phone that works today.
func (l Local) StartOn(ctx context.Context, r Route) (api.Health, error) {
	before, err := listen.Load(l.Home)
	if err != nil {
		return api.Health{}, err
	}
	if r.Tailscale {
		if r.Addresses.URL, err = l.serveOnTailnet(ctx, before, r.Addresses); err != nil {
			return api.Health{}, err
		}
	}
	want, err := AddressesFor(l.Home, r.Addresses)
	if err != nil {
		return api.Health{}, err
	}
	if _, err := l.Start(ctx, want); err != nil {
		return api.Health{}, err
	}
	health, err := l.Client.Health(ctx)
	if err != nil || !r.Named() {
		return health, err
	}
	if want.Apart() {
		l.Progress.Say("Checking the page at %s and its relay...", want.Page)
	} else if want.ReachesPhone() {
		l.Progress.Say("Checking that %s leads here...", health.Origin)
	}
	if r.Tailscale || r.Addresses.Domain != "" {
		l.Progress.Say("A first certificate can take a few minutes.")
	}
	if err = CheckReach(ctx, l.Home, health); err != nil {
		now, errLoad := listen.Load(l.Home)
		if before.HTTP == "" {
			before.HTTP = now.HTTP
		}
		_, errStart := l.Start(ctx, before)
		err = errors.Join(err, errLoad, errStart)
	}
	return health, err
}

// serveOnTailnet first starts the verifier on localhost, which fixes its port.
func (l Local) serveOnTailnet(ctx context.Context, settings listen.Settings, flags listen.Flags) (origin string, err error) {
	node, err := tailscale.Find(ctx)
	if err != nil {
		return "", err
	}
	if settings, err = WithAddressFlags(settings, flags); err != nil {
		return "", err
	}
	if _, err = l.Start(ctx, settings); err != nil {
		return "", err
	}
	if settings, err = listen.Load(l.Home); err != nil {
		return "", err
	}
	if origin, err = node.Serve(ctx, settings.Backend(), l.ToolOutput); err == nil {
		l.Progress.Tick("Tailscale serves %s. The phone must be on the same tailnet.", origin)
	}
	return origin, err
}

// CheckReach makes sure that the origin leads to this very verifier, before a
// passkey is tied to it for good.
func CheckReach(ctx context.Context, home string, own api.Health) error {
	settings, err := listen.Load(home)
	if settings.Apart() {
		return checkApart(ctx, home, settings)
	}
	// A name on localhost may be the far end of a tunnel, which cannot be seen from here.
	if err != nil || !settings.ReachesPhone() {
		return err
	}
	outside, err := client.New(client.Config{Verifier: own.Origin})
	if err != nil {
		return err
	}
	next := "Have that name passed on to " + settings.Backend() + ", then try again."
	if settings.HTTPS != "" {
		next = "Check that the name leads to this computer, that its port is open and that the certificate is trusted."
	}
	next += "\nIf only other devices can reach it, give `assent service start` that address, then run `assent pair`."
	awaitCertificate(ctx, own.Origin)
	seen, err := outside.Health(ctx)
	switch {
	case err != nil && (strings.Contains(err.Error(), "remote error: tls") || strings.Contains(err.Error(), "TLS handshake timeout")):
		return approve.Unreachable.Refuse(noCertificateAdvice(home, settings), "%s has no certificate yet: %v", own.Origin, err)
	case err != nil && strings.Contains(err.Error(), "signed by unknown authority"):
		return approve.Unreachable.Refuse("Add your certificate authority to this computer's store, or on Linux name its file in SSL_CERT_FILE. The phone must trust it too.", "%v", err)
	case err != nil && strings.Contains(err.Error(), "x509:"):
		return approve.Unreachable.Refuse("Serve a certificate that is valid now, for exactly that name.", "%v", err)
	case err != nil:
		return approve.Unreachable.Refuse(next, "%v", err)
	case seen.Instance != own.Instance:
		return approve.Unreachable.Refuse(next, "%s leads to another verifier", own.Origin)
	}
	return nil
}

// awaitCertificate gives one handshake all the time that it may need. Tailscale and autocert get the first
// certificate inside it, and allow that one minute and five. Whatever fails here shows in the check that follows.
func awaitCertificate(ctx context.Context, origin string) {
	const issuing, answering = 5*time.Minute + 10*time.Second, 10 * time.Second
	patient := &http.Transport{
		Proxy: http.ProxyFromEnvironment, DialContext: (&net.Dialer{Timeout: answering}).DialContext,
		TLSHandshakeTimeout: issuing, ResponseHeaderTimeout: answering, DisableKeepAlives: true,
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodHead, origin, nil)
	if err != nil {
		return
	}
	if response, err := patient.RoundTrip(request); err == nil {
		response.Body.Close()
	}
}

func noCertificateAdvice(home string, settings listen.Settings) string {
	if settings.HTTPS != "" {
		return "Let's Encrypt must reach this computer's port 443 under that name. The cause is in " + service.LogPath(home) + ", or in the service's journal."
	}
	return "Whatever serves that name must get one first. With Tailscale, `tailscale cert NAME` tries again and names the cause."
}
