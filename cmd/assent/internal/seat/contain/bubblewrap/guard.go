package bubblewrap

// Guard keeps a sandbox's mounts in place from inside.
//
// A mount is lost when someone outside replaces the file under it, as editors and
// `git config` do on every save. The Guard then mounts the new file read-only.
// Until it does the seat can write that file, so this holds against a mistake only.
type Guard struct {
	ReadOnly []string
	// Lenient names those of ReadOnly that are not worth ending the seat for.
	Lenient []string
	// Yielding names files that are read-only except while someone holds a lock on the file Turn.
	Yielding []string
	Turn     string
	// Worktrees holds git's records of worktrees. Those of checkouts that the seat cannot write are read-only, except OwnWorktree.
	Worktrees, OwnWorktree string
	// Masked names what ends the seat if it is replaced, and Remasked the files that get a new mask.
	Masked, Remasked []string
	// Later, if set, is a file that may come to list more for Remasked. More than MostLater end the seat.
	Later     string
	MostLater int
	// Missing names what could not be masked because it does not exist yet.
	Missing []string
}
