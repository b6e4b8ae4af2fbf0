package main

import "github.com/spf13/cobra"

func (a *app) pipelineCommands() []*cobra.Command { return nil }

func (a *app) addCommitFlags(*cobra.Command, *askFlags) {}
