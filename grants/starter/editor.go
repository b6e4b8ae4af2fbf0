package starter

import (
	"regexp"
	"slices"
	"strings"

	"example.com/assent/grants"
	"example.com/assent/grants/internal/yamltree"
)

// editor changes a file's lines in place. Its caller checks the result by reading it again.
type editor struct {
	lines    []string
	touched  map[int]bool
	inserted map[int]string
}

func (e *editor) insertAfter(n yamltree.Node, field string) {
	line := e.lines[n.Line-1]
	if indent, _, _ := strings.Cut(line, n.Key+":"); strings.TrimSpace(indent) == "" && !strings.Contains(line, ",") {
		e.inserted[n.Line-1] = indent + field
	} else if !strings.Contains(line, field) {
		e.lines[n.Line-1] = strings.Replace(line, n.Key+":", field+", "+n.Key+":", 1)
	}
}

func (e *editor) keepOnly(seat yamltree.Node, key string, kept grants.Rules) {
	list, _ := seat.Get(key)
	for _, ofKind := range list.Children {
		e.remove(ofKind, func(text string) bool {
			return !slices.Contains(kept[grants.Kind(ofKind.Key)], grants.Rule{Match: text})
		})
	}
	if len(kept) == 0 && len(list.Children) > 0 {
		e.dropKey(list)
	}
}

// remove takes entries out of a list, and the list's key once it has none left.
func (e *editor) remove(list yamltree.Node, goes func(text string) bool) {
	left := len(list.Children)
	for _, item := range list.Children {
		if item.Kind != yamltree.Scalar || !goes(item.Text) {
			continue
		}
		left--
		text := regexp.QuoteMeta(item.Text)
		e.cut(item.Line, `(^\s*- |^\s*|\[\s*|,\s*)(?:"`+text+`"|'`+text+`'|`+text+`)(?:, ?|\s*($|\]| #))`, "$1$2")
		e.cut(item.Line, `,\s*(\]\s*(?:$|#|\}))`, "$1")
		e.cut(item.Line, `^(\s*)-\s*($|#)`, "$1$2")
	}
	if left == 0 && len(list.Children) > 0 && e.dropKey(list) {
		for line := list.Line; line <= min(list.Children[len(list.Children)-1].Line+1, len(e.lines)); line++ {
			e.cut(line, `^(\s*)\]\s*`, "$1")
		}
	}
}

// dropKey removes the line's key, with its anchor, alias or brackets, if the line has no more than those and a comment.
func (e *editor) dropKey(n yamltree.Node) bool {
	return e.cut(n.Line, `^(\s*)`+n.Key+`:\s*(?:[&*]\S+)?\s*(?:\[\s*\]?)?\s*($|#)`, "$1$2")
}

func (e *editor) cut(line int, pattern, keep string) bool {
	text, expression := e.lines[line-1], regexp.MustCompile(pattern)
	at := expression.FindStringSubmatchIndex(text)
	if at != nil {
		e.lines[line-1], e.touched[line-1] = string(expression.ExpandString([]byte(text[:at[0]]), keep, text, at))+text[at[1]:], true
	}
	return at != nil
}

func (e *editor) result() string {
	var kept []string
	for i, line := range e.lines {
		rest := strings.TrimSpace(line)
		switch {
		case !e.touched[i]:
			kept = append(kept, line)
		case rest == "]" && !strings.Contains(kept[len(kept)-1], "#"):
			kept[len(kept)-1] = strings.TrimRight(kept[len(kept)-1], ", ") + "]"
		case rest != "" && rest != "# rules see through these to the command they run":
			kept = append(kept, strings.TrimRight(line, " "))
		}
		if field, ok := e.inserted[i]; ok {
			kept = append(kept, field)
		}
	}
	return strings.Join(kept, "\n")
}
