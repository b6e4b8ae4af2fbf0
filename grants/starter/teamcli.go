package starter

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/assent/grants"
	"example.com/assent/grants/internal/yamltree"
)

const maxSeats = 100

// FromTeamCLI converts a TeamCLI team file. TeamCLI has no rules, so each seat
// gets those of [File]. left says, one line each, what was not carried over.
// Every error is a *grants.FileError about the TeamCLI file.
func FromTeamCLI(p Project, source []byte) (file []byte, left []string, err error) {
	root, failure := yamltree.Read(source)
	if failure != nil {
		return nil, nil, (*grants.FileError)(failure)
	}
	var c converter
	c.read(root)
	if c.Err != nil {
		return nil, nil, (*grants.FileError)(c.Err)
	}
	file = p.finish(p.begin(cmp.Or(c.team, p.Name), c.seatLimit), c.seats)
	var invalid *grants.FileError
	if _, err := grants.Parse(file); errors.As(err, &invalid) {
		return nil, nil, &grants.FileError{Line: 1, Message: "the converted file would be invalid: " + invalid.Message, Next: invalid.Next}
	}
	return file, c.left, nil
}

type converter struct {
	yamltree.Reader
	team      string
	seats     []seat
	seatLimit int64
	left      []string
}

func (c *converter) leave(n yamltree.Node, within, why string) {
	c.left = append(c.left, fmt.Sprintf("line %d, %s%s: %s", n.Line, within, printable(n.Key), why))
}

func (c *converter) read(root yamltree.Node) {
	if format, _ := root.Get("format"); format.Text != "1" {
		c.Fail(format, "Give a TeamCLI team file; one starts with format: 1.", "this is not a TeamCLI team file of format 1")
	}
	seats, _ := root.Get("seats")
	if seats.Kind != yamltree.List || len(seats.Children) == 0 {
		c.Fail(seats, "Add a seat to it, or run assent init without --from.", "the file has no list of seats")
	}
	for _, entry := range seats.Children {
		c.seat(entry)
	}
	for _, n := range root.Children {
		switch n.Key {
		case "format", "seats":
		case "project":
			c.team = c.Line(n)
		case "coordinator":
			c.coordinator(n)
		case "limits":
			c.limits(n)
		default:
			c.leave(n, "", whyLeft(n.Key))
		}
	}
}

func (c *converter) seat(entry yamltree.Node) {
	c.Require(entry, "this seat", "name", "builder")
	c.Require(entry, "this seat", "vendor", "anthropic")
	c.Require(entry, "this seat", "launch", "claude")
	name, _ := entry.Get("name")
	s, count, version := seat{name: c.Name(name)}, int64(1), ""
	for _, n := range c.Entries(entry, "name: builder") {
		switch n.Key {
		case "name":
		case "vendor":
			s.lab = c.Name(n)
		case "launch":
			s.launch = launchWords(c.Line(n))
		case "role":
			s.role = c.Line(n)
		case "model":
			s.model = c.Line(n)
		case "version":
			version = c.Line(n)
		case "count":
			count = c.Count(n)
		default:
			c.leave(n, s.name+".", whyLeft(n.Key))
		}
	}
	s.model = strings.TrimSpace(s.model + " " + version)
	for _, prog := range programs() {
		if prog.lab == s.lab {
			s.env = []string{prog.key}
		}
	}
	c.addCopies(entry, s, count)
}

// addCopies names copies as TeamCLI does: NAME, NAME-2, NAME-3.
func (c *converter) addCopies(entry yamltree.Node, s seat, count int64) {
	if int64(len(c.seats))+count > maxSeats {
		c.Fail(entry, "Lower count, or split the team.", "a team has at most %d seats", maxSeats)
		return
	}
	for i, first := int64(1), s.name; i <= count; i++ {
		if i > 1 {
			s.name = fmt.Sprintf("%s-%d", first, i)
		}
		if c.hasSeat(s.name) {
			c.Fail(entry, "Give one of them another name.", "two seats are named %q", s.name)
		}
		c.seats = append(c.seats, s)
	}
}

func (c *converter) hasSeat(name string) bool {
	return slices.ContainsFunc(c.seats, func(s seat) bool { return s.name == name })
}

// launchWords keeps a shell for a line that needs one, since TeamCLI types it into one.
func launchWords(line string) []string {
	words := strings.Fields(line)
	if len(words) > 0 && (strings.ContainsAny(line, "\"'\\$`|&;<>()*?[{~#") || strings.Contains(words[0], "=")) {
		return []string{"sh", "-c", line}
	}
	return words
}

func (c *converter) coordinator(n yamltree.Node) {
	lead := c.Name(n)
	if !c.hasSeat(lead) {
		c.leave(n, "", "it names no seat")
		return
	}
	for i := range c.seats {
		if c.seats[i].name != lead {
			c.seats[i].lead = lead
		}
	}
	c.leave(n, "", "written as the other seats' lead, but with no powers; give team commands with may")
}

func (c *converter) limits(limits yamltree.Node) {
	for _, n := range c.Entries(limits, "limits: {seats: 6}") {
		if n.Key != "seats" {
			c.leave(n, "limits.", "a team file limits only the number of seats and which labs they come from")
		} else if limit := c.Count(n); limit < int64(len(c.seats)) {
			c.leave(n, "limits.", "it counts running seats and is below the number in the file, which envelope.seats counts")
		} else {
			c.seatLimit = limit
		}
	}
}

func whyLeft(key string) string {
	switch key {
	case "rules":
		return "advice to agents; put it in a file named under from, or write it as ask and deny rules"
	case "budgets", "account":
		return "Assent reads no accounts; envelope.spend limits what callers report"
	case "workspace", "mode":
		return "Assent makes no worktrees; those you make share the project's agreement"
	case "trust":
		return "a seat works in its folder; add other places under its paths"
	case "stopped", "parked":
		return "the seat is in the team, and runs only when started with assent run"
	case "watch", "machine", "operator", "session":
		return "Assent does not watch or schedule seats"
	case "cli":
		return "install that program's hook with assent hook install"
	}
	return "Assent has no such setting"
}
