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

	"github.com/google/renameio/v2"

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
	if value := os.Getenv(folderVariable(program)); value != "" {
		return filepath.Abs(movedDir(program, value))
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, "."+string(program)), err
}

// folderVariable names the variable that moves the program's own folder, if there is one.
func folderVariable(program hook.Program) string {
	return map[hook.Program]string{hook.Claude: "CLAUDE_CONFIG_DIR", hook.Codex: "CODEX_HOME", hook.Gemini: "GEMINI_CLI_HOME"}[program]
}

// movedDir is where that variable's value puts the folder.
func movedDir(program hook.Program, value string) string {
	if program == hook.Gemini {
		return filepath.Join(value, ".gemini")
	}
	return value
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
	top := dir
	if program == hook.Codex {
		top = checkoutAround(dir)
	}
	for ; ; dir = filepath.Dir(dir) {
		if local := ProjectFile(program, dir); local.Path != user.Path {
			files = append(files, local)
		}
		if dir == top {
			return files
		}
	}
}

func fileName(program hook.Program) string {
	if program == hook.Claude || program == hook.Gemini {
		return "settings.json"
	}
	return "hooks.json"
}

func (f File) isTOML() bool { return filepath.Ext(f.Path) == ".toml" }

// Install adds the hook to the file and its companion, or brings it up to date, and reports whether either changed.
func (f File) Install(command Command) (bool, error) {
	changed, err := f.edit(command.entries(f.Program))
	if err != nil {
		return changed, err
	}
	also, err := f.installCompanion(command)
	return changed || also, err
}

// Uninstall removes the hook from the file and its companion, and reports whether either changed.
func (f File) Uninstall() (bool, error) {
	changed, err := f.edit(nil)
	if err != nil {
		return changed, err
	}
	also, err := f.uninstallCompanion()
	return changed || also, err
}

// edit makes want the only entries of ours in the file.
func (f File) edit(want []entry) (bool, error) {
	edit := f.editJSON
	if f.isTOML() {
		edit = f.editTOML
	}
	return f.change(func(text []byte) ([]byte, error) { return edit(text, want) })
}

// change writes the file if edit makes its text differ.
func (f File) change(edit func([]byte) ([]byte, error)) (bool, error) {
	before, err := f.read()
	if err != nil {
		return false, err
	}
	after, err := edit(before)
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
	temp, err := renameio.TempFile(filepath.Dir(path), path)
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", f.Path, cmp.Or(errors.Unwrap(err), err))
	}
	defer temp.Cleanup()
	_, err = temp.Write(data)
	if err = errors.Join(err, f.copyAccess(path, temp.File)); err != nil {
		return err
	}
	return temp.CloseAtomicallyReplace()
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
