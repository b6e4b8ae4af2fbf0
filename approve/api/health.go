package api

import "example.com/assent/approve"

// Err says why the verifier would refuse every check, or is nil.
func (h Health) Err() error {
	if h.Status != "refusing" {
		return nil
	}
	if h.Refusal != nil {
		return h.Refusal
	}
	return approve.Unverifiable.Refuse("Check the free space on its disk. Its log has the cause.", "the verifier runs, but refuses every check")
}
