package snapshot

import (
	"context"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"example.com/assent/cmd/assent/internal/seat/snapshot/objects"
)

// writeTree stores the folders of the sorted files, which are stored already, and returns the name of the top one.
func (s *Store) writeTree(ctx context.Context, files []file) (string, error) {
	folders := map[objects.ID][]byte{}
	top := s.nameFolder(files, 0, folders).String()
	if s.trees[top] = files; top == s.lastTree {
		return top, nil
	}
	missing, err := s.objects.Missing(ctx, slices.Collect(maps.Keys(folders)))
	if err != nil {
		return "", err
	}
	w := s.objects.NewWriter(len(missing), overhead(files))
	defer w.Close()
	for id := range missing {
		if err := w.Add(ctx, s.folder.path, objects.Tree, id, folders[id]); err != nil {
			return "", err
		}
	}
	return top, w.Flush(ctx)
}

// nameFolder adds to folders git's tree for files, whose names share their first skip bytes, and the trees below it.
func (s *Store) nameFolder(files []file, skip int, folders map[objects.ID][]byte) objects.ID {
	var content []byte
	for len(files) > 0 {
		name, _, isFolder := strings.Cut(files[0].name[skip:], "/")
		mode, id, count := "100644 ", files[0].object, 1
		switch {
		case isFolder:
			prefix := files[0].name[:skip+len(name)+1]
			for count < len(files) && strings.HasPrefix(files[count].name, prefix) {
				count++
			}
			mode, id = "40000 ", s.nameFolder(files[:count], len(prefix), folders)
		case files[0].mode == fs.ModeSymlink:
			mode = "120000 "
		case files[0].mode&0o100 != 0:
			mode = "100755 "
		}
		content = append(append(append(append(content, mode...), name...), 0), id...)
		files = files[count:]
	}
	id := s.objects.Name(objects.Tree, content)
	folders[id] = content
	return id
}

// files lists a tree in order. Their permissions are exact only together with a snapshot's Modes.
func (s *Store) files(ctx context.Context, tree string) (listing, error) {
	if files, known := s.trees[tree]; known {
		return files, nil
	}
	lines, err := s.git.List(ctx, "ls-tree", "-r", "-z", tree)
	if err != nil {
		return nil, err
	}
	modes := map[string]fs.FileMode{"100644": 0o644, "100755": 0o755, "120000": fs.ModeSymlink}
	files := make([]file, len(lines))
	for i, line := range lines {
		about, name, _ := strings.Cut(line, "\t")
		mode, id, _ := strings.Cut(about, " blob ")
		files[i] = file{name: name, entry: entry{modes[mode], objects.ParseID(id)}}
	}
	s.trees[tree] = files
	return files, nil
}

// entries lists a snapshot with its exact permissions.
func (s *Store) entries(ctx context.Context, snap Snapshot) (listing, error) {
	files, err := s.files(ctx, snap.Tree)
	entries := slices.Clone(files)
	for i := range entries {
		f := &entries[i]
		mode, unusual := snap.Modes[f.name]
		switch {
		case f.mode == fs.ModeSymlink:
		case unusual:
			f.mode = mode
		case f.mode&0o100 != 0:
			f.mode = 0o755
		default:
			f.mode = 0o644
		}
	}
	return entries, err
}

// overlay returns the files of both. One of newer replaces a file of its name, and a file or folder in its way.
func overlay(older, newer listing) listing {
	all := make(listing, 0, len(older)+len(newer))
	names, folders := map[string]bool{}, map[string]bool{}
	for _, f := range newer {
		names[f.name] = true
		for i := range len(f.name) {
			if f.name[i] == '/' {
				folders[f.name[:i]] = true
			}
		}
	}
	inTheWay := func(name string) bool {
		for i := range len(name) {
			if name[i] == '/' && names[name[:i]] {
				return true
			}
		}
		return folders[name]
	}
	for old, replacement := range pairs(older, newer) {
		if replacement != nil {
			all = append(all, *replacement)
		} else if !inTheWay(old.name) {
			all = append(all, *old)
		}
	}
	return all
}
