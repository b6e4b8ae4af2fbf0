package files

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
)

// Command binds a command as it would run in the current folder: its arguments,
// its program, and the files that its arguments name.
func Command(args []string) (api.Command, error) {
	for _, arg := range args {
		if !utf8.ValidString(arg) {
			return api.Command{}, api.Invalid("Put it in a file, and name that.", "the argument %q is not UTF-8, so it cannot be shown as it is", arg)
		}
	}
	folder, err := Path(".")
	if err != nil {
		return api.Command{}, err
	}
	program, err := Program(args[0])
	if err != nil {
		return api.Command{}, err
	}
	command := api.Command{Args: args, Folder: folder}
	if command.Program, err = readIfScript(program); err != nil {
		return api.Command{}, err
	}
	command.Files, err = Each(namedFiles(args[1:]), readIfScript)
	return command, err
}

// Program returns the absolute path of the program that a name would start.
func Program(name string) (string, error) {
	found, err := exec.LookPath(name)
	if lookup, ok := errors.AsType[*exec.Error](err); ok {
		return "", api.Invalid("Check the name, or give its path.", "%s cannot be run: %v", name, lookup.Err)
	} else if err != nil {
		return "", err
	}
	return Path(found)
}

// namedFiles finds the regular files behind FILE, --flag=FILE, -fFILE and @FILE.
func namedFiles(args []string) []string {
	var names []string
	for _, arg := range args {
		_, value, _ := strings.Cut(arg, "=")
		candidates := []string{arg, value, strings.TrimPrefix(arg, "@"), strings.TrimPrefix(value, "@")}
		if len(arg) > 2 && arg[0] == '-' && arg[1] != '-' {
			candidates = append(candidates, arg[2:])
		}
		for _, name := range candidates {
			if info, err := os.Stat(name); err == nil && info.Mode().IsRegular() && !isVolatile(name) && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}

// isVolatile tells streams and kernel files, which have no content to bind.
// It goes by the resolved folder, since /dev/../srv/x.sh is neither.
func isVolatile(name string) bool {
	path, _ := Path(name)
	return strings.HasPrefix(path, "/dev/") && !strings.HasPrefix(path, "/dev/shm/") || strings.HasPrefix(path, "/proc/") || strings.HasPrefix(path, "/sys/")
}

// readIfScript shows code, which says what will happen. Other files may be
// private data, and are bound by digest without leaving the machine.
func readIfScript(name string) (api.File, error) {
	file, err := Read(name)
	if _, secret := errors.AsType[*approve.Refusal](err); secret {
		return Digest(name)
	}
	extensions := []string{".sh", ".bash", ".zsh", ".py", ".js", ".mjs", ".cjs", ".ts", ".rb", ".pl", ".php", ".go", ".sql", ".ps1"}
	if file.Text != nil && !strings.HasPrefix(*file.Text, "#!") && !slices.Contains(extensions, filepath.Ext(name)) {
		file.Text = nil
	}
	return file, err
}
