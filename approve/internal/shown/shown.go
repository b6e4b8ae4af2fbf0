// Package shown writes the sentences and diffs that an owner reads. It does no I/O,
// and every sentence must be true of what then happens.
package shown

import (
	"cmp"
	"fmt"
	"path"
	"strings"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/display"
)

// Minute is the layout of a time inside a sentence.
const Minute = "2006-01-02 15:04 UTC"

// Facts returns what every request leads with.
func Facts(who, where, howLong string, more ...display.Fact) []display.Fact {
	return append([]display.Fact{{Label: "Who", Value: who}, {Label: "Where", Value: where}, {Label: "For how long", Value: howLong}}, more...)
}

// Widens is a note on what the signature newly allows.
func Widens(format string, args ...any) display.Note { return note("widen", format, args) }

// Narrows is a note on what it takes away.
func Narrows(format string, args ...any) display.Note { return note("narrow", format, args) }

// Warning is a note that the reader must not miss.
func Warning(format string, args ...any) display.Note { return note("warn", format, args) }

// Info is any other note.
func Info(format string, args ...any) display.Note { return note("info", format, args) }

func note(tone, format string, args []any) display.Note {
	return display.Note{Tone: tone, Text: fmt.Sprintf(format, args...)}
}

// Asker claims no more than the verifier knows: a machine's token does not tell a person from their agents.
func Asker(a *approve.Authority, asker approve.Asker) string {
	switch {
	case asker.Seat != "" && asker.Claimed:
		return "Agent " + asker.Seat + " in " + asker.Team + " (name not verified), on " + Machine(a, asker.Machine)
	case asker.Seat != "":
		return "Agent " + asker.Seat + " in " + asker.Team + ", on " + Machine(a, asker.Machine)
	case asker.Pipeline != "":
		return "The pipeline " + asker.Pipeline
	case asker.Machine != "":
		return "A program on " + Machine(a, asker.Machine)
	case asker.Person != "":
		return Person(a, asker.Person)
	}
	return "Someone who has not signed in"
}

// Machine names a machine, also one that was revoked.
func Machine(a *approve.Authority, id string) string {
	machine, _ := a.Machine(id)
	return cmp.Or(machine.Name, "machine "+id)
}

// Person names a person, also one who was removed.
func Person(a *approve.Authority, id string) string {
	person, _ := a.Person(id)
	return cmp.Or(person.Name, "person "+id)
}

// Names lists people by name.
func Names(people []approve.Person) []string {
	names := make([]string, len(people))
	for i, p := range people {
		names[i] = p.Name
	}
	return names
}

// Span says how long something is, rounded down to the largest unit of which there are two.
func Span(d time.Duration) string {
	for _, unit := range []struct {
		name string
		size time.Duration
	}{{"days", 24 * time.Hour}, {"hours", time.Hour}, {"minutes", time.Minute}, {"seconds", time.Second}} {
		if d >= 2*unit.size {
			return fmt.Sprintf("%d %s", d/unit.size, unit.name)
		}
	}
	return "1 second"
}

// FileNames names a few files, and counts the rest.
func FileNames(paths []string) string {
	const most = 3
	var listed []string
	for _, p := range paths[:min(most, len(paths))] {
		listed = append(listed, path.Base(p))
	}
	if len(paths) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(listed, ", "), len(paths)-most)
	}
	return strings.Join(listed, ", ")
}

// CommonFolder returns the deepest folder that holds all the paths.
func CommonFolder(paths []string) string {
	folder := path.Dir(paths[0])
	for _, p := range paths[1:] {
		for folder != "/" && !strings.HasPrefix(p, folder+"/") {
			folder = path.Dir(folder)
		}
	}
	return folder
}
