package main

import (
	"testing"

	"example.com/assent/cmd/assent/internal/harness"
)

func TestTeamAgreements(t *testing.T) {
	t.Parallel()
	harness.Scripts(t, "testdata/team", nil)
}
