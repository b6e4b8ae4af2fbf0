package settings

import (
	"os"
	"path/filepath"

	"example.com/assent/cmd/assent/internal/hook"
	"example.com/assent/cmd/assent/internal/project"
)

// A companion is a second file with the same hook, which the program loads where it
// skips the first. Claude Code and Gemini CLI run equal lines once.

// Companion returns the companion of a file, if it has one.
func (f File) Companion() (File, bool) {
	switch {
	case f.Program == hook.Claude && f.Scope == Project:
		return repositoryFile(f.projectDir())
	case f.Program == hook.Gemini && f.Scope != Managed:
		e, err := extensionOf(f)
		return e.hooks(), err == nil
	}
	return File{}, false
}

// HasHook reports whether the file holds the hook.
func (f File) HasHook() bool {
	hooks, _ := f.installed() // a broken file holds none
	return len(hooks) > 0
}

func (f File) projectDir() string { return filepath.Dir(filepath.Dir(f.Path)) }

// repositoryFile is the one file that Claude Code loads anywhere in the git repository
// around dir, linked worktrees included. A repository that is the home folder has none.
func repositoryFile(dir string) (File, bool) {
	root, ok := project.Repository(dir)
	home, _ := project.Resolve(os.Getenv("HOME"))
	_, bare := os.Lstat(filepath.Join(root, ".git"))
	return localFile(root), ok && bare == nil && root != home
}

func localFile(dir string) File {
	return File{hook.Claude, Project, filepath.Join(dir, ".claude", "settings.local.json")}
}

func (f File) installCompanion(command Command) (bool, error) {
	companion, ok := f.Companion()
	switch {
	case !ok:
		return false, nil
	case f.Program == hook.Gemini:
		e, _ := extensionOf(f) // Companion has just found it
		return e.install(command)
	case command.Seat != "" && companion.projectDir() != f.projectDir():
		return false, nil // the seat would apply to the repository's other projects too
	}
	return companion.edit(command.entries(f.Program))
}

func (f File) uninstallCompanion() (bool, error) {
	companion, ok := f.Companion()
	switch {
	case !ok:
		return false, nil
	case f.Program == hook.Gemini:
		e, _ := extensionOf(f) // Companion has just found it
		return e.uninstall()
	}
	return companion.edit(nil)
}

// companions lists those that the program loads when it is started in dir.
func companions(program hook.Program, dir string) []File {
	switch program {
	case hook.Claude:
		if shared, ok := repositoryFile(dir); ok && shared != localFile(dir) {
			return []File{localFile(dir), shared}
		}
		return []File{localFile(dir)}
	case hook.Gemini:
		return extensionsIn(dir)
	}
	return nil
}
