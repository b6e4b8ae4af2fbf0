package grants

import "example.com/assent/grants/internal/shell"

// task holds the commands that a project's own task or script runs against ask and
// deny, and reports whether its text is known. One whose text is not counts as unknown.
func (j *judgement) task(*shell.Command) (read bool) { return false }
