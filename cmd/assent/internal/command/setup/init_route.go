package setup

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/assent/approve/api"
	"example.com/assent/cmd/assent/internal/cli"
	"example.com/assent/cmd/assent/internal/exit"
	"example.com/assent/cmd/assent/internal/setup"
	"example.com/assent/cmd/assent/internal/setup/github"
	"example.com/assent/cmd/assent/internal/setup/listen"
	"example.com/assent/cmd/assent/internal/setup/tailscale"
)

const routeGuide = `A phone needs a permanent HTTPS address for the page. These give you one:
  GitHub Pages, with nothing to install on the phone: install gh here
    (https://cli.github.com), run "gh auth login", and go back.
  Tailscale, which is private: install it here and on the phone
    (https://tailscale.com/download), sign in on both, and go back.
  Your own proxy or named tunnel, passing a name on to %s.
    A name that changes on each run will not do: passkeys are tied to it.
For these, press Ctrl-C and run the command:
  Any other static host:  assent page export DIR
  A public name for this computer's port 443:  assent init --domain NAME
  A certificate of your own, which the phone trusts:
    assent init --url https://NAME:8443 --tls-cert FILE --tls-key FILE
You can also start on this computer and add the phone later; nothing is lost.`

const unpaired = "unpaired"

// startVerifier asks a new owner for a route if none is given or remembered. A route
// that was chosen just now has been checked; a remembered one has not.
func startVerifier(ctx context.Context, a *cli.App, local setup.Local, route setup.Route, talk cli.Dialogue) (health api.Health, checked bool, err error) {
	remembered, err := listen.Load(local.Home)
	if err != nil {
		return health, false, err
	}
	// A relay without a page is for the page that is about to be published.
	relay, rest := route.Addresses.Relay, route
	rest.Addresses.Relay = ""
	if talk.Possible && relay != "" && relay != "none" && !rest.Named() && remembered.Page == "" {
		if _, _, err := relayFor(relay); err != nil {
			return health, false, err
		}
		route = rest
	} else {
		relay = ""
	}
	if health, err = local.StartOn(ctx, route); err != nil || route.Named() {
		return health, true, err
	}
	if relay == "" && (health.Status != unpaired || !talk.Possible || !cli.IsLocalhost(health.Origin)) {
		return health, false, nil
	}
	health, err = askForRoute(ctx, a, local, relay, talk)
	return health, true, err
}

// askForRoute asks until it has a route that works.
func askForRoute(ctx context.Context, a *cli.App, local setup.Local, relay string, talk cli.Dialogue) (api.Health, error) {
	for {
		choice, err := talk.Choose("Will you sign on a phone, or on this computer only?",
			"Phone: read, sign and revoke from anywhere", "This computer only")
		if err != nil {
			return api.Health{}, err
		}
		if choice == 1 {
			return local.Client.Health(ctx)
		}
		r := offerWhatIsAtHand(ctx, a, relay, talk)
		if !r.Named() {
			if r, err = askForName(a, local.Home, talk); err != nil {
				return api.Health{}, err
			}
		}
		if !r.Named() {
			continue
		}
		health, err := local.StartOn(ctx, r)
		if err == nil {
			return health, nil
		}
		sayFailure(a, "That did not work:", err)
	}
}

// askForName returns the zero route if the person has no name to give yet.
func askForName(a *cli.App, home string, talk cli.Dialogue) (setup.Route, error) {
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

// offerWhatIsAtHand returns the zero route if there is none, or the person declines each. Tailscale
// comes first if the phone is on it already, since it puts no host or relay between the two.
func offerWhatIsAtHand(ctx context.Context, a *cli.App, relay string, talk cli.Dialogue) setup.Route {
	node, err := tailscale.Find(ctx)
	if err != nil && !errors.Is(err, tailscale.ErrNotInstalled) {
		a.Warn("Tailscale is installed, but %s", cli.Lines(err.Error()))
	}
	onTailnet := func() setup.Route {
		return setup.Route{Tailscale: node.Name != "" && talk.Confirm("Serve the page on your tailnet, as "+node.Name+"?")}
	}
	onGitHub := func() setup.Route {
		addresses, err := offerGitHub(ctx, a, relay, talk)
		if err == nil {
			return setup.Route{Addresses: addresses}
		}
		if !errors.Is(err, github.ErrNotInstalled) {
			sayFailure(a, "GitHub Pages cannot be used:", err)
		}
		return setup.Route{}
	}
	offers := []func() setup.Route{onGitHub, onTailnet}
	if node.HasPhone && relay == "" {
		slices.Reverse(offers)
	}
	for _, offer := range offers {
		if route := offer(); route.Named() {
			return route
		}
	}
	return setup.Route{}
}

func sayFailure(a *cli.App, lead string, err error) {
	problem, _ := exit.Classify(err)
	a.Say("%s %s", cli.Paint(cli.Red, lead), cli.Lines(strings.TrimSpace(problem.Message+"\n"+problem.Next)))
}
