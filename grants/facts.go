package grants

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io/fs"
	"slices"

	"example.com/assent/grants/internal/paths"
	"example.com/assent/grants/internal/shell"
)

// Some facts are too costly to send with every check: what git holds, and what a task says.
// A verdict names the looks that it lacks, and the caller takes them and checks again.

// MaxLooks bounds the looks of one check. A fact beyond them is missing.
const MaxLooks = 200

// maxPasts bounds the commands for which all that came before is summed up.
const maxPasts = 500

// looking is what a judgement keeps of facts, losses and tasks.
type looking struct {
	wanted []Look
	pasts  int

	lost      []Loss
	keepsCopy bool
	removed   string // the one untracked file that may go unasked

	ownTask              bool          // within a task that a rule of the seat's own allows
	inTasks              []startedTask // outermost first
	ranInTasks           []*shell.Command
	taskTexts, taskBytes int
}

// The kinds of a Look.
const (
	// LookRemove, LookReplace and LookRewrite are about the files in or below the absolute paths in Args. A
	// rewrite is an edit. Only has names, of which a removed file needs one in its path, or the sources of a copy.
	LookRemove  = shell.Removes
	LookReplace = shell.Replaces
	LookRewrite = shell.Rewrites
	// LookWrite is LookRewrite for a tool's write. That is common, so git is not started for a file that its index shows unchanged.
	LookWrite = "write"
	// LookEdit is LookRewrite for an edit in place, which puts only ignored data at stake. Only is as for LookRemove.
	LookEdit = shell.Edits
	// LookSplit is LookRemove for the pieces that a shell in Dir makes of the names with a space below Args, which may be relative.
	LookSplit = shell.Splits
	// LookSearch is about the files of secrets below the folders in Args that have a line which fits Lines. Only has
	// patterns for the names that are searched, and Rebuilt for those that are not.
	LookSearch = "search"
	// LookRevert is about uncommitted edits under the pathspecs in Args. Only may have "staged" if those
	// count too, "conflicts" if unmerged files do not, and "perhaps" if Args may name a branch.
	LookRevert = shell.Reverts
	// LookClean is about what git clean would remove. Only has its short options, without their dashes.
	// With "sparse" there, it is about what lies in subfolders, other than those that Only has after a "k".
	LookClean = shell.Cleans
	// LookStash, LookBranch and LookRewind are about the commits that only these stashes or
	// branches hold, or that a reset to this commit would leave behind. For LookBranch, Only may have "unless-current".
	LookStash  = shell.Unstash
	LookBranch = shell.Unbranch
	LookRewind = shell.Rewinds
	// LookTask is about the shell text that the command in Args would run. Only has, in pairs,
	// the scripts that the line writes first, and their texts.
	LookTask = "task"
)

// A Look is a question about the machine.
type Look struct {
	Kind string   `json:"kind"`
	Dir  string   `json:"dir,omitempty"`
	Args []string `json:"args,omitempty"`
	Only []string `json:"only,omitempty"`
	// Archive, for LookReplace, is unpacked into the folders in Args, and replaces only what it holds.
	Archive string `json:"archive,omitempty"`
	// Lines, for LookSearch, is a regular expression.
	Lines string `json:"lines,omitempty"`
	// Secrets, for LookSearch, has patterns in lower case for the names of files of secrets, or for their whole paths.
	Secrets []string `json:"secrets,omitempty"`
	// Depth, for LookSearch, is how far below Args the files lie. It is 0 for any depth.
	Depth uint8 `json:"depth,omitempty"`
	// Rebuilt has patterns for the names of what is not at stake, if git ignores it.
	Rebuilt []string `json:"rebuilt,omitempty"`
}

func (l Look) key() string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", l))
	return hex.EncodeToString(sum[:16])
}

// A Finding answers a Look.
type Finding struct {
	// Unknown says why there is no answer.
	Unknown string `json:"unknown,omitempty"`
	// Files are the first of the Count files whose content git could not bring back.
	Files []Stake `json:"files,omitempty"`
	Count int     `json:"count,omitempty"`
	// Commits describes the commits or stashes that nothing else holds.
	Commits []string `json:"commits,omitempty"`
	// Stamp changes when the whole list does.
	Stamp string `json:"stamp,omitempty"`
	// InGit is set if the answer rests on what git holds now.
	InGit bool `json:"in_git,omitempty"`
	// NoCopy says why no copy can be kept.
	NoCopy string `json:"no_copy,omitempty"`
	// Tasks are the texts that would run, in order.
	Tasks []TaskText `json:"tasks,omitempty"`
	// Unread is set, with Unknown, if there is shell text that would run and is not among them.
	Unread bool `json:"unread,omitempty"`
	// Program is set, with Unknown, if the command names a compiled program, or a script in another language, by its path.
	Program bool `json:"program,omitempty"`
}

// The states of a file at stake.
const (
	StakeEdited    = "edited"
	StakeUntracked = "untracked"
	StakeIgnored   = "ignored"
)

// A Stake is a file that would be lost.
type Stake struct {
	Path  string `json:"path"`
	State string `json:"state"`
	// Named is set if the command names the file itself, and not a folder that holds it.
	Named bool `json:"named,omitempty"`
}

// A TaskText is shell text from a project's file.
type TaskText struct {
	File string `json:"file"`
	// Dir is where it runs. If File is itself the script, Args has $0 and on, with "$" for an unknown word.
	Dir  string   `json:"dir"`
	Args []string `json:"args,omitempty"`
	Text string   `json:"text"`
}

// A Loss is what a command that is asked about would destroy.
type Loss struct {
	// Files has a line for each file that is listed, and More counts the others.
	Files   []string
	More    int
	Commits []string
	// NoCopy says why no copy is kept first.
	NoCopy string
	// Stamp is the finding's. It is empty if what would be lost is not known.
	Stamp string
}

// Learn records the answer to a look, and what the commands of its tasks touch.
func (o *Observation) Learn(files fs.FS, look Look, found Finding) {
	if o.Findings == nil {
		o.Findings = map[string]Finding{}
	}
	o.Findings[look.key()] = found
	host := recorder{paths.NewDisk(files), o}
	for _, task := range found.Tasks {
		o.analyseTask(task, host)
	}
}

func (o *Observation) analyseTask(task TaskText, host shell.Host) *shell.Command {
	name, args := "", []shell.Word(nil)
	if len(task.Args) > 0 {
		name, args = task.Args[0], shell.WordsOf(task.Args[1:])
	}
	return shell.AnalyseTask(task.Text, name, args, o.start(Action{Dir: task.Dir}), host)
}

// find returns the answer to a look, and notes it as wanted if there is none yet.
func (j *judgement) find(look Look) Finding {
	key := look.key()
	if found, ok := j.seen.Findings[key]; ok {
		return found
	}
	if len(j.wanted)+len(j.seen.Findings) >= MaxLooks {
		return Finding{Unknown: "there is too much to look at", Unread: true}
	}
	if !slices.ContainsFunc(j.wanted, func(other Look) bool { return other.key() == key }) {
		j.wanted = append(j.wanted, look)
	}
	return Finding{Unknown: "the program that asks did not look"}
}

// past sums up what may have run before c: in its line, and in the tasks that led to it or came first.
// within is the command that runs c.
func (j *judgement) past(c *shell.Command) (past shell.Past, within *shell.Command) {
	if j.action.Kind != KindShell {
		return past, nil
	}
	if j.pasts++; j.pasts > maxPasts {
		j.doubt("it has too many tasks, or commands that remove or replace files, to follow")
		return past, nil
	}
	var earlier []*shell.Command
	text := j.lines[len(j.lines)-1].top
	for _, place := range append(slices.Clone(j.inTasks), startedTask{by: c}) {
		before, parent, found := shell.Earlier(text, place.by)
		if !found { // it is the tail of another command, so all the others may have come first
			text.Each(func(other *shell.Command) {
				if !other.Guess && !other.EndsWith(place.by) {
					before = append(before, other)
				}
			})
		}
		earlier, within, text = append(earlier, before...), parent, place.text
	}
	return shell.PastOf(append(earlier, j.ranInTasks...), j.disposable), within
}
