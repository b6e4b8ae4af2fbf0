package setup

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/assent/cmd/assent/internal/exit"
	"example.com/assent/cmd/assent/internal/hook"
	"example.com/assent/cmd/assent/internal/hook/settings"
	"example.com/assent/cmd/assent/internal/project"
	"example.com/assent/cmd/assent/internal/teamfile"
	"example.com/assent/grants/starter"
)

// findSettings reads the agent programs' permissions: the user's own, and those in a checkout.
func findSettings(checkout string) (found []starter.Settings, unread []starter.Import) {
	var seen []string
	for _, inRepository := range []bool{false, true} {
		for _, kept := range []struct {
			program hook.Program
			pattern string
		}{
			{hook.Claude, "settings.json"}, {hook.Claude, "settings.local.json"}, {hook.Codex, "rules/*.rules"},
			{hook.Gemini, "settings.json"}, {hook.Gemini, "policies/*.toml"},
		} {
			folder, err := settings.UserDir(kept.program)
			if inRepository {
				folder = filepath.Join(checkout, "."+string(kept.program))
			} else if err != nil {
				continue // without a home folder there are no settings in it
			}
			names, _ := fs.Glob(os.DirFS(folder), kept.pattern) // it fails only for a bad pattern
			for _, name := range names {
				name = filepath.Join(folder, name)
				if real, _ := project.Resolve(name); !slices.Contains(seen, real) {
					seen = append(seen, real)
					if text, err := teamfile.Source(name); err != nil {
						unread = append(unread, starter.Import{Name: name, Unread: err})
					} else {
						found = append(found, starter.Settings{Name: name, Text: text, InRepository: inRepository})
					}
				}
			}
		}
	}
	return found, unread
}

func importOf(file starter.Settings) starter.Import {
	return starter.Imports(starter.Project{Settings: []starter.Settings{file}})[0]
}

// withSettings adds a file that the user named. Unlike one that was only found, it must be readable.
func withSettings(found []starter.Settings, checkout, name string, text []byte) ([]starter.Settings, error) {
	real, err := project.Resolve(name)
	if err != nil {
		return nil, err
	}
	named := starter.Settings{Name: real, Text: text, InRepository: strings.HasPrefix(real, checkout+"/")}
	if unread := importOf(named).Unread; unread != nil {
		return nil, exit.Usagef("Correct it, or name another file.", "%s cannot be brought along: %v", name, unread)
	}
	if slices.ContainsFunc(found, func(other starter.Settings) bool {
		same, _ := project.Resolve(other.Name)
		return same == real
	}) {
		return found, nil
	}
	return append(found, named), nil
}
