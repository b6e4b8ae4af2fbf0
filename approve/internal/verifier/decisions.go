package verifier

type decisionState struct{}

func (v *Verifier) startDecisions() error { return nil }
