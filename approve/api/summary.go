package api

import (
	"time"

	"example.com/assent/approve/reported"
)

// A SummaryQuery asks what agents have done from a time until now.
type SummaryQuery struct {
	// Today is when the reader's day began. It is midnight in UTC unless set.
	Today time.Time `query:"today"`
	// Since is Today unless set.
	Since time.Time `query:"since"`
}

// A Summary adds up the activity log and what machines have reported.
type Summary struct {
	Since  time.Time `json:"since"`
	Totals Totals    `json:"totals"`
	// Projects has the latest at work first.
	Projects []ProjectSummary `json:"projects"`
	// Days covers the last 7 to 31 days, oldest first, also where they lie before Since.
	Days []DaySummary `json:"days"`
	// Questions are those that came more than once, the most frequent first.
	Questions []FrequentQuestion `json:"questions"`
	// PricesDate is the date of the built-in prices.
	PricesDate string `json:"prices_date"`
	// Notes say what the figures leave out.
	Notes []string `json:"notes,omitempty"`
}

// Totals are the figures of a session, a project, a day or all of them.
type Totals struct {
	// Allowed and Refused count actions.
	Allowed int64 `json:"allowed"`
	Refused int64 `json:"refused"`
	// Asked counts questions. Each was signed, was declined, ended unanswered or is waiting.
	Asked      int64 `json:"asked"`
	Signed     int64 `json:"signed"`
	Declined   int64 `json:"declined"`
	Unanswered int64 `json:"unanswered"`
	Waiting    int64 `json:"waiting"`
	// WaitedSeconds adds up how long each question was open.
	WaitedSeconds int64 `json:"waited_seconds"`

	// The rest is as machines report it.

	Commits      int64           `json:"commits"`
	FilesChanged int64           `json:"files_changed"`
	Tokens       reported.Tokens `json:"tokens"`
	TotalTokens  int64           `json:"total_tokens"`
	// Cost is in millionths of a US dollar, and leaves out UnpricedTokens.
	Cost           int64 `json:"cost"`
	UnpricedTokens int64 `json:"unpriced_tokens"`
}

// A DaySummary has the figures of the 24 hours from Start.
type DaySummary struct {
	Start  time.Time `json:"start"`
	Totals Totals    `json:"totals"`
}

// A ProjectSummary tells of one project on one machine.
type ProjectSummary struct {
	Project string `json:"project"`
	Team    string `json:"team,omitempty"`
	Machine string `json:"machine"`
	Totals  Totals `json:"totals"`
	// Sessions has the latest 50, newest first.
	Sessions []SessionSummary `json:"sessions"`
}

// A SessionSummary tells of a run, or of a session of an agent program. Each list has at most 20 items.
type SessionSummary struct {
	// ID is empty for what was done outside any session.
	ID      string    `json:"id"`
	Program string    `json:"program,omitempty"`
	Seat    string    `json:"seat,omitempty"`
	First   time.Time `json:"first"`
	Last    time.Time `json:"last"`
	Totals  Totals    `json:"totals"`
	// Outcomes are its questions and refusals, the most frequent first.
	Outcomes []OutcomeSummary  `json:"outcomes,omitempty"`
	Models   []ModelSummary    `json:"models,omitempty"`
	Commits  []reported.Commit `json:"commits,omitempty"`
	Files    []string          `json:"files,omitempty"`
	// Hosts are those that a closed network let it reach, with their ports. This list has up to 200.
	Hosts []string `json:"hosts,omitempty"`
}

// An OutcomeSummary stands for questions or refusals that were alike.
type OutcomeSummary struct {
	// Result is "signed", "declined", "unanswered", "waiting" or "refused".
	Result string `json:"result"`
	What   string `json:"what"`
	Why    string `json:"why,omitempty"`
	Rule   string `json:"rule,omitempty"`
	Reason string `json:"reason,omitempty"`
	Count  int64  `json:"count"`
}

// A ModelSummary says what one model used.
type ModelSummary struct {
	Model       string          `json:"model"`
	Tokens      reported.Tokens `json:"tokens"`
	TotalTokens int64           `json:"total_tokens"`
	// Cost is in millionths of a US dollar. It is left out for a model that has no price.
	Cost *int64 `json:"cost,omitempty"`
}

// A FrequentQuestion stands for the questions that one answer would end.
type FrequentQuestion struct {
	Project string `json:"project"`
	Team    string `json:"team,omitempty"`
	Seat    string `json:"seat,omitempty"`
	// What is the latest of them.
	What   string `json:"what"`
	Count  int64  `json:"count"`
	Signed int64  `json:"signed"`
	// Advice says how to stop being asked.
	Advice string `json:"advice"`
}

// ReportResult answers a report.
type ReportResult struct {
	// Counted is set if the team's agreement counts tokens toward its limit on spend.
	Counted bool `json:"counted"`
}
