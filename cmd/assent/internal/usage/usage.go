// Package usage tells the verifier, which reads no machine's files, what the
// sessions of agent programs have used and changed.
package usage

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"example.com/assent/approve/api"
	"example.com/assent/approve/reported"
	"example.com/assent/cmd/assent/internal/caller"
	"example.com/assent/cmd/assent/internal/home"
	"example.com/assent/cmd/assent/internal/usage/transcript"
)

const (
	// reportEvery is how often a tool call reports, unless tokens count toward a limit.
	reportEvery = time.Minute
	// readingTime bounds how long a tool call reads transcripts. The next call goes on from there.
	readingTime = 250 * time.Millisecond
	// afterwards is how long after its last sign of life a change still counts as a session's.
	afterwards = 2 * time.Minute
)

// A Session is one conversation of an agent program in an agreed project.
type Session struct {
	Program, ID, Seat string
	Transcript        string
	Project, Checkout string
}

// A Reporter sends reports, and keeps in Folder how far it has read.
type Reporter struct {
	Folder string
	Send   func(context.Context, reported.Report) (api.ReportResult, error)
}

// Folder returns a folder in Assent's state or, for a seat that cannot reach that, a temporary one.
func Folder() string {
	if state, err := home.Dir(); err == nil {
		folder := filepath.Join(state, "usage")
		if err := os.Mkdir(folder, 0o700); err == nil || errors.Is(err, fs.ErrExist) {
			return folder
		}
	}
	folder := filepath.Join(os.TempDir(), "assent-usage-"+shortHash(os.Getenv(caller.SeatTokenVariable)))
	_ = os.Mkdir(folder, 0o700) // without it, each report reads from the start
	return folder
}

// BeforeCall reports new tokens if they count toward a limit, and otherwise now and then.
// It fails only if tokens that count could not be reported.
func (r Reporter) BeforeCall(ctx context.Context, s Session) error {
	n := r.alive(s)
	due := time.Since(n.Reported).Abs() >= reportEvery
	if !due && !n.Counted {
		return nil
	}
	reading, cancel := context.WithTimeout(ctx, readingTime)
	defer cancel()
	known, news := r.read(reading, s)
	if !due && !news {
		return nil
	}
	if err := r.send(ctx, n, known, false); n.Counted {
		return err
	}
	return nil
}

// AfterWork reports a session whose agent has just finished a piece of work.
func (r Reporter) AfterWork(ctx context.Context, s Session) error {
	known, _ := r.read(ctx, s)
	return r.send(ctx, r.alive(s), known, true)
}

// CatchUp reports the sessions that were at work since a time: those that a hook has
// seen, and those whose transcripts lie in an agreed project, which locate finds.
func (r Reporter) CatchUp(ctx context.Context, since time.Time, locate func(dir string) (project, checkout string, agreed bool)) (failed error) {
	done := map[string]bool{}
	report := func(n notes) {
		if name := r.file(n.Session, notesEnding); !done[name] && n.ID != "" {
			done[name] = true
			known, _ := r.read(ctx, n.Session)
			failed = cmp.Or(failed, r.send(ctx, n, known, true))
		}
	}
	for _, found := range transcript.Find(since) {
		s, agreed := Session{Program: found.Program, ID: found.Session, Transcript: found.File}, false
		if s.Project, s.Checkout, agreed = locate(found.Dir); agreed {
			n := load[notes](r.file(s, notesEnding))
			s.Seat, s.Checkout = n.Seat, cmp.Or(n.Checkout, s.Checkout)
			n.Session = s
			report(n)
		}
	}
	for _, name := range r.kept("*"+notesEnding, since) {
		if n := load[notes](name); !n.Last.Before(since) {
			if _, _, agreed := locate(n.Project); agreed {
				report(n)
			}
		}
	}
	return failed
}

func (r Reporter) alive(s Session) notes {
	n := load[notes](r.file(s, notesEnding))
	n.Session = s
	n.extend(time.Now())
	return n
}

func (n *notes) extend(to time.Time) {
	if n.First.IsZero() || to.Before(n.First) {
		n.First = to
	}
	if to.After(n.Last) {
		n.Last = to
	}
}

// send leaves git alone unless asked, since it is slow in a large checkout.
func (r Reporter) send(ctx context.Context, n notes, known reading, withChanges bool) error {
	for _, turn := range known.Turns {
		n.extend(turn.Time)
	}
	report := reported.Report{Project: n.Project, Seat: n.Seat, Program: n.Program, Session: n.ID, Usage: known.usage()}
	if withChanges && !n.First.IsZero() {
		report.Commits, report.Files = changes(ctx, n.Checkout, n.First, n.Last.Add(afterwards))
	}
	answer, err := r.Send(ctx, report)
	switch {
	case err == nil:
		n.Reported, n.Counted = time.Now(), answer.Counted
	case n.Counted:
		n.Reported = time.Time{} // the next call tries again
	default:
		n.Reported = time.Now()
	}
	keep(r.file(n.Session, notesEnding), n)
	return err
}

// cut fits a name or a commit's subject into a report.
func cut(text string) string { return strings.ToValidUTF8(text[:min(len(text), 200)], "") }
