package aside

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// An entry is what git's index has on one file.
type entry struct {
	content                   string // its mode and object
	marked, unmerged, differs bool
}

// An index has entries by name.
type index map[string]entry

// read also compares the files with their entries, which may run a filter, and so is for the sandbox alone.
func (f Files) read(ctx context.Context) (index, error) {
	return f.list(ctx, slices.Concat([]string{"--modified", "--"}, f.Names)...)
}

func (f Files) readNames(ctx context.Context) (index, error) {
	return f.list(ctx, slices.Concat([]string{"--"}, f.Names)...)
}

func (f Files) list(ctx context.Context, args ...string) (index, error) {
	lines, err := f.Repository.Git().With("GIT_LITERAL_PATHSPECS=1").List(ctx, append([]string{"ls-files", "-z", "-t", "--stage"}, args...)...)
	entries := index{}
	for _, line := range lines {
		about, name, _ := strings.Cut(line, "\t")
		if fields := strings.Fields(about); len(fields) == 4 {
			e, tag := entries[name], fields[0]
			entries[name] = entry{fields[1] + " " + fields[2], e.marked || tag == "S", e.unmerged || tag == "M", e.differs || tag == "C"}
		}
	}
	return entries, err
}

func (in index) where(chosen func(name string, e entry) bool) (names []string) {
	for name, e := range in {
		if chosen(name, e) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

func (in index) markedBeside(others []string) []string {
	return in.where(func(name string, e entry) bool { return e.marked && !slices.Contains(others, name) })
}

func (in index) contents() map[string]string {
	contents := make(map[string]string, len(in))
	for name, e := range in {
		contents[name] = e.content
	}
	return contents
}

// hasTheFileOf reports whether the index and the work folder are known to agree on a name.
func (in index) hasTheFileOf(name, top string) bool {
	if e, tracked := in[name]; tracked {
		return !e.marked && !e.differs
	}
	_, err := os.Lstat(filepath.Join(top, name))
	return err != nil
}
