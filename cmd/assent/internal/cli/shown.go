package cli

import (
	"bufio"
	"fmt"
	"net/url"
	"os"
	"strings"

	"example.com/assent/approve/api"
	"example.com/assent/ui"
)

// ShowRequest writes all that the owner will read.
func (a *App) ShowRequest(shown api.Shown) {
	out, coloured := bufio.NewWriter(a.Stderr), hasColour(a.Stderr)
	defer out.Flush()
	line := func(layout string, args ...any) { fmt.Fprintln(out, Format(coloured, layout, args...)) }
	line("%s", Paint(Bold, shown.Title))
	for _, fact := range shown.Facts {
		line("  %s %s", Paint(Dim, fmt.Sprintf("%-13s", fact.Label)), fact.Value)
	}
	for _, note := range shown.Notes {
		line("  %s %s", noteMark(note.Tone), note.Text)
	}
	for _, block := range shown.Blocks {
		line("\n%s", Paint(Bold, block.Title))
		// The bar keeps a line of the text from passing for one of ours.
		for text := range strings.Lines(block.Text) {
			text = strings.TrimSuffix(text, "\n")
			line("%s %s", Paint(Dim, "│"), styled{lineColour(block.Format, text), ui.Printable(text)})
		}
	}
	line("")
}

func noteMark(tone string) styled {
	switch tone {
	case "widen":
		return Paint(Yellow, "+")
	case "narrow":
		return Paint(Green, "-")
	case "warn":
		return Paint(Red, "!")
	}
	return Paint(Dim, "·")
}

func lineColour(blockFormat, text string) Colour {
	switch {
	case blockFormat != "diff":
		return Plain
	case strings.HasPrefix(text, "+"):
		return Green
	case strings.HasPrefix(text, "-"):
		return Red
	case strings.HasPrefix(text, "@@"):
		return Cyan
	}
	return Plain
}

// IsLocalhost reports whether no phone could open a link.
func IsLocalhost(link string) bool {
	parsed, err := url.Parse(link)
	return err == nil && (parsed.Hostname() == "localhost" || strings.HasSuffix(parsed.Hostname(), ".localhost"))
}

// ShowLink writes a request's link, and its QR code where a phone could use one.
// The code comes last, so that it is whole on a screen of 24 lines.
func (a *App) ShowLink(to *os.File, link string, forceQR bool) {
	line := func(layout string, args ...any) { fmt.Fprintln(to, Format(hasColour(to), layout, args...)) }
	if !forceQR && IsLocalhost(link) {
		line("Open this link in a browser on this computer:\n  %s", link)
		return
	}
	render := ui.QR
	if os.Getenv("NO_COLOR") != "" || os.Getenv("TERM") == "dumb" {
		render = ui.PlainQR
	}
	code, err := render(link)
	if err != nil {
		line("Open this link on your phone (%v):\n  %s", err, link)
		return
	}
	line("Scan the code with your phone, or open this link:\n  %s", link)
	fmt.Fprintln(to, strings.TrimSuffix(code, "\n"))
}
