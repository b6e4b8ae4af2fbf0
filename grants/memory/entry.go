package memory

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"example.com/assent/grants/secrets"
)

// Levels, widest first. The narrower ones are written "role:NAME" and "seat:NAME".
const (
	Everywhere = "everywhere"
	Project    = "project"
	rolePrefix = "role:"
	seatPrefix = "seat:"
)

// The states of an entry.
const (
	Proposed = "proposed"
	Accepted = "accepted"
	Replaced = "replaced"
	Removed  = "removed"
)

const (
	maxText   = 500
	maxSource = 200
	maxLevel  = 100
)

// A Note is the words of an entry. It is kept apart from the [Entry], so that
// the record of a private entry tells nothing of them.
type Note struct {
	Text string `json:"text"`
	// Source says where the fact comes from: a correction, a fault, a decision.
	Source string `json:"source"`
}

// A Proposal says where a note is to hold.
type Proposal struct {
	// Note is the note's salted digest.
	Note    string `json:"note"`
	Level   string `json:"level"`
	Private bool   `json:"private,omitempty"`
	// Overrides is the wider entry that this one sets aside for its readers.
	Overrides string `json:"overrides,omitempty"`
	// Replaces is the entry that this one corrects.
	Replaces string    `json:"replaces,omitempty"`
	Expires  time.Time `json:"expires,omitzero"`
}

// An Entry is a proposal and what became of it.
type Entry struct {
	ID string `json:"id"`
	Proposal
	// Team is the team it was proposed in.
	Team     string `json:"team"`
	State    string `json:"state"`
	Proposed Stamp  `json:"proposed"`
	Accepted Stamp  `json:"accepted,omitzero"`
	// Ended says who removed or replaced it.
	Ended Stamp `json:"ended,omitzero"`
}

// A Stamp says who did something and when.
type Stamp struct {
	// By is a seat, "person:NAME" or "machine:NAME".
	By      string    `json:"by"`
	Owner   bool      `json:"owner,omitempty"`
	Claimed bool      `json:"claimed,omitempty"`
	Time    time.Time `json:"time"`
}

// A Member is someone who reads or changes one team's memory.
type Member struct {
	Name string `json:"name"`
	Team string `json:"team"`
	// Owner is a person who owns the ledger. Seat is an agent. A machine is neither.
	Owner bool `json:"owner,omitempty"`
	Seat  bool `json:"seat,omitempty"`
	// Claimed is set when a machine named the seat, which then has no rights.
	Claimed   bool   `json:"claimed,omitempty"`
	Role      string `json:"role,omitempty"`
	Clearance string `json:"clearance,omitempty"`
	// Proposes and Accepts are what the team file gives the seat.
	Proposes bool `json:"proposes,omitempty"`
	Accepts  bool `json:"accepts,omitempty"`
}

func (m Member) stamp(now time.Time) Stamp {
	return Stamp{By: m.Name, Owner: m.Owner, Claimed: m.Claimed, Time: now}
}

func (m Member) holdsAccept() bool { return m.Seat && m.Accepts && !m.Claimed }

func (m Member) isCleared(e Entry) bool { return !e.Private || !m.Seat || m.Clearance == Private }

func (e Entry) reaches(team string) bool { return e.Team == team || e.Level == Everywhere }

// isFor reports whether the entry's level takes in the member.
func (e Entry) isFor(m Member) bool {
	return e.reaches(m.Team) && (depth(e.Level) < 2 || strings.EqualFold(e.Level, rolePrefix+m.Role) || e.Level == seatPrefix+m.Name)
}

// maySee lets a seat see what is meant for it, what it proposed and what it
// could accept, and never more than its clearance.
func (m Member) maySee(e Entry) bool {
	switch {
	case !e.reaches(m.Team) || !m.isCleared(e):
		return false
	case !m.Seat:
		return true
	}
	return e.Team == m.Team && (m.Accepts || e.Proposed.By == m.Name) || e.State == Accepted && e.isFor(m)
}

// depth is 0 for the widest level, and -1 for what is not a level.
func depth(level string) int {
	switch prefix, name, _ := strings.Cut(level, ":"); {
	case level == Everywhere:
		return 0
	case level == Project:
		return 1
	case name == "" || len(level) > maxLevel:
		return -1
	case prefix+":" == rolePrefix:
		return 2
	case prefix+":" == seatPrefix:
		return 3
	}
	return -1
}

// NewNote joins wrapped lines, and refuses what must not be remembered.
func NewNote(text, source string) (Note, error) {
	text = strings.TrimSpace(strings.TrimPrefix(text, "\ufeff"))
	note := Note{Text: strings.Join(strings.Fields(text), " "), Source: strings.Join(strings.Fields(source), " ")}
	isBreak := func(line string) bool { return strings.TrimSpace(line) == "" }
	switch {
	case note.Text == "":
		return Note{}, errors.New("an entry needs text")
	case note.Source == "":
		return Note{}, errors.New("an entry needs a source")
	case slices.ContainsFunc(strings.Split(text, "\n"), isBreak) || len(note.Text) > maxText:
		return Note{}, fmt.Errorf("an entry is one fact: one paragraph of at most %d bytes", maxText)
	case len(note.Source) > maxSource:
		return Note{}, fmt.Errorf("a source has at most %d bytes", maxSource)
	}
	for _, words := range []string{note.Text, note.Source} {
		if !utf8.ValidString(words) || strings.ContainsFunc(words, isUnprintable) {
			return Note{}, errors.New("an entry is plain UTF-8 text, without control or invisible characters")
		}
		if _, kind, found := secrets.Find([]byte(strings.Map(dropJoiner, words))); found {
			return Note{}, fmt.Errorf("the entry looks like it holds a secret (%s), and secrets are never remembered", kind)
		}
	}
	return note, nil
}

// isJoiner picks out the two invisible characters that some scripts need.
func isJoiner(r rune) bool { return r == '\u200c' || r == '\u200d' }

func isUnprintable(r rune) bool { return !unicode.IsGraphic(r) && !isJoiner(r) }

func dropJoiner(r rune) rune {
	if isJoiner(r) {
		return -1
	}
	return r
}
