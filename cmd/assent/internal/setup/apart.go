package setup

import (
	"context"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/client"
	"example.com/assent/cmd/assent/internal/setup/listen"
	"example.com/assent/cmd/assent/internal/setup/published"
)

const relayPatience = 35 * time.Second

// checkApart makes sure that the page is published for the relay at which this account's verifier listens.
func checkApart(ctx context.Context, home string, settings listen.Settings) error {
	if err := published.Check(ctx, settings.Page, settings.Relay); err != nil {
		return err
	}
	local, err := client.New(client.Config{Verifier: "unix:" + client.SocketPath(home)})
	if err != nil {
		return err
	}
	const next = "Check the relay's address and this computer's connection, then try again."
	for deadline := time.Now().Add(relayPatience); time.Now().Before(deadline); time.Sleep(100 * time.Millisecond) {
		switch health, err := local.Health(ctx); {
		case err != nil:
			return err
		case health.Relay == nil:
			return approve.Unreachable.Refuse("Run `assent service restart`.", "the running verifier uses no relay")
		case health.Relay.Connected:
			return nil
		case health.Relay.Problem != "":
			return approve.Unreachable.Refuse(next, "%s", health.Relay.Problem)
		}
	}
	return approve.Unreachable.Refuse(next, "the relay %s does not answer", settings.Relay)
}
