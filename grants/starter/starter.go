// Package starter writes a project's first team file: one that fits the project,
// or one converted from a TeamCLI team file.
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
// installed. It gives no seat a right.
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
		w.line(0, "defaults: {%s}  # the seat of a program that has none of its own", strings.Join(absent, ", "))
	}
	return p.finish(w, seats)
}

func (p Project) seatFor(prog program) seat {
	s := seat{name: prog.name, lab: prog.lab, launch: []string{prog.command}, env: []string{prog.key}}
	for _, name := range slices.Compact([]string{"AGENTS.md", prog.instructions}) {
		if info, err := fs.Stat(p.Files, name); err == nil && info.Mode().IsRegular() {
			s.from = append(s.from, name)
		}
	}
	return s
}

// kinds names the toolchains whose files lie up to two folders deep. A project
// that shows none yet gets them all, since it is about to grow one.
func (p Project) kinds() []string {
	var found, all []string
	for _, marks := range [][]string{
		{"go", "go.mod", "go.work"},
		{"node", "package.json"},
		{"python", "pyproject.toml", "setup.py", "requirements*.txt", "Pipfile", "*.py"},
		{"rust", "Cargo.toml"},
		{"make", "[Mm]akefile", "GNUmakefile", "[Jj]ustfile", "Taskfile.y*ml"},
	} {
		all = append(all, marks[0])
		if slices.ContainsFunc(marks[1:], p.has) {
			found = append(found, marks[0])
		}
	}
	if len(found) == 0 {
		return all
	}
	return found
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
	w.line(0, "# What this project's agents may do. An edit counts once you sign it: assent agree")
	w.line(0, "version: 1")
	w.line(0, "team: %s", scalar(teamName(team)))
	seats := ""
	if maxSeats > 0 {
		seats = fmt.Sprintf("seats: %d, ", maxSeats)
	}
	w.line(0, "envelope: {%sunattended: 7d, actions: 20000}  # time since you last signed; actions a day", seats)
	return w
}

func (p Project) finish(w *writer, seats []seat) []byte {
	kinds := p.kinds()
	allow, ask, deny, wrappers := grants.StarterRules(kinds)
	w.list(0, "wrappers", wrappers, "rules see through these to the command they run")
	w.line(0, "seats:")
	for i, s := range seats {
		w.seat(s)
		if p.NoContainment != "" {
			w.line(2, "contain: false  # %s", printable(p.NoContainment))
		}
		if i > 0 {
			for _, key := range []string{"outside", "allow", "ask", "deny"} {
				w.line(2, "%s: *%s", key, key)
			}
			continue
		}
		anchor := func(key string) string {
			if len(seats) == 1 {
				return key + ":"
			}
			return key + ": &" + key
		}
		w.line(2, "mode: prompt  # read and write this folder; ask for whatever no rule covers")
		w.line(2, "%s %s  # a contained seat has no credentials, so these run outside it, by signature", anchor("outside"), flow(outsideCommands(kinds)))
		w.line(2, `# deny beats ask, which beats allow. A trailing " *" matches any further words.`)
		w.rules(anchor("allow"), allow)
		w.rules(anchor("ask"), ask)
		w.rules(anchor("deny"), deny)
	}
	return []byte(w.String())
}

func outsideCommands(kinds []string) []string {
	if slices.Contains(kinds, "node") {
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
