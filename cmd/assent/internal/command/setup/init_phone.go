package setup

import (
	"context"

	"example.com/assent/approve/client"
	"example.com/assent/cmd/assent/internal/cli"
	"example.com/assent/cmd/assent/internal/doctor"
)

// A phoneChore is a part of the set-up that only the page can do.
type phoneChore struct {
	// how names a row that the page shows under "Finish setting up".
	how, done, later string
	isDone           func() (bool, error)
}

func phoneChores(ctx context.Context, c *client.Client) []phoneChore {
	return []phoneChore{{
		how:   `"Make a paper key". Without one, a lost passkey means starting over.`,
		done:  "You have a way back in if your passkey is lost.",
		later: "If you lose your one passkey, nothing can be signed again. Make a paper key on the page, under More, or add a passkey with `assent pair`.",
		isDone: func() (bool, error) {
			authority, err := c.Authority(ctx)
			return err == nil && doctor.Recovery(authority).Result == doctor.OK, err
		},
	}, {
		how:   `"Turn on notifications", so that requests reach you anywhere.`,
		done:  "Notifications are on.",
		later: "To hear of requests, turn on Notifications on the page, or run `assent notify add`.",
		isDone: func() (bool, error) {
			channels, err := c.Channels(ctx)
			return len(channels) > 0, err
		},
	}}
}

// finishOnPhone waits for each chore while the page is in hand, and otherwise only advises.
// What it cannot find out it leaves unsaid.
func finishOnPhone(ctx context.Context, a *cli.App, c *client.Client, talk cli.Dialogue, pageInHand bool) {
	for _, chore := range phoneChores(ctx, c) {
		if done, err := chore.isDone(); done || err != nil {
			continue
		}
		if pageInHand {
			a.Say("\nOn the start page, tap %s", chore.how)
			if talk.Await(func() bool { done, _ := chore.isDone(); return done }) {
				a.Tick("%s", chore.done)
				continue
			}
		}
		a.Say("%s", chore.later)
	}
}
