package grants

import (
	"fmt"
	"slices"
	"strings"

	"example.com/assent/grants/internal/shell"
)

// Push is a git push within an action.
type Push struct {
	// Dir is the folder that git runs in, and Args are the words after "push".
	// Dir is empty if either cannot be known without running the command.
	Dir  string
	Args []string
	// Settings are given to git with -c.
	Settings []string
	// Branch is what the line has checked out by then, if anything. If the line made
	// that branch, From is where it starts.
	Branch, From string
	// BranchUnsure is set if the line may have checked out something else, and
	// Unsure if git may by then have other settings or branches.
	BranchUnsure, Unsure bool
}

// Destination is where a push goes, as the machine finds it.
type Destination struct {
	// Each of the Branches goes to each of the URLs. Both are empty unless the push does nothing else.
	URLs     []string `json:"urls,omitempty"`
	Branches []string `json:"branches,omitempty"`
	// Default is the remote's default branch, if that is known.
	Default string `json:"default,omitempty"`
	// DryRun is set if nothing is sent.
	DryRun bool `json:"dry_run,omitempty"`
	// Unfit says why the push cannot be remembered, such as "it forces".
	Unfit string `json:"unfit,omitempty"`
}

// PushFacts is what is known of where pushes go.
type PushFacts struct {
	// Destinations follow the order of [Observation.Pushes].
	Destinations []Destination
	// Blind is set for a caller that cannot find destinations. Its push can be
	// remembered only by words that name both the remote and the branch.
	Blind bool
}

// Pushes lists the git pushes in the actions, so that an owner can be shown what they send.
func (o Observation) Pushes() (pushes []Push) {
	for i, action := range o.Actions {
		if action.Kind != KindShell {
			continue
		}
		for _, found := range shell.Pushes(o.analyse(action, replay{&o})) {
			found.Unsure = found.Unsure || o.othersChange(i)
			pushes = append(pushes, Push(found.Push))
		}
	}
	return pushes
}

// othersChange reports whether an action other than the one at this place could change files.
func (o Observation) othersChange(at int) bool {
	return slices.ContainsFunc(slices.Concat(o.Actions[:at], o.Actions[at+1:]), func(a Action) bool { return a.Kind == KindShell || a.Kind == KindWrite })
}

// pushesInHand returns the permits that the pushes within the outermost command need.
// bare is set if that command does nothing else, and unfit if no permit may cover it.
func (j *judgement) pushesInHand() (permits []Permit, bare bool, unfit string) {
	if j.situation.PushFacts == nil || j.outer == nil {
		return nil, false, ""
	}
	line := j.lines[len(j.lines)-1]
	for i, push := range line.pushes() {
		if !slices.Contains(push.Within, j.outer) {
			continue
		}
		bare = push.Bare()
		var to Destination
		byWords := j.situation.PushFacts.Blind
		if known, at := j.situation.PushFacts.Destinations, j.pushesBefore()+i; at < len(known) {
			to = known[at]
			byWords = to.Unfit == "" && len(to.URLs) == 0 // there is no repository to look in
		}
		switch {
		case byWords && bare && len(j.seen.Actions) == 1 && namesItsBranch(push.Push) && j.outer.Literal():
			permits = append(permits, Permit{Kind: KindShell, Match: j.outer.Exactly(), Scope: ScopePush, Dir: j.outer.Dir})
		case to.Unfit != "":
			return nil, false, to.Unfit
		case len(to.URLs) == 0 || len(to.Branches) == 0 || len(to.URLs)*len(to.Branches) > maxListed || push.Unsure:
			return nil, false, "where it goes is not known"
		}
		permits = append(permits, to.permits()...)
		j.widths.noteBranches(to)
	}
	return permits, bare, ""
}

func (j *judgement) pushesBefore() (count int) {
	for _, line := range j.lines[:len(j.lines)-1] {
		count += len(line.pushes())
	}
	return count
}

func (d Destination) permits() (permits []Permit) {
	verb := "git push"
	if d.DryRun {
		verb += " --dry-run"
	}
	for _, url := range d.URLs {
		for _, branch := range d.Branches {
			permits = append(permits, Permit{Kind: KindShell, Match: fmt.Sprintf("%s to the branch %s of %s", verb, branch, url), Scope: ScopePush})
		}
	}
	return permits
}

func namesItsBranch(push shell.Push) bool {
	args := slices.DeleteFunc(slices.Clone(push.Args), func(arg string) bool { return arg == "-u" || arg == "--set-upstream" || arg == "-q" })
	return !push.Unsure && len(push.Settings) == 0 && len(args) == 2 && !strings.HasPrefix(args[0], "-") && !strings.HasPrefix(args[1], "-") &&
		!strings.ContainsAny(args[1], "+:*@") && !strings.HasSuffix(strings.ToUpper(args[1]), "HEAD") && !strings.Contains(args[1], "tags/")
}

// askOfPush is ask for a command that may push. What answers for a push is its destination, and never its words.
func (j *judgement) askOfPush(rule, question, signers string, remember Permit) (handled bool) {
	needed, bare, unfit := j.pushesInHand()
	if unfit != "" {
		j.verdict.OnlyOnce = unfit
		j.put(rule, question, signers, remember)
		return true
	}
	if len(needed) == 0 {
		return false
	}
	// What else the command runs, sets or touches is asked about as anywhere else.
	itself := bare && remember == j.exact() && len(j.outer.Doubts) == 0 && j.outer.Exactly() == j.outer.String()
	if !itself && !j.answered(signers, remember) {
		j.put(rule, question, signers, remember)
	}
	for _, permit := range needed {
		if !j.permitted(j.keysOf(permit), func(p Permit) bool {
			// The people of a signing rule need not be owners, so their yes reaches no other line.
			whole, signed := j.whole(), permit
			whole.Signers, signed.Signers = p.Signers, p.Signers
			return p == signed && (signers == "" || signers == p.Signers) && (p.Signers == "" || j.holds(whole))
		}) && !j.answeredWidely(rule, signers, permit) {
			j.put(rule, question, signers, permit)
		}
		if !slices.Contains(j.pushPermits, permit) {
			j.pushPermits = append(j.pushPermits, permit)
		}
	}
	return true
}
