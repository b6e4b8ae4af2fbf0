package fold

import (
	"strings"

	"example.com/assent/approve"
)

// An arena packs what the state keeps for good into a few large blocks. The
// collector marks all of it in every cycle, and would otherwise miss the
// processor's cache at each of several small objects for each entry.
type arena struct {
	grants   slab[Grant]
	states   slab[subjectState]
	subjects slab[approve.Subject]
	contents slab[Files]
	files    slab[approve.File]
	text     strings.Builder
	words    map[string]string
}

// Blocks of these sizes have pages of their own, which makes marking them cheapest.
const (
	slabLength = 2048
	textBlock  = 64 << 10
)

type slab[T any] struct{ free []T }

func (s *slab[T]) clone(values ...T) []T {
	if len(values) > len(s.free) {
		s.free = make([]T, max(len(values), slabLength))
	}
	kept := s.free[:len(values):len(values)]
	s.free = s.free[len(values):]
	copy(kept, values)
	return kept
}

func (s *slab[T]) keep(value T) *T { return &s.clone(value)[0] }

func (a *arena) keepText(text string) string {
	if len(text) > a.text.Cap()-a.text.Len() {
		a.text = strings.Builder{}
		a.text.Grow(max(len(text), textBlock))
	}
	a.text.WriteString(text)
	return a.text.String()[a.text.Len()-len(text):]
}

// keepWord is keepText for a text that comes again and again.
func (a *arena) keepWord(text string) string {
	word, known := a.words[text]
	if !known {
		word = a.keepText(text)
		a.words[word] = word
	}
	return word
}

func (a *arena) keepSubjects(subjects []approve.Subject) []approve.Subject {
	kept := a.subjects.clone(subjects...)
	for i, s := range kept {
		kept[i] = approve.Subject{Type: a.keepWord(s.Type), Machine: a.keepWord(s.Machine), Name: a.keepText(s.Name), Base: s.Base}
	}
	return kept
}

// keepContent returns other kinds as they are: each is rare, or a single object.
func (a *arena) keepContent(c content, subjects []approve.Subject) content {
	agreed, isFiles := c.(*Files)
	if !isFiles {
		return c
	}
	files := a.files.clone(agreed.Files...)
	for i := range files {
		files[i].Path = subjects[i].Name // check has found them equal
	}
	return a.contents.keep(Files{Files: files})
}
