package memory

import (
	"fmt"
	"slices"
	"time"
)

// A View is an entry with its words, as one member may see it.
type View struct {
	Entry
	// Words is the note that Entry.Note names.
	Words Note `json:"words"`
	// Withheld says why no seat is told this entry, even once it is accepted.
	Withheld string `json:"withheld,omitempty"`
	// Old is set when the entry is offered for removal.
	Old bool `json:"old,omitempty"`
}

// Notes holds notes by digest.
type Notes map[string]Note

// Views lists what the member may see. A seat is not shown a withheld entry
// unless it proposed it.
func (b Book) Views(m Member, notes Notes, settings Settings, now time.Time) []View {
	review := time.Duration(settings.Resolved().Review) * time.Second
	barred, known := b.barred(m.Team, notes), b.clearedFor(m).barred(m.Team, notes)
	views := []View{}
	for _, entry := range b {
		if !m.maySee(entry) {
			continue
		}
		view := View{Entry: entry, Words: notes[entry.Note]}
		view.Overrides = b.latest(entry.Overrides)
		against := barred
		if entry.State == Proposed {
			against = known // or a proposal would test a guess at a private entry
		}
		view.Withheld = view.whyWithheld(against, now)
		view.Old = entry.State == Accepted && (entry.hasExpired(now) || now.Sub(entry.Accepted.Time) >= review)
		if !m.Seat || view.Withheld == "" || entry.Team == m.Team && entry.Proposed.By == m.Name {
			views = append(views, view)
		}
	}
	return views
}

// latest follows corrections, so that an override outlives a rewording of the wider entry.
func (b Book) latest(id string) string {
	if id == "" {
		return ""
	}
	for _, e := range b {
		if e.Replaces == id && e.Accepted.By != "" {
			id = e.ID
		}
	}
	return id
}

func (v View) whyWithheld(barred bars, now time.Time) string {
	switch {
	case v.State == Removed || v.State == Replaced:
		return ""
	case v.Words.Text == "":
		return "its text is missing"
	case v.hasExpired(now):
		return "it has expired"
	}
	if claim := ClaimsPower(v.Words.Text); claim != "" {
		return fmt.Sprintf("it says that it gives a power (%q), and memory can give none", claim)
	}
	if v.State == Accepted && v.Accepted.Owner {
		return ""
	}
	if id := barred.match(v.Words.Text); id != "" {
		return fmt.Sprintf("it repeats entry %.12s, which an owner took out", id)
	}
	return ""
}

// CheckNew refuses a note that the team already has at that level and, from a
// seat, one that an owner took out. Only what the member is cleared for is
// compared, so that a refusal tells nothing; Views withholds the rest. It also
// bounds how fast seats can make the book grow.
func (b Book) CheckNew(note Note, p Proposal, m Member, notes Notes, now time.Time) error {
	if m.Seat && b.proposedSince(m.Team, now.AddDate(0, 0, -1)) >= maxPerDay {
		return fmt.Errorf("a team's seats propose at most %d entries in 24 hours", maxPerDay)
	}
	if id := b.clearedFor(m).barred(m.Team, notes).match(note.Text); id != "" && m.Seat {
		return fmt.Errorf("an owner took this out as entry %.12s, and only an owner can put it back", id)
	}
	for _, e := range b {
		if m.maySee(e) && e.checkStanding() == nil && e.ID != p.Replaces && e.Level == p.Level && notes[e.Note].Text == note.Text {
			return fmt.Errorf("entry %.12s says this already, and is %s", e.ID, e.State)
		}
	}
	return nil
}

func (b Book) clearedFor(m Member) Book {
	return slices.DeleteFunc(slices.Clone(b), func(e Entry) bool { return !m.isCleared(e) })
}

func (b Book) proposedSince(team string, since time.Time) (n int) {
	for _, e := range b {
		if e.Team == team && e.Proposed.Time.After(since) {
			n++
		}
	}
	return n
}

// A bar is the wording of an entry that an owner took out.
type bar struct {
	id    string
	words []string
	// exact is for a corrected entry, whose near neighbours include its own correction.
	exact bool
}

type bars []bar

func (b Book) barred(team string, notes Notes) (found bars) {
	for _, e := range b {
		if e.Ended.Owner && e.reaches(team) {
			found = append(found, bar{e.ID, wordsOf(notes[e.Note].Text), e.State == Replaced})
		}
	}
	return found
}

func (all bars) match(text string) (id string) {
	words := wordsOf(text)
	for _, bar := range all {
		if slices.Equal(bar.words, words) || !bar.exact && resembles(words, bar.words) {
			return bar.id
		}
	}
	return ""
}
