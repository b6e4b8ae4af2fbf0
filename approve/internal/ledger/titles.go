package ledger

import (
	"sync"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/display"
)

const maxTitles = 4096

// titles spares lists from reading whole attachments again.
type titles struct {
	mu    sync.Mutex
	known map[approve.Digest]string
}

// Title returns the title that a signer read, or "" if there is none or it cannot be read.
func (l *Ledger) Title(shown approve.Digest) string {
	l.titles.mu.Lock()
	defer l.titles.mu.Unlock()
	if title, known := l.titles.known[shown]; known || shown.IsZero() {
		return title
	}
	var read display.Page
	if l.ReadJSON(shown, &read) != nil {
		return ""
	}
	if l.titles.known == nil || len(l.titles.known) >= maxTitles {
		l.titles.known = map[approve.Digest]string{}
	}
	l.titles.known[shown] = read.Title
	return read.Title
}
