package fold

import "example.com/assent/approve"

// An arena packs what the state keeps for good into large blocks, which the collector marks much faster
// than several small objects an entry. docs/performance.md has what that pays.
type arena struct {
	grants   slab[Grant]
	states   slab[subjectState]
	subjects slab[approve.Subject]
	contents slab[Files]
	files    slab[approve.File]
}

// slabLength gives each block pages of its own.
const slabLength = 2048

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

// keepContent returns other kinds than files as they are: each is rare, or a single object.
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
