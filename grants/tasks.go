package grants

import (
	"cmp"
	"slices"

	"example.com/assent/grants/internal/shell"
)

// Limits on the tasks of one check.
const (
	maxTaskDepth = 8
	maxTaskTexts = 200
	maxTaskBytes = 512 << 10
)

// A startedTask is a task's text, and the command that runs it.
type startedTask struct {
	by, text *shell.Command
	key      string
}

// task holds the commands that a project's own task or script runs against ask and
// deny, and reports whether its text is known. One whose text is not counts as unknown.
// isProgram is set if the command names a file that is a program, and no shell text.
func (j *judgement) task(c *shell.Command) (read, isProgram bool) {
	// If the folder is not certain, the text where the line starts is still the likeliest.
	look := Look{Kind: LookTask, Dir: cmp.Or(c.Dir, j.action.Dir), Args: c.Args()}
	if c.Dir != "" && j.inContainer(c.Dir) && len(j.inTasks) == 0 {
		look.Dir = cmp.Or(j.outer.Dir, look.Dir) // a container's folder most likely holds the project
	}
	key := look.key()
	if slices.ContainsFunc(j.inTasks, func(outer startedTask) bool { return outer.key == key }) {
		return true, false // it is being judged already
	}
	past, _ := j.past(c)
	look.Only = past.Spelt()
	found := j.find(look)
	read = found.Unknown == "" && !past.ChecksOut() && c.Dir != ""
	if found.Unread && !j.muted {
		j.presetAsks("what "+brief(c)+" runs is not known: "+found.Unknown, j.exact())
	}
	for _, task := range found.Tasks {
		j.taskTexts, j.taskBytes = j.taskTexts+1, j.taskBytes+len(task.Text)
		if len(j.inTasks) == maxTaskDepth || j.taskTexts > maxTaskTexts || j.taskBytes > maxTaskBytes {
			j.doubt("its tasks are too long or too deeply nested to follow")
			return false, false
		}
		if past.Rewrote(task.File) && !j.muted && len(j.inTasks) == 0 {
			j.presetAsks(brief(c)+" runs "+j.show(task.File)+", which the same line changes first", j.exact())
		}
		j.taskText(startedTask{c, j.seen.analyseTask(task, replay{j.seen}), key})
	}
	return read, found.Program && !past.Rewrote(programFile(c))
}

func (j *judgement) taskText(task startedTask) {
	asked, refused := len(j.verdict.Questions), j.verdict.Outcome == Refuse
	j.inTasks = append(j.inTasks, task)
	j.command(task.text, guessed)
	j.inTasks = j.inTasks[:len(j.inTasks)-1]
	task.text.Each(func(c *shell.Command) {
		if !c.Guess {
			j.ranInTasks = append(j.ranInTasks, c)
		}
	})
	if len(j.inTasks) > 0 {
		return
	}
	where := "in what " + brief(task.by) + " runs, "
	for i := asked; i < len(j.verdict.Questions); i++ {
		j.verdict.Questions[i] = where + j.verdict.Questions[i]
	}
	if j.verdict.Outcome == Refuse && !refused {
		j.verdict.Message = where + j.verdict.Message
	}
}

// underOwnRule is for a command that a rule of the seat's own allows. The presets ask nothing
// about it, but a copy is kept of what it loses, and the seat's own ask and deny hold for its task.
func (j *judgement) underOwnRule(c *shell.Command) {
	if j.seat.presets == nil || j.underExec {
		return
	}
	hazards, _, _ := j.hazards(c)
	for _, h := range hazards {
		j.atStake(h)
	}
	if len(c.Words) > 0 && len(j.seat.Ask)+len(j.seat.Deny) > 0 && j.seat.presets.programs.Of(c, j.action.Target, j.seen.Place.Root).Task {
		defer func(muted, own bool) { j.muted, j.ownTask = muted, own }(j.muted, j.ownTask)
		j.muted, j.ownTask = true, true
		j.task(c)
	}
}
