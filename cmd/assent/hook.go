package main

import "github.com/spf13/cobra"

func (a *app) hookCommands() []*cobra.Command { return nil }
