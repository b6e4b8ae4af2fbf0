package grants

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"example.com/assent/grants/internal/paths"
	"example.com/assent/grants/internal/shell"
)

// Observation is a set of actions with every fact about the machine that a verdict
// on them can depend on. It is made without knowing the policy, so that a verifier
// elsewhere can judge it. A fact that is missing never leads to an allow.
type Observation struct {
	Actions []Action `json:"actions"`
	Place   Place    `json:"place"`
	// Paths maps each absolute path met to where it leads, with a final "/" for a
	// folder. The path itself is left out of the value when it leads nowhere else.
	Paths map[string]string `json:"paths,omitempty"`
	// Globs maps a folder and a wildcard, joined by a line break, to the matches.
	Globs map[string][]string `json:"globs,omitempty"`
	// Links maps a place that rules name to where it leads, or to "" if it is no link.
	// It is absent if the caller does not look; the rules then cover only the names they spell.
	Links map[string]string `json:"links,omitzero"`
	// Aliases maps a folder and a git alias that a command uses there, joined by a line break, to what it stands for.
	Aliases map[string]string `json:"aliases,omitempty"`
	// Writes maps the target of a write to WriteEdits or WriteRemoves, if it does one of these.
	Writes map[string]string `json:"writes,omitempty"`
	// Sandbox maps a file to SandboxMasks or SandboxProtects, if the caller's sandbox does that whatever is signed.
	Sandbox map[string]string `json:"sandbox,omitempty"`
	// Findings answer the looks that a verdict has wanted. [Observation.Learn] adds them.
	Findings map[string]Finding `json:"findings,omitempty"`
}

// Observe records what the actions touch. files is the machine's file system from
// its root, such as os.DirFS("/"); only links and the names in folders are read.
func Observe(place Place, files fs.FS, actions ...Action) Observation {
	disk := paths.NewDisk(files)
	resolve := func(name string) string {
		if real, _, ok := disk.Resolve(name); ok && path.IsAbs(name) {
			return real
		}
		return name
	}
	seen := Observation{Actions: actions, Paths: map[string]string{}, Globs: map[string][]string{}}
	seen.Place = Place{
		Project: resolve(place.Project), Root: resolve(place.Root), Worktrees: place.Worktrees[:min(len(place.Worktrees), maxWorktrees)],
		Home: resolve(place.Home), State: resolve(place.State), Repository: place.Repository,
	}
	for _, temp := range place.Temp {
		seen.Place.Temp = append(seen.Place.Temp, resolve(temp))
	}
	if len(place.Settings) > 0 {
		seen.Place.Settings = map[string]string{}
	}
	for name, folder := range place.Settings {
		seen.Place.Settings[name] = resolve(folder)
	}
	// One of these is often a link to another, and then both need protecting.
	for _, name := range [...]string{FileName, "AGENTS.md", "CLAUDE.md", "GEMINI.md"} {
		if file := path.Join(seen.Place.Root, name); resolve(file) != file {
			seen.Paths[file] = resolve(file)
		}
	}
	if slices.ContainsFunc(actions, func(a Action) bool { return a.Kind == KindShell || a.Kind == KindWrite }) {
		for _, setting := range seen.Place.settingsFiles() {
			if resolve(setting) != setting {
				recorder{disk, &seen}.Resolve(setting)
			}
		}
	}
	for _, action := range actions {
		switch host := (recorder{disk, &seen}); action.Kind {
		case KindShell:
			seen.analyse(action, host)
		case KindRead, KindWrite:
			host.Resolve(seen.fileName(action))
		}
	}
	return seen
}

// FollowAliases records the git aliases that the commands use, and what those touch.
// lookup returns what an alias stands for in a folder, or "" if there is none.
func (o *Observation) FollowAliases(files fs.FS, lookup func(dir, name string) string) {
	host, asked := recorder{paths.NewDisk(files), o}, map[string]bool{}
	o.Aliases = map[string]string{}
	for _, action := range o.Actions {
		if action.Kind != KindShell || !strings.Contains(action.Target, "git") {
			continue
		}
		start := o.start(action)
		start.GitAlias = func(dir, name string) string {
			key := dir + "\n" + name
			if !asked[key] {
				asked[key] = true
				if value := lookup(dir, name); value != "" {
					o.Aliases[key] = value
				}
			}
			return o.Aliases[key]
		}
		shell.Analyse(action.Target, start, host)
	}
}

func (o *Observation) analyse(action Action, host shell.Host) *shell.Command {
	return shell.Analyse(action.Target, o.start(action), host)
}

func (o *Observation) start(action Action) shell.Start {
	start := shell.Start{Dir: action.Dir, Root: o.Place.Root, Home: o.Place.Home, State: o.Place.State}
	start.GitAlias = func(dir, name string) string { return o.Aliases[dir+"\n"+name] }
	if len(o.Place.Temp) > 0 {
		start.Temp = o.Place.Temp[0]
	}
	return start
}

// fileName is the absolute path that a read or write names.
func (o *Observation) fileName(action Action) string {
	if rest, ok := strings.CutPrefix(action.Target+"/", "~/"); ok && o.Place.Home != "" {
		return strings.TrimSuffix(o.Place.Home+"/"+rest, "/")
	}
	return paths.Join(action.Dir, action.Target)
}

// recorder answers from the disk and keeps each answer.
type recorder struct {
	disk *paths.Disk
	seen *Observation
}

func (r recorder) Resolve(name string) (string, bool, bool) {
	real, isDir, ok := r.disk.Resolve(name)
	if !ok {
		return "", false, false
	}
	answer := ""
	if real != name {
		answer = real
	}
	if isDir {
		answer += "/"
	}
	r.seen.Paths[name] = answer
	return real, isDir, true
}

func (r recorder) Glob(dir, pattern string) ([]string, bool) {
	matches, ok := r.disk.Glob(dir, pattern)
	if ok {
		r.seen.Globs[dir+"\n"+pattern] = append([]string{}, matches...)
	}
	return matches, ok
}

// replay answers from the record.
type replay struct{ seen *Observation }

func (r replay) Resolve(name string) (string, bool, bool) {
	answer, ok := r.seen.Paths[name]
	real, isDir := strings.CutSuffix(answer, "/")
	if real == "" {
		real = name
	}
	if !ok || !path.IsAbs(real) {
		return "", false, false
	}
	return path.Clean(real), isDir, true
}

func (r replay) Glob(dir, pattern string) ([]string, bool) {
	matches, ok := r.seen.Globs[dir+"\n"+pattern]
	return matches, ok
}
