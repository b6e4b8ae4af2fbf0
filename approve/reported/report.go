package reported

import "time"

// The limits on one report.
const (
	MaxUsage   = 3000
	MaxCommits = 200
	MaxFiles   = 1000
)

// UsagePeriod is the step in which usage is reported. Midnight falls on one in every time zone.
const UsagePeriod = 15 * time.Minute

// A Report is a machine's word on one session of an agent program. It holds
// totals, so sending it twice changes nothing.
type Report struct {
	// Project and Seat are ignored from a seat, whose token names them.
	Project string `json:"project"`
	// Seat is the team's default for Program, unless set.
	Seat    string  `json:"seat,omitempty"`
	Program string  `json:"program"`
	Session string  `json:"session"`
	Usage   []Usage `json:"usage,omitempty"`
	// Commits and Files are what changed in the session's checkout while it ran.
	Commits []Commit      `json:"commits,omitempty"`
	Files   []ChangedFile `json:"files,omitempty"`
}

// Usage is what one model used in the quarter of an hour that starts at Time.
type Usage struct {
	Time   time.Time `json:"time"`
	Model  string    `json:"model"`
	Tokens Tokens    `json:"tokens"`
}

// Tokens are counted by what they cost.
type Tokens struct {
	// Input leaves out what was read from or written to the cache.
	Input  int64 `json:"input"`
	Output int64 `json:"output"`
	// Thinking is set only by a program that does not count it as output.
	Thinking   int64 `json:"thinking,omitempty"`
	CacheRead  int64 `json:"cache_read"`
	CacheWrite int64 `json:"cache_write"`
	// CacheWriteHour is the part of CacheWrite that is kept for an hour.
	CacheWriteHour int64 `json:"cache_write_hour,omitempty"`
}

// Total counts each token once.
func (t Tokens) Total() int64 { return t.Input + t.Output + t.Thinking + t.CacheRead + t.CacheWrite }

// Plus adds two counts.
func (t Tokens) Plus(u Tokens) Tokens {
	return Tokens{
		t.Input + u.Input, t.Output + u.Output, t.Thinking + u.Thinking,
		t.CacheRead + u.CacheRead, t.CacheWrite + u.CacheWrite, t.CacheWriteHour + u.CacheWriteHour,
	}
}

// A Commit was made on the machine.
type Commit struct {
	ID      string    `json:"id"`
	Time    time.Time `json:"time"`
	Subject string    `json:"subject,omitempty"`
}

// A ChangedFile is named from the top of its repository.
type ChangedFile struct {
	Path string    `json:"path"`
	Time time.Time `json:"time"`
}
