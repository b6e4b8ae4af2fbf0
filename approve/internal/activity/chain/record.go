package chain

import (
	"fmt"
	"regexp"
	"strings"
	"sync"
	"time"

	"example.com/assent/approve"
	"example.com/assent/grants/secrets"
)

// A Detail says how much of an action is stored.
type Detail string

// The levels of detail, from least to most.
const (
	Counts   Detail = "counts"   // how many actions of a seat had each result
	Metadata Detail = "metadata" // each action, without its target
	Redacted Detail = "redacted" // each action, with secrets in its target hidden
	Full     Detail = "full"     // each action as it was asked, but for single secret values
)

// Known reports whether d is one of the levels.
func (d Detail) Known() bool { return d == Counts || d == Metadata || d == Redacted || d == Full }

// Limits on stored text, in bytes.
const (
	maxTarget = 4096
	maxName   = 1024
	// Redaction reads this far, so that the cut cannot split a secret out of its shape.
	maxRedacted = 4 * maxTarget
)

// A Record tells of one action, or at the level Counts of several.
type Record struct {
	Time    time.Time     `json:"time"`
	Asker   approve.Asker `json:"asker"`
	Project string        `json:"project,omitempty"`
	// Agreement is the statement under which the action was judged.
	Agreement approve.ID `json:"agreement,omitzero"`
	Action    string     `json:"action,omitempty"`
	Target    string     `json:"target,omitempty"`
	// Result is "allowed", "refused", "asked" or "ended".
	Result string `json:"result"`
	Reason string `json:"reason,omitempty"`
	// Cost is the spend that the agent reported, in millionths.
	Cost  int64 `json:"cost,omitzero"`
	Count int64 `json:"count,omitzero"`

	// Session is the agent program's own name for its session.
	Session string `json:"session,omitempty"`
	// Rule and Why are the grounds of a refusal or a question.
	Rule string `json:"rule,omitempty"`
	Why  string `json:"why,omitempty"`

	// Request is the state in which a question that held up work ended, and Waited after how many seconds.
	Request string `json:"request,omitempty"`
	Waited  int64  `json:"waited,omitzero"`
	// Lasting is what a lasting yes to it would have allowed.
	Lasting string `json:"lasting,omitempty"`
}

// At returns what is stored of r at a level of detail. An unknown level redacts.
func (r Record) At(detail Detail) Record {
	r.Time = r.Time.UTC().Truncate(time.Millisecond)
	switch detail {
	case Counts:
		r.Action, r.Target, r.Reason, r.Count = "", "", "", 1
		r.Session, r.Rule, r.Why, r.Lasting = "", "", "", ""
	case Metadata:
		r.Target, r.Why, r.Lasting = "", "", ""
	default:
		read := r.Target[:min(len(r.Target), maxRedacted)]
		hidden := r.hide(read, detail)
		if hidden != r.Target {
			r.Why = "" // it may quote what was hidden
		}
		r.Why, r.Lasting = hideInSentence(r.Why), hideInSentence(r.Lasting)
		r.Target = cut(hidden, maxTarget, len(hidden)+len(r.Target)-len(read))
	}
	for _, name := range []*string{&r.Asker.Team, &r.Asker.Seat, &r.Asker.Run, &r.Action, &r.Project, &r.Session, &r.Rule, &r.Why, &r.Lasting} {
		*name = cut(*name, maxName, len(*name))
	}
	return r
}

var numberedMark = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(regexp.QuoteMeta(secrets.HiddenPrefix) + `\d+\]`) })

// hide leaves out at least what a request would. Below Full it also leaves out whatever may be a secret.
func (r Record) hide(target string, detail Detail) string {
	if detail != Full {
		target = secrets.Redact(target)
	}
	switch r.Action {
	case "shell":
		return numberedMark().ReplaceAllLiteralString(new(secrets.Hider).Command(target), "[redacted]")
	case "fetch", "team":
		return new(secrets.Hider).Text(target)
	}
	return target
}

func hideInSentence(text string) string {
	if text == "" {
		return ""
	}
	return new(secrets.Hider).Text(secrets.Redact(text[:min(len(text), maxRedacted)]))
}

// cut keeps up to limit bytes of a text that had whole, and says how many it left out.
func cut(text string, limit, whole int) string {
	kept := min(len(text), limit)
	text = strings.ToValidUTF8(text[:kept], "\uFFFD")
	if whole > kept {
		return fmt.Sprintf("%s… (%d more bytes)", text, whole-kept)
	}
	return text
}

// Tally adds a count to the totals. A total has the time of its latest action.
func Tally(totals map[Record]Record, r Record) {
	key := r
	key.Time, key.Count, key.Cost, key.Waited = time.Time{}, 0, 0, 0
	r.Count, r.Cost, r.Waited = r.Count+totals[key].Count, r.Cost+totals[key].Cost, r.Waited+totals[key].Waited
	totals[key] = r
}
