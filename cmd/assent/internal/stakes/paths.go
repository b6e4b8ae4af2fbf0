package stakes

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"example.com/assent/cmd/assent/internal/seat/contain/pathrules"
	"example.com/assent/grants"
)

// absent takes a file that is not there for one that holds nothing.
func absent(err error) error {
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil
	}
	return err
}

func (f *search) paths(ctx context.Context) error {
	names := f.Args
	if f.Archive != "" {
		names = unpacked(ctx, f.Archive, names)
	}
	for _, name := range names {
		// Without a final slash, what is removed is the link itself.
		folder, last := filepath.Split(name)
		folder, err := filepath.EvalSymlinks(folder)
		if err == nil {
			name = filepath.Join(folder, last)
			err = f.path(ctx, name, f.Archive == "")
		}
		if err != nil && f.Dir != "" && slices.ContainsFunc(f.place.Worktrees, func(tree string) bool { return strings.Contains(tree, "/"+last) }) {
			return errors.New("the worktree is not named by its path")
		}
		if absent(err) != nil {
			return err
		}
	}
	return nil
}

// path adds what lies at or below a path that has no link in it. named is set if the command spells it.
func (f *search) path(ctx context.Context, name string, named bool) error {
	info, err := os.Lstat(name)
	if err != nil || !info.IsDir() && !info.Mode().IsRegular() {
		return err
	}
	named = named && !info.IsDir()
	top := topOf(name)
	if top == "" {
		return f.walk(ctx, name, name, grants.StakeUntracked, named)
	}
	rel, _ := filepath.Rel(top, name)
	if named && (f.Kind == grants.LookWrite || f.Kind == grants.LookEdit) && surelyStaged(top, rel, info) {
		return nil
	}
	if pathrules.Within(filepath.Join(top, ".git"), name) {
		return f.walk(ctx, name, name, grants.StakeUntracked, false)
	}
	return f.inCheckout(ctx, name, top, name, named)
}

// inCheckout adds what git could not bring back at or below name. start is the path that the look is about.
func (f *search) inCheckout(ctx context.Context, start, top, name string, named bool) error {
	repository, err := f.repository(ctx, top)
	if err != nil {
		return err
	}
	covered := false
	for entry, state := range repository.states {
		full := filepath.Join(top, entry)
		if pathrules.Within(full, name) {
			full, covered = name, true
		}
		switch {
		case !pathrules.Within(name, full), state == grants.StakeIgnored && f.rebuilt(repository, entry), slices.Contains(repository.nested, entry):
		default:
			if err := f.walk(ctx, start, full, state, named); err != nil {
				return err
			}
		}
	}
	f.inGit = f.inGit || !covered && len(f.Only) == 0
	for _, entry := range repository.nested {
		if full := filepath.Join(top, entry); pathrules.Within(name, full) && topOf(full) == full {
			if err := f.inCheckout(ctx, start, full, full, false); err != nil {
				return err
			}
		}
	}
	if history := filepath.Join(top, ".git"); name == top && isFolder(history) && f.reaches(start, history) {
		f.commits = append(f.commits, fmt.Sprintf("the whole repository in %s, with its history", top))
	}
	return nil
}

// walk adds the files at or below name, which are all in one state.
func (f *search) walk(ctx context.Context, start, name, state string, named bool) error {
	inGit := topOf(name) != ""
	return filepath.WalkDir(name, func(full string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || ctx.Err() != nil:
			return errors.Join(absent(err), ctx.Err())
		case !inGit && f.rebuiltOutsideGit(full):
		case entry.IsDir() && topOf(full) == full && full != start:
			if err := f.inCheckout(ctx, start, full, full, false); err != nil {
				return err
			}
		case entry.IsDir():
			return nil
		case f.reaches(start, full):
			return f.add(full, state, named)
		}
		if entry.IsDir() {
			return fs.SkipDir
		}
		return nil
	})
}

// reaches reports whether the look, which starts at one path, takes in a file there or below.
func (f *search) reaches(start, name string) bool {
	rel, _ := filepath.Rel(start, name)
	switch {
	case len(f.Only) == 0, f.Kind == grants.LookClean:
		return true
	case f.Kind == grants.LookRemove, f.Kind == grants.LookEdit:
		return hasPart(filepath.Join(filepath.Base(start), rel), f.Only)
	}
	return rel == "." || slices.ContainsFunc(f.Only, func(source string) bool {
		_, err := os.Lstat(filepath.Join(source, rel))
		_, errAsFile := os.Lstat(filepath.Join(filepath.Dir(source), rel))
		return err == nil || errAsFile == nil && rel == filepath.Base(source)
	})
}

// rebuilt reports whether an ignored entry has a build's name, or lies in a folder that has one and holds no sources.
func (f *search) rebuilt(r *repository, entry string) bool {
	for name := entry; name != "." && (name == entry || !r.sources[name]); name = filepath.Dir(name) {
		if hasPart(filepath.Base(name), f.Rebuilt) {
			return true
		}
	}
	return false
}

// rebuiltOutsideGit goes by names alone in a project that is no repository, since nothing is ignored there.
func (f *search) rebuiltOutsideGit(name string) bool {
	rel, err := filepath.Rel(f.place.Root, name)
	return err == nil && filepath.IsLocal(rel) && hasPart(rel, f.Rebuilt)
}

func hasPart(rel string, patterns []string) bool {
	return slices.ContainsFunc(strings.Split(rel, "/"), func(part string) bool {
		return slices.ContainsFunc(patterns, func(pattern string) bool {
			matches, _ := filepath.Match(pattern, part)
			return matches
		})
	})
}

func isFolder(name string) bool {
	info, err := os.Lstat(name)
	return err == nil && info.IsDir()
}
