package verifier

func (v *Verifier) pipelineCaller(claims) (Caller, error) { return Caller{}, errBadToken() }
