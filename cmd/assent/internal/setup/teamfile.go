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

// A TeamFile is a project's first team file, not yet written.
type TeamFile struct {
	Text []byte
	// Left lists what was not carried over from a TeamCLI file.
	Left    []string
	Imports []starter.Import
	// NamedInVain is set if the file of permissions that the user named holds no rule.
	NamedInVain bool
}

// DraftTeamFile fits a starter to the project, with the permissions that its agent programs have.
// from may name one more file of permissions, or a TeamCLI file to convert.
func DraftTeamFile(ctx context.Context, p project.Project, from string, eachRepository bool) (draft TeamFile, err error) {
	facts := factsOf(p)
	facts.NoContainment, facts.EachRepository = contain.Probe(ctx).Problem, eachRepository
	var unread []starter.Import
	facts.Settings, unread = findSettings(p.Checkout)
	var source []byte
	if from != "" {
		if source, err = teamfile.Source(from); err != nil {
			return draft, err
		}
	}
	switch {
	case from == "":
		draft.Text = starter.File(facts)
	case starter.IsSettings(from, source):
		if facts.Settings, err = withSettings(facts.Settings, p.Checkout, from, source); err != nil {
			return draft, err
		}
		named := importOf(starter.Settings{Name: from, Text: source})
		draft.Text, draft.NamedInVain = starter.File(facts), named.Carried+len(named.Left) == 0
	default:
		draft.Text, draft.Left, err = starter.FromTeamCLI(facts, source)
	}
	draft.Imports = append(starter.Imports(facts), unread...)
	return draft, teamfile.Located(from, err)
}

func factsOf(p project.Project) starter.Project {
	return starter.Project{Name: filepath.Base(p.Folder), Files: os.DirFS(p.Checkout), Installed: files.IsOnPath}
}

// Write creates the file. The same text there already is no error.
func (f TeamFile) Write(p project.Project) (written bool, err error) {
	if err = createFile(p.File(), f.Text); !errors.Is(err, fs.ErrExist) {
		return err == nil, err
	}
	if present, _ := teamfile.Source(p.File()); bytes.Equal(present, f.Text) {
		return false, nil
	}
	return false, exit.Usagef("Move it away to write a new one, or run plain `assent init` to keep it.", "%s exists already", teamfile.Short(p.File()))
}

// ProjectHere keeps `init` in a subfolder from starting a team inside a team.
func ProjectHere() string {
	if p, err := projects.Nearest(); err == nil && !projects.IsHomeOrRoot(p.Checkout) {
		return teamfile.Short(p.Checkout)
	}
	return "."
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
