package grants

import (
	"io/fs"
	"slices"
	"strings"

	"example.com/assent/grants/internal/shell"
)

// maxLikelyTasks leaves most of MaxLooks to the looks that a verdict wants.
const maxLikelyTasks = 8

var taskRunners = [...]string{"npm", "pnpm", "yarn", "bun", "make", "just"}

// LearnLikelyTasks reads the tasks that a verdict will probably want, and those that they start,
// to save a round trip for each. It changes no verdict, which wants whatever is still missing.
func (o *Observation) LearnLikelyTasks(files fs.FS, read func(Look) Finding) {
	var follow func(text string, analyse func() *shell.Command)
	follow = func(text string, analyse func() *shell.Command) {
		if !slices.ContainsFunc(taskRunners[:], func(runner string) bool { return strings.Contains(text, runner) }) {
			return
		}
		analyse().Each(func(c *shell.Command) {
			if len(c.Words) == 0 || c.Guess || c.Dir == "" || !slices.Contains(taskRunners[:], c.Program()) || len(o.Findings) >= maxLikelyTasks {
				return
			}
			look := Look{Kind: LookTask, Dir: c.Dir, Args: c.Args()}
			if _, known := o.Findings[look.key()]; known {
				return
			}
			found := read(look)
			o.Learn(files, look, found)
			for _, task := range found.Tasks {
				follow(task.Text, func() *shell.Command { return o.analyseTask(task, replay{o}) })
			}
		})
	}
	for _, action := range o.Actions {
		if action.Kind == KindShell {
			follow(action.Target, func() *shell.Command { return o.analyse(action, replay{o}) })
		}
	}
}
