package main

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"example.com/assent/approve/api"
	"example.com/assent/cmd/assent/internal/files"
	"example.com/assent/cmd/assent/internal/project"
)

func (a *app) revokeCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "revoke FILE|ID",
		Short: "Take a grant back, for good",
		Long: `Take back the agreement to a file, or the grant with this id. It needs no
signature, never falls back to an earlier agreement, and ends what came through
the grant. Only a new signature grants it again.`,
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
			if err != nil {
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
