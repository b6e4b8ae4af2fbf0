// Package revoke holds the revoke and stop commands.
package revoke

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/client"
	"example.com/assent/cmd/assent/internal/caller"
	"example.com/assent/cmd/assent/internal/cli"
	"example.com/assent/cmd/assent/internal/input"
)

func Command(a *cli.App) *cobra.Command {
	return &cobra.Command{
		Use:   "revoke FILE|ID",
		Short: "Take a grant back, for good",
		Long: `Take back the agreement to a file, or the grant with this id. It needs no
signature, never falls back to an earlier agreement, and ends what came through
the grant. Only a new signature grants it again.

The id of a request that is still waiting withdraws it.`,
		Example: `  assent revoke AGENTS.md
  assent revoke 3f9c2a71d04e    # an id from "assent status"`,
		Args: cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			c, err := caller.Client()
			if err != nil {
				return err
			}
			target, err := input.Target(args[0])
			if err != nil {
				return err
			}
			name := args[0]
			if target.ID != "" && !a.JSON {
				name = describe(command.Context(), c, target.ID)
			}
			taken, err := c.Revoke(command.Context(), target)
			if refusal, ok := errors.AsType[*approve.Refusal](err); ok && refusal.Reason == approve.Unsigned {
				return revokeNoGrant(command.Context(), a, c, args[0], refusal)
			} else if err != nil {
				return err
			}
			if taken.Statement.IsZero() {
				a.Done(cli.Object{"status": "revoked"}, "%s was not in force any more.", args[0])
			} else {
				a.Done(cli.Object{"status": "revoked", "statement": taken.Statement}, "Revoked: %s", name)
			}
			return nil
		},
	}
}

// describeTime is the longest that a revocation waits for its own description.
const describeTime = 2 * time.Second

// describe names the grant with this id as status lists it. Failing that, as for a seat, it returns the id.
func describe(ctx context.Context, c *client.Client, id string) string {
	ctx, cancel := context.WithTimeout(ctx, describeTime)
	defer cancel()
	for skip := 0; ; {
		status, err := c.Status(ctx, skip)
		if err != nil {
			return id
		}
		for _, grant := range status.InForce {
			if strings.HasPrefix(grant.ID.String(), strings.ToLower(id)) {
				return grant.Title + " (" + grant.Where + ")"
			}
		}
		if status.More == 0 || len(status.InForce) == 0 {
			return id
		}
		skip += len(status.InForce)
	}
}

// revokeNoGrant withdraws the waiting request that arg names, or else refuses.
func revokeNoGrant(ctx context.Context, a *cli.App, c *client.Client, arg string, refusal *approve.Refusal) error {
	status, _ := c.Status(ctx, 0) // a seat may not ask, and then gets the refusal
	if i := slices.IndexFunc(status.Waiting, func(r api.Request) bool { return strings.EqualFold(r.ID, arg) }); i >= 0 {
		request, err := c.Withdraw(ctx, status.Waiting[i])
		if err != nil {
			return err
		}
		if request.State == api.Signed {
			return approve.Stale.Refuse("Run this again to revoke what it granted.", "the request was signed just now")
		}
		a.Done(cli.Object{"status": "revoked", "id": request.ID}, "Withdrew the request: %s", request.Title)
		return nil
	}
	if _, err := os.Lstat(arg); err != nil {
		refusal.Next += " To take back a team, name its assent.yaml; `assent stop TEAM` halts it."
	}
	return refusal
}
