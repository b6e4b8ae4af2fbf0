package gitcmd

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// Repository locates a checkout. Its paths are absolute, with links resolved.
type Repository struct {
	Top    string // the checkout's root
	GitDir string // this checkout's HEAD and index
	Common string // objects, references and settings; GitDir unless the checkout is a linked worktree
}

// Linked reports whether the checkout is a linked worktree.
func (r *Repository) Linked() bool { return r.GitDir != r.Common }

// Git returns a Git that is fixed to this repository, whatever has been written in the checkout since.
func (r *Repository) Git() Git {
	return Git{Dir: r.Top, Env: []string{"GIT_DIR=" + r.GitDir, "GIT_COMMON_DIR=" + r.Common, "GIT_WORK_TREE=" + r.Top}}
}

// Find returns the repository around dir, or nil if there is none. A .git that
// points elsewhere counts only if that place points back: a seat could have
// written it to reach another repository.
func Find(ctx context.Context, dir string) (*Repository, error) {
	top := dir
	for !exists(filepath.Join(top, ".git")) {
		if top == filepath.Dir(top) {
			return nil, nil
		}
		top = filepath.Dir(top)
	}
	out, err := Git{Dir: top}.Output(ctx, "rev-parse", "--path-format=absolute", "--git-dir", "--git-common-dir")
	if err != nil {
		return nil, fmt.Errorf("cannot read the repository in %s: %w", top, err)
	}
	gitDir, common, _ := strings.Cut(out, "\n")
	repo := &Repository{Top: top, GitDir: resolve(top, gitDir), Common: resolve(top, common)}
	if !repo.pointsBack(ctx) {
		return nil, fmt.Errorf("%s leads to the repository %s, which does not list this checkout; if you moved it, run `git worktree repair` there",
			filepath.Join(top, ".git"), repo.Common)
	}
	return repo, nil
}

func (r *Repository) pointsBack(ctx context.Context) bool {
	dotGit := filepath.Join(r.Top, ".git")
	if r.Linked() {
		back, err := os.ReadFile(filepath.Join(r.GitDir, "gitdir"))
		return err == nil && filepath.Dir(r.GitDir) == filepath.Join(r.Common, "worktrees") &&
			resolve(r.GitDir, strings.TrimSpace(string(back))) == dotGit
	}
	if r.GitDir == dotGit {
		return true
	}
	back, err := r.Git().Output(ctx, "config", "--local", "core.worktree") // as in a submodule
	return err == nil && resolve(r.GitDir, back) == r.Top
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func resolve(base, path string) string {
	if !filepath.IsAbs(path) {
		path = filepath.Join(base, path)
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}
