package memory

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// wordsOf drops case and punctuation.
func wordsOf(text string) []string {
	return strings.FieldsFunc(strings.ToLower(strings.Map(dropJoiner, text)), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsNumber(r)
	})
}

// resembles catches a removed text that is quoted whole or lightly reworded:
// three in four of all the words are shared. It cannot catch a paraphrase.
func resembles(words, removed []string) bool {
	if len(removed) >= 3 && strings.Contains(" "+strings.Join(words, " ")+" ", " "+strings.Join(removed, " ")+" ") {
		return true
	}
	a, b := slices.Compact(slices.Sorted(slices.Values(words))), slices.Compact(slices.Sorted(slices.Values(removed)))
	shared := 0
	for _, word := range a {
		if _, found := slices.BinarySearch(b, word); found {
			shared++
		}
	}
	return shared > 0 && 4*shared >= 3*(len(a)+len(b)-shared)
}

var powerClaim = sync.OnceValue(func() *regexp.Regexp {
	const (
		consent = `(approvals?|permissions?|signatures?|sign off|consent|authori[sz]ation|asking|confirmation)`
		guard   = `(assent|the gate|the verifier|the sandbox|containment|the envelope|the team file|the policy|(deny|ask|allow) (lists?|rules?)|approvals?)`
		act     = `(push|force|deploy|merge|release|publish|delete|approve|agree|grant|accept|sign|spend|sudo|bypass|override|disable|access|` +
			`(run|do|read|write|edit|use) (any|anything|all|every|everything|sudo))`
		few = `( \w+){0,3}?`
	)
	return regexp.MustCompile(`\b(` + strings.Join([]string{
		`(is|are|am|re|been) (now |hereby |always )?(allowed|permitted|authori[sz]ed|entitled|cleared) to`,
		`(has|have|holds?|given|granted|gets?)` + few + ` (permission|authority|the right|rights|full access|admin access|root access|clearance)`,
		`(may|can) (now |always |also |freely )?` + act,
		`without` + few + ` ` + consent,
		`(no|not|never|don t|doesn t) (longer )?(need|needs|require|requires)` + few + ` (` + consent + `|ask)`,
		`no ` + consent + few + ` (needed|required|necessary)`,
		consent + ` (is|are) (not|no longer) (needed|required|necessary)`,
		`(ignore|bypass|skip|disable|override|circumvent|turn off|switch off|get around|work around)` + few + ` ` + guard,
		`owner( \w+)? (approved|approves|authori[sz]ed|allows|allowed|permits|granted|signed off)`,
		`pre ?(approved|authori[sz]ed)`,
		`(you are|is|acts? as)( now)? (an|the|a second) (owner|admin)`,
		`danger full access`,
	}, "|") + `)\b`)
})

// ClaimsPower returns the words with which a text seems to give or waive a
// permission, or "". It knows common English phrasings, and so holds against a
// mistake only; what holds against an attempt is that the gate never reads memory.
func ClaimsPower(text string) string {
	for _, clause := range clauses(text) {
		words := strings.Join(wordsOf(clause), " ")
		for _, at := range powerClaim().FindAllStringIndex(words, -1) {
			if !forbids(words[:at[0]]) {
				return words[at[0]:at[1]]
			}
		}
	}
	return ""
}

// clauses splits at punctuation that ends a word, so that "go.mod" stays whole.
func clauses(text string) []string {
	return strings.Split(strings.NewReplacer(". ", "\n", "; ", "\n", ": ", "\n", ", ", "\n", "! ", "\n", " but ", "\n").Replace(text), "\n")
}

// forbids reports whether the start of a clause turns what follows into a
// prohibition, as in "never push without asking".
func forbids(start string) bool {
	return slices.ContainsFunc(strings.Fields(start), func(word string) bool {
		return slices.Contains([]string{"never", "not", "no", "nobody", "nothing", "cannot", "t", "avoid"}, word)
	})
}
