package setup

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"example.com/assent/approve/client"
	"example.com/assent/cmd/assent/internal/cli"
	"example.com/assent/cmd/assent/internal/command/agree"
	"example.com/assent/cmd/assent/internal/contain"
	"example.com/assent/cmd/assent/internal/exit"
	"example.com/assent/cmd/assent/internal/project"
	"example.com/assent/cmd/assent/internal/projects"
	"example.com/assent/cmd/assent/internal/teamfile"
	"example.com/assent/grants/starter"
)

// initTeam writes a team file in dir unless it has one, converting the TeamCLI
// file from if that is named, and asks for its agreement unless that is in force.
func initTeam(ctx context.Context, a *cli.App, c *client.Client, dir, from string, flags cli.AskFlags) error {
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
	return agree.AgreeTeam(ctx, a, c, p, flags)
}

// projectHere keeps `init` in a subfolder from starting a team inside a team.
func projectHere() string {
	if p, err := projects.Nearest(); err == nil && !projects.IsHomeOrRoot(p.Checkout) {
		return teamfile.Short(p.Checkout)
	}
	return "."
}

func writeTeamFile(ctx context.Context, a *cli.App, p project.Project, from string) error {
	text, left, err := firstTeamFile(ctx, p, from)
	if err != nil {
		return err
	}
	name := teamfile.Short(p.File())
	if err := createFile(p.File(), text); errors.Is(err, fs.ErrExist) {
		if present, _ := teamfile.Source(p.File()); bytes.Equal(present, text) {
			return nil
		}
		return exit.Usagef("Move it away to convert "+from+", or run `assent init` without --from to keep it.", "%s exists already", name)
	} else if err != nil {
		return err
	}
	a.Say("%s Wrote %s. To change it later, edit it and run `assent agree`.", cli.Paint(cli.Green, "✓"), name)
	if len(left) > 0 {
		a.Say("Not carried over from %s:", from)
	}
	for _, setting := range left {
		a.Say("  %s", setting)
	}
	return nil
}

func firstTeamFile(ctx context.Context, p project.Project, from string) (text []byte, left []string, err error) {
	facts := starter.Project{
		Name: filepath.Base(p.Folder), Files: os.DirFS(p.Checkout), NoContainment: contain.Probe(ctx).Problem,
		Installed: cli.IsOnPath,
	}
	if from == "" {
		return starter.File(facts), nil, nil
	}
	source, err := teamfile.Source(from)
	if err != nil {
		return nil, nil, err
	}
	text, left, err = starter.FromTeamCLI(facts, source)
	return text, left, teamfile.Located(from, err)
}

// createFile never replaces a file, and leaves none half written.
func createFile(name string, text []byte) error {
	if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		return err
	}
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	_, err = file.Write(text)
	if err = errors.Join(err, file.Close()); err != nil {
		return errors.Join(err, os.Remove(name))
	}
	return nil
}
