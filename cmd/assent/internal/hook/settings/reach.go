package settings

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"example.com/assent/cmd/assent/internal/hook"
)

// gaps finds the sessions that would load none of the hooks.
func gaps(program hook.Program, dir string, hooks []Installed) []Problem {
	has := func(scope Scope) bool {
		return slices.ContainsFunc(hooks, func(h Installed) bool { return h.Scope == scope })
	}
	accompanied := slices.ContainsFunc(hooks, func(h Installed) bool { return h.companion })
	first, install := hooks[0], "Run: assent hook install "+string(program)
	var problems []Problem
	if program == hook.Gemini && !accompanied {
		gap := Problem{"Gemini CLI drops the hook in " + first.Path + " in any folder that it does not trust",
			"Add Assent's extension, which stays on there. " + install + ". If your settings forbid extensions, type /permissions in gemini and trust the folder.", geminiTrusts(dir)}
		if !gap.Elsewhere {
			gap.What = "Gemini CLI does not trust " + dir + ", and there it drops the hook in " + first.Path
		}
		problems = append(problems, gap)
	}
	switch {
	case has(Managed) && !has(User):
		problems = append(problems, first.passedOver(install)...)
	case has(User) && !has(Managed):
		problems = append(problems, movedAway(program)...)
	case !has(User):
		problems = append(problems, first.projectOnly(accompanied, install))
	}
	return problems
}

func (h Installed) projectOnly(accompanied bool, install string) Problem {
	where := "in " + h.projectDir() + " itself, not in a subfolder or another worktree"
	switch {
	case h.Program == hook.Claude && accompanied:
		where = "inside this git repository or one of its worktrees, and not in a nested repository"
	case h.Program == hook.Gemini && accompanied:
		where = "in this project's folder or below it, not in a worktree elsewhere"
	case h.Program == hook.Codex:
		where = "in " + h.projectDir() + ", or below it in the same git checkout"
	}
	if !runsEqualLinesOnce(h.Program) {
		install += " && assent hook uninstall " + string(h.Program) + " --project"
	}
	return Problem{fmt.Sprintf("%s loads a project's hook only when it is started %s", h.Program.Title(), where), "To gate every session, use your own settings. " + install, true}
}

// passedOver finds what makes the program take its managed settings from elsewhere.
func (h Installed) passedOver(install string) []Problem {
	next := "Keep a hook in your own settings too. " + install
	if path := os.Getenv("GEMINI_CLI_SYSTEM_SETTINGS_PATH"); h.Program == hook.Gemini && path != "" && path != h.Path {
		return []Problem{{What: "GEMINI_CLI_SYSTEM_SETTINGS_PATH makes Gemini CLI ignore the hook in " + h.Path, Next: next}}
	}
	if h.Program != hook.Claude {
		return nil
	}
	if source := higherSource(); source != "" {
		return []Problem{{What: fmt.Sprintf("Claude Code takes managed settings from one source, and %s comes before the hook in %s", source, h.Path), Next: next}}
	}
	return []Problem{{"Claude Code ignores the hook in " + h.Path + " if your organisation sends it settings by server or device management", next, true}}
}

// serverFile is Claude Code's copy of the managed settings that an organisation's server sent.
func serverFile() File {
	userDir, _ := UserDir(hook.Claude)
	return File{hook.Claude, Managed, filepath.Join(userDir, "remote-settings.json")}
}

// higherSource names the managed settings that Claude Code uses in place of its managed file, if any.
func higherSource() string {
	if server := serverFile(); len(children(server.setting())) > 0 {
		if literalOf(server.setting("managedSourcesBehavior")) == "merge" {
			return ""
		}
		return server.Path
	}
	for _, account := range []string{os.Getenv("USER"), ""} {
		path := filepath.Join("/Library/Managed Preferences", account, "com.anthropic.claudecode.plist")
		if _, err := os.Stat(path); err == nil && runtime.GOOS == "darwin" {
			return path
		}
	}
	return ""
}

// movedAway finds the sessions that miss a hook which a variable has led to another folder.
func movedAway(program hook.Program) []Problem {
	variable := folderVariable(program)
	value := os.Getenv(variable)
	if value == "" {
		return nil
	}
	if !filepath.IsAbs(value) {
		return []Problem{{variable + " is a relative path, so a session started in another folder has no hook", "Set it to a full path.", true}}
	}
	usual := File{program, User, filepath.Join(os.Getenv("HOME"), "."+string(program), fileName(program))}
	_, unused := os.Stat(filepath.Dir(usual.Path))
	if unused != nil || usual.HasHook() {
		return nil
	}
	return []Problem{{fmt.Sprintf("a session started without %s reads %s, which has no hook", variable, usual.Path),
		fmt.Sprintf("Run: env -u %s assent hook install %s", variable, program), true}}
}

func runsEqualLinesOnce(program hook.Program) bool {
	return program == hook.Claude || program == hook.Gemini
}

// repeats finds a hook that runs beside another. The advice keeps the one that is surest to be loaded.
func repeats(hooks []Installed) []Problem {
	first := hooks[0]
	for _, other := range slices.Backward(hooks[1:]) {
		if runsEqualLinesOnce(first.Program) && other.handler.Command == first.handler.Command {
			continue
		}
		next := "Run: assent hook uninstall " + string(other.Program) + other.Flag()
		switch {
		case other.Scope == first.Scope && other.companion:
			next = "Run: assent hook install " + string(other.Program) + other.Flag()
		case first.Scope == Managed && other.Scope == User && runsEqualLinesOnce(first.Program):
			next = fmt.Sprintf("Keep the one in %s, since %s can ignore a managed hook. Install both with the same assent, seat and state folder, "+
				"and they run as one. Or run: sudo assent hook uninstall %s --managed", other.Path, first.Program.Title(), first.Program)
		}
		return []Problem{{What: fmt.Sprintf("the hook is in both %s and %s, so a call can be counted and asked twice", first.Path, other.Path), Next: next}}
	}
	return nil
}
