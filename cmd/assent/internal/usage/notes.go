package usage

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/gob"
	"fmt"
	"hash/fnv"
	"os"
	"path/filepath"
	"slices"
	"time"

	"example.com/assent/approve/reported"
	"example.com/assent/cmd/assent/internal/usage/transcript"
)

// Two files are kept for a session, so that a hook with nothing to report reads only the small one.
// Both are only a saving: reports hold totals, so a lost or overtaken file does no harm.
const (
	notesEnding = ".session"
	turnsEnding = ".turns"
	keepNotes   = 32 * 24 * time.Hour
	// maxRelatives bounds the sessions that a new one is searched for copies of.
	maxRelatives = 30
)

// notes say where a session is, and when it was last reported.
type notes struct {
	Session
	// First and Last are its earliest and latest signs of life.
	First, Last time.Time
	Reported    time.Time
	Counted     bool
}

// A reading is what a session's transcripts have said so far.
type reading struct {
	Cursors map[string]transcript.Cursor
	Turns   map[uint64]transcript.Turn
	// Copied are the turns that a resumed or forked session took over from another.
	Copied map[uint64]bool
}

func shortHash(text string) string { return fmt.Sprintf("%.8x", sha256.Sum256([]byte(text))) }

func (r Reporter) file(s Session, ending string) string {
	return filepath.Join(r.Folder, shortHash(s.Project)+"-"+shortHash(s.ID)+ending)
}

// load returns the zero value for a file that is missing or damaged.
func load[T any](name string) T {
	var value, zero T
	if data, err := os.ReadFile(name); err != nil || gob.NewDecoder(bytes.NewReader(data)).Decode(&value) != nil {
		return zero
	}
	return value
}

// keep does not wait for the disk, since a tool call waits for it.
func keep(name string, value any) {
	var data bytes.Buffer
	draft := fmt.Sprint(name, ".", os.Getpid())
	if gob.NewEncoder(&data).Encode(value) == nil && os.WriteFile(draft, data.Bytes(), 0o600) == nil {
		_ = os.Rename(draft, name)
	}
}

// kept returns the files whose names match, newest first, and deletes those that are long unused.
func (r Reporter) kept(pattern string, since time.Time) (names []string) {
	entries, _ := os.ReadDir(r.Folder)
	written := map[string]time.Time{}
	for _, entry := range entries {
		name := filepath.Join(r.Folder, entry.Name())
		info, err := entry.Info()
		if matches, _ := filepath.Match(pattern, entry.Name()); err == nil && time.Since(info.ModTime()) > keepNotes {
			_ = os.Remove(name)
		} else if err == nil && matches && !info.ModTime().Before(since) {
			names, written[name] = append(names, name), info.ModTime()
		}
	}
	slices.SortFunc(names, func(a, b string) int { return written[b].Compare(written[a]) })
	return names
}

// read goes on through a session's transcripts for as long as ctx lasts, and reports whether it found new turns.
func (r Reporter) read(ctx context.Context, s Session) (_ reading, news bool) {
	file := r.file(s, turnsEnding)
	known := load[reading](file)
	fresh, moved := len(known.Turns)+len(known.Copied) == 0, false
	if known.Cursors == nil {
		known.Cursors = map[string]transcript.Cursor{}
	}
	if known.Turns == nil {
		known.Turns = map[uint64]transcript.Turn{}
	}
	for _, name := range transcript.Files(s.Program, s.ID, s.Transcript) {
		cursor := known.Cursors[name]
		// A session may have no transcript yet, or none at all.
		_ = cursor.Read(s.Program, name, func() bool { return ctx.Err() == nil }, func(id string, turn transcript.Turn) {
			hash := fnv.New64a()
			hash.Write([]byte(id))
			if key := hash.Sum64(); !known.Copied[key] && turn.Tokens.Total() > 0 && !turn.Time.IsZero() {
				// It stays in its first quarter of an hour, where it may have been reported.
				turn.Time = cmp.Or(known.Turns[key].Time, turn.Time)
				known.Turns[key], news = turn, true
			}
		})
		moved = moved || cursor != known.Cursors[name]
		known.Cursors[name] = cursor
	}
	if fresh && news {
		r.dropCopies(s, &known)
	}
	if moved {
		keep(file, known)
	}
	return known, news
}

func (r Reporter) dropCopies(s Session, known *reading) {
	known.Copied = map[uint64]bool{}
	relatives := r.kept(shortHash(s.Project)+"-*"+turnsEnding, time.Time{})
	for _, name := range relatives[:min(len(relatives), maxRelatives)] {
		if name == r.file(s, turnsEnding) {
			continue
		}
		for key := range load[reading](name).Turns {
			if _, copied := known.Turns[key]; copied {
				known.Copied[key] = true
				delete(known.Turns, key)
			}
		}
	}
}

// usage adds up the turns by model and quarter of an hour, and keeps the newest that a report can hold.
func (r reading) usage() (all []reported.Usage) {
	sums := map[reported.Usage]reported.Tokens{}
	for _, turn := range r.Turns {
		period := reported.Usage{Time: turn.Time.UTC().Truncate(reported.UsagePeriod), Model: cut(turn.Model)}
		sums[period] = sums[period].Plus(turn.Tokens)
	}
	for period, tokens := range sums {
		period.Tokens = tokens
		all = append(all, period)
	}
	slices.SortFunc(all, func(a, b reported.Usage) int { return cmp.Or(a.Time.Compare(b.Time), cmp.Compare(a.Model, b.Model)) })
	return all[max(0, len(all)-reported.MaxUsage):]
}
