// Package selfinstall copies the running program somewhere lasting. Services
// and hooks name it by its path, and `go run` builds it where it is soon deleted.
package selfinstall

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"

	"example.com/assent/cmd/assent/internal/atomicfile"
)

// Temporary reports whether `go run` built the program at path: in a work
// folder the first time, and later in the build cache, under a digest.
func Temporary(path string) bool {
	folder := filepath.Dir(path)
	if filepath.Base(folder) == "exe" {
		return strings.Contains(folder, "go-build")
	}
	digest, cached := strings.CutSuffix(filepath.Base(folder), "-d")
	return cached && len(digest) == 2*sha256.Size
}

// Destination is the place for the user's own copy: the first of the usual
// folders that is on PATH, or else ~/.local/bin.
func Destination() (path string, onPath bool, err error) {
	home, err := os.UserHomeDir()
	if err != nil {
		return "", false, err
	}
	searched := filepath.SplitList(os.Getenv("PATH"))
	usual := []string{filepath.Join(home, ".local", "bin"), os.Getenv("GOBIN"), filepath.Join(home, "go", "bin"), filepath.Join(home, "bin")}
	for _, folder := range usual {
		if filepath.IsAbs(folder) && slices.ContainsFunc(searched, func(entry string) bool { return filepath.Clean(entry) == folder }) {
			return filepath.Join(folder, "assent"), true, nil
		}
	}
	return filepath.Join(usual[0], "assent"), false, nil
}

// Copy puts the program at from at to. It replaces an earlier build of the same
// program, even a running one, but no other file.
func Copy(from, to string) error {
	program, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	if existing, err := os.ReadFile(to); err == nil && !isThisProgram(existing) {
		return fmt.Errorf("%s is some other program; move it away first", to)
	}
	if err := os.MkdirAll(filepath.Dir(to), 0o755); err != nil {
		return err
	}
	return atomicfile.Write(to, program, 0o755)
}

// isThisProgram looks for the line in which Go records a binary's main package.
func isThisProgram(binary []byte) bool {
	build, ok := debug.ReadBuildInfo()
	return ok && bytes.Contains(binary, []byte("path\t"+build.Path+"\n"))
}
