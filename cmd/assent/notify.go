package main

import (
	"context"

	"github.com/spf13/cobra"

	"example.com/assent/approve/client"
)

func (a *app) notifyCommands() []*cobra.Command { return nil }

func (a *app) notifyStatus(context.Context, *client.Client, object) error { return nil }
