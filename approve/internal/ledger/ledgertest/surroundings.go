package ledgertest

import (
	"io/fs"
	"sync"
	"sync/atomic"
	"time"
)

// A Clock moves only when it is told to.
type Clock struct{ nanos atomic.Int64 }

// NewClock stands at nine in the morning, UTC.
func NewClock() *Clock {
	c := new(Clock)
	c.nanos.Store(time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC).UnixNano())
	return c
}

// Now returns the time.
func (c *Clock) Now() time.Time { return time.Unix(0, c.nanos.Load()).UTC() }

// Advance moves the clock on, or back if by is negative.
func (c *Clock) Advance(by time.Duration) { c.nanos.Add(int64(by)) }

// Files is a verifier's folder in memory. The zero value is empty.
type Files struct{ files sync.Map }

func (f *Files) Read(name string) ([]byte, error) {
	if data, there := f.files.Load(name); there {
		return data.([]byte), nil
	}
	return nil, fs.ErrNotExist
}

func (f *Files) Write(name string, data []byte, _ bool) error {
	f.files.Store(name, data)
	return nil
}

// Remove deletes a file.
func (f *Files) Remove(name string) { f.files.Delete(name) }

// Copy returns the files as they are now.
func (f *Files) Copy() *Files {
	copied := new(Files)
	for name, data := range f.files.Range {
		copied.files.Store(name, data)
	}
	return copied
}
