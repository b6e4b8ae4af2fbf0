package ledger

// Busy reports whether a job holds the lock that takes as long as the records are: verifying
// them, comparing them with the state, or erasing some. Unlike all else, it does not wait for that.
func (l *Ledger) Busy() bool {
	select {
	case <-l.replayed:
		return l.busy.Load() > 0
	default:
		return true
	}
}

// BeBusy marks such a job, until done is called.
func (l *Ledger) BeBusy() (done func()) {
	l.busy.Add(1)
	return func() { l.busy.Add(-1) }
}
