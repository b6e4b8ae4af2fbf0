package doctor

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"example.com/assent/approve/api"
	"example.com/assent/cmd/assent/internal/setup/published"
)

// Route checks the way from a phone to the verifier.
func Route(ctx context.Context, own api.Health, keyOrigins []string) []Check {
	switch relay := own.Relay; {
	case relay == nil:
		return append([]Check{Origin(ctx, own, keyOrigins)}, Certificate(ctx, own.Origin)...)
	case !strings.HasPrefix(relay.Page, own.Origin+"/"):
		return append([]Check{Origin(ctx, own, keyOrigins), relayCheck(*relay)}, Certificate(ctx, own.Origin)...)
	default:
		return []Check{pageApart(ctx, own, keyOrigins), relayCheck(*relay)}
	}
}

func pageApart(ctx context.Context, own api.Health, keyOrigins []string) Check {
	page, relay := own.Relay.Page, own.Relay.URL
	if !slices.Contains(keyOrigins, own.Origin) {
		return Check{"origin", Problem, "No passkey works at " + page + ".", "Run `assent pair` to make one."}
	}
	if err := published.Check(ctx, page, relay); err != nil {
		return Check{"origin", Problem, sentence(err), "Publish the files of `assent page export DIR` there."}
	}
	return Check{"origin", OK, "The page at " + page + " talks to this verifier's relay.", ""}
}

func relayCheck(relay api.Relay) Check {
	switch {
	case relay.Problem != "":
		return Check{"relay", Warning, relay.Problem, relay.Next}
	case !relay.Connected:
		return Check{"relay", Warning, "The verifier is still connecting to the relay " + relay.URL + ".", "Look again in a minute."}
	}
	return Check{"relay", OK, fmt.Sprintf("The verifier listens at %s. This network has used %d of its %d messages for today.", relay.URL, relay.Used, relay.Allowed), ""}
}
