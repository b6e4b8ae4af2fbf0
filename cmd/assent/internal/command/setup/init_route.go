package setup

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/client"
	"example.com/assent/cmd/assent/internal/cli"
	"example.com/assent/cmd/assent/internal/exit"
	"example.com/assent/cmd/assent/internal/listen"
	"example.com/assent/cmd/assent/internal/service"
	"example.com/assent/cmd/assent/internal/tailscale"
)

// A route is how a phone reaches the verifier. The zero route is the remembered one.
type route struct {
	addresses listen.Flags
	tailscale bool
}

// named reports whether r says more than where to listen.
func (r route) named() bool {
	return r.tailscale || r.addresses.URL != "" || r.addresses.Domain != "" || r.addresses.TLSCert != ""
}

const routeGuide = `A phone needs a permanent HTTPS name for this computer. There are four ways:
  Tailscale, private and the least work: install it here and on the phone
    (https://tailscale.com/download), and sign in on both.
  Your own proxy or named tunnel, passing a name on to %s.
    A name that changes on each run will not do: passkeys are tied to it.
  A public name that leads to this computer's port 443:
    assent init --domain NAME
  A certificate of your own, which the phone trusts:
    assent init --url https://NAME:8443 --tls-cert FILE --tls-key FILE
For the last two, press Ctrl-C and run that command.
You can also start on this computer and add the phone later; nothing is lost.`

// startOnRoute runs the verifier on a route. A new route that does not lead to
// it is not kept, since it would cut off a phone that works today.
func startOnRoute(ctx context.Context, a *cli.App, c *client.Client, background service.Background, r route) (api.Health, error) {
	before, err := listen.Load(background.Home)
	if err != nil {
		return api.Health{}, err
	}
	if r.tailscale {
		if r.addresses.URL, err = serveOnTailnet(ctx, a, background, before, r.addresses); err != nil {
			return api.Health{}, err
		}
	}
	want, err := addressesFor(background.Home, r.addresses)
	if err != nil {
		return api.Health{}, err
	}
	if _, err := background.Start(ctx, want); err != nil {
		return api.Health{}, err
	}
	health, err := c.Health(ctx)
	if err != nil || !r.named() {
		return health, err
	}
	if !cli.IsLocalhost(health.Origin) {
		a.Say("Checking that %s leads here...", health.Origin)
	}
	if err = checkReach(ctx, background.Home, health); err != nil {
		now, errLoad := listen.Load(background.Home)
		if before.HTTP == "" {
			before.HTTP = now.HTTP
		}
		_, errStart := background.Start(ctx, before)
		err = errors.Join(err, errLoad, errStart)
	}
	return health, err
}

// serveOnTailnet first starts the verifier on localhost, which settles its port.
func serveOnTailnet(ctx context.Context, a *cli.App, background service.Background, settings listen.Settings, flags listen.Flags) (origin string, err error) {
	node, err := tailscale.Find(ctx)
	if err != nil {
		return "", err
	}
	if settings, err = withAddressFlags(settings, flags); err != nil {
		return "", err
	}
	if _, err = background.Start(ctx, settings); err != nil {
		return "", err
	}
	if settings, err = listen.Load(background.Home); err != nil {
		return "", err
	}
	if origin, err = node.Serve(ctx, settings.Backend(), a.Stderr); err == nil {
		a.Say("%s Tailscale serves %s. The phone must be on the same tailnet.", cli.Paint(cli.Green, "✓"), origin)
	}
	return origin, err
}

// checkReach makes sure that the origin leads to this very verifier, before a
// passkey is tied to it for good.
func checkReach(ctx context.Context, home string, own api.Health) error {
	settings, err := listen.Load(home)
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
	seen, err := outside.Health(ctx)
	switch {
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

// askForRoute asks until it has a route that works.
func askForRoute(ctx context.Context, a *cli.App, c *client.Client, background service.Background, talk cli.Dialogue) (api.Health, error) {
	for {
		choice, err := talk.Choose("Will you sign on a phone, or on this computer only?",
			"Phone: read, sign and revoke from anywhere", "This computer only")
		if err != nil {
			return api.Health{}, err
		}
		if choice == 1 {
			return c.Health(ctx)
		}
		r, err := askForName(ctx, a, background.Home, talk)
		if err != nil {
			return api.Health{}, err
		}
		if !r.named() {
			continue
		}
		health, err := startOnRoute(ctx, a, c, background, r)
		if err == nil {
			return health, nil
		}
		problem, _ := exit.Classify(err)
		a.Say("%s %s", cli.Paint(cli.Red, "That did not work:"), cli.Lines(problem.Message+"\n"+problem.Next))
	}
}

// askForName returns the zero route if the person has no name to give yet.
func askForName(ctx context.Context, a *cli.App, home string, talk cli.Dialogue) (route, error) {
	node, err := tailscale.Find(ctx)
	if err == nil && talk.Confirm("Serve the page on your tailnet, as "+node.Name+"?") {
		return route{tailscale: true}, nil
	}
	if err != nil && !errors.Is(err, tailscale.ErrNotInstalled) {
		a.Say("%s Tailscale is installed, but %s", cli.Paint(cli.Yellow, "!"), cli.Lines(err.Error()))
	}
	settings, err := listen.Load(home)
	if err != nil {
		return route{}, err
	}
	a.Say("\n%s", cli.Lines(fmt.Sprintf(routeGuide, settings.Backend())))
	url, err := talk.Ask("The https URL, or Enter to go back:")
	if url != "" && !strings.Contains(url, "://") {
		url = "https://" + url
	}
	return route{addresses: listen.Flags{URL: url}}, err
}
