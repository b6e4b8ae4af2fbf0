// Package settings puts Assent's hook into an agent program's settings, takes it
// out again, and finds what would keep it from running. The files are the
// user's: everything else in them stays as it was, byte for byte.
package settings

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"syscall"

	"example.com/assent/cmd/assent/internal/hook"
)

// maxFile bounds a settings file.
const maxFile = 4 << 20

// Scope is whose settings a file holds.
type Scope string

// The scopes. Only an administrator can change managed settings.
const (
	User    Scope = "user"
	Project Scope = "project"
	Managed Scope = "managed"
)

// File is a settings file, which may not exist yet.
type File struct {
	Program hook.Program
	Scope   Scope
	Path    string
}

// InvalidError says that a file cannot take the hook as it is.
type InvalidError struct {
	Path  string
	Cause error
}

func (e *InvalidError) Error() string {
	return fmt.Sprintf("%s is left as it was: %v", e.Path, e.Cause)
}

// UserFile is the program's settings file for this account.
func UserFile(program hook.Program) (File, error) {
	dir, err := UserDir(program)
	return File{program, User, filepath.Join(dir, fileName(program))}, err
}

// UserDir is the program's own folder for this account.
func UserDir(program hook.Program) (string, error) {
	var moved string
	switch program {
	case hook.Claude:
		moved = os.Getenv("CLAUDE_CONFIG_DIR")
	case hook.Codex:
		moved = os.Getenv("CODEX_HOME")
	case hook.Gemini:
		if home := os.Getenv("GEMINI_CLI_HOME"); home != "" {
			moved = filepath.Join(home, ".gemini")
		}
	}
	if moved != "" {
		return filepath.Abs(moved)
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, "."+string(program)), err
}

// ProjectFile is the program's settings file for the project in dir.
func ProjectFile(program hook.Program, dir string) File {
	return File{program, Project, filepath.Join(dir, "."+string(program), fileName(program))}
}

// ManagedFile is the program's settings file for the whole machine.
func ManagedFile(program hook.Program) File {
	linux, mac, name := "cursor", "Cursor", fileName(program)
	switch program {
	case hook.Claude:
		linux, mac, name = "claude-code", "ClaudeCode", "managed-settings.json"
	case hook.Codex:
		linux, mac, name = "codex", "", "requirements.toml"
	case hook.Gemini:
		linux, mac = "gemini-cli", "GeminiCli"
	}
	if runtime.GOOS == "darwin" && mac != "" {
		return File{program, Managed, filepath.Join("/Library/Application Support", mac, name)}
	}
	return File{program, Managed, filepath.Join("/etc", linux, name)}
}

// Files lists the settings files that the program reads when started in dir.
func Files(program hook.Program, dir string) []File {
	files := []File{ManagedFile(program)}
	user, err := UserFile(program)
	if err == nil {
		files = append(files, user)
	}
	if local := ProjectFile(program, dir); local.Path != user.Path {
		files = append(files, local)
	}
	return files
}

func fileName(program hook.Program) string {
	if program == hook.Claude || program == hook.Gemini {
		return "settings.json"
	}
	return "hooks.json"
}

func (f File) isTOML() bool { return filepath.Ext(f.Path) == ".toml" }

// Install adds the hook, or brings it up to date, and reports whether the file changed.
func (f File) Install(command Command) (bool, error) {
	return f.edit(command.entries(f.Program))
}

// Uninstall removes the hook and reports whether the file changed.
func (f File) Uninstall() (bool, error) { return f.edit(nil) }

// edit makes want the only entries of ours in the file.
func (f File) edit(want []entry) (bool, error) {
	before, err := f.read()
	if err != nil {
		return false, err
	}
	edit := f.editJSON
	if f.isTOML() {
		edit = f.editTOML
	}
	after, err := edit(before, want)
	if err != nil {
		return false, &InvalidError{f.Path, err}
	}
	if bytes.Equal(before, after) {
		return false, nil
	}
	return true, f.write(after)
}

// read returns nothing for a file that does not exist.
func (f File) read() ([]byte, error) {
	file, err := os.Open(f.Path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxFile+1))
	if len(data) > maxFile {
		return nil, fmt.Errorf("%s is over %d MiB", f.Path, maxFile>>20)
	}
	return data, err
}

// write replaces the file in one step, keeping its mode, its owner, and any
// link that leads to it.
func (f File) write(data []byte) error {
	path, err := filepath.EvalSymlinks(f.Path)
	if err != nil {
		if _, broken := os.Readlink(f.Path); broken == nil {
			return fmt.Errorf("%s is a link that leads nowhere", f.Path)
		}
		path = f.Path
	}
	if err := f.makeDir(filepath.Dir(path)); err != nil {
		return err
	}
	temp, err := os.CreateTemp(filepath.Dir(path), ".assent-*")
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", f.Path, cmp.Or(errors.Unwrap(err), err))
	}
	defer os.Remove(temp.Name())
	_, err = temp.Write(data)
	if err = errors.Join(err, f.copyAccess(path, temp), temp.Sync(), temp.Close()); err != nil {
		return err
	}
	return os.Rename(temp.Name(), path)
}

// makeDir leaves a new managed folder readable by all, whatever root's umask.
func (f File) makeDir(dir string) error {
	_, missing := os.Stat(dir)
	if err := os.MkdirAll(dir, 0o755); err != nil || missing == nil || f.Scope != Managed {
		return err
	}
	return os.Chmod(dir, 0o755)
}

func (f File) copyAccess(from string, to *os.File) error {
	info, err := os.Stat(from)
	if errors.Is(err, fs.ErrNotExist) {
		if f.Scope == User {
			return nil
		}
		return to.Chmod(0o644)
	}
	if err != nil {
		return err
	}
	if owner, ok := info.Sys().(*syscall.Stat_t); ok && os.Geteuid() == 0 {
		err = to.Chown(int(owner.Uid), int(owner.Gid))
	}
	return errors.Join(err, to.Chmod(info.Mode().Perm()))
}
