package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"time"
	"unicode/utf16"

	"golang.org/x/term"

	"example.com/assent/ui"
)

// Results go to standard output, and everything else to standard error. Every
// string that print and say format is escaped, so text from a file or an agent
// cannot move the cursor or forge a line.

type colour string

const (
	plain  colour = ""
	bold   colour = "1"
	dim    colour = "2"
	red    colour = "31"
	green  colour = "32"
	yellow colour = "33"
	cyan   colour = "36"
)

// styled is text that has been escaped already.
type styled struct {
	colour colour
	text   string
}

// paint colours one line of text, where the terminal allows it.
func paint(c colour, text string) styled { return styled{c, ui.Line(text)} }

// lines lets a text keep its line breaks. Later lines are indented, so that none
// can pass for one of ours.
func lines(text string) styled {
	return styled{plain, strings.ReplaceAll(ui.Printable(strings.TrimRight(text, "\n")), "\n", "\n  ")}
}

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// isRich reports whether a file is a terminal that can redraw a line.
func isRich(file *os.File) bool { return isTerminal(file) && os.Getenv("TERM") != "dumb" }

func hasColour(file *os.File) bool { return os.Getenv("NO_COLOR") == "" && isRich(file) }

func format(coloured bool, layout string, args ...any) string {
	safe := make([]any, len(args))
	for i, arg := range args {
		switch value := arg.(type) {
		case styled:
			if safe[i] = value.text; coloured && value.colour != plain {
				safe[i] = "\x1b[" + string(value.colour) + "m" + value.text + "\x1b[0m"
			}
		case int, int64, uint64, float64, bool:
			safe[i] = value
		default:
			safe[i] = ui.Line(fmt.Sprint(value))
		}
	}
	return fmt.Sprintf(layout, safe...)
}

// print writes one line of a result. With --json it writes nothing.
func (a *app) print(layout string, args ...any) {
	if !a.json {
		fmt.Fprintln(a.stdout, format(hasColour(a.stdout), layout, args...))
	}
}

// say writes one line of progress or advice.
func (a *app) say(layout string, args ...any) {
	fmt.Fprintln(a.stderr, format(hasColour(a.stderr), layout, args...))
}

// object is a JSON line.
type object map[string]any

// emit writes one JSON line. Without --json it writes nothing.
func (a *app) emit(value any) {
	if !a.json {
		return
	}
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		panic(err) // only a type that cannot be JSON gets here
	}
	fmt.Fprint(a.stdout, escapeInvisible(line.String()))
}

// escapeInvisible keeps a JSON line harmless on a terminal, with the same meaning.
func escapeInvisible(line string) string {
	var out strings.Builder
	for _, r := range line {
		if r < 0x7f || ui.Line(string(r)) == string(r) {
			out.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&out, `\u%04x`, unit)
		}
	}
	return out.String()
}

// done reports a success: as a JSON line, or as a line with a tick.
func (a *app) done(result any, layout string, args ...any) {
	a.emit(result)
	a.print("%s "+layout, append([]any{paint(green, "✓")}, args...)...)
}

// clockTime writes a time as a person reads it, in their own zone.
func clockTime(t time.Time) string { return t.Local().Format("2006-01-02 15:04") }
