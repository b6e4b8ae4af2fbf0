package ui_test

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"example.com/assent/ui"
	"example.com/assent/ui/qrtest"
)

func linkOfLength(length int, random *rand.Rand) string {
	const alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_"
	link := []byte("https://box.example.org/r/1#")
	for len(link) < length {
		link = append(link, alphabet[random.IntN(len(alphabet))])
	}
	return string(link)
}

func TestQRFitsAndReadsOnLightAndDark(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for length := 29; length <= 134; length += 3 {
		link := linkOfLength(length, random)
		code, err := ui.QR(link)
		if err != nil {
			t.Fatal(err)
		}
		screen := strings.ReplaceAll("Scan this:\n"+code+"Waiting\n", "\n", "\r\n")
		for theme, decode := range map[string]func(string) (string, error){"dark": qrtest.Decode, "light": qrtest.DecodeLight} {
			if got, err := decode(screen); got != link {
				t.Errorf("%s terminal: read %q, %v; want %q", theme, got, err, link)
			}
		}
		plain, _ := ui.PlainQR(link)
		firstLine, _, _ := strings.Cut(plain, "\n")
		if rows, columns := strings.Count(code, "\n"), utf8.RuneCountInString(firstLine); rows > 23 || columns > 45 {
			t.Errorf("a link of %d bytes takes %d by %d", length, columns, rows)
		}
	}
}

func TestPlainQR(t *testing.T) {
	link := linkOfLength(200, rand.New(rand.NewPCG(3, 4)))
	code, err := ui.PlainQR(link)
	if err != nil || strings.Contains(code, "\x1b") {
		t.Fatalf("got %q, %v; want no escape sequences", code, err)
	}
	if got, err := qrtest.Decode(code); got != link {
		t.Errorf("read %q, %v; want %q", got, err, link)
	}
	if _, err := qrtest.DecodeLight(code); err == nil {
		t.Error("an inverted code was read, so the light terminal in these tests proves nothing")
	}
}

func TestQRRefusesWhatCannotBeEncoded(t *testing.T) {
	for _, link := range []string{"", strings.Repeat("a", 3000)} {
		if _, err := ui.QR(link); err == nil {
			t.Errorf("drew a link of %d bytes", len(link))
		}
	}
}
