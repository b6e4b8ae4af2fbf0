package grants

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"example.com/assent/grants/internal/paths"
	"example.com/assent/grants/internal/shell"
)

// What a write does, in [Observation.Writes]. One that is not listed there replaces its file's whole text.
const (
	WriteEdits   = "edit"
	WriteRemoves = "remove"
)

// losses asks about what a command would lose. Under presets it is given each command,
// redirection and write that no rule of the seat's own allows. discards is set if the
// tables say that the command removes or discards, so that it may not pass without facts.
func (j *judgement) losses(c *shell.Command, discards bool) {
	hazards, past, known := j.hazards(c)
	if discards && !known {
		j.presetAsks(brief(c)+" may lose work that cannot be brought back", j.exact())
	}
	for _, h := range hazards {
		subject := "this"
		if len(c.Words) > 0 {
			subject = brief(c)
		}
		unsure := func(why string) {
			j.presetAsks(subject+" may lose work, and what it would lose is not known, since "+why, j.exact())
			j.noteLoss(Loss{})
		}
		found := j.atStake(h)
		switch {
		case h.Unknown:
			unsure("only running it would tell which files are meant")
		case found.Unknown != "":
			unsure(found.Unknown)
		case past.Endangers(h, strings.ContainsAny(j.action.Target, "*?[")):
			unsure("an earlier command of the line moves files")
			j.atStake(shell.Hazard{Kind: shell.Removes, Args: past.MovedFrom()})
		case found.InGit && h.Kind != shell.Rewrites && h.Kind != shell.Edits && past.MayHaveChanged(h):
			unsure("an earlier command of the line could change that")
		}
		if found.Count+len(found.Commits) > 0 && !j.coveredByCopy(h, found) {
			j.askOfLoss(subject+map[bool]string{false: " would", true: " could"}[h.Perhaps], found)
		}
		if originals := (shell.Hazard{Kind: shell.Removes, Args: past.Originals(h)}); len(originals.Args) > 0 {
			if found := j.atStake(originals); found.Unknown != "" {
				unsure(found.Unknown)
			} else if found.Count > 0 && !j.coveredByCopy(originals, found) {
				j.askOfLoss(subject+" destroys what the line has packed or unpacked, and so would", found)
			}
		}
	}
	j.movesAway(c, past)
}

// movesAway asks about a move among things that may go unasked, which is as good as a removal.
func (j *judgement) movesAway(c *shell.Command, past shell.Past) {
	sources, targets, toNowhere := c.Moves()
	if !toNowhere && !slices.ContainsFunc(targets, j.mayGoUnasked) {
		return
	}
	h := shell.Hazard{Kind: shell.Removes, Args: sources, Reach: sources}
	if past.Endangers(h, false) {
		h.Args = slices.Concat(sources, past.MovedFrom())
	}
	h.Args = slices.Concat(h.Args, past.Originals(h))
	found := j.atStake(h)
	// A folder with a build's name may hold sources, and moving work files by name there is everyday work.
	amongSources := !toNowhere && !slices.ContainsFunc(targets, j.disposable) &&
		!slices.ContainsFunc(found.Files, func(file Stake) bool { return !file.Named || file.State == StakeIgnored })
	switch {
	case found.Unknown != "":
		j.presetAsks(brief(c)+" moves files to where they may go unasked, and what they hold is not known, since "+found.Unknown, j.exact())
	case found.Count+len(found.Commits) > 0 && !amongSources && !j.coveredByCopy(h, found):
		j.askOfLoss(brief(c)+" moves files to where they may go unasked, and so could", found)
	}
}

// hazards leaves the past, which is costly to sum up, empty for a command that can destroy nothing.
func (j *judgement) hazards(c *shell.Command) (hazards []shell.Hazard, past shell.Past, known bool) {
	if j.action.Kind == KindWrite {
		switch j.seen.Writes[j.action.Target] {
		case WriteEdits:
		case WriteRemoves:
			c.Files[0].Fate = shell.Removes
		default:
			c.Files[0].Fate = shell.Rewrites
		}
	}
	if hazards, known = c.Hazards(nil); len(hazards) == 0 {
		return nil, past, known
	}
	past, within := j.past(c)
	hazards, _ = c.Hazards(within)
	hazards = slices.DeleteFunc(hazards, func(h shell.Hazard) bool { return h.Kind == shell.Edits && onlySources(h.Only) })
	for i, h := range hazards {
		// Putting a file in place that was just written is the second half of an edit.
		if h.Kind == shell.Replaces && len(h.Only) == 1 && (past.Made(h.Only[0]) || j.disposable(h.Only[0])) {
			hazards[i].Kind = shell.Rewrites
		}
		if h.Archive != "" && past.MayHaveWritten(h.Archive) {
			hazards[i].Archive = ""
		}
	}
	return hazards, past, known
}

// atStake finds what a hazard would destroy, and has a copy kept if the actions go ahead.
func (j *judgement) atStake(h shell.Hazard) Finding {
	look := Look{Kind: h.Kind, Dir: h.Dir, Args: h.Args, Only: h.Only, Archive: h.Archive, Rebuilt: j.seat.presets.Rebuilt}
	if h.Kind == shell.Removes || h.Kind == shell.Replaces || h.Kind == shell.Rewrites || h.Kind == shell.Edits {
		look.Args = slices.DeleteFunc(slices.Clone(h.Args), func(name string) bool {
			real, _, ok := replay{j.seen}.Resolve(name)
			if !ok {
				real = path.Clean(name)
			}
			return j.disposable(real)
		})
		if len(look.Args) == 0 {
			return Finding{}
		}
	} else if h.Unknown || h.Kind == shell.Cleans && h.Perhaps && j.disposable(path.Clean(h.Dir)) {
		return Finding{}
	}
	if h.Kind == shell.Rewrites && j.action.Kind == KindWrite {
		look.Kind = LookWrite
	}
	found := j.find(look)
	if j.situation.Contained {
		found.NoCopy = "the agent runs contained, where it cannot reach the copies"
	}
	j.keepsCopy = j.keepsCopy || found.Count+len(found.Commits) > 0 && found.NoCopy == ""
	return found
}

// disposable reports whether name is scratch space or the agent program's own notes, and holds no checkout.
func (sc *scene) disposable(name string) bool {
	inCheckout := slices.ContainsFunc(sc.seen.Place.Worktrees, func(tree string) bool { return paths.Within(tree, name) || paths.Within(name, tree) })
	return !inCheckout && !slices.Contains(sc.seen.Place.Temp, name) && sc.scratch(name) || sc.matchesAny(sc.seat.presets.allow.files[KindWrite], name)
}

func (sc *scene) mayGoUnasked(name string) bool {
	rel, _ := paths.Rel(sc.seen.Place.Root, name)
	return sc.disposable(name) || slices.ContainsFunc(strings.Split(rel, "/"), func(part string) bool { return slices.Contains(sc.seat.presets.Rebuilt, part) })
}

// coveredByCopy reports whether a loss is everyday work, for which a copy is enough: editing work
// files, replacing untracked ones by name, or removing one. A contained run has its snapshot instead.
func (j *judgement) coveredByCopy(h shell.Hazard, found Finding) bool {
	everyday := func(file Stake) bool {
		return (h.Kind == shell.Rewrites || h.Kind == shell.Edits) && j.matchesAny(j.seat.allow.files[KindWrite], file.Path) ||
			file.Named && (file.State == StakeUntracked || file.State == StakeEdited && h.Kind == shell.Rewrites)
	}
	if len(found.Commits) > 0 || found.Count != len(found.Files) || found.NoCopy != "" && !j.situation.Contained ||
		slices.ContainsFunc(found.Files, func(file Stake) bool { return !everyday(file) }) {
		return false
	}
	if h.Kind != shell.Removes {
		return true
	}
	if j.removed == "" && found.Count == 1 {
		j.removed = found.Files[0].Path
	}
	return found.Count == 1 && j.removed == found.Files[0].Path
}

// askOfLoss takes a subject with its "would" or "could".
func (j *judgement) askOfLoss(subject string, found Finding) {
	loss := Loss{More: found.Count - len(found.Files), Commits: found.Commits, NoCopy: found.NoCopy, Stamp: found.Stamp}
	var kinds []string
	for _, file := range found.Files {
		label, kind := "not in git", "files that are not in git"
		switch file.State {
		case StakeEdited:
			label, kind = "uncommitted edits", "uncommitted edits"
		case StakeIgnored:
			label, kind = "ignored by git", "data that git ignores"
		}
		if loss.Files = append(loss.Files, j.show(file.Path)+" ("+label+")"); !slices.Contains(kinds, kind) {
			kinds = append(kinds, kind)
		}
	}
	question := subject + " lose work that no other branch or stash holds"
	if len(found.Files) > 0 {
		question = subject + " lose " + inWords(kinds) + ": " + j.show(found.Files[0].Path)
	}
	if found.Count > 1 {
		question += fmt.Sprintf(" and %d more", found.Count-1)
	}
	j.presetAsks(question, j.exact())
	j.noteLoss(loss)
}

func (j *judgement) noteLoss(loss Loss) {
	if !slices.ContainsFunc(j.lost, func(other Loss) bool { return other.Stamp == loss.Stamp }) {
		j.lost = append(j.lost, loss)
	}
}
