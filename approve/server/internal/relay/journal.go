package relay

import (
	"encoding/json"
	"errors"
	"io/fs"
	"log/slog"
	"maps"
	"sync"
	"time"

	"example.com/assent/approve/internal/ledger"
)

const (
	journalFile = "relay.json"
	// ahead is how far in the future a letter may lie where another leader could be handed it next.
	ahead = time.Second
)

// A journal holds the letters that have been acted on, so that a repeat does nothing, also after a restart.
type journal struct {
	files  ledger.Files
	log    *slog.Logger
	shared bool

	mu sync.Mutex
	// since is set if the stored journal was lost, or another verifier led: a letter from before then may have run.
	since time.Time
	// until says when each entry can go, in seconds.
	until map[string]int64
}

func openJournal(files ledger.Files, log *slog.Logger, now time.Time, shared bool) *journal {
	j := &journal{files: files, log: log, shared: shared}
	data, err := files.Read(journalFile)
	if err == nil {
		err = json.Unmarshal(data, &j.until)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		log.Warn("the list of answered calls is lost, so earlier calls are not run", "file", journalFile, "cause", err)
		j.since = now
	}
	if shared {
		j.since = now.Add(ahead)
	}
	if j.until == nil {
		j.until = map[string]int64{}
	}
	return j
}

// begins returns the time of the first letter that it covers. A clock that was ahead does not keep that in the future.
func (j *journal) begins(now time.Time) time.Time {
	j.mu.Lock()
	defer j.mu.Unlock()
	// The system's time is what letters go by, and the monotonic one does not show that it was set.
	if latest := now.Round(0).Add(ahead); j.since.After(latest) {
		j.since = latest
	}
	return j.since
}

// covers reports whether a letter of this time can run under no other journal, before or after.
func (j *journal) covers(now, written time.Time) bool {
	return written.UnixMilli() >= j.begins(now).UnixMilli() && (!j.shared || written.Sub(now) < ahead)
}

func (j *journal) has(entry string) bool {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.until[entry] != 0
}

// add reports whether the entry is new. It is kept for longer than its letter counts.
func (j *journal) add(now time.Time, entry string) bool {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.until[entry] != 0 {
		return false
	}
	maps.DeleteFunc(j.until, func(_ string, until int64) bool { return until < now.Unix() })
	j.until[entry] = now.Add(2 * kept).Unix()
	data, err := json.Marshal(j.until)
	if err == nil {
		err = j.files.Write(journalFile, data, true)
	}
	// A full disk must not keep the owner from signing in and revoking.
	if err != nil {
		j.log.Warn("the list of answered calls was not written", "cause", err)
	}
	return true
}
