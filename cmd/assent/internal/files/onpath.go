package files

import (
	"os/exec"
)

// IsOnPath reports whether a shell would find the program.
func IsOnPath(program string) bool {
	_, err := exec.LookPath(program)
	return err == nil
}
