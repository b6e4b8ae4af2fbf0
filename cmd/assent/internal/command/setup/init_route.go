package setup

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"example.com/assent/approve/api"
	"example.com/assent/cmd/assent/internal/cli"
	"example.com/assent/cmd/assent/internal/exit"
	"example.com/assent/cmd/assent/internal/setup"
	"example.com/assent/cmd/assent/internal/setup/listen"
	"example.com/assent/cmd/assent/internal/setup/tailscale"
)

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

// askForRoute asks until it has a route that works.
func askForRoute(ctx context.Context, a *cli.App, local setup.Local, talk cli.Dialogue) (api.Health, error) {
	for {
		choice, err := talk.Choose("Will you sign on a phone, or on this computer only?",
			"Phone: read, sign and revoke from anywhere", "This computer only")
		if err != nil {
			return api.Health{}, err
		}
		if choice == 1 {
			return local.Client.Health(ctx)
		}
		r, err := askForName(ctx, a, local.Home, talk)
		if err != nil {
			return api.Health{}, err
		}
		if !r.Named() {
			continue
		}
		health, err := local.StartOn(ctx, r)
		if err == nil {
			return health, nil
		}
		problem, _ := exit.Classify(err)
		a.Say("%s %s", cli.Paint(cli.Red, "That did not work:"), cli.Lines(problem.Message+"\n"+problem.Next))
	}
}

// askForName returns the zero route if the person has no name to give yet.
func askForName(ctx context.Context, a *cli.App, home string, talk cli.Dialogue) (setup.Route, error) {
	node, err := tailscale.Find(ctx)
	if err == nil && talk.Confirm("Serve the page on your tailnet, as "+node.Name+"?") {
		return setup.Route{Tailscale: true}, nil
	}
	if err != nil && !errors.Is(err, tailscale.ErrNotInstalled) {
		a.Warn("Tailscale is installed, but %s", cli.Lines(err.Error()))
	}
	settings, err := listen.Load(home)
	if err != nil {
		return setup.Route{}, err
	}
	a.Say("\n%s", cli.Lines(fmt.Sprintf(routeGuide, settings.Backend())))
	url, err := talk.Ask("The https URL, or Enter to go back:")
	if url != "" && !strings.Contains(url, "://") {
		url = "https://" + url
	}
	return setup.Route{Addresses: listen.Flags{URL: url}}, err
}
