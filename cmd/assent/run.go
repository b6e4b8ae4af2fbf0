package main

import (
	"context"

	"github.com/spf13/cobra"

	"example.com/assent/approve/client"
)

func (a *app) runCommands() []*cobra.Command { return nil }

func (a *app) runStatus(context.Context, *client.Client, object) error { return nil }

// execOutside hands a contained seat's command to its supervisor.
func (a *app) execOutside(context.Context, []string, askFlags) (handled bool, err error) {
	return false, nil
}
