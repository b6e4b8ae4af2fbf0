package ledger

// Starting reports whether the stored entries are still being verified. Unlike all else, it does not wait for that.
func (l *Ledger) Starting() bool {
	select {
	case <-l.replayed:
		return false
	default:
		return true
	}
}
