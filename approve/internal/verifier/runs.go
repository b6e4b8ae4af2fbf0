package verifier

type runState struct{}

func (v *Verifier) startRuns() error { return nil }

func (v *Verifier) seatCaller(claims) (Caller, error) { return Caller{}, errBadToken() }
