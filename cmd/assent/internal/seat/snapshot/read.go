package snapshot

import (
	"context"
	"errors"
	"io"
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
func (s *Store) read(ctx context.Context, also listing) (Snapshot, error) {
	snap := Snapshot{Folder: s.folder.path, Identity: Identify(s.folder.path), Modes: map[string]fs.FileMode{}}
	if err := s.folder.checkPath(); err != nil {
		return snap, err
	}
	files, err := s.list(ctx, "", &snap)
	if err != nil {
		return snap, err
	}
	files = sortFiles(files)
	var unlisted []string
	for f, listed := range pairs(also, files) {
		if listed == nil {
			unlisted = append(unlisted, f.name)
		}
	}
	snap.Commit, snap.Branch = head(ctx, gitcmd.Git{Dir: s.folder.path})
	snap.Tree, err = s.saveTree(ctx, append(files, lookAll(s.folder.path, unlisted)...), s.readStamps(), &snap)
	return snap, err
}

// head returns what is checked out. Either may be empty, as both are outside git.
func head(ctx context.Context, git gitcmd.Git) (commit, branch string) {
	both, err := git.Output(ctx, "rev-parse", "HEAD", "--symbolic-full-name", "HEAD", "--")
	if lines := strings.Split(both, "\n"); err == nil && len(lines) == 3 {
		if branch, attached := strings.CutPrefix(lines[1], "refs/heads/"); attached {
			return lines[0], branch
		}
	}
	commit, _ = git.Output(ctx, "rev-parse", "--verify", "--quiet", "HEAD")
	branch, _ = git.Output(ctx, "symbolic-ref", "--quiet", "--short", "HEAD")
	return commit, branch
}

// saveTree stores those of the folder's files that are reached through no link.
func (s *Store) saveTree(ctx context.Context, files []file, known stamps, snap *Snapshot) (string, error) {
	folders := map[string]bool{".": true}
	files = slices.DeleteFunc(sortFiles(files), func(f file) bool { return !s.folder.isRealFolder(path.Dir(f.name), folders) })
	files, err := s.save(ctx, s.folder.path, files, known, snap)
	if err != nil {
		return "", err
	}
	return s.writeTree(ctx, files)
}

// list names the files under prefix. Git stops at a repository inside the folder, so list goes into it.
func (s *Store) list(ctx context.Context, prefix string, snap *Snapshot) ([]file, error) {
	dir := filepath.Join(s.folder.path, prefix)
	theirs := gitcmd.Git{Dir: dir}
	// Without an index, every file counts as "other".
	ours := s.git.With("GIT_WORK_TREE="+dir, "GIT_INDEX_FILE="+filepath.Join(s.dir, "no-index"))
	ours.Dir, ours.Lock = dir, nil                               // it writes nothing, and may hang on a named pipe
	found, err := theirs.List(ctx, "ls-files", "-z", "--cached") // tracked files count even if they match an ignore rule
	lister := ours
	// Git lists nothing in a folder that its index takes for a submodule, and that has no repository of its own.
	if err == nil && !slices.Contains(found, "./") && isRepository(ctx, theirs) {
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
		if (i+1 == len(ignored) || !covers(name, ignored[i+1])) && !isBare(filepath.Join(dir, name)) {
			snap.Ignored = append(snap.Ignored, prefix+name)
		}
	}
	files := make([]file, 0, len(found)+len(others))
	in := cursor{top: s.folder.path}
	defer in.close()
	for _, name := range slices.Concat(found, others) {
		name = prefix + strings.TrimSuffix(name, "/")
		if !isPlain(name) {
			continue
		}
		if f, exists := in.look(name); !exists {
			continue
		} else if !f.mode.IsDir() {
			files = append(files, f)
			continue
		}
		inner, err := s.list(ctx, name+"/", snap)
		if err != nil {
			return nil, err
		}
		files = append(files, inner...)
	}
	return files, nil
}

// isBare reports whether path is a folder with nothing but folders in it, such as a sandbox's placeholder.
func isBare(path string) bool {
	dir, err := os.OpenFile(path, os.O_RDONLY|unix.O_DIRECTORY|unix.O_NOFOLLOW, 0)
	if err != nil {
		return false
	}
	defer dir.Close()
	for {
		next, err := dir.ReadDir(1)
		if err != nil || !isBare(filepath.Join(path, next[0].Name())) {
			return errors.Is(err, io.EOF)
		}
	}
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
func isRepository(ctx context.Context, git gitcmd.Git) bool {
	top, err := git.Output(ctx, "rev-parse", "--show-toplevel")
	if err != nil || top == git.Dir {
		return err == nil
	}
	_, notIgnored := git.Output(ctx, "check-ignore", "--quiet", "--no-index", ".")
	return strings.HasPrefix(git.Dir, top+"/") && notIgnored != nil
}

// isPlain reports whether name stays in the folder and out of any repository's own files.
func isPlain(name string) bool {
	for part := range strings.SplitSeq(name, "/") {
		if part == "" || part == "." || part == ".." || strings.EqualFold(part, ".git") {
			return false
		}
	}
	return true
}

// isRealFolder reports whether name is a folder that is reached through no link, and is not Assent's.
func (w workFolder) isRealFolder(name string, known map[string]bool) bool {
	if _, ok := known[name]; !ok {
		full := filepath.Join(w.path, name)
		info, err := os.Lstat(full)
		known[name] = err == nil && info.IsDir() && full != w.state && w.isRealFolder(path.Dir(name), known)
	}
	return known[name]
}
