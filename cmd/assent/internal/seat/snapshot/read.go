package snapshot

import (
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"example.com/assent/cmd/assent/internal/gitcmd"
)

// read stores the folder's files as a tree: those that git would not ignore, and those named in also.
func (s *Store) read(ctx context.Context, also []string) (Snapshot, error) {
	snap := Snapshot{Folder: s.folder, Identity: Identify(s.folder), Modes: map[string]fs.FileMode{}}
	if err := s.checkPath(); err != nil {
		return snap, err
	}
	names, err := s.list(ctx, "", &snap)
	if err != nil {
		return snap, err
	}
	names = slices.Concat(names, also)
	slices.Sort(names)
	folders := map[string]bool{".": true}
	names = slices.DeleteFunc(slices.Compact(names), func(name string) bool {
		return !s.isRealFolder(path.Dir(name), folders) || !admit(s.folder, name, &snap)
	})
	snap.Commit, _ = gitcmd.Git{Dir: s.folder}.Output(ctx, "rev-parse", "--verify", "--quiet", "HEAD") // none outside git
	snap.Branch, _ = gitcmd.Git{Dir: s.folder}.Output(ctx, "symbolic-ref", "--quiet", "--short", "HEAD")
	snap.Tree, err = s.writeTree(ctx, names)
	return snap, err
}

// list names the files under prefix. Git stops at a repository inside the folder, so list goes into it.
func (s *Store) list(ctx context.Context, prefix string, snap *Snapshot) ([]string, error) {
	dir := filepath.Join(s.folder, prefix)
	theirs := gitcmd.Git{Dir: dir}
	// Without an index, every file counts as "other".
	ours := s.git.With("GIT_WORK_TREE="+dir, "GIT_INDEX_FILE="+filepath.Join(s.dir, "no-index"))
	ours.Dir, ours.Lock = dir, nil                               // it writes nothing, and may hang on a named pipe
	found, err := theirs.List(ctx, "ls-files", "-z", "--cached") // tracked files count even if they match an ignore rule
	lister := ours
	if err == nil && s.isRepository(ctx, theirs) {
		lister = theirs // which knows the ignore rules above this folder, and the owner's
	} else {
		found = nil
	}
	others, unreadable, err := listOthers(ctx, lister)
	if err != nil {
		return nil, err
	}
	for _, name := range unreadable {
		snap.Skipped = append(snap.Skipped, prefix+name)
	}
	ignored, err := lister.List(ctx, "ls-files", "-z", "--others", "--exclude-standard", "--ignored", "--directory")
	if err != nil {
		return nil, err
	}
	slices.Sort(ignored)
	for i, name := range ignored {
		// Git also names a folder that no rule ignores, if all in it is ignored; it then names that too.
		if i+1 == len(ignored) || !covers(name, ignored[i+1]) {
			snap.Ignored = append(snap.Ignored, prefix+name)
		}
	}
	var names []string
	for _, name := range slices.Concat(found, others) {
		name = prefix + strings.TrimSuffix(name, "/")
		if !isPlain(name) {
			continue
		}
		if info, err := os.Lstat(filepath.Join(s.folder, name)); err != nil || !info.IsDir() {
			names = append(names, name)
			continue
		}
		inner, err := s.list(ctx, name+"/", snap)
		if err != nil {
			return nil, err
		}
		names = append(names, inner...)
	}
	return names, nil
}

// listOthers names the untracked files, and the folders that git passes over with only a warning.
func listOthers(ctx context.Context, git gitcmd.Git) (files, unreadable []string, err error) {
	git.Warnings = new(strings.Builder)
	if files, err = git.List(ctx, "ls-files", "-z", "--others", "--exclude-standard"); err != nil {
		return nil, nil, err
	}
	for line := range strings.Lines(git.Warnings.String()) {
		if rest, ok := strings.CutPrefix(line, "warning: could not open directory '"); ok {
			name, _, _ := strings.Cut(rest, "': ")
			unreadable = append(unreadable, name)
		}
	}
	if unreadable == nil {
		return files, nil, nil
	}
	above, err := git.Output(ctx, "rev-parse", "--show-prefix") // warnings name paths from the repository's top
	for i := range unreadable {
		unreadable[i] = strings.TrimPrefix(unreadable[i], above)
	}
	return files, unreadable, err
}

// covers reports whether listed is name, or a folder (with a final slash) that holds it.
func covers(listed, name string) bool {
	return name == listed || strings.HasSuffix(listed, "/") && strings.HasPrefix(name, listed)
}

// isRepository reports whether git takes this folder for part of a checkout that does not ignore it.
func (s *Store) isRepository(ctx context.Context, git gitcmd.Git) bool {
	top, err := git.Output(ctx, "rev-parse", "--show-toplevel")
	if err != nil || top == git.Dir {
		return err == nil
	}
	_, notIgnored := git.Output(ctx, "check-ignore", "--quiet", "--no-index", ".")
	return strings.HasPrefix(git.Dir, top+"/") && notIgnored != nil
}

// isPlain reports whether name stays in the folder and out of any repository's own files.
func isPlain(name string) bool {
	isGit := func(part string) bool { return strings.EqualFold(part, ".git") }
	return filepath.IsLocal(name) && name == path.Clean(name) && name != "." && !slices.ContainsFunc(strings.Split(name, "/"), isGit)
}

// isRealFolder reports whether name is a folder that is reached through no link, and is not Assent's.
func (s *Store) isRealFolder(name string, known map[string]bool) bool {
	if _, ok := known[name]; !ok {
		full := filepath.Join(s.folder, name)
		info, err := os.Lstat(full)
		known[name] = err == nil && info.IsDir() && full != s.state && s.isRealFolder(path.Dir(name), known)
	}
	return known[name]
}

// admit reports whether a file can be saved, and notes what git would not.
func admit(dir, name string, snap *Snapshot) bool {
	full := filepath.Join(dir, name)
	info, err := os.Lstat(full)
	switch {
	case err != nil:
		return false
	case !info.Mode().IsRegular():
		return info.Mode()&fs.ModeSymlink != 0
	case info.Size() > MaxFileSize || unix.Access(full, unix.R_OK) != nil:
		snap.Skipped = append(snap.Skipped, name)
		return false
	}
	if mode := info.Mode().Perm(); mode != 0o644 && mode != 0o755 {
		snap.Modes[name] = mode
	}
	return true
}

// gitIn is the store's git, at work on the files in dir.
func (s *Store) gitIn(dir string) gitcmd.Git {
	// With these protections git would pass over names such as git~1 without a word.
	git := s.git.With("GIT_WORK_TREE="+dir, "GIT_CONFIG_PARAMETERS='core.protectNTFS=false' 'core.protectHFS=false'")
	git.Dir = dir
	return git
}

// writeTree brings the store's index up to date, which hashes only what has changed. names is sorted.
func (s *Store) writeTree(ctx context.Context, names []string) (string, error) {
	git := s.gitIn(s.folder)
	known, err := git.List(ctx, "ls-files", "-z")
	if err != nil {
		return "", err
	}
	gone := slices.DeleteFunc(slices.Clone(known), func(name string) bool { return has(names, name) })
	if _, err := git.Feed(ctx, strings.Join(gone, "\x00"), "update-index", "--force-remove", "-z", "--stdin"); err != nil {
		return "", err
	}
	touched, err := git.List(ctx, "diff-files", "--name-only", "-z")
	if err != nil {
		return "", err
	}
	changed := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return has(known, name) && !has(touched, name) })
	if err := s.store(ctx, git, names, changed); err != nil {
		return "", err
	}
	return git.Output(ctx, "write-tree")
}

// store adds those of the named files that have changed to git's index, as long as the disk has room.
func (s *Store) store(ctx context.Context, git gitcmd.Git, names, changed []string) error {
	for spare := overhead(names, changed); len(changed) > 0; {
		count, err := s.fitting(changed, spare)
		if err != nil {
			return err
		}
		if _, err := git.Feed(ctx, strings.Join(changed[:count], "\x00"), "update-index", "--add", "--remove", "--replace", "-z", "--stdin"); err != nil {
			return err
		}
		changed = changed[count:]
	}
	return nil
}

func has(sorted []string, name string) bool {
	_, found := slices.BinarySearch(sorted, name)
	return found
}
