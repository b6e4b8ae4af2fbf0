package main

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"example.com/assent/approve/client"
	"example.com/assent/cmd/assent/internal/contain"
	"example.com/assent/cmd/assent/internal/project"
	"example.com/assent/cmd/assent/internal/teamfile"
	"example.com/assent/grants/starter"
)

// initTeam writes a team file in dir unless it has one, converting the TeamCLI
// file from if that is named, and asks for its agreement unless that is in force.
func (a *app) initTeam(ctx context.Context, c *client.Client, dir, from string, flags askFlags) error {
	p, err := project.At(dir)
	if err != nil {
		return err
	}
	_, missing := os.Lstat(p.File())
	if missing != nil && from == "" && isHomeOrRoot(p.Checkout) {
		// A team here would take in every project below it.
		a.done(object{"status": "ok"}, "Assent is ready. For a team file, run `assent init` in a project's folder.")
		return nil
	}
	if missing != nil || from != "" {
		if err := a.writeTeamFile(ctx, p, from); err != nil {
			return err
		}
	}
	return a.agreeTeam(ctx, c, p, flags)
}

// projectHere keeps `init` in a subfolder from starting a team inside a team.
func projectHere() string {
	if p, err := nearestProject(); err == nil && !isHomeOrRoot(p.Checkout) {
		return teamfile.Short(p.Checkout)
	}
	return "."
}

func isHomeOrRoot(dir string) bool {
	userHome, err := os.UserHomeDir()
	if err == nil {
		userHome, err = project.Resolve(userHome)
	}
	return dir == "/" || err == nil && dir == userHome
}

func (a *app) writeTeamFile(ctx context.Context, p project.Project, from string) error {
	text, left, err := firstTeamFile(ctx, p, from)
	if err != nil {
		return err
	}
	name := teamfile.Short(p.File())
	if err := createFile(p.File(), text); errors.Is(err, fs.ErrExist) {
		if present, _ := teamfile.Source(p.File()); bytes.Equal(present, text) {
			return nil
		}
		return usagef("Move it away to convert "+from+", or run `assent init` without --from to keep it.", "%s exists already", name)
	} else if err != nil {
		return err
	}
	a.say("%s Wrote %s. To change it later, edit it and run `assent agree`.", paint(green, "✓"), name)
	if len(left) > 0 {
		a.say("Not carried over from %s:", from)
	}
	for _, setting := range left {
		a.say("  %s", setting)
	}
	return nil
}

func firstTeamFile(ctx context.Context, p project.Project, from string) (text []byte, left []string, err error) {
	facts := starter.Project{
		Name: filepath.Base(p.Folder), Files: os.DirFS(p.Checkout), NoContainment: contain.Probe(ctx).Problem,
		Installed: isOnPath,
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
