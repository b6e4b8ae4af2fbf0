package verifier

type gateState struct{}

func (v *Verifier) startGate() error { return nil }
