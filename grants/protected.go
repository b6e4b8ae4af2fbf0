package grants

import (
	"path"
	"slices"
	"strings"

	"example.com/assent/grants/internal/paths"
	"example.com/assent/grants/internal/shell"
)

// agentSettings lists the files and folders, relative to a project or the home
// folder, in which agent programs keep hooks, permissions and servers to start,
// and the skills and commands that can bring their own or run shell lines past the hook.
func agentSettings() []string {
	return []string{
		".claude/settings.json", ".claude/settings.local.json", ".claude/hooks", ".claude/agents", ".claude/plugins",
		".claude/skills", ".claude/commands", ".claude/workflows", ".claude.json", ".mcp.json",
		".agents/skills", ".agents/plugins",
		".codex/config.toml", ".codex/hooks.json", ".codex/hooks", ".codex/rules",
		".codex/skills", ".codex/prompts", ".codex/agents", ".codex/plugins",
		".gemini/settings.json", ".gemini/trustedFolders.json", ".gemini/trusted_hooks.json", ".gemini/.env",
		".gemini/hooks", ".gemini/policies", ".gemini/extensions", ".gemini/skills", ".gemini/commands", ".gemini/agents",
		".cursor/hooks.json", ".cursor/hooks", ".cursor/mcp.json", ".cursor/cli.json", ".cursor/cli-config.json",
		".cursor/skills", ".cursor/commands", ".cursor/agents",
	}
}

// settingsFiles lists the agent settings of the checkout and the home folder. They
// are often links into a repository of dotfiles, or to one folder for all programs.
func (p Place) settingsFiles() (files []string) {
	for _, folder := range [...]string{p.Root, p.Home} {
		if path.IsAbs(folder) {
			for _, setting := range agentSettings() {
				files = append(files, path.Join(folder, setting))
			}
		}
	}
	return files
}

// linkedSettings lists where the agent settings that are links lead.
func (sc *scene) linkedSettings() []string {
	if sc.settingsTargets == nil {
		sc.settingsTargets = []string{}
		for _, setting := range sc.seen.Place.settingsFiles() {
			if real, _, ok := (replay{sc.seen}).Resolve(setting); ok && real != setting {
				sc.settingsTargets = append(sc.settingsTargets, real)
			}
		}
	}
	return sc.settingsTargets
}

func managedSettings() []string {
	return []string{
		"/etc/claude-code", "/etc/codex", "/etc/gemini-cli", "/etc/cursor",
		"/Library/Application Support/ClaudeCode", "/Library/Application Support/GeminiCli", "/Library/Application Support/Cursor",
	}
}

// protects reports whether a write changes a file that no mode may change unasked.
func (fo *focus) protects(file shell.File) bool {
	if fo.protectedPath(file.Name) || fo.protectedPath(file.Real) {
		return true
	}
	// Moving a folder in or out changes all that is under it.
	if name := path.Base(strings.ToLower(file.Real)); slices.Contains([]string{".claude", ".codex", ".gemini", ".cursor", ".agents"}, name) {
		return fo.outer == nil || fo.outer.Program() != "mkdir"
	}
	for _, moved := range fo.seen.Place.Settings {
		if file.Real == moved || file.Tree && paths.WithinFold(file.Real, moved) {
			return fo.outer == nil || fo.outer.Program() != "mkdir"
		}
	}
	return file.Tree && slices.ContainsFunc(append(fo.signedFiles(file.Real), fo.linkedSettings()...), func(signed string) bool { return paths.WithinFold(file.Real, signed) })
}

func (sc *scene) protectedPath(name string) bool { return sc.protections(name) > 0 }

// namesProtected reports whether a rule spells out each protected place that the file lies in.
// One on .claude/commands gives no from file or team file inside it.
func (sc *scene) namesProtected(rule fileRule, file string) bool {
	return sc.protections(rule.pattern.Base(sc.anchors)) >= max(sc.protections(file), 1)
}

// protections counts the protected places that are, or hold, name.
func (sc *scene) protections(name string) (count int) {
	lower := strings.ToLower(name) + "/"
	for usual, folder := range sc.seen.Place.Settings {
		if rel, inside := paths.Rel(folder, name); inside && slices.ContainsFunc(agentSettings(), func(setting string) bool {
			return paths.WithinFold(setting, usual+"/"+rel) || setting == rel
		}) {
			count++
		}
	}
	if strings.Contains(lower, "/.") {
		for _, part := range append(agentSettings(), ".git", ".gitconfig", ".config/git") {
			count += strings.Count(lower, "/"+strings.ToLower(part)+"/")
		}
	}
	// A team file in a subfolder would start a project of its own there.
	if path.Base(lower) == FileName {
		count++
	}
	for _, file := range slices.Concat(sc.signedFiles(name), managedSettings(), sc.linkedSettings()) {
		if paths.WithinFold(file, name) {
			count++
		}
	}
	return count
}

// signedFiles lists the team file and the from files, in this checkout, the main one,
// and the worktrees that hold a path.
func (sc *scene) signedFiles(near string) (files []string) {
	place := sc.seen.Place
	trees := slices.DeleteFunc(slices.Clone(place.Worktrees), func(tree string) bool { return !paths.WithinFold(tree, near) })
	for _, name := range append([]string{FileName}, sc.gate.from...) {
		files = append(files, sc.within(name))
		if real, _, ok := (replay{sc.seen}).Resolve(sc.within(name)); ok {
			files = append(files, real)
		}
		if place.Project != place.Root {
			files = append(files, path.Join(place.Project, name))
		}
		for _, tree := range trees {
			files = append(files, path.Join(tree, name))
		}
	}
	return files
}
