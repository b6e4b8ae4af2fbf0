package snapshot

import (
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"example.com/assent/cmd/assent/internal/atomicfile"
)

// The endings of records. The first release would take a partial snapshot for a whole
// one, and offer to remove every other file, so that has an ending which it does not read.
const (
	wholeRecord = ".json"
	partRecord  = ".part"
)

func isRecord(name string) bool {
	return filepath.Ext(name) == wholeRecord || filepath.Ext(name) == partRecord
}

// recordPath is where the record of a saved snapshot lies.
func recordPath(dir, id string) string {
	path := filepath.Join(dir, id)
	if _, err := os.Lstat(path + partRecord); err == nil {
		return path + partRecord
	}
	return path + wholeRecord
}

// Get returns a snapshot as it is recorded now.
func (s *Store) Get(id string) (Snapshot, error) { return readRecord(recordPath(s.dir, id)) }

func (s *Store) writeRecord(snap Snapshot) error {
	data, err := json.Marshal(snap.renamed(escape))
	if err != nil {
		return err
	}
	path := filepath.Join(s.dir, snap.ID+wholeRecord)
	if snap.Part != nil {
		path = filepath.Join(s.dir, snap.ID+partRecord)
	}
	if err := atomicfile.Write(path, data, 0o600); err != nil {
		return err
	}
	_ = os.Chtimes(path, time.Time{}, snap.order()) // else the present time serves
	return nil
}

func readRecord(path string) (snap Snapshot, err error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return snap, err
	}
	if err := json.Unmarshal(data, &snap); err != nil {
		return snap, fmt.Errorf("the snapshot record %s is damaged (%w); delete it to go on", path, err)
	}
	return snap.renamed(unescape), nil
}

// readAll returns the newest first.
func readAll(dirs ...string) ([]Snapshot, error) {
	var all []Snapshot
	for _, dir := range dirs {
		entries, err := os.ReadDir(dir)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			if !isRecord(entry.Name()) {
				continue
			}
			snap, err := readRecord(filepath.Join(dir, entry.Name()))
			if err != nil {
				return nil, err
			}
			all = append(all, snap)
		}
	}
	slices.SortFunc(all, func(a, b Snapshot) int { return b.order().Compare(a.order()) })
	return all, nil
}

func (s Snapshot) order() time.Time {
	if s.Order.IsZero() {
		return s.Time
	}
	return s.Order
}

// orderAt is the Order for a snapshot that is taken now. A record's file has the time of its order, so none is read.
func (s *Store) orderAt(now time.Time) (order time.Time) {
	entries, _ := os.ReadDir(s.dir) // writing the record tells of a fault
	for _, entry := range entries {
		if !isRecord(entry.Name()) {
			continue
		}
		if info, err := entry.Info(); err == nil && info.ModTime().After(now) && !info.ModTime().Before(order) {
			order = info.ModTime().Add(longestTick).UTC()
		}
	}
	return order
}

// renamed returns a copy in which every name of a file has gone through change.
func (s Snapshot) renamed(change func(string) string) Snapshot {
	all := func(names []string) []string {
		names = slices.Clone(names)
		for i := range names {
			names[i] = change(names[i])
		}
		return names
	}
	modes := make(map[string]fs.FileMode, len(s.Modes))
	for name, mode := range s.Modes {
		modes[change(name)] = mode
	}
	s.Folder, s.Modes = change(s.Folder), modes
	s.Ignored, s.Skipped, s.Late, s.OnlyCopies = all(s.Ignored), all(s.Skipped), all(s.Late), all(s.OnlyCopies)
	if s.Part != nil {
		part := *s.Part
		part.Names, part.For = all(part.Names), change(part.For)
		s.Part = &part
	}
	return s
}

// escape keeps JSON from altering a name that is not UTF-8. No real name holds a NUL.
func escape(name string) string {
	if utf8.ValidString(name) {
		return name
	}
	return "\x00" + hex.EncodeToString([]byte(name))
}

func unescape(name string) string {
	if digits, escaped := strings.CutPrefix(name, "\x00"); escaped {
		raw, _ := hex.DecodeString(digits)
		return string(raw)
	}
	return name
}
