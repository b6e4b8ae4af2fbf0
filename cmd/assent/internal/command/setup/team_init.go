package setup

import (
	"context"
	"errors"
	"os"

	"github.com/spf13/cobra"

	"example.com/assent/approve/client"
	"example.com/assent/cmd/assent/internal/cli"
	"example.com/assent/cmd/assent/internal/exit"
	"example.com/assent/cmd/assent/internal/project"
	"example.com/assent/cmd/assent/internal/projects"
	"example.com/assent/cmd/assent/internal/setup"
	"example.com/assent/cmd/assent/internal/teamfile"
	"example.com/assent/grants/starter"
	"example.com/assent/ui"
)

// teamFlags say which team file init writes.
type teamFlags struct {
	from    string
	under   string
	presets bool
}

func (f *teamFlags) addTo(command *cobra.Command) {
	command.Flags().StringVar(&f.from, "from", "", "also bring along the permissions in this `file`, or convert it if it is a TeamCLI team")
	command.Flags().BoolVar(&f.presets, "presets", false, "replace an earlier starter's long lists with presets, and keep your own rules")
	command.Flags().StringVar(&f.under, "under", "", "make one team for every repository below this `folder` that has none of its own")
	command.MarkFlagsMutuallyExclusive("presets", "from")
	command.MarkFlagsMutuallyExclusive("presets", "under")
}

// initTeam writes a team file in dir unless it has one, and asks for its agreement unless that is in force.
func initTeam(ctx context.Context, a *cli.App, c *client.Client, dir string, team teamFlags, flags cli.AskFlags, steps Steps) error {
	p, err := project.At(dir)
	if err != nil {
		return err
	}
	agree := func() error { return steps.AgreeTeam(ctx, a, c, p, flags) }
	switch _, missing := os.Lstat(p.File()); {
	case missing != nil && team.from+team.under == "" && projects.IsHomeOrRoot(p.Checkout):
		// A team here would take in every project below it.
		a.Done(cli.Object{"status": "ok"}, "Assent is ready. For a team file, run `assent init` in a project's folder.")
		return nil
	case missing != nil || team.from != "":
		if err := writeTeamFile(ctx, a, p, team); err != nil {
			return err
		}
	case team.under != "":
		if _, policy, err := teamfile.Parse(p); err == nil && !policy.EachRepository {
			return exit.Usagef("Add covers: repositories to it and run `assent agree`, or name another folder.", "%s is the team file of one project", teamfile.Short(p.File()))
		}
	case team.presets:
		return moveToPresets(a, p, agree)
	case setup.CanMoveToPresets(p):
		a.Say("Presets would shorten this team file, and ask you less often. To read the change before you sign it: assent init --presets")
	}
	return agree()
}

func moveToPresets(a *cli.App, p project.Project, agree func() error) error {
	name := teamfile.Short(p.File())
	putBack, err := setup.MoveToPresets(p)
	if err != nil {
		return err
	}
	if putBack == nil {
		a.Say("%s has none of the long lists that presets replace. A seat takes presets with use: [everyday].", name)
		return agree()
	}
	a.Tick("Moved %s to presets. Your own rules and comments stay.", name)
	if err = agree(); err == nil || errors.Is(err, exit.Code(exit.Ask)) {
		return err
	}
	if failed := putBack(); failed != nil {
		return errors.Join(err, failed)
	}
	a.Say("Put %s back as it was.", name)
	return err
}

func writeTeamFile(ctx context.Context, a *cli.App, p project.Project, team teamFlags) error {
	draft, err := setup.DraftTeamFile(ctx, p, team.from, team.under != "")
	if err != nil {
		return err
	}
	if written, err := draft.Write(p); !written {
		return err
	}
	a.Tick("Wrote %s. To change it later, edit it and run `assent agree`.", teamfile.Short(p.File()))
	if draft.NamedInVain {
		a.Warn("%s holds no permission rules, so nothing was brought along from it.", ui.Line(team.from))
	}
	sayLeft(a, team.from, draft.Left)
	for _, from := range draft.Imports {
		sayImport(a, from)
	}
	return nil
}

func sayImport(a *cli.App, from starter.Import) {
	name := ui.Line(teamfile.Short(from.Name))
	if from.Unread != nil {
		a.Warn("No rule of %s was carried over, deny rules included: %s.", name, ui.Line(from.Unread.Error()))
	}
	if from.Carried > 0 {
		a.Tick("Rules brought along from %s: %d of %d.", name, from.Carried, from.Carried+len(from.Left))
	}
	sayLeft(a, name, from.Left)
}

func sayLeft(a *cli.App, from string, left []string) {
	if len(left) > 0 {
		a.Say("Not carried over from %s:", from)
	}
	for _, line := range left {
		a.Say("  %s", line)
	}
}
