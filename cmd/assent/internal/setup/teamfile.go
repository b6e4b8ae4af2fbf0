package setup

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"example.com/assent/cmd/assent/internal/exit"
	"example.com/assent/cmd/assent/internal/files"
	"example.com/assent/cmd/assent/internal/project"
	"example.com/assent/cmd/assent/internal/projects"
	"example.com/assent/cmd/assent/internal/seat/contain"
	"example.com/assent/cmd/assent/internal/teamfile"
	"example.com/assent/grants/starter"
)

// WriteTeamFile writes a project's first team file: a starter, or the TeamCLI file from,
// converted, of which left lists what was not carried over. The same text there already is no error.
func WriteTeamFile(ctx context.Context, p project.Project, from string) (written bool, left []string, err error) {
	text, left, err := firstTeamFile(ctx, p, from)
	if err != nil {
		return false, nil, err
	}
	if err = createFile(p.File(), text); !errors.Is(err, fs.ErrExist) {
		return err == nil, left, err
	}
	if present, _ := teamfile.Source(p.File()); bytes.Equal(present, text) {
		return false, nil, nil
	}
	return false, nil, exit.Usagef("Move it away to convert "+from+", or run `assent init` without --from to keep it.", "%s exists already", teamfile.Short(p.File()))
}

// ProjectHere keeps `init` in a subfolder from starting a team inside a team.
func ProjectHere() string {
	if p, err := projects.Nearest(); err == nil && !projects.IsHomeOrRoot(p.Checkout) {
		return teamfile.Short(p.Checkout)
	}
	return "."
}

func firstTeamFile(ctx context.Context, p project.Project, from string) (text []byte, left []string, err error) {
	facts := starter.Project{
		Name: filepath.Base(p.Folder), Files: os.DirFS(p.Checkout), NoContainment: contain.Probe(ctx).Problem,
		Installed: files.IsOnPath,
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
