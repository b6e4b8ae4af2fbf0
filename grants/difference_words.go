package grants

import (
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode"

	"example.com/assent/grants/internal/duration"
)

// quoteIfOdd quotes text from a team file unless it is a few plain words, so that
// it cannot pass for a part of the sentence around it.
func quoteIfOdd(text string) string {
	odd := func(r rune) bool {
		return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(" -_./~*=@+:", r)
	}
	if text == "" || strings.ContainsFunc(text, odd) || strings.Count(text, " ") > 2 || strings.Contains(text, " and ") {
		return strconv.Quote(text)
	}
	return text
}

func inWords(items []string) string {
	last := len(items) - 1
	if last < 1 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:last], ", ") + " and " + items[last]
}

func mapEach[T any](items []T, text func(T) string) []string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = text(item)
	}
	return texts
}

func argvInWords(argv []string) string {
	return quoted(strings.Join(mapEach(argv, func(word string) string {
		if strings.Contains(word, " ") {
			return strconv.Quote(word)
		}
		return quoteIfOdd(word)
	}), " "))
}

func folderInWords(folder string) string {
	switch {
	case folder == ".":
		return "the project folder"
	case strings.HasPrefix(folder, "/") || strings.HasPrefix(folder, "~/") || strings.HasPrefix(folder+"/", "../"):
		return quoteIfOdd(folder) + " (not inside the project folder)"
	}
	return quoteIfOdd(folder)
}

// DurationInWords spells a length of time to the nearest second, as in "1 hour 30 minutes".
func DurationInWords(d time.Duration) string {
	return duration.InWords(int64(d.Round(time.Second) / time.Second))
}

func millionthsInWords(amount int64) string {
	return fmt.Sprintf("%d.%02d", amount/1_000_000, amount%1_000_000/10_000) + strings.TrimRight(fmt.Sprintf("%04d", amount%10_000), "0")
}
