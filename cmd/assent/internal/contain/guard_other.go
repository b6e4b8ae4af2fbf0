//go:build !linux

package contain

import "errors"

// Enter fails: there is no containment on this system.
func (Guard) Enter() (check func() error, err error) {
	return nil, errors.New("containment needs Linux")
}

func scopesSockets() bool { return false }
