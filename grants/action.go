package grants

import "example.com/assent/grants/internal/shell"

// Action is one thing that a seat wants to do.
type Action struct {
	Kind Kind `json:"kind"`
	// Target is a command line, a path, a URL, or the name of a tool or team command.
	Target string `json:"target"`
	// Dir is the absolute folder that a command or a relative path starts from.
	Dir string `json:"dir"`
}

// Place names the folders that matter to a verdict. All are absolute.
type Place struct {
	// Project is the folder that the team belongs to.
	Project string `json:"project"`
	// Repository is set under a team that covers each repository below Project. It is the main
	// checkout of the one in use, and stands for the project in all that follows.
	Repository string `json:"repository,omitempty"`
	// Root is the checkout in use: Project, or its counterpart in a git worktree.
	Root string `json:"root"`
	// Worktrees lists the project's folder in each of its linked git worktrees.
	Worktrees []string `json:"worktrees,omitempty"`
	Home      string   `json:"home,omitempty"`
	// Temp lists the temporary folders, $TMPDIR first.
	Temp []string `json:"temp,omitempty"`
	// State is $ASSENT_HOME.
	State string `json:"state,omitempty"`
	// Settings maps ".claude", ".codex" or ".gemini" to the folder that a variable puts in its place.
	Settings map[string]string `json:"settings,omitempty"`
}

// PatchWrites reads the text of an apply_patch call as the writes it makes: each
// file added, updated, deleted or moved to.
func PatchWrites(patch, dir string) ([]Action, error) {
	files, err := shell.PatchFiles(patch)
	if err != nil {
		return nil, err
	}
	writes := make([]Action, len(files))
	for i, file := range files {
		writes[i] = Action{Kind: KindWrite, Target: file, Dir: dir}
	}
	return writes, nil
}
