package main

import (
	"bufio"
	"fmt"
	"net/url"
	"os"
	"strings"

	"example.com/assent/approve/api"
	"example.com/assent/ui"
)

// showRequest writes all that the owner will read.
func (a *app) showRequest(shown api.Shown) {
	out, coloured := bufio.NewWriter(a.stderr), hasColour(a.stderr)
	defer out.Flush()
	line := func(layout string, args ...any) { fmt.Fprintln(out, format(coloured, layout, args...)) }
	line("%s", paint(bold, shown.Title))
	for _, fact := range shown.Facts {
		line("  %s %s", paint(dim, fmt.Sprintf("%-13s", fact.Label)), fact.Value)
	}
	for _, note := range shown.Notes {
		line("  %s %s", noteMark(note.Tone), note.Text)
	}
	for _, block := range shown.Blocks {
		line("\n%s", paint(bold, block.Title))
		// The bar keeps a line of the text from passing for one of ours.
		for text := range strings.Lines(block.Text) {
			text = strings.TrimSuffix(text, "\n")
			line("%s %s", paint(dim, "│"), styled{lineColour(block.Format, text), ui.Printable(text)})
		}
	}
	line("")
}

func noteMark(tone string) styled {
	switch tone {
	case "widen":
		return paint(yellow, "+")
	case "narrow":
		return paint(green, "-")
	case "warn":
		return paint(red, "!")
	}
	return paint(dim, "·")
}

func lineColour(blockFormat, text string) colour {
	switch {
	case blockFormat != "diff":
		return plain
	case strings.HasPrefix(text, "+"):
		return green
	case strings.HasPrefix(text, "-"):
		return red
	case strings.HasPrefix(text, "@@"):
		return cyan
	}
	return plain
}

// isLocalhost reports whether no phone could open a link.
func isLocalhost(link string) bool {
	parsed, err := url.Parse(link)
	return err == nil && (parsed.Hostname() == "localhost" || strings.HasSuffix(parsed.Hostname(), ".localhost"))
}

// showLink writes a request's link, and its QR code where a phone could use one.
// The code comes last, so that it is whole on a screen of 24 lines.
func (a *app) showLink(to *os.File, link string, forceQR bool) {
	line := func(layout string, args ...any) { fmt.Fprintln(to, format(hasColour(to), layout, args...)) }
	if !forceQR && isLocalhost(link) {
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
