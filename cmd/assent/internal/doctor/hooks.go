package doctor

import (
	"slices"

	"example.com/assent/cmd/assent/internal/hook"
	"example.com/assent/cmd/assent/internal/hook/settings"
)

// Hooks checks the hook of each agent program, as it would be in each of dirs.
// needed lists the programs that agreed seats launch, and found those that are
// merely installed.
func Hooks(home string, dirs []string, needed, found []hook.Program) []Check {
	var checks []Check
	for _, program := range hook.Programs() {
		for _, dir := range dirs {
			for _, check := range hookIn(home, dir, program, slices.Contains(needed, program), slices.Contains(found, program)) {
				if !slices.Contains(checks, check) {
					checks = append(checks, check)
				}
			}
		}
	}
	return checks
}

func hookIn(home, dir string, program hook.Program, needed, found bool) []Check {
	name, install := "hook "+string(program), "Run: assent hook install "+string(program)
	installed, problems := settings.Inspect(program, dir)
	var checks []Check
	for _, problem := range problems {
		check := Check{name, Problem, sentence(problem.What), problem.Next}
		if problem.Elsewhere {
			check.Result = Warning
		}
		checks = append(checks, check)
	}
	for _, h := range installed {
		if h.Home != "" && h.Home != home {
			checks = append(checks, Check{name, Problem, "The hook in " + h.Path + " uses another state folder, " + h.Home + ".", install + h.Flag()})
		}
	}
	switch {
	case len(checks) > 0:
		return checks
	case len(installed) > 0:
		return []Check{{name, OK, "Installed in " + installed[0].Path + ", and refuses when it fails.", ""}}
	case needed:
		return []Check{{name, Problem, "A seat launches " + program.Title() + ", which has no hook, so its lists do not apply.", install}}
	case found:
		return []Check{{name, Warning, program.Title() + " is here and has no hook, so it is not gated.", install}}
	}
	return nil
}
