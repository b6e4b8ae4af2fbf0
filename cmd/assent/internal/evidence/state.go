// Package evidence names the state that a decision is on, and runs its facts there.
package evidence

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"example.com/assent/cmd/assent/internal/gitcmd"
)

// Commit returns the state that a git revision names.
func Commit(ctx context.Context, dir, revision string) (string, error) {
	sha, err := gitcmd.Git{Dir: dir}.Output(ctx, "rev-parse", "--verify", "--end-of-options", revision+"^{commit}")
	if err != nil {
		return "", fmt.Errorf("%q names no commit in %s: %w", revision, dir, err)
	}
	return "commit:" + sha, nil
}

// File returns the state of a file's contents.
func File(path string) (string, error) {
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return "", err
	}
	defer file.Close()
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() {
		return "", fmt.Errorf("%s is not a regular file", path)
	}
	hash := sha256.New()
	if _, err := io.Copy(hash, file); err != nil {
		return "", err
	}
	return "sha256:" + hex.EncodeToString(hash.Sum(nil)), nil
}

// Current returns the state that a checkout is in: that of the file, if the
// decision names one, else its commit.
func Current(ctx context.Context, checkout, file string) (string, error) {
	if file == "" {
		return Commit(ctx, checkout, "HEAD")
	}
	if !filepath.IsLocal(file) {
		return "", fmt.Errorf("%s is outside the project", file)
	}
	return File(filepath.Join(checkout, file))
}

// checkAt refuses a checkout that is not in the state, and lists its untracked files.
func checkAt(ctx context.Context, checkout, file, state string) (untracked []string, err error) {
	if file == "" && !strings.HasPrefix(state, "commit:") {
		return nil, fmt.Errorf("nothing can be run on the bare checksum %s", state)
	}
	current, err := Current(ctx, checkout, file)
	if err != nil {
		return nil, err
	}
	if current != state {
		return nil, fmt.Errorf("%s is at %s, and the decision is on %s", checkout, current, state)
	}
	if file != "" {
		return nil, nil
	}
	git, err := gitcmd.Git{Dir: checkout}.Unfiltered(ctx)
	if err != nil {
		return nil, err
	}
	lines, err := git.Status(ctx, "--untracked-files=normal")
	for _, line := range lines {
		name := line[min(3, len(line)):]
		if !strings.HasPrefix(line, "??") {
			return nil, fmt.Errorf("%s differs from the commit, so a run would not be a run of the commit", name)
		}
		untracked = append(untracked, name)
	}
	return untracked, err
}
