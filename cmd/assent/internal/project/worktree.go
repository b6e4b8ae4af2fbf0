package project

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

// maxPointer bounds the files in which git names another path.
const maxPointer = 4096

// worktree is a linked git worktree.
type worktree struct {
	// main is the main checkout, or the repository itself if that is bare.
	main string
	// registered says that the repository points back at this worktree.
	registered bool
}

// readWorktree reports whether root is the top of a linked worktree. A
// submodule has a .git file too, but no commondir.
func readWorktree(root string) (worktree, bool) {
	dotGit := filepath.Join(root, ".git")
	private, ok := readPointer(dotGit, "gitdir: ")
	if !ok {
		return worktree{}, false
	}
	common, ok := readPointer(filepath.Join(private, "commondir"), "")
	if !ok {
		// The repository has been moved, or has forgotten this worktree.
		registry := filepath.Dir(private)
		if common = filepath.Dir(registry); filepath.Base(registry) != "worktrees" {
			return worktree{}, false
		}
	}
	back, _ := readPointer(filepath.Join(private, "gitdir"), "")
	tree := worktree{
		main:       common,
		registered: back == dotGit && filepath.Dir(private) == filepath.Join(common, "worktrees"),
	}
	if filepath.Base(common) == ".git" {
		tree.main = filepath.Dir(common)
	}
	return tree, true
}

// Repository returns the main checkout of the git repository around dir.
func Repository(dir string) (string, bool) {
	for _, root := range upwards(dir) {
		if tree, ok := readWorktree(root); ok && tree.registered {
			return tree.main, true
		}
		if _, err := os.Lstat(filepath.Join(root, ".git")); err == nil {
			return root, true
		}
	}
	return "", false
}

// Worktrees returns the project's folder in each linked worktree of its repository.
func (p Project) Worktrees() (folders []string) {
	for _, top := range upwards(p.Main()) {
		if _, err := os.Lstat(filepath.Join(top, ".git")); err != nil {
			continue
		}
		registry := filepath.Join(top, ".git", "worktrees")
		trees, _ := os.ReadDir(registry) // most repositories have none
		for _, tree := range trees {
			if dotGit, ok := readPointer(filepath.Join(registry, tree.Name(), "gitdir"), ""); ok {
				folders = append(folders, filepath.Join(filepath.Dir(dotGit), strings.TrimPrefix(p.Main(), top)))
			}
		}
		break
	}
	return folders
}

// readPointer returns the resolved path that file names after prefix.
func readPointer(file, prefix string) (string, bool) {
	// Without O_NONBLOCK a FIFO named .git would hang the caller.
	f, err := os.OpenFile(file, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return "", false
	}
	defer f.Close()
	if info, err := f.Stat(); err != nil || !info.Mode().IsRegular() {
		return "", false
	}
	data, err := io.ReadAll(io.LimitReader(f, maxPointer))
	path, found := strings.CutPrefix(strings.TrimRight(string(data), "\r\n"), prefix)
	if err != nil || !found || path == "" {
		return "", false
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(file), path)
	}
	path, err = Resolve(path)
	return path, err == nil
}
