// Package qrtest reads a QR code out of terminal output, as a phone's camera
// would, with a decoder that shares no code with the encoder. It is for tests.
package qrtest

import (
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"slices"
	"strconv"
	"strings"

	"github.com/makiuchi-d/gozxing"
	"github.com/makiuchi-d/gozxing/qrcode"
)

const (
	blocks          = "█▀▄"
	pixelsPerModule = 4
)

type colours struct{ text, background color.Gray }

// Decode returns the text of the last QR code in terminalOutput, as seen on a
// dark terminal. Other lines may come before and after it.
func Decode(terminalOutput string) (string, error) {
	return decode(terminalOutput, colours{text: color.Gray{Y: 220}, background: color.Gray{Y: 30}})
}

// DecodeLight is [Decode] on a light terminal.
func DecodeLight(terminalOutput string) (string, error) {
	return decode(terminalOutput, colours{text: color.Gray{Y: 30}, background: color.Gray{Y: 250}})
}

func decode(output string, theme colours) (string, error) {
	lines := lastBlockOfLines(output)
	if len(lines) == 0 {
		return "", errors.New("the output holds no QR code")
	}
	screen := paint(lines, theme)
	text, err := scan(screen, gozxing.DecodeHintType_TRY_HARDER)
	if err != nil {
		// The search for corners misses a few valid codes; then crop to the square and read its grid straight off.
		height := screen.Bounds().Dy()
		text, err = scan(screen.SubImage(image.Rect(0, 0, height-pixelsPerModule, height)), gozxing.DecodeHintType_PURE_BARCODE)
	}
	return text, err
}

func scan(picture image.Image, hint gozxing.DecodeHintType) (string, error) {
	bitmap, err := gozxing.NewBinaryBitmapFromImage(picture)
	if err != nil {
		return "", err
	}
	result, err := qrcode.NewQRCodeReader().Decode(bitmap, map[gozxing.DecodeHintType]any{hint: true})
	if err != nil {
		return "", fmt.Errorf("the QR code cannot be read: %w", err)
	}
	return result.GetText(), nil
}

func lastBlockOfLines(output string) []string {
	lines := strings.Split(output, "\n")
	end := len(lines)
	for end > 0 && !strings.ContainsAny(lines[end-1], blocks) {
		end--
	}
	start := end
	for start > 0 && strings.ContainsAny(lines[start-1], blocks) {
		start--
	}
	return lines[start:end]
}

// paint draws lines on a screen 80 columns wide.
func paint(lines []string, theme colours) *image.Gray {
	screen := image.NewGray(image.Rect(0, 0, 80*pixelsPerModule, 2*len(lines)*pixelsPerModule))
	draw.Draw(screen, screen.Bounds(), image.NewUniform(theme.background), image.Point{}, draw.Src)
	pen := theme
	for row, line := range lines {
		runes := []rune(line)
		for column := 0; len(runes) > 0; runes = runes[1:] {
			switch runes[0] {
			case '\x1b':
				end := max(0, slices.IndexFunc(runes, func(r rune) bool { return r >= 'A' && r != '[' }))
				if runes[end] == 'm' {
					pen = pen.after(strings.TrimPrefix(string(runes[1:end]), "["), theme)
				}
				runes = runes[end:]
			case '\r':
				column = 0
			default:
				pen.fill(screen, column, 2*row, runes[0] == '█' || runes[0] == '▀')
				pen.fill(screen, column, 2*row+1, runes[0] == '█' || runes[0] == '▄')
				column++
			}
		}
	}
	return screen
}

func (c colours) fill(screen *image.Gray, x, y int, inked bool) {
	shade := c.background
	if inked {
		shade = c.text
	}
	module := image.Rect(x*pixelsPerModule, y*pixelsPerModule, (x+1)*pixelsPerModule, (y+1)*pixelsPerModule)
	draw.Draw(screen, module, image.NewUniform(shade), image.Point{}, draw.Src)
}

// after applies a colour sequence. It knows the 256-colour cube; anything else resets.
func (c colours) after(parameters string, theme colours) colours {
	for fields := range slices.Chunk(strings.Split(parameters, ";"), 3) {
		index, err := strconv.Atoi(fields[len(fields)-1])
		cube := index - 16
		shade := color.Gray{Y: uint8((cube/36 + cube/6%6 + cube%6) * 17)}
		switch {
		case err == nil && fields[0] == "38":
			c.text = shade
		case err == nil && fields[0] == "48":
			c.background = shade
		default:
			c = theme
		}
	}
	return c
}
