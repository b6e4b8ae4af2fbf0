package project

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// A folder keeps its inode number when it, or a folder above it, is renamed. So a
// marker has a copy named MARKER.INODE for each folder that has stood at the project's
// path, and the list of names tells whether a folder was once agreed. A marker without
// a copy is read for its number.

// MovedError says that a folder belongs to a project that was agreed under another path.
type MovedError struct {
	Was string
	// Replaced says that another folder stands at that path now.
	Replaced bool
}

func (e *MovedError) Error() string {
	return "this project was agreed as " + e.Was + ", and has been moved"
}

// Next says how the owner ends the refusal.
func (e *MovedError) Next() string {
	if e.Replaced {
		return "Run `assent agree` in the moved folder."
	}
	return "Run `assent agree` in the moved folder, and `git worktree repair` if it has worktrees; or run `assent release` with the old path."
}

// AgreedOrMoved is Agreed, but fails with a *MovedError in a project that has been
// moved, whatever files it holds now. Renaming a folder is no release.
func AgreedOrMoved(home, dir string, confirm Confirm) (Project, error) {
	marks, err := readMarkers(home)
	if err != nil {
		return Project{}, err
	}
	if len(marks) == 0 {
		return Project{}, ErrNone
	}
	if dir, err = Resolve(dir); err != nil {
		return Project{}, err
	}
	byInode := marks.byInode(home)
	var shared Project
	for _, p := range candidates(dir) {
		// Only the project of a worktree's repository, which may lie anywhere, comes before a shared team.
		if shared.Shared && holds(p.Folder, shared.Folder) {
			continue
		}
		agreed, err := marks.agreed(home, p.Folder, confirm)
		inode := inodeOf(p.Folder)
		switch {
		case err != nil:
			return p, err
		case agreed && inode == "" && !holds(p.Folder, dir):
			return p, &MovedError{Was: p.Folder} // dir is a worktree that was left behind
		case agreed && marks.shared(p.Folder):
			shared = below(p.Folder, dir)
			continue
		case agreed:
			return p, nil
		}
		for _, name := range byInode[inode] {
			if moved := movedTo(p.Folder, filepath.Join(markerDir(home), name)); moved != nil {
				return p, moved
			}
		}
	}
	if shared.Shared {
		return shared, nil
	}
	return Project{}, ErrNone
}

// byInode lists the files that record each inode number, for the projects that are agreed.
func (m markers) byInode(home string) map[string][]string {
	agreed, copied, files := map[string]bool{}, map[string]bool{}, map[string][]string{}
	for _, name := range m {
		agreed[name] = !strings.Contains(name, ".")
	}
	for _, name := range m {
		if marker, inode, ok := strings.Cut(name, "."); ok && agreed[marker] && "."+inode != askedSuffix && "."+inode != sharedSuffix {
			files[inode], copied[marker] = append(files[inode], name), true
		}
	}
	for _, name := range m {
		if agreed[name] && !copied[name] {
			if r, err := readRecord(filepath.Join(markerDir(home), name)); err == nil && r.inode != "" {
				files[r.inode] = append(files[r.inode], name)
			}
		}
	}
	return files
}

// movedTo decides whether folder, which has the inode number in the file, is the recorded one.
func movedTo(folder, file string) *MovedError {
	r, _ := readRecord(file) // one that is gone or half-written names no folder
	if r.folder == "" {
		return nil
	}
	was, gone := os.Stat(r.folder)
	is, _ := os.Stat(folder)
	moved := &MovedError{Was: r.folder, Replaced: gone == nil && !os.SameFile(was, is)}
	if _, err := os.Lstat(filepath.Join(folder, TeamFile)); err == nil && !moved.Replaced {
		return moved
	}
	// Numbers repeat across file systems, and a deleted folder's number goes to a new one.
	if deviceOf(r.folder) != deviceOf(folder) || born(folder).After(r.written) || holds(folder, r.folder) {
		return nil
	}
	return moved
}

// Remember notes which folder stands at an agreed project's path now. That may be a
// fresh clone, which must be known too when it is moved.
func Remember(home, folder string) error {
	marker, inode := markerPath(home, folder), inodeOf(folder)
	if info, err := os.Stat(marker + "." + inode); inode == "" || err == nil && !born(folder).After(info.ModTime()) {
		return nil
	}
	r, err := readRecord(marker)
	if err != nil {
		return err
	}
	if earlier := marker + "." + r.inode; r.inode != inode && r.folder == folder && inodeOf(earlier) == "" {
		err = errors.Join(writeMarker(earlier, folder), os.Chtimes(earlier, r.written, r.written))
	}
	return errors.Join(err, writeMarker(marker+"."+inode, folder))
}

// A record is what a marker, or a copy of it, says.
type record struct {
	inode, folder string
	written       time.Time
}

func readRecord(file string) (record, error) {
	info, err := os.Stat(file)
	if err != nil {
		return record{}, err
	}
	data, err := os.ReadFile(file)
	inode, folder, _ := strings.Cut(strings.TrimSuffix(string(data), "\n"), " ")
	return record{inode, folder, info.ModTime()}, err
}

func holds(folder, path string) bool { return slices.Contains(upwards(path), folder) }

func inodeOf(path string) string {
	var stat syscall.Stat_t
	if syscall.Stat(path, &stat) != nil {
		return ""
	}
	return strconv.FormatUint(stat.Ino, 10)
}

// deviceOf names the file system on which path lies, or would lie.
func deviceOf(path string) any {
	var stat syscall.Stat_t
	for _, folder := range upwards(path) {
		if syscall.Stat(folder, &stat) == nil {
			break
		}
	}
	return stat.Dev
}
