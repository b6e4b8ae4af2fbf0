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
		return []Check{pageApart(ctx, own, keyOrigins), pageFiles(ctx, *relay), relayCheck(*relay)}
	}
}

func pageApart(ctx context.Context, own api.Health, keyOrigins []string) Check {
	page, relay := own.Relay.Page, own.Relay.URL
	if !slices.Contains(keyOrigins, own.Origin) {
		return Check{"origin", Problem, "No passkey works at " + page + ".", "Run `assent pair` to make one."}
	}
	if err := published.Check(ctx, page, relay); err != nil {
		return Check{"origin", Problem, sentence(err), republish}
	}
	return Check{"origin", OK, "The page at " + page + " talks to this verifier's relay.", ""}
}

const republish = "Run `assent page publish`, or publish the files of `assent page export DIR` there."

func pageFiles(ctx context.Context, relay api.RelayStatus) Check {
	difference, err := published.Compare(ctx, relay.Page, relay.URL)
	files := strings.Join(difference.Files[:min(3, len(difference.Files))], ", ")
	if more := len(difference.Files) - 3; more > 0 {
		files += fmt.Sprintf(" and %d more", more)
	}
	switch {
	case err != nil:
		return Check{"page", Warning, "The published page was not compared with this program's: " + err.Error() + ".", "Look again in a minute."}
	case files == "":
		return Check{"page", OK, "The published page's files are the same as this program's.", ""}
	case difference.OtherEdition:
		return Check{"page", Problem, "The published page is too old, or from some other version of Assent. It differs in " + files + ".", republish}
	}
	return Check{"page", Problem, "The published page has been changed, so it may not show what you sign. It differs in " + files + ".", "Find out who changed it. " + republish}
}

func relayCheck(relay api.RelayStatus) Check {
	switch {
	case relay.Problem != "":
		return Check{"relay", Warning, relay.Problem, relay.Next}
	case !relay.Connected:
		return Check{"relay", Warning, "The verifier is still connecting to the relay " + relay.URL + ".", "Look again in a minute."}
	}
	return Check{"relay", OK, fmt.Sprintf("The verifier listens at %s. This network has used %d of its %d messages for today.", relay.URL, relay.Used, relay.Allowed), ""}
}
