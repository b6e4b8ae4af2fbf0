package stakes

import (
	"bytes"
	"context"
	"encoding/binary"
	"os"
	"path/filepath"
	"strings"
	"time"

	"example.com/assent/cmd/assent/internal/gitcmd"
	"example.com/assent/grants"
)

// A repository is what git says of a checkout.
type repository struct {
	// states has, by path from the top, each file or folder that git could not bring back.
	states map[string]string
	// nested lists the submodules, of which states says nothing.
	nested []string
	// sources has the folders with a tracked file in or below them, other than one such as .gitkeep.
	sources map[string]bool
}

// topOf returns the checkout that holds a folder, or "".
func topOf(dir string) string {
	for ; ; dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return dir
		}
		if dir == filepath.Dir(dir) {
			return ""
		}
	}
}

func (s *Survey) repository(ctx context.Context, top string) (*repository, error) {
	if known := s.repositories[top]; known != nil {
		return known, nil
	}
	git, err := gitcmd.Git{Dir: top}.Unfiltered(ctx)
	if err != nil {
		return nil, err
	}
	lines, err := git.Status(ctx, "--untracked-files=all", "--ignored=matching")
	if err != nil {
		return nil, err
	}
	r := &repository{states: map[string]string{}, sources: map[string]bool{".": true}}
	for _, line := range lines {
		state := map[string]string{"??": grants.StakeUntracked, "!!": grants.StakeIgnored}[line[:2]]
		if state == "" {
			state = grants.StakeEdited
		}
		r.states[strings.TrimSuffix(line[3:], "/")] = state
	}
	if lines, err = git.List(ctx, "ls-files", "-z", "-v", "--stage"); err != nil {
		return nil, err
	}
	for _, line := range lines {
		about, name, _ := strings.Cut(line, "\t")
		for dir := filepath.Dir(name); !r.sources[dir] && filepath.Base(name)[0] != '.'; dir = filepath.Dir(dir) {
			r.sources[dir] = true
		}
		switch {
		case strings.HasPrefix(about[2:], "160000"):
			r.nested = append(r.nested, name)
		case about[0] != 'H': // git was told not to look whether it has changed
			r.states[name] = grants.StakeEdited
		}
	}
	s.repositories[top] = r
	return r, nil
}

// surelyStaged finds a file in a checkout's index with its present time and size, without starting git,
// so that writing a work file stays quick. A miss proves nothing.
func surelyStaged(top, name string, now os.FileInfo) bool {
	gitDir := filepath.Join(top, ".git")
	if info, err := os.Stat(gitDir); err == nil && info.Mode().IsRegular() {
		link, _ := os.ReadFile(gitDir)
		if gitDir = strings.TrimSpace(strings.TrimPrefix(string(link), "gitdir:")); !filepath.IsAbs(gitDir) {
			gitDir = filepath.Join(top, gitDir)
		}
	}
	file := filepath.Join(gitDir, "index")
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() {
		return false
	}
	index, _ := os.ReadFile(file)
	// An entry has the time, five other numbers, the size, a SHA-1, the name's length, the name and a NUL.
	const sizeAt, nameAt = 28, 52
	at := bytes.Index(index, append([]byte{byte(len(name) >> 8), byte(len(name))}, name+"\x00"...))
	if at < nameAt {
		return false
	}
	number := func(offset int) int64 { return int64(binary.BigEndian.Uint32(index[at-nameAt+offset:])) }
	return now.ModTime().Equal(time.Unix(number(0), number(4))) && now.Size() == number(sizeAt)
}
