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
	Masked  []string
	// Missing names what could not be masked because it does not exist yet.
	Missing []string
}
