package paths

import "slices"

// maxChoices bounds the patterns that the braces of one are written out to.
const maxChoices = 64

// choices writes a valid pattern's braces out, or leaves them if they stand for too many.
func choices(pattern string) []string {
	var plain []string
	for queue := []string{pattern}; len(queue) > 0; queue = queue[1:] {
		if several := firstChoices(queue[0]); several != nil {
			queue = append(queue, several...)
		} else {
			plain = append(plain, queue[0])
		}
		if len(plain)+len(queue)-1 > maxChoices {
			return []string{pattern}
		}
	}
	return plain
}

// Spellings returns the first patterns that the braces of one stand for, and whether there are more.
func Spellings(pattern string, most int) (plain []string, more bool) {
	for rest := []string{pattern}; len(rest) > 0; {
		if len(plain) == most {
			return plain, true
		}
		if several := firstChoices(rest[0]); several != nil {
			rest = slices.Replace(rest, 0, 1, several...)
		} else {
			plain, rest = append(plain, rest[0]), rest[1:]
		}
	}
	return plain, false
}

// firstChoices writes out the first pair of braces, or returns nil.
func firstChoices(pattern string) (several []string) {
	open, from, depth, inClass := 0, 0, 0, false
	for i := 0; i < len(pattern); i++ {
		switch char := pattern[i]; {
		case char == '\\':
			i++
		case inClass || char == '[':
			inClass = char != ']'
		case char == '{':
			if depth++; depth == 1 {
				open, from = i, i+1
			}
		case depth == 1 && char == ',':
			several, from = append(several, pattern[:open]+pattern[from:i]), i+1
		case depth == 1 && char == '}':
			several = append(several, pattern[:open]+pattern[from:i])
			for n := range several {
				several[n] += pattern[i+1:]
			}
			return several
		case char == '}':
			depth--
		}
	}
	return nil
}
