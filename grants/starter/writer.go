package starter

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"example.com/assent/grants"
)

const lineWidth = 110

// writer writes YAML by hand, because the comments and layout are the point.
type writer struct{ strings.Builder }

func (w *writer) line(depth int, format string, args ...any) {
	fmt.Fprintf(w, strings.Repeat("  ", depth)+format+"\n", args...)
}

func (w *writer) rules(depth int, heading string, rules grants.Rules) {
	if len(rules) > 0 {
		w.line(depth, "%s", heading)
	}
	for _, kind := range grants.Kinds() {
		var patterns []string
		for _, rule := range rules[kind] {
			patterns = append(patterns, rule.Match)
		}
		w.list(depth+1, string(kind), patterns)
	}
}

// list writes a short list on one line, and fills several with a long one.
func (w *writer) list(depth int, key string, items []string) {
	if len(items) == 0 {
		return
	}
	if text := flow(items); len(text) < lineWidth {
		w.line(depth, "%s: %s", key, text)
		return
	}
	w.line(depth, "%s: [", key)
	row := ""
	for _, item := range items {
		if item = scalar(item) + ","; row != "" && len(row)+len(item) > lineWidth {
			w.line(depth+1, "%s", row)
			row = ""
		}
		row = strings.TrimPrefix(row+" "+item, " ")
	}
	w.line(depth+1, "%s]", strings.TrimSuffix(row, ","))
}

func flow(items []string) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = scalar(item)
	}
	return "[" + strings.Join(texts, ", ") + "]"
}

// scalar quotes all but the words that every YAML reader takes for text.
func scalar(text string) string {
	const letters = "abcdefghijklmnopqrstuvwxyz"
	lower := strings.ToLower(text)
	reserved := []string{"null", "true", "false", "yes", "no", "on", "off", "y", "n"}
	if strings.IndexAny(lower, letters) == 0 && strings.Trim(lower, letters+"0123456789._-") == "" && !slices.Contains(reserved, lower) {
		return text
	}
	return strconv.Quote(text)
}

func printable(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) }), " ")
}

// shortened makes one printable line of at most limit characters.
func shortened(text string, limit int) string {
	line := []rune(printable(text))
	if len(line) > limit {
		return string(line[:limit-1]) + "…"
	}
	return string(line)
}
