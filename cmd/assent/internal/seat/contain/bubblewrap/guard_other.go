//go:build !linux

package bubblewrap

import "errors"

// Enter fails: there is no containment on this system.
func (Guard) Enter() (check func() error, err error) {
	return nil, errors.New("containment needs Linux")
}

// ScopesSockets reports whether Enter can keep a seat from abstract Unix sockets.
func ScopesSockets() bool { return false }
