package snapshot

import (
	"fmt"
	"sync/atomic"
	"time"
)

// progress counts the files of the step that is under way.
type progress struct{ done, total atomic.Int64 }

func (p *progress) begin(total int) {
	p.done.Store(0)
	p.total.Store(int64(total))
}

func (p *progress) step() { p.done.Add(1) }

// Report calls say after a second, and then every five, until stop is called. doing starts the sentence.
func (s *Store) Report(doing string, say func(sentence string)) (stop func()) {
	stopping := make(chan struct{})
	go func() {
		for wait := time.Second; ; wait = 5 * time.Second {
			select {
			case <-stopping:
				return
			case <-time.After(wait):
			}
			if done, total := s.progress.done.Load(), s.progress.total.Load(); done < total {
				say(fmt.Sprintf("%s: %d of %d files…", doing, done, total))
			} else {
				say(doing + "…")
			}
		}
	}()
	return func() { stopping <- struct{}{} }
}
