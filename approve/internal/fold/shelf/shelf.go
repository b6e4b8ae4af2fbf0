// Package shelf indexes the entries of memory, so that a step costs no more than the entries it concerns.
package shelf

import (
	"maps"
	"slices"

	"example.com/assent/grants/memory"
)

// A Shelf holds every entry. The zero value is empty.
type Shelf struct {
	book      memory.Book
	places    map[string]int   // by id
	replacers map[string][]int // the entries that name an id as the one they replace
	inState   map[teamTally]map[int]bool
}

type teamTally struct{ team, state string }

// All returns a copy of the whole book, in which the entries with these ids are proposals again.
func (sh *Shelf) All(lapsed ...string) memory.Book {
	book := slices.Clone(sh.book)
	for _, id := range lapsed {
		book[sh.places[id]].State = memory.Proposed
	}
	return book
}

// Get returns the zero entry for an id that is not there.
func (sh *Shelf) Get(id string) memory.Entry {
	if place, there := sh.places[id]; there {
		return sh.book[place]
	}
	return memory.Entry{}
}

// Put adds an entry, or changes it.
func (sh *Shelf) Put(e memory.Entry) {
	if sh.places == nil {
		sh.places, sh.replacers, sh.inState = map[string]int{}, map[string][]int{}, map[teamTally]map[int]bool{}
	}
	place, there := sh.places[e.ID]
	if there {
		delete(sh.inState[teamTally{e.Team, sh.book[place].State}], place)
		sh.book[place] = e
	} else {
		place, sh.book = len(sh.book), append(sh.book, e)
		if sh.places[e.ID] = place; e.Replaces != "" {
			sh.replacers[e.Replaces] = append(sh.replacers[e.Replaces], place)
		}
	}
	tally := teamTally{e.Team, e.State}
	if sh.inState[tally] == nil {
		sh.inState[tally] = map[int]bool{}
	}
	sh.inState[tally][place] = true
}

// Excerpt returns a book on which a team's step about some entries comes out as on the whole one.
func (sh *Shelf) Excerpt(team string, ids []string) (book memory.Book) {
	needed, teams := map[int]bool{}, map[string]bool{team: true}
	for _, id := range ids {
		if place, there := sh.places[id]; there {
			e := sh.book[place]
			needed[place], teams[e.Team] = true, true
			if old, there := sh.places[e.Replaces]; there {
				needed[old] = true
			}
			sh.includeCorrections(needed, e.Overrides)
		}
	}
	// A team's other entries matter only near a limit.
	for team := range teams {
		waiting, accepted := sh.inState[teamTally{team, memory.Proposed}], sh.inState[teamTally{team, memory.Accepted}]
		if len(waiting) >= memory.MaxWaiting {
			maps.Copy(needed, waiting)
		}
		if len(accepted)+len(ids) > memory.MaxAccepted {
			maps.Copy(needed, accepted)
		}
	}
	for _, place := range slices.Sorted(maps.Keys(needed)) {
		book = append(book, sh.book[place])
	}
	return book
}

// includeCorrections takes in an entry and all that came to replace it.
func (sh *Shelf) includeCorrections(needed map[int]bool, id string) {
	if place, there := sh.places[id]; there {
		needed[place] = true
		for _, later := range sh.replacers[id] {
			sh.includeCorrections(needed, sh.book[later].ID)
		}
	}
}
