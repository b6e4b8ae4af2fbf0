//go:build !linux

package bubblewrap

// CanMount is false where there is no Guard.
func CanMount() bool { return false }
