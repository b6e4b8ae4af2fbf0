package main

import "github.com/spf13/cobra"

func (a *app) auditCommands() []*cobra.Command {
	return []*cobra.Command{{
		Use: "log", Short: "Show what was signed and taken back", Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			c, err := a.client()
			if err != nil {
				return err
			}
			history, err := c.Log(command.Context())
			for _, line := range history {
				a.emit(line)
				a.print("%s  %s  %s  (%s, %s)", clockTime(line.Time), line.ID.Short(), line.Title, line.By, line.How)
			}
			return err
		},
	}}
}
