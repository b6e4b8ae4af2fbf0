package snapshot

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"example.com/assent/cmd/assent/internal/atomicfile"
	"example.com/assent/cmd/assent/internal/seat/snapshot/objects"
)

// maxInventory bounds the names noted for one ignored folder, since node_modules is such a folder.
const maxInventory = 10_000

func (s *Store) inventoryPath(id string) string { return filepath.Join(s.dir, id+".ignored.gz") }

// writeInventory notes the names in ignored folders, so that a preview can say which have left them.
func (s *Store) writeInventory(snap Snapshot) error {
	if len(snap.Ignored) == 0 {
		return nil
	}
	var packed bytes.Buffer
	names := gzip.NewWriter(&packed)
	for _, ignored := range snap.Ignored {
		count := 0
		_ = filepath.WalkDir(filepath.Join(s.folder.path, ignored), func(full string, entry fs.DirEntry, unreadable error) error {
			if count++; count > maxInventory || full == s.folder.state {
				return fs.SkipAll
			}
			if unreadable == nil && !entry.IsDir() {
				_, _ = io.WriteString(names, strings.TrimPrefix(full, s.folder.path+"/")+"\x00")
			}
			return nil
		})
	}
	return errors.Join(names.Close(), atomicfile.Write(s.inventoryPath(snap.ID), packed.Bytes(), 0o600))
}

// inventory is empty if none was written.
func (s *Store) inventory(id string) []string {
	packed, _ := os.ReadFile(s.inventoryPath(id))
	reader, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil
	}
	names, _ := io.ReadAll(reader)
	return strings.FieldsFunc(string(names), func(r rune) bool { return r == 0 })
}

// gone names what existed without being saved and is missing now, and the last parts of the missing files' names.
func (s *Store) gone(snap Snapshot, saved listing) (gone []string, bases map[string]bool) {
	names := slices.Concat(snap.Skipped, snap.Ignored, s.inventory(snap.ID))
	slices.Sort(names)
	bases = map[string]bool{}
	for _, name := range names {
		if _, err := os.Lstat(filepath.Join(s.folder.path, name)); saved.has(name) || !errors.Is(err, fs.ErrNotExist) {
			continue
		}
		bases[path.Base(name)] = true
		if len(gone) == 0 || !covers(gone[len(gone)-1], name) {
			gone = append(gone, name)
		}
	}
	return gone, bases
}

// overwritten names the single files that the snapshot left out, and that were written since. Ignored folders are not searched.
func (w workFolder) overwritten(snap Snapshot, saved listing) []string {
	return slices.DeleteFunc(slices.Concat(snap.Skipped, snap.Ignored), func(name string) bool {
		info, err := os.Lstat(filepath.Join(w.path, name))
		return saved.has(name) || err != nil || info.IsDir() || !info.ModTime().After(snap.Time)
	})
}

// onlyCopies names the files about to go whose content the snapshot lacks, though it seems not to be the run's work:
// they are older than the snapshot, or named like an unsaved file that is missing.
func (w workFolder) onlyCopies(changes []Change, target Snapshot, then, now listing, missing map[string]bool) (names []string) {
	saved := make(map[objects.ID]bool, len(then))
	for _, old := range then {
		saved[old.object] = true
	}
	for _, change := range changes {
		full := filepath.Join(w.path, change.Path)
		info, err := os.Lstat(full)
		if current, _ := now.find(change.Path); err != nil || change.Action == Restore || saved[current.object] {
			continue
		}
		made := born(full)
		movedHere := change.Action == Remove && !made.IsZero() && made.Before(target.Time)
		if movedHere || info.ModTime().Before(target.Time) || missing[path.Base(change.Path)] {
			names = append(names, change.Path)
		}
	}
	return names
}
