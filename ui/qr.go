package ui

import (
	"fmt"
	"strings"

	"github.com/skip2/go-qrcode"
)

const (
	// qrRows leaves one line of a 24-line terminal for the countdown.
	qrRows = 23
	// The standard asks for a margin of four modules; scanners manage with two.
	widestMargin, narrowestMargin = 4, 2
	// Themes redefine the first 16 colours, so white on black comes from the fixed cube.
	whiteOnBlack, resetColours = "\x1b[38;5;231;48;5;16m", "\x1b[0m"
)

// QR draws link as a QR code for a terminal, each line ending in a newline. It
// sets its own colours, so it reads on light and dark backgrounds. A link of up
// to 134 bytes takes at most 23 lines of 45 columns; a longer one takes more.
func QR(link string) (string, error) {
	return drawQR(link, whiteOnBlack, resetColours)
}

// PlainQR is [QR] without escape sequences, for NO_COLOR and pipes. On a light
// background it comes out inverted, which not every scanner reads.
func PlainQR(link string) (string, error) {
	return drawQR(link, "", "")
}

func drawQR(link, lineStart, lineEnd string) (string, error) {
	// A screen is never torn or stained, so size matters more than error correction.
	code, err := qrcode.New(link, qrcode.Low)
	if err != nil {
		return "", fmt.Errorf("cannot draw a link of %d bytes as a QR code: %w", len(link), err)
	}
	code.DisableBorder = true
	dark := code.Bitmap()
	size := len(dark)
	margin := max(narrowestMargin, min(widestMargin, (2*qrRows-size)/2))
	isLight := func(x, y int) bool { return x < 0 || y < 0 || x >= size || y >= size || !dark[y][x] }

	var out strings.Builder
	for y := -margin; y < size+margin; y += 2 {
		out.WriteString(lineStart)
		for x := -margin; x < size+margin; x++ {
			out.WriteRune(halfBlocks(isLight(x, y), isLight(x, y+1)))
		}
		out.WriteString(lineEnd + "\n")
	}
	return out.String(), nil
}

func halfBlocks(top, bottom bool) rune {
	switch {
	case top && bottom:
		return '█'
	case top:
		return '▀'
	case bottom:
		return '▄'
	}
	return ' '
}
