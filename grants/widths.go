package grants

import (
	"path"
	"slices"
	"strings"

	"example.com/assent/grants/internal/paths"
	"example.com/assent/grants/internal/shell"
	"example.com/assent/grants/secrets"
)

// Beside its narrowest permit, a question may have a wider one. A wider permit answers
// just the questions that would offer it, so it reaches no refusal and no other kind of question.

const despite = " despite "

// Cut takes a scope apart. One for a folder, a server or branches answers
// no ask rule, unless it ends by citing one: folder despite ask.write "db/**".
func (s Scope) Cut() (plain Scope, askRule string) {
	before, after, _ := strings.Cut(string(s), despite)
	return Scope(before), after
}

// widths is what a judgement knows of wider permits.
type widths struct {
	// program is set while a command that no list mentions is asked about, and file while such a file is.
	program Permit
	file    string
	// branches has the wider permit for each push that has one.
	branches map[Permit]Permit
	// offered follows the verdict's Remember, with the wider permit wherever there is one.
	offered []Permit
	widened bool
}

// wider returns the wider permit for a question, or the zero Permit.
func (j *judgement) wider(rule string, narrow Permit) (wide Permit) {
	ownRule := strings.HasPrefix(rule, "ask.")
	switch {
	case rule == rulePrompt && j.situation.NoRuleAsks:
		return leavesSandbox
	case narrow.Scope == ScopePush:
		wide = j.widths.branches[narrow]
	case narrow.Kind == KindTool && narrow.Scope != ScopePrompt && rule != rulePreset:
		wide = serverOf(narrow.Match)
	case narrow.Kind == KindShell && rule == j.mode():
		wide = j.widths.program
	case narrow.Kind != KindRead && narrow.Kind != KindWrite:
	case ownRule && narrow.Scope == ScopeExact:
		wide = j.folderAround(narrow.Kind, narrow.Match)
	case rule == j.mode() && j.widths.file != "":
		wide = j.folderAround(narrow.Kind, j.widths.file)
	}
	if wide == (Permit{}) || !ownRule && rule != j.mode() && rule != rulePreset {
		return Permit{}
	}
	if ownRule {
		wide.Scope += Scope(despite + rule)
	}
	return wide
}

// answeredWidely reports whether a permit that is wider than narrow answers a question.
func (j *judgement) answeredWidely(rule, signers string, narrow Permit) bool {
	wide := j.wider(rule, narrow)
	return signers == "" && j.permitted(append(foldersAround(wide.Match), wide.Match, narrow.Match), func(p Permit) bool {
		if scope, _ := p.Scope.Cut(); scope == ScopeFolder && paths.Within(p.Match, wide.Match) {
			p.Match = wide.Match
		}
		return p == wide || narrow.Kind == KindTool && p == Permit{Kind: KindTool, Match: narrow.Match, Scope: ScopeTool} && (rule == j.mode() || rule == rulePreset)
	})
}

func (j *judgement) offerWider(rule string, narrow Permit) {
	w, permit := &j.widths, j.wider(rule, narrow)
	if permit == (Permit{}) {
		permit = narrow
	} else {
		w.widened = true
	}
	if len(w.offered) <= maxListed && !slices.Contains(w.offered, permit) {
		w.offered = append(w.offered, permit)
	}
}

func (w widths) offer() []Permit {
	if !w.widened || len(w.offered) > maxListed {
		return nil
	}
	return w.offered
}

// unlistedProgram is unlisted for a command.
func (j *judgement) unlistedProgram(c *shell.Command, remember Permit) {
	dir, placed := folderOf(c, j.seen.Place.Root)
	program := shell.WholeProgram(c)
	holds := func(checkout string) bool { return paths.Within(checkout, c.Dir) }
	if !strings.Contains(program, "/") && (holds(j.seen.Place.Root) || slices.ContainsFunc(j.seen.Place.Worktrees, holds)) {
		dir = "" // it is the same program throughout the checkout and its worktrees
	}
	// A variable such as PATH can lead to the project's own code, which only presets let run.
	if program != "" && placed && !j.mayRunCaught(c) && (len(c.Env) == 0 || j.seat.presets != nil) {
		j.widths.program = Permit{Kind: KindShell, Match: program, Scope: ScopeProgram, Dir: dir}
	}
	j.unlisted(brief(c), remember)
	j.widths.program = Permit{}
}

// unlistedFile is unlisted for a file.
func (j *judgement) unlistedFile(kind Kind, subject string, file shell.File, protected bool) {
	remember := Permit{Kind: kind, Match: paths.Escape(file.Real)}
	if file.Tree || protected {
		remember = j.exactFile(kind, file)
	} else {
		j.widths.file = file.Real
	}
	matches := []string{paths.Escape(file.Real)}
	if !file.Tree {
		// Stored permits for reading may name all the files of a folder.
		matches = append(matches, paths.Escape(path.Dir(file.Real))+"/*")
	}
	j.unlisted(subject, remember, matches...)
	j.widths.file = ""
}

func (fo *focus) folderAround(kind Kind, name string) Permit {
	dir, place, file := path.Dir(name), fo.seen.Place, shell.File{Name: name, Real: name}
	tooWide := strings.Count(dir, "/") < 2 || paths.Within(dir, place.Home) || paths.Within(dir, place.Root)
	delicate := secrets.IsSecretFile(name) || kind == KindWrite && (fo.protects(file) || fo.instructs(file))
	if p := fo.seat.presets; p != nil {
		delicate = delicate || fo.matchesAny(p.credentials, name) || fo.matchesAny(p.secrets, name)
	}
	if tooWide || delicate {
		return Permit{}
	}
	return Permit{Kind: kind, Match: dir, Scope: ScopeFolder}
}

// serverOf cuts at the last separator, so that a server with one in its name is never taken for another.
func serverOf(tool string) Permit {
	name, isMCP := strings.CutPrefix(tool, "mcp__")
	if at := strings.LastIndex(name, "__"); isMCP && at > 0 {
		return Permit{Kind: KindTool, Match: name[:at], Scope: ScopeServer}
	}
	return Permit{}
}

// noteBranches finds the wider permit for each push to a branch other than the default one. That permit
// names what it leaves out, so it lapses if the default branch is later said to be another.
func (w *widths) noteBranches(d Destination) {
	if d.Default == "" || d.DryRun {
		return
	}
	if w.branches == nil {
		w.branches = map[Permit]Permit{}
	}
	spared := append(without([]string{d.Default}, []string{"main", "master"}), "main", "master")
	for _, url := range d.URLs {
		for _, branch := range d.Branches {
			if !slices.ContainsFunc(spared, func(name string) bool { return strings.EqualFold(name, branch) }) {
				narrow := Destination{URLs: []string{url}, Branches: []string{branch}}.permits()[0]
				but := strings.Join(spared[:len(spared)-1], ", ") + " and master"
				w.branches[narrow] = Permit{Kind: KindShell, Match: "git push to any branch but " + but + " of " + url, Scope: ScopeBranches}
			}
		}
	}
}

// ForAllProjects returns the permits in a form that answers no team's own ask rules, and so
// can hold in every project. It returns nil if one of them means something else in another project.
func ForAllProjects(permits []Permit, place Place) (shared []Permit) {
	for _, p := range permits {
		travels := p.Scope == ScopePattern
		switch p.Kind {
		case KindTool:
			if p.Scope == ScopeWhole {
				p.Scope = ScopeTool
			}
			travels = travels || p.Scope == ScopeTool || p.Scope == ScopeServer
		case KindShell:
			travels = (travels || p.Scope == ScopeProgram || p.Scope == ScopeSandbox) && p.Dir == "" && !strings.Contains(p.Match, "/")
		case KindRead, KindWrite:
			travels = (travels || p.Scope == ScopeFolder) && !paths.Within(place.Root, p.Match)
		}
		if !travels || p.Signers != "" {
			return nil
		}
		shared = append(shared, p)
	}
	return shared
}
