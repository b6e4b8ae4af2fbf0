package activity

import (
	"crypto/hmac"
	"sync"
	"time"

	"github.com/go-json-experiment/json"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/store"
)

// Facets are what a search can ask of a record without reading it.
type Facets struct {
	Asker   approve.Asker `json:"asker"`
	Result  string        `json:"result"`
	Session string        `json:"session"`
}

// maxFacets bounds the different facets that are kept. Records with further ones are simply read.
const maxFacets = 1<<16 - 1

// blockSize is how many records in a row share one note of their earliest time.
const blockSize = 256

// An index keeps two bytes for each record, so that a search reads only those that may match.
// It is in memory, since one in the database could hide a record.
type index struct {
	mu       sync.Mutex
	first    int64
	numbers  []uint16 // by position from first: a place in facets plus one, or zero if unknown
	facets   []Facets
	known    map[Facets]uint16
	earliest []time.Time // by block, of the records that are known
}

// restart forgets everything, and takes the records from a position on.
func (x *index) restart(first int64) {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.first, x.numbers, x.facets, x.earliest, x.known = first, nil, nil, nil, map[Facets]uint16{}
}

// keepFrom frees what is known of pruned records, once they are most of it.
func (x *index) keepFrom(first int64) {
	x.mu.Lock()
	mostlyPruned := 2*(first-x.first) > int64(len(x.numbers))
	x.mu.Unlock()
	if mostlyPruned {
		x.restart(first)
	}
}

func (x *index) note(position int64, f Facets, made time.Time) {
	x.mu.Lock()
	defer x.mu.Unlock()
	at := int(position - x.first)
	if at < 0 || x.known == nil {
		return
	}
	number := x.known[f]
	if number == 0 && len(x.facets) < maxFacets {
		x.facets = append(x.facets, f)
		number = uint16(len(x.facets))
		x.known[f] = number
	}
	if at >= len(x.numbers) {
		x.numbers = append(x.numbers, make([]uint16, at+1-len(x.numbers))...)
	}
	x.numbers[at] = number
	for len(x.earliest) <= at/blockSize {
		x.earliest = append(x.earliest, made)
	}
	if made.Before(x.earliest[at/blockSize]) {
		x.earliest[at/blockSize] = made
	}
}

// at needs the lock. It returns nil for a record that is not known.
func (x *index) at(position int64) *Facets {
	if at := position - x.first; 0 <= at && at < int64(len(x.numbers)) && x.numbers[at] > 0 {
		return &x.facets[x.numbers[at]-1]
	}
	return nil
}

func (x *index) knows(position int64) bool {
	x.mu.Lock()
	defer x.mu.Unlock()
	return x.at(position) != nil
}

// count returns for how many positions in a row, up to most, the need to read them is as given.
func (x *index) count(from, step, most int64, wanted func(*Facets) bool, until time.Time, needed bool) (n int64) {
	x.mu.Lock()
	defer x.mu.Unlock()
	for ; n < most; n++ {
		position := from + n*step
		f := x.at(position)
		if (f == nil || wanted(f) && (until.IsZero() || x.earliest[(position-x.first)/blockSize].Before(until))) != needed {
			break
		}
	}
	return n
}

// learn indexes a stored row, if the verifier wrote it.
func (l *Log) learn(row store.ActivityRow) {
	var r struct {
		Facets
		Time time.Time `json:"time"`
	}
	if !l.index.knows(row.Position) && hmac.Equal(row.MAC, l.mac(row.Link)) && json.Unmarshal(row.Record, &r) == nil {
		l.index.note(row.Position, r.Facets, r.Time)
	}
}
