package shell

import (
	"cmp"
	"slices"
	"strings"
)

// Spellings returns, for each word of the rule, what its braces stand for. Each
// spelling is written as a rule would have it, so a plain * is escaped.
func (r *Rule) Spellings() (words [][]string) {
	for _, word := range slices.Concat(r.vars, r.tokens) {
		var spellings []string
		for _, pieces := range word {
			escaped := make([]string, len(pieces))
			for i, piece := range pieces {
				escaped[i] = escapePiece(piece)
			}
			spellings = append(spellings, cmp.Or(strings.Join(escaped, "*"), "''"))
		}
		words = append(words, spellings)
	}
	if r.open && (len(r.tokens) > 1 || !r.tokens[0].isStar()) {
		words = append(words, []string{"*"})
	}
	return words
}

func escapePiece(piece string) string {
	var escaped strings.Builder
	for _, char := range piece {
		if strings.ContainsRune("\\*'\"{|&; \t\n", char) {
			escaped.WriteByte('\\')
		}
		escaped.WriteRune(char)
	}
	return escaped.String()
}
