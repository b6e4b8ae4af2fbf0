package grants

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"example.com/assent/grants/internal/paths"
	"example.com/assent/grants/internal/shell"
)

func (j *judgement) fileAction(action Action) {
	name := j.seen.fileName(action)
	if paths.IsDevice(name) {
		j.allowedBy("scratch space")
		return
	}
	real, isDir, ok := replay{j.seen}.Resolve(name)
	file := shell.File{Use: shell.Read, Name: path.Clean(name), Real: real, Tree: isDir}
	if action.Kind == KindWrite {
		file.Use = shell.Write
	}
	if !ok {
		j.doubt("where " + action.Target + " leads could not be found out")
	}
	j.file(file, true)
	if action.Kind == KindWrite && !j.matchesAny(j.seat.allow.files[KindWrite], real) {
		j.byPresets(&shell.Command{Files: []shell.File{file}}, mustPass)
	} else if action.Kind == KindWrite {
		j.underOwnRule(&shell.Command{Files: []shell.File{file}})
	}
}

// file judges one use of a file. If the use is not sure, only what forbids or asks applies.
func (j *judgement) file(file shell.File, sure bool) {
	kind, verb := KindRead, "reading "
	if file.Use == shell.Write {
		kind, verb = KindWrite, "writing "
	}
	if paths.IsDevice(file.Real) {
		return
	}
	j.usesFiles = true
	if j.failsInSandbox(file, sure) {
		return
	}
	j.otherNames(kind, verb, file)
	if j.forbidden(kind, verb, file) || file.Use == shell.Mention {
		return
	}
	if kind == KindWrite && sure && j.awaitsPlan(file) {
		return
	}
	if kind == KindWrite && j.harmlessInContainer(file) {
		sure = false
	}
	if file.Real == "" {
		if sure && !j.sweeps(file) && !j.editsWorkFiles(file) && !j.harmlessAnywhere(file) {
			j.unlisted(verb+file.Name+", which cannot be known without running it", j.whole())
		}
		return
	}
	var rules []Rule
	protected := kind == KindWrite && (j.protects(file) || j.instructs(file)) && !j.makesEmptyFolder(file) && !j.tellsGitNothing(file)
	for _, rule := range j.seat.allow.files[kind] {
		switch {
		case !rule.pattern.Match(j.anchors, file.Real):
		case !protected || j.namesProtected(rule, file.Real):
			rules = append(rules, rule.Rule)
		default:
			// A protected file is allowed only by a rule that names it. Another still waits for its decision.
			j.decided(rule.Rule, j.seat.allow.cite(kind, rule.Rule))
		}
	}
	if (sure || protected) && !j.listed(kind, rules) {
		j.fileByMode(kind, verb, file, protected)
	}
}

func (j *judgement) fileByMode(kind Kind, verb string, file shell.File, protected bool) {
	inFolder := j.inWorkFolder(file.Real)
	readOnly := j.seat.Mode == ModeReadOnly
	switch {
	case protected && !readOnly && (inFolder || !j.asksNothing()):
		j.ask("protected file", verb+j.show(file.Real)+" changes what agents or git are told to do", "", j.exactFile(kind, file))
	case inFolder && (kind == KindRead || !readOnly):
		j.allowedBy(j.mode())
	case !protected && j.scratch(file.Real):
		j.allowedBy("scratch space")
	case !protected && j.isPlan(file.Real):
		j.allowedBy("plan: required")
	case !protected && j.fileBelow(kind, file.Real):
	case !protected && !j.asksNothing() && j.makesFolderAtHome(file):
		j.allowedBy(rulePreset)
	default:
		j.unlistedFile(kind, verb+j.show(file.Real), file, protected)
	}
}

// exactFile is the permit for this file and no other.
func (fo *focus) exactFile(kind Kind, file shell.File) Permit {
	if file.Real == "" || file.Tree && fo.action.Kind == KindShell {
		return fo.exact()
	}
	return Permit{Kind: kind, Match: file.Real, Scope: ScopeExact}
}

// forbidden applies the state folder, hidden folders and the deny and ask lists, to
// the path as written and to where it leads. It reports whether one of them applied.
func (j *judgement) forbidden(kind Kind, verb string, file shell.File) bool {
	names := []string{file.Real}
	if file.Name != file.Real {
		names = []string{path.Join(j.action.Dir, file.Name), file.Real}
		if path.IsAbs(file.Name) {
			names[0] = path.Clean(file.Name)
		}
		if file.Real == "" {
			names = names[:1]
		}
	}
	subject := func() string { return verb + j.show(names[len(names)-1]) }
	matching := func(rules []fileRule) (found []Rule) {
		for _, rule := range rules {
			if slices.ContainsFunc(names, func(name string) bool { return rule.pattern.Match(j.anchors, name) || j.matchesInProject(rule, name) }) {
				found = append(found, rule.Rule)
			}
		}
		return found
	}
	if slices.ContainsFunc(names, func(name string) bool { return paths.WithinFold(j.seen.Place.State, name) }) {
		j.refuse(reasonDenied, "$ASSENT_HOME", subject()+" is denied: no seat reads or writes Assent's own state")
		return true
	}
	if hidden := matching(j.seat.hidden); len(hidden) > 0 {
		j.refuse(reasonDenied, `hidden "`+hidden[0].Match+`"`, subject()+" is denied: "+hidden[0].Match+" is hidden from the lab "+j.seat.Lab)
		return true
	}
	if file.Tree {
		j.reaches(kind, subject(), file)
	}
	denied, asked := matching(j.seat.deny.files[kind]), matching(j.seat.ask.files[kind])
	if len(denied)+len(asked) == 0 {
		return kind == KindRead && j.secret(file, names)
	}
	if kind == KindWrite {
		j.awaitsPlan(file)
	}
	return j.caught(kind, subject(), denied, asked, j.exactFile(kind, file))
}

// matchesInProject keeps a seat from the same files in the project's other checkouts.
func (sc *scene) matchesInProject(rule fileRule, name string) bool {
	place := sc.seen.Place
	matches := func(checkout string) bool {
		return checkout != place.Root && rule.pattern.Match(paths.Anchors{Root: checkout, Home: place.Home}, name)
	}
	return matches(place.Project) || slices.ContainsFunc(place.Worktrees, func(tree string) bool { return paths.WithinFold(tree, name) && matches(tree) })
}

// reaches handles a recursive use of a folder that has something forbidden or asked inside.
func (j *judgement) reaches(kind Kind, subject string, file shell.File) {
	inside, place, dir := "", j.seen.Place, file.Real
	checkouts := append([]string{place.Root, place.Project}, place.Worktrees...)
	holds := func(rule fileRule) bool {
		return j.linkedInto(rule, dir) || slices.ContainsFunc(checkouts, func(checkout string) bool {
			return rule.pattern.Under(paths.Anchors{Root: checkout, Home: place.Home}, dir)
		})
	}
	if paths.WithinFold(dir, place.State) {
		inside = "$ASSENT_HOME"
	}
	rules := j.seat.hidden
	// Searching the project is everyday work, though a denied file may lie in it.
	if kind == KindWrite || !paths.Within(place.Root, dir) {
		rules = slices.Concat(rules, j.seat.deny.files[kind])
		for _, rule := range j.seat.ask.files[kind] {
			if holds(rule) && !rule.pattern.Match(j.anchors, dir) {
				j.caught(kind, "part of "+subject, nil, []Rule{rule.Rule}, j.exactFile(kind, file))
			}
		}
	}
	for _, rule := range rules {
		if holds(rule) {
			inside = rule.Match
		}
	}
	switch {
	case inside == "":
	case kind == KindWrite:
		j.refuse(reasonDenied, `"`+inside+`"`, subject+" is denied: it holds "+inside)
	default:
		j.doubt(subject + " may reach " + inside + ", which the seat may not read")
	}
}

// awaitsPlan refuses a write that comes before the seat's plan is agreed.
func (j *judgement) awaitsPlan(file shell.File) bool {
	if j.seat.Plan == "" || j.situation.PlanAgreed || j.isPlan(file.Real) || j.scratch(file.Real) {
		return false
	}
	if j.verdict.Outcome != Refuse {
		j.refuse(reasonUnsigned, "plan: required", "the seat writes nothing until its plan, "+j.seat.Plan+", is agreed")
		j.verdict.AwaitsPlan = true
		j.verdict.Next = "Write the plan to " + j.seat.Plan + ", then run `assent agree " + j.seat.Plan + "`."
	}
	return true
}

// isPlan reports whether name is the seat's plan file, or the folder to be made for it.
func (fo *focus) isPlan(name string) bool {
	plan := fo.within(fo.seat.Plan)
	makesFolder := fo.outer != nil && fo.outer.Program() == "mkdir" && name == path.Dir(plan)
	return fo.seat.Plan != "" && (name == plan || makesFolder)
}

// within makes a path of the policy absolute.
func (sc *scene) within(name string) string {
	if rest, ok := strings.CutPrefix(name+"/", "~/"); ok {
		if sc.seen.Place.Home == "" {
			return ""
		}
		return path.Join(sc.seen.Place.Home, rest)
	}
	return path.Clean(paths.Join(sc.seen.Place.Root, name))
}

// scratch reports whether name is in a temporary folder. The branch of that folder
// which holds the project or the home folder is not scratch space.
func (sc *scene) scratch(name string) bool {
	place := sc.seen.Place
	return slices.ContainsFunc(place.Temp, func(temp string) bool {
		rel, inside := paths.Rel(temp, name)
		if !inside || temp == "/" || temp == place.Home || paths.Within(place.Root, name) {
			return false
		}
		top, _, _ := strings.Cut(rel, "/")
		branch := temp + "/" + top
		return !paths.Within(branch, place.Root) && !paths.Within(branch, place.Project) && !paths.Within(branch, place.Home)
	})
}

// show spells a path the short way.
func (sc *scene) show(name string) string {
	rel, _ := paths.Rel(sc.seen.Place.Root, name)
	return cmp.Or(rel, name)
}
