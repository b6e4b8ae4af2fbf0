//go:build !linux

package bubblewrap

import "errors"

// Enter fails: there is no containment on this system.
func (Guard) Enter() (check func() error, err error) {
	return nil, errors.New("containment needs Linux")
}

// ScopesSockets reports whether Enter can keep a seat from abstract Unix sockets.
func ScopesSockets() bool { return false }

// TakeTurn only does the work: no Guard runs on this system.
func TakeTurn(_ string, _ []string, work func() error) error { return work() }

// IsReadOnly is false: there is no sandbox on this system.
func IsReadOnly(string) bool { return false }
