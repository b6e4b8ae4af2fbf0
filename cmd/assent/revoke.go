package main

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/client"
	"example.com/assent/cmd/assent/internal/files"
	"example.com/assent/cmd/assent/internal/project"
)

func (a *app) revokeCommand() *cobra.Command {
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
			c, err := a.client()
			if err != nil {
				return err
			}
			target, err := targetOf(args[0])
			if err != nil {
				return err
			}
			taken, err := c.Revoke(command.Context(), target)
			if refusal, ok := errors.AsType[*approve.Refusal](err); ok && refusal.Reason == approve.Unsigned {
				return a.revokeNoGrant(command.Context(), c, args[0], refusal)
			} else if err != nil {
				return err
			}
			if taken.Statement.IsZero() {
				a.done(object{"status": "revoked"}, "%s was not in force any more.", args[0])
			} else {
				a.done(object{"status": "revoked", "statement": taken.Statement}, "Revoked: %s", args[0])
			}
			return nil
		},
	}
}

// revokeNoGrant withdraws the waiting request that arg names, or else refuses.
func (a *app) revokeNoGrant(ctx context.Context, c *client.Client, arg string, refusal *approve.Refusal) error {
	status, _ := c.Status(ctx, 0) // a seat may not ask, and then gets the refusal
	if i := slices.IndexFunc(status.Waiting, func(r api.Request) bool { return strings.EqualFold(r.ID, arg) }); i >= 0 {
		request, err := c.Withdraw(ctx, status.Waiting[i])
		if err != nil {
			return err
		}
		if request.State == api.Signed {
			return approve.Stale.Refuse("Run this again to revoke what it granted.", "the request was signed just now")
		}
		a.done(object{"status": "revoked", "id": request.ID}, "Withdrew the request: %s", request.Title)
		return nil
	}
	if _, err := os.Lstat(arg); err != nil {
		refusal.Next += " To take back a team, name its assent.yaml; `assent stop TEAM` halts it."
	}
	return refusal
}

// targetOf reads FILE|ID. Hex digits are an id, unless a file has that name.
func targetOf(arg string) (api.Target, error) {
	_, missing := os.Lstat(arg)
	if missing != nil && len(arg) >= 8 && strings.Trim(strings.ToLower(arg), "0123456789abcdef") == "" {
		return api.Target{ID: arg}, nil
	}
	path, err := files.Path(arg)
	if err == nil && filepath.Base(path) == project.TeamFile {
		// A worktree's team file stands for its project's.
		if p, err := project.At(filepath.Dir(path)); err == nil {
			path = filepath.Join(p.Folder, project.TeamFile)
		}
	}
	return api.Target{Path: path}, err
}
