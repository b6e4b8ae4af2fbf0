package bubblewrap

import (
	"os"

	"golang.org/x/sys/unix"
)

// CanMount reports whether the Guard can make a file read-only. Call it after [Guard.Enter], from the same goroutine.
func CanMount() bool {
	const file = "/dev/shm/protected" // in the sandbox's own /dev
	if os.WriteFile(file, nil, 0o600) != nil {
		return false
	}
	defer os.Remove(file)
	defer unix.Unmount(file, unix.MNT_DETACH) //nolint:errcheck // there may be no mount
	return pin(file) == nil && os.WriteFile(file, nil, 0o600) != nil
}
