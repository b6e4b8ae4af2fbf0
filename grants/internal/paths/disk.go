// Package paths resolves file names and matches them against path patterns.
package paths

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"
	"syscall"
)

const (
	maxLinks   = 40
	maxPattern = 4096
	// maxMatches bounds how many files one wildcard may stand for.
	maxMatches = 1000
)

// AnyDepth, as a part of a wildcard, stands for any number of folders, as ** does in zsh.
// No command line can spell it.
const AnyDepth = "\x00"

// Disk answers questions about absolute paths from a file system rooted at "/".
type Disk struct {
	files fs.FS
	modes map[string]fs.FileMode
}

// NewDisk returns a Disk that looks at each name once.
func NewDisk(files fs.FS) *Disk {
	return &Disk{files: files, modes: map[string]fs.FileMode{"/": fs.ModeDir}}
}

// Resolve follows links and ".." as the kernel would. The end of the path need
// not exist, so a dangling link resolves to the file that a write would create.
func (d *Disk) Resolve(name string) (real string, isDir, ok bool) {
	real = "/"
	// Only real paths are remembered as folders, so the walk can start at the nearest.
	for end := len(name); end > 0; end = strings.LastIndexByte(name[:end], '/') {
		if d.modes[name[:end]].IsDir() {
			real, name = name[:end], name[end:]
			break
		}
	}
	name = strings.TrimPrefix(name, "/")
	for links := 0; name != ""; {
		var part string
		part, name, _ = strings.Cut(name, "/")
		next := path.Join(real, part)
		mode, err := d.mode(next)
		if err != nil {
			return "", false, false
		}
		if mode&fs.ModeSymlink == 0 {
			real = next
			continue
		}
		target, err := fs.ReadLink(d.files, next[1:])
		if links++; err != nil || links > maxLinks {
			return "", false, false
		}
		if path.IsAbs(target) {
			real = "/"
		}
		name = target + "/" + name
	}
	return real, d.modes[real].IsDir(), true
}

// mode reports a name that is not there, or that the caller could not open
// either, as a plain file.
func (d *Disk) mode(name string) (fs.FileMode, error) {
	if mode, ok := d.modes[name]; ok {
		return mode, nil
	}
	if !d.modes[path.Dir(name)].IsDir() {
		return 0, nil
	}
	info, err := fs.Lstat(d.files, name[1:])
	switch {
	case err == nil:
		d.modes[name] = info.Mode()
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, fs.ErrPermission), errors.Is(err, syscall.ENAMETOOLONG):
		d.modes[name] = 0
	default:
		return 0, err
	}
	return d.modes[name], nil
}

// LinksIn names the links among the first so many entries of a real folder.
func (d *Disk) LinksIn(folder string, most int) (links []string) {
	file, err := d.files.Open(fsName(folder))
	if err != nil {
		return nil
	}
	defer file.Close()
	if dir, ok := file.(fs.ReadDirFile); ok {
		entries, _ := dir.ReadDir(most)
		for _, entry := range entries {
			if entry.Type()&fs.ModeSymlink != 0 {
				links = append(links, entry.Name())
			}
		}
	}
	return links
}

// Glob expands a shell wildcard from dir. Matches are spelt as the shell would
// spell them, and a wildcard does not match a leading dot.
func (d *Disk) Glob(dir, pattern string) (matches []string, ok bool) {
	if strings.Contains(pattern, "[:") || len(pattern) > maxPattern {
		return nil, false
	}
	matches = []string{""}
	parts := strings.Split(strings.ReplaceAll(pattern, "[!", "[^"), "/")
	for i, part := range parts {
		var next []string
		for _, prefix := range matches {
			if i > 0 && parts[i-1] != AnyDepth {
				prefix += "/"
			}
			if part == AnyDepth {
				next = d.appendFolders(next, dir, prefix)
			} else {
				next = append(next, d.matchesIn(dir, prefix, part)...)
			}
			if len(next) > maxMatches {
				return nil, false
			}
		}
		matches = next
	}
	if slices.Contains(parts, AnyDepth) {
		slices.Sort(matches)
	}
	return slices.DeleteFunc(matches, func(match string) bool { return match == "" }), true
}

// appendFolders adds prefix and the folders below it, but no hidden one and none behind a link.
func (d *Disk) appendFolders(found []string, dir, prefix string) []string {
	found = append(found, prefix)
	folder, isDir, _ := d.Resolve(Join(dir, prefix))
	if !isDir {
		return found
	}
	entries, _ := fs.ReadDir(d.files, fsName(folder))
	for _, entry := range entries {
		if entry.IsDir() && entry.Name()[0] != '.' && len(found) <= maxMatches {
			found = d.appendFolders(found, dir, prefix+entry.Name()+"/")
		}
	}
	return found
}

func (d *Disk) matchesIn(dir, prefix, part string) (matches []string) {
	folder, isDir, _ := d.Resolve(Join(dir, prefix))
	if !isDir {
		return nil
	}
	if !HasWildcard(part) {
		name := Unescape(part)
		if _, err := fs.Lstat(d.files, fsName(path.Join(folder, name))); err != nil && prefix != "" {
			return nil
		}
		return []string{prefix + name}
	}
	entries, _ := fs.ReadDir(d.files, fsName(folder)) // the shell, too, finds nothing in what it cannot list
	for _, entry := range entries {
		hidden := entry.Name()[0] == '.' && !strings.HasPrefix(Unescape(part), ".")
		if ok, _ := path.Match(part, entry.Name()); ok && !hidden {
			matches = append(matches, prefix+entry.Name())
		}
	}
	return matches
}

func fsName(name string) string {
	if name == "/" {
		return "."
	}
	return name[1:]
}
