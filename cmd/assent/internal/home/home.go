// Package home finds the folder in which Assent keeps its state.
package home

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
)

// Dir returns $ASSENT_HOME, or else Assent's folder in the user's state folder.
// The path is absolute; the folder may not exist yet.
func Dir() (string, error) {
	if dir := os.Getenv("ASSENT_HOME"); dir != "" {
		return filepath.Abs(dir)
	}
	// The XDG specification says to ignore a relative path.
	if state := os.Getenv("XDG_STATE_HOME"); filepath.IsAbs(state) {
		return filepath.Join(state, "assent"), nil
	}
	user, err := os.UserHomeDir()
	if err != nil {
		return "", fmt.Errorf("no folder to keep state in (%w); set ASSENT_HOME", err)
	}
	if runtime.GOOS == "darwin" {
		return filepath.Abs(filepath.Join(user, "Library", "Application Support", "assent"))
	}
	return filepath.Abs(filepath.Join(user, ".local", "state", "assent"))
}
