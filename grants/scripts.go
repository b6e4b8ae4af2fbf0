package grants

import (
	"cmp"
	"path"
	"slices"
	"sync"

	"example.com/assent/grants/internal/paths"
	"example.com/assent/grants/internal/shell"
)

// An Invocation is a command that is asked about, and that may run a script. One without Args stands for too many more.
type Invocation struct {
	// Dir is empty if it is not certain. In Args, "$" stands for a word that only running would tell,
	// and "<" for a program that runs the file named next.
	Dir  string   `json:"dir,omitempty"`
	Args []string `json:"args,omitempty"`
	// Written lists the files and folders that the line may write first.
	Written []string `json:"written,omitempty"`
	// Unsure is set if the line may first change files that it does not name.
	Unsure bool `json:"unsure,omitempty"`
}

// A line is a shell action in the course of being judged.
type line struct {
	top    *shell.Command
	pushes func() []shell.FoundPush
	asked  []*shell.Command // the outermost commands that questions are about
}

func (j *judgement) shellLine(top *shell.Command) {
	j.lines = append(j.lines, &line{top: top, pushes: sync.OnceValue(func() []shell.FoundPush { return shell.Pushes(top) })})
	j.command(top, mustPass)
}

// noteAsked records the command in hand. A question outside any command is about the whole line.
func (j *judgement) noteAsked() {
	if j.action.Kind != KindShell || len(j.lines) == 0 {
		return
	}
	if l := j.lines[len(j.lines)-1]; !slices.Contains(l.asked, cmp.Or(j.outer, l.top)) {
		l.asked = append(l.asked, cmp.Or(j.outer, l.top))
	}
}

func (j *judgement) askedRuns() (runs []Invocation) {
	for _, l := range j.lines {
		for _, run := range shell.Runs(l.top, l.asked) {
			run.Unsure = run.Unsure || j.seen.othersChange(slices.IndexFunc(j.seen.Actions, func(a Action) bool { return a.Kind == KindShell }))
			runs = append(runs, Invocation(run))
		}
	}
	return runs
}

// folderOf is the Dir of a pattern permit for c. ok is false if the folder matters and is not certain.
func folderOf(c *shell.Command, root string) (dir string, ok bool) {
	oneRepository := slices.Contains([]string{"git", "gh", "glab"}, c.Words[0].Text) && paths.Within(root, c.Dir)
	if c.Dir == root || oneRepository || !c.DependsOnFolder() {
		return "", true
	}
	return c.Dir, c.Dir != ""
}

// TieToFolders ties each pattern for a command to the folder that the actions ran it in.
// It is for stored permits, whose patterns may name no folder though they were asked for below root.
func TieToFolders(permits []Permit, root string, actions []Action) (placed []Permit) {
	var commands []*shell.Command
	seen := Observation{Place: Place{Root: root}}
	for _, action := range actions {
		if action.Kind == KindShell {
			seen.analyse(action, noLinks{}).Each(func(c *shell.Command) { commands = append(commands, c) })
		}
	}
	commands = slices.DeleteFunc(commands, func(c *shell.Command) bool { return len(c.Words) == 0 })
	for _, permit := range permits {
		rule, err := shell.ParseRule(permit.Match)
		if err != nil || permit.Kind != KindShell || permit.Scope != ScopePattern || permit.Dir != "" ||
			!slices.ContainsFunc(commands, func(c *shell.Command) bool { return c.Dir != root }) {
			placed = append(placed, permit)
			continue
		}
		for _, c := range commands {
			var ok bool
			if permit.Dir, ok = folderOf(c, root); ok && rule.Allows(c, root) && !slices.Contains(placed, permit) {
				placed = append(placed, permit)
			}
		}
	}
	return placed
}

// noLinks takes every path for a folder that is where it says.
type noLinks struct{}

func (noLinks) Resolve(name string) (string, bool, bool) { return path.Clean(name), true, true }
func (noLinks) Glob(string, string) ([]string, bool)     { return nil, true }
