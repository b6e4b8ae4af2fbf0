package cli

import (
	"cmp"
	"context"
	"strings"

	"example.com/assent/approve/api"
	"example.com/assent/approve/client"
)

// maxLink is the longest link whose QR code fits a terminal of 24 lines.
const maxLink = 134

// PageOf is the address of a verifier's start page.
func PageOf(health api.Health) string {
	if health.Relay == nil || !strings.HasPrefix(health.Relay.Page, health.Origin+"/") {
		return health.Origin
	}
	return cmp.Or(health.Relay.Start, health.Relay.Page)
}

// warnOfRelay says why a phone may not get through to a request. What it cannot find out it leaves unsaid.
func (a *App) warnOfRelay(ctx context.Context, c *client.Client, link string) {
	health, err := c.Health(ctx)
	if err != nil || health.Relay == nil {
		return
	}
	if health.Relay.Problem != "" {
		a.Warn("%s", Lines(health.Relay.Problem+"\n"+health.Relay.Next))
	}
	if len(link) > maxLink && !a.JSON {
		a.Say("The page's address is long, so the code needs a window of more than 24 lines.")
	}
}
