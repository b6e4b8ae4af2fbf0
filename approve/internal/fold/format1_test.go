package fold

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/diff"
	"example.com/assent/approve/internal/strict"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// The ledgers in testdata/format1 were written once, by the first version of the
// formats. Every later version must replay them, and find that the same things hold.
func TestFormat1LedgersReplayToTheSameState(t *testing.T) {
	var got strings.Builder
	var kinds []string
	for _, file := range must(filepath.Glob("testdata/format1/*.jsonl.gz")) {
		s, _ := New()
		for line := range bytes.Lines(must(io.ReadAll(must(gzip.NewReader(bytes.NewReader(must(os.ReadFile(file)))))))) {
			kind, err := s.replay(line)
			if err != nil {
				t.Fatalf("%s, entry %d: %v", file, s.head.Size, err)
			}
			kinds = append(kinds, kind)
		}
		fmt.Fprintf(&got, "%s\n  %s\n", filepath.Base(file), strings.Join(s.whatHolds(), "\n  "))
	}
	if want := string(must(os.ReadFile("testdata/format1/holds.txt"))); got.String() != want {
		t.Error(diff.Unified(want, got.String()))
	}
	for _, table := range kindTables() {
		for _, kind := range table {
			if !slices.Contains(kinds, kind.name) {
				t.Errorf("no stored ledger has a %q statement; add one that has", kind.name)
			}
		}
	}
}

func (s *State) replay(line []byte) (kind string, err error) {
	var raw approve.Entry
	if err := strict.Unmarshal(line, &raw); err != nil {
		return "", err
	}
	e, err := Verify(s.authority, raw)
	if err != nil {
		return "", err
	}
	pending, err := Writer{s}.Prepare(e)
	if err == nil {
		pending.Commit()
	}
	return e.Kind, err
}

// whatHolds describes the state at the time of its last entry.
func (s *State) whatHolds() []string {
	a, now := s.authority, s.eras.Real(s.time)
	lines := []string{fmt.Sprintf("epoch %d, size %d, root %s: %d people, %d keys, %d machines, %d rules",
		s.head.Epoch, s.head.Size, s.head.Root.Short(), len(a.People()), len(a.Keys()), len(a.Machines()), len(a.Rules()))}
	for _, g := range s.Newest(func(*Grant) bool { return true }) {
		standing := "in force"
		if _, err := s.InForce(g.Subjects[0], now); err != nil {
			standing = string(err.(*approve.Refusal).Reason) //nolint:errorlint // InForce returns refusals as they are
		}
		lines = append(lines, fmt.Sprintf("entry %d, %s: %s", g.Position, g.Kind(), standing))
	}
	for _, d := range s.Decisions() {
		standing := "open"
		if d.Closed != nil {
			standing = fmt.Sprintf("%s, doubted %t", d.Closed.Verdict, s.Doubt(d, now) != "")
		}
		lines = append(lines, fmt.Sprintf("decision %s: %s", d.ID.Short(), standing))
	}
	for _, entry := range s.Memory(now) {
		lines = append(lines, fmt.Sprintf("memory %.12s: %s", entry.ID, entry.State))
	}
	return lines
}
