package main

import (
	"context"

	"github.com/spf13/cobra"

	"example.com/assent/approve/client"
)

func (a *app) teamCommands() []*cobra.Command { return nil }

func (a *app) teamStatus(context.Context, *client.Client, object) error { return nil }

// agreeAny agrees to team files as teams, and to all others as files.
func (a *app) agreeAny(ctx context.Context, c *client.Client, names []string, flags askFlags) error {
	return a.agreeFiles(ctx, c, names, flags)
}

// verifyAny verifies team files as teams, and all others as files.
func (a *app) verifyAny(ctx context.Context, c *client.Client, names []string) ([]agreedFile, error) {
	return verifyFiles(ctx, c, names)
}
