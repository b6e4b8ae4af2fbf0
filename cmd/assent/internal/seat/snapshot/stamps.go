package snapshot

import (
	"bytes"
	"os"
	"path/filepath"

	"example.com/assent/cmd/assent/internal/atomicfile"
	"example.com/assent/cmd/assent/internal/seat/snapshot/objects"
)

// stamps say what the files held at the last run, so that only those changed since are read. They can be deleted at any time.
type stamps map[stamp]objects.ID

func (s *Store) stampsPath() string { return filepath.Join(s.dir, "stamps") }

// writeStamps writes a line that names the snapshot, and then each stamp with its object.
func (s *Store) writeStamps(snap Snapshot) {
	data := []byte(snap.ID + " " + snap.Tree + "\n")
	for _, f := range s.trees[snap.Tree] {
		if f.stamp != (stamp{}) {
			data = append(append(data, f.stamp[:]...), f.object...)
		}
	}
	_ = os.Remove(filepath.Join(s.git.Dir, "index")) // which did this job in released stores, and keeps objects from being pruned
	if s.objects.CheckRoom(s.dir, len(data)) == nil {
		_ = atomicfile.Write(s.stampsPath(), data, 0o600)
	}
}

// readStamps returns none if their snapshot is gone, since nothing else keeps their objects.
func (s *Store) readStamps() stamps {
	data, _ := os.ReadFile(s.stampsPath())
	line, data, _ := bytes.Cut(data, []byte("\n"))
	id, tree, _ := bytes.Cut(line, []byte(" "))
	size := len(stamp{}) + s.objects.IDSize()
	if snap, err := s.Get(string(id)); err != nil || snap.Tree != string(tree) || len(data)%size != 0 {
		return nil
	}
	s.lastTree = string(tree)
	known, text := make(stamps, len(data)/size), objects.ID(data)
	for at := 0; at < len(data); at += size {
		known[stamp(data[at:])] = text[at+len(stamp{}) : at+size]
	}
	return known
}
