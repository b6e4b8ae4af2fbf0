package setup

import (
	"context"
	"os"

	"example.com/assent/approve/client"
	"example.com/assent/cmd/assent/internal/cli"
	"example.com/assent/cmd/assent/internal/project"
	"example.com/assent/cmd/assent/internal/projects"
	"example.com/assent/cmd/assent/internal/setup"
	"example.com/assent/cmd/assent/internal/teamfile"
)

// initTeam writes a team file in dir unless it has one, converting the TeamCLI
// file from if that is named, and asks for its agreement unless that is in force.
func initTeam(ctx context.Context, a *cli.App, c *client.Client, dir, from string, flags cli.AskFlags, steps Steps) error {
	p, err := project.At(dir)
	if err != nil {
		return err
	}
	_, missing := os.Lstat(p.File())
	if missing != nil && from == "" && projects.IsHomeOrRoot(p.Checkout) {
		// A team here would take in every project below it.
		a.Done(cli.Object{"status": "ok"}, "Assent is ready. For a team file, run `assent init` in a project's folder.")
		return nil
	}
	if missing != nil || from != "" {
		if err := writeTeamFile(ctx, a, p, from); err != nil {
			return err
		}
	}
	return steps.AgreeTeam(ctx, a, c, p, flags)
}

func writeTeamFile(ctx context.Context, a *cli.App, p project.Project, from string) error {
	written, left, err := setup.WriteTeamFile(ctx, p, from)
	if !written {
		return err
	}
	a.Tick("Wrote %s. To change it later, edit it and run `assent agree`.", teamfile.Short(p.File()))
	if len(left) > 0 {
		a.Say("Not carried over from %s:", from)
	}
	for _, setting := range left {
		a.Say("  %s", setting)
	}
	return nil
}
