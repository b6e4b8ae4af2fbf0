package api

import (
	"time"

	"example.com/assent/approve"
)

// The results that a line of the log can have.
const (
	ResultAllowed = "allowed"
	ResultRefused = "refused"
	ResultAsked   = "asked"
	// ResultEnded is the end of a run.
	ResultEnded = "ended"
	// ResultSigned is a ledger entry with a person's signature.
	ResultSigned = "signed"
	// ResultRecorded is a ledger entry on the word of a seat, a machine or the verifier.
	ResultRecorded = "recorded"
	// ResultUnverifiable stands in for records that are missing or were edited.
	// No filter hides it.
	ResultUnverifiable = "unverifiable"
)

// MaxLogLines bounds one page of the log.
const MaxLogLines = 1000

// A LogQuery asks for one page of the ledger and the activity log, merged by
// time. Without a cursor it asks for the newest lines. Filters ignore letter case.
type LogQuery struct {
	Team string `query:"team"`
	Seat string `query:"seat"`
	Run  string `query:"run"`
	// Person matches, by name or id, who signed or whose machine asked.
	Person string    `query:"person"`
	Result string    `query:"result"`
	Since  time.Time `query:"since"`
	Until  time.Time `query:"until"`
	// Limit is 50 unless set.
	Limit int `query:"limit"`
	// Before and After hold a cursor from an earlier page. A query with After
	// is held for up to 25 seconds while there is nothing new.
	Before string `query:"before"`
	After  string `query:"after"`
}

// A LogPage may have fewer lines than asked for, or none, and still not be the last.
type LogPage struct {
	// Lines is oldest first.
	Lines []LogLine `json:"lines"`
	// Older is the cursor for Before. It is empty at the start of the log.
	Older string `json:"older,omitempty"`
	// Newer is the cursor for After.
	Newer string `json:"newer"`
}

// A LogLine tells of a ledger entry or an action.
type LogLine struct {
	// Source is "ledger" or "activity". Position counts from 0 in each.
	Source   string    `json:"source"`
	Position int64     `json:"position"`
	Time     time.Time `json:"time"`
	By       string    `json:"by"`
	// How is as in [Line].
	How    string `json:"how"`
	Result string `json:"result"`
	Title  string `json:"title"`
	// Agreement is the statement that the entry is, takes back or relies on, or
	// that the action was judged under.
	Agreement approve.ID `json:"agreement,omitzero"`
	// ID is the statement of a ledger entry.
	ID approve.ID `json:"id,omitzero"`
	// Kind is the kind of statement or of action.
	Kind    string `json:"kind,omitempty"`
	Target  string `json:"target,omitempty"`
	Reason  string `json:"reason,omitempty"`
	Machine string `json:"machine,omitempty"`
	Project string `json:"project,omitempty"`
	Team    string `json:"team,omitempty"`
	Seat    string `json:"seat,omitempty"`
	Run     string `json:"run,omitempty"`
	// Session is the agent program's own name for its session. The filter for a run matches it too.
	Session string `json:"session,omitempty"`
	// Rule and Why are the grounds of a refusal or a question.
	Rule string `json:"rule,omitempty"`
	Why  string `json:"why,omitempty"`
	// Arguments are those of a tool or fetch, with secrets hidden. Long ones are cut.
	Arguments string `json:"arguments,omitempty"`
	// Count is the number of actions, at the level of detail "counts".
	Count int64 `json:"count,omitempty"`
	// Cost is the spend that the agent reported, in millionths.
	Cost int64 `json:"cost,omitempty"`
}

// ActivitySettings says how much of each action is stored, and for how long.
type ActivitySettings struct {
	// Detail is "counts", "metadata", "redacted" or "full".
	Detail      string `json:"detail,omitempty"`
	KeepSeconds int64  `json:"keep_seconds,omitempty"`
}

// SetActivity asks an owner to change the settings that are not zero.
type SetActivity struct {
	Asking
	ActivitySettings
}
