package settings

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"example.com/assent/cmd/assent/internal/hook"
)

// AtLaunch finds what keeps the hook from a program that the command starts in dir, with env.
func AtLaunch(program hook.Program, dir string, command, env []string) []Problem {
	hooks, problems := Inspect(program, dir)
	words := strings.Fields(strings.Join(command, " "))
	problems = slices.DeleteFunc(problems, func(p Problem) bool {
		return p.Elsewhere || p == untrustedByCodex() && slices.Contains(words, "--dangerously-bypass-hook-trust")
	})
	if len(hooks) > 0 && hooks[0].Scope == Managed {
		return problems
	}
	for _, word := range slices.Concat(withValues(words), env) {
		if dropsHooks(program, word, hooks) {
			return append(problems, Problem{What: fmt.Sprintf("%s makes %s skip your hooks", word, program.Title()),
				Next: "Leave that out, or run: sudo assent hook install " + string(program) + " --managed"})
		}
	}
	for _, word := range words {
		if name, value, _ := strings.Cut(word, "="); name == folderVariable(program) && value != "" {
			own := File{program, User, filepath.Join(movedDir(program, value), fileName(program))}
			if own.HasHook() {
				return nil
			}
			return []Problem{{What: fmt.Sprintf("the launch command sets %s, and %s has no hook", name, own.Path),
				Next: fmt.Sprintf("Run: %s assent hook install %s", word, program)}}
		}
	}
	if len(hooks) == 0 {
		problems = append(problems, Problem{What: fmt.Sprintf("%s has no hook when it is started in %s, so the seat's lists do not apply", program.Title(), dir),
			Next: "Run: assent hook install " + string(program)})
	}
	return problems
}

// withValues spells each flag that dropsHooks judges by its value as --flag=value.
func withValues(words []string) []string {
	words = slices.Clone(words)
	for i := 1; i < len(words); i++ {
		if words[i-1] == "--setting-sources" || words[i-1] == "--disable" {
			words[i] = words[i-1] + "=" + words[i]
			words[i-1] = ""
		}
	}
	return words
}

// dropsHooks reports whether a flag or a variable makes the program skip these hooks, none of them managed.
func dropsHooks(program hook.Program, word string, hooks []Installed) bool {
	switch name, value, _ := strings.Cut(word, "="); name {
	case "--bare", "--safe-mode", "--restricted":
		return program == hook.Claude
	case "--setting-sources":
		return program == hook.Claude && !slices.ContainsFunc(hooks, func(h Installed) bool {
			source := string(h.Scope)
			if h.companion {
				source = "local"
			}
			return strings.Contains(value, source)
		})
	case "--disable":
		return program == hook.Codex && value == "hooks"
	case "CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE":
		return program == hook.Claude && slices.Contains([]string{"1", "true", "yes", "on"}, strings.ToLower(value))
	case "features.hooks":
		return program == hook.Codex && value == "false"
	}
	return false
}
