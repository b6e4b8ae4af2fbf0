package main

import (
	"context"

	"github.com/spf13/cobra"

	"example.com/assent/approve/client"
)

func (a *app) gateCommands() []*cobra.Command { return nil }

func (a *app) gateStatus(context.Context, *client.Client, object) error { return nil }
