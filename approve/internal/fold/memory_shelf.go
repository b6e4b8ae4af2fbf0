package fold

import (
	"maps"
	"slices"

	"example.com/assent/grants/memory"
)

// A shelf holds every entry of memory, so that a step costs no more than the entries it concerns.
type shelf struct {
	book      memory.Book
	places    map[string]int   // by id
	replacers map[string][]int // the entries that name an id as the one they replace
	inState   map[teamTally]map[int]bool
}

type teamTally struct{ team, state string }

// put adds an entry, or changes it.
func (sh *shelf) put(e memory.Entry) {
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
	include(sh.inState, teamTally{e.Team, e.State}, place)
}

func include[K, V comparable](sets map[K]map[V]bool, key K, value V) {
	if sets[key] == nil {
		sets[key] = map[V]bool{}
	}
	sets[key][value] = true
}

// excerpt returns a book on which a team's step about some entries comes out as on the whole one.
func (sh *shelf) excerpt(team string, ids []string) (book memory.Book) {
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
func (sh *shelf) includeCorrections(needed map[int]bool, id string) {
	if place, there := sh.places[id]; there {
		needed[place] = true
		for _, later := range sh.replacers[id] {
			sh.includeCorrections(needed, sh.book[later].ID)
		}
	}
}
