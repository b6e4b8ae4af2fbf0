package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"time"
	"unicode/utf16"

	"golang.org/x/term"

	"example.com/assent/approve"
	"example.com/assent/ui"
)

// Results go to standard output, and everything else to standard error. Every
// string that print and say format is escaped, so text from a file or an agent
// cannot move the cursor or forge a line.

type Colour string

const (
	Plain  Colour = ""
	Bold   Colour = "1"
	Dim    Colour = "2"
	Red    Colour = "31"
	Green  Colour = "32"
	Yellow Colour = "33"
	Cyan   Colour = "36"
)

// styled is text that has been escaped already.
type styled struct {
	colour Colour
	text   string
}

// Paint colours one line of text, where the terminal allows it.
func Paint(c Colour, text string) styled { return styled{c, ui.Line(text)} }

// Lines lets a text keep its line breaks. Later lines are indented, so that none
// can pass for one of ours.
func Lines(text string) styled {
	return styled{Plain, strings.ReplaceAll(ui.Printable(strings.TrimRight(text, "\n")), "\n", "\n  ")}
}

func IsTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// isRich reports whether a file is a terminal that can redraw a line.
func isRich(file *os.File) bool { return IsTerminal(file) && os.Getenv("TERM") != "dumb" }

func hasColour(file *os.File) bool { return os.Getenv("NO_COLOR") == "" && isRich(file) }

func Format(coloured bool, layout string, args ...any) string {
	safe := make([]any, len(args))
	for i, arg := range args {
		switch value := arg.(type) {
		case styled:
			if safe[i] = value.text; coloured && value.colour != Plain {
				safe[i] = "\x1b[" + string(value.colour) + "m" + value.text + "\x1b[0m"
			}
		case int, int32, int64, uint, uint16, uint32, uint64, float64, bool:
			safe[i] = value
		default:
			safe[i] = ui.Line(fmt.Sprint(value))
		}
	}
	return fmt.Sprintf(layout, safe...)
}

// Print writes one line of a result. With --json it writes nothing.
func (a *App) Print(layout string, args ...any) {
	if !a.JSON {
		fmt.Fprintln(a.Stdout, Format(hasColour(a.Stdout), layout, args...))
	}
}

// Say writes one line of progress or advice.
func (a *App) Say(layout string, args ...any) {
	fmt.Fprintln(a.Stderr, Format(hasColour(a.Stderr), layout, args...))
}

// Object is a JSON line.
type Object map[string]any

// Emit writes one JSON line. Without --json it writes nothing.
func (a *App) Emit(value any) {
	if !a.JSON {
		return
	}
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		panic(err) // only a type that cannot be JSON gets here
	}
	fmt.Fprint(a.Stdout, escapeInvisible(line.String()))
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

// Done reports a success: as a JSON line, or as a line with a tick.
func (a *App) Done(result any, layout string, args ...any) {
	a.Emit(result)
	a.Print("%s "+layout, append([]any{Paint(Green, "✓")}, args...)...)
}

// ClockTime writes a time as a person reads it, in their own zone.
func ClockTime(t time.Time) string { return t.Local().Format("2006-01-02 15:04") }

// LocalhostAdvice says what a verifier without an HTTPS name cannot do.
const LocalhostAdvice = `The page is on localhost. A phone can sign, through the browser's own QR code,
but it cannot read a request or revoke. To change that, run one of these:
assent page publish, assent init --tailscale, assent init --url https://NAME`

func SignerNames(recorded approve.Recorded) []string {
	if recorded.Signers.Told {
		return []string{"the seat " + recorded.Statement.Asker.Seat}
	}
	names := make([]string, len(recorded.People))
	for i, person := range recorded.People {
		names[i] = person.Name
	}
	return names
}
