// Package starter writes a project's first team file: one that fits the project, or one
// converted from a TeamCLI team file. It also moves an earlier starter file to presets.
package starter

import (
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"example.com/assent/grants"
)

// Project is what the first team file is fitted to.
type Project struct {
	// Name is the name of the project's folder.
	Name string
	// Files holds the project's files.
	Files fs.FS
	// Installed reports whether a program is on the PATH.
	Installed func(program string) bool
	// NoContainment, if not empty, says why seats cannot be contained on this machine.
	NoContainment string
	// EachRepository makes one team for every repository below the folder, whatever Files holds now.
	EachRepository bool
	// Settings are the agent programs' files whose permission rules are brought along.
	Settings []Settings
}

// seat holds what differs between the seats of a first team file.
type seat struct {
	name, lab         string
	launch            []string
	from, env         []string
	model, role, lead string
}

type program struct {
	name, command, lab, instructions, key string
}

func programs() []program {
	return []program{
		{"claude", "claude", "anthropic", "CLAUDE.md", "ANTHROPIC_API_KEY"},
		{"codex", "codex", "openai", "AGENTS.md", "OPENAI_API_KEY"},
		{"gemini", "gemini", "google", "GEMINI.md", "GEMINI_API_KEY"},
		{"cursor", "cursor-agent", "cursor", "AGENTS.md", "CURSOR_API_KEY"},
	}
}

// File returns a commented team file with a seat for each agent program that is
// installed. It gives no seat a right. [Imports] tells what it brings along.
func File(p Project) []byte {
	var seats []seat
	var absent []string
	for _, prog := range programs() {
		if p.Installed(prog.command) {
			seats = append(seats, p.seatFor(prog))
		} else {
			absent = append(absent, prog.name+": builder")
		}
	}
	if len(seats) == 0 {
		seats = append(seats, p.seatFor(programs()[0]))
	}
	seats[0].name = "builder"
	w := p.begin(p.Name, 0)
	if len(seats) > 1 && len(absent) > 0 {
		w.line(0, "defaults: {%s}  # programs without a seat", strings.Join(absent, ", "))
	}
	return p.finish(w, seats)
}

func (p Project) seatFor(prog program) seat {
	s := seat{name: prog.name, lab: prog.lab, launch: []string{prog.command}, env: []string{prog.key}}
	for _, name := range slices.Compact([]string{"AGENTS.md", prog.instructions}) {
		if info, err := fs.Stat(p.Files, name); err == nil && info.Mode().IsRegular() && !p.EachRepository {
			s.from = append(s.from, name)
		}
	}
	return s
}

// presets names those for the languages whose files lie up to two folders deep. A project
// that shows none yet gets them all, since it is about to grow one.
func (p Project) presets() []string {
	var found []string
	for _, marks := range [][]string{
		{"go", "go.mod", "go.work"},
		{"java", "pom.xml", "build.gradle*", "settings.gradle*"},
		{"node", "package.json", "deno.json*"},
		{"python", "pyproject.toml", "setup.py", "requirements*.txt", "Pipfile", "*.py"},
		{"ruby", "Gemfile"},
		{"rust", "Cargo.toml"},
	} {
		if slices.ContainsFunc(marks[1:], p.has) {
			found = append(found, marks[0])
		}
	}
	if len(found) == 0 || p.EachRepository {
		return grants.PresetNames()
	}
	return append([]string{"everyday"}, found...)
}

func (p Project) has(pattern string) bool {
	return slices.ContainsFunc([]string{"", "*/", "*/*/"}, func(depth string) bool {
		matches, _ := fs.Glob(p.Files, depth+pattern)
		return slices.ContainsFunc(matches, func(match string) bool {
			folder, _, nested := strings.Cut(match, "/")
			return !nested || !strings.HasPrefix(folder, ".") && folder != "node_modules" && folder != "vendor"
		})
	})
}

func (p Project) begin(team string, maxSeats int64) *writer {
	w := &writer{}
	w.line(0, "# What your agents may do. An edit counts once you sign it: assent agree")
	w.line(0, "version: 1")
	w.line(0, "team: %s", scalar(teamName(team)))
	if p.EachRepository {
		w.line(0, "covers: repositories  # each one below this folder")
	}
	seats := ""
	if maxSeats > 0 {
		seats = fmt.Sprintf("seats: %d, ", maxSeats)
	}
	w.line(0, "envelope: {%sunattended: 7d, actions: 20000}  # limits: time since you signed, actions a day", seats)
	return w
}

func (p Project) finish(w *writer, seats []seat) []byte {
	if len(seats) == 1 {
		w.line(0, "seats:")
		w.line(1, "%s:", scalar(seats[0].name))
		for _, field := range seats[0].fields() {
			w.line(2, "%s", field)
		}
		p.writeRules(w, 2)
		return []byte(w.String())
	}
	w.line(0, "x-every-seat: &all")
	p.writeRules(w, 1)
	w.line(0, "seats:")
	for _, s := range seats {
		w.line(1, "%s: {<<: *all, %s}", scalar(s.name), strings.Join(s.fields(), ", "))
	}
	return []byte(w.String())
}

func (s seat) fields() []string {
	fields := []string{"lab: " + scalar(s.lab), "launch: " + flow(s.launch)}
	if len(s.from) > 0 {
		fields = append(fields, "from: "+flow(s.from))
	}
	if len(s.env) > 0 {
		fields = append(fields, "env: "+flow(s.env))
	}
	for _, field := range [][2]string{{"model", s.model}, {"role", s.role}, {"lead", s.lead}} {
		if field[1] != "" {
			fields = append(fields, field[0]+": "+scalar(field[1]))
		}
	}
	return fields
}

// writeRules writes what all seats have in common.
func (p Project) writeRules(w *writer, depth int) {
	presets := p.presets()
	w.line(depth, "use: %s  # presets", flow(presets))
	w.line(depth, "prompts: phone  # the agent program's own prompts too")
	w.line(depth, "outside: %s  # unsandboxed, if you sign", flow(outsideCommands(presets)))
	if p.NoContainment != "" {
		w.line(depth, "contain: false  # %s", shortened(p.NoContainment, 50))
	} else {
		w.line(depth, "mode: allow  # unknown commands pass, but only under assent run")
		w.line(depth, "network: []  # hosts beside the AI provider and package registries")
	}
	brought := bringAlong(p.Settings)
	w.line(depth, "# Your allow, ask and deny rules beat the presets:")
	w.line(depth, `# allow: {shell: ["git push origin feature/*"]}`)
	w.rules(depth, "ask:", brought.ask)
	w.rules(depth, "deny:", brought.deny)
	if len(brought.user)+len(brought.repository) > 0 {
		w.line(depth, "imported:  # allowed by your agent programs' settings; a preset that asks or refuses wins")
		w.rules(depth+1, "user:", brought.user)
		w.rules(depth+1, "repository:", brought.repository)
	}
}

func outsideCommands(presets []string) []string {
	if slices.Contains(presets, "node") {
		return []string{"git push *", "npm publish *"}
	}
	return []string{"git push *"}
}

func teamName(folder string) string {
	name := []rune(strings.TrimLeft(printable(folder), "-/ “”„‘’«"))
	if len(name) == 0 {
		return "team"
	}
	return strings.TrimSpace(string(name[:min(len(name), 64)]))
}
