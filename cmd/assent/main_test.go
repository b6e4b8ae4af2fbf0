package main

import (
	"os"
	"testing"

	"example.com/assent/cmd/assent/internal/harness"
)

func TestMain(m *testing.M) { os.Exit(harness.Main(m)) }

func TestFileAgreements(t *testing.T) {
	t.Parallel()
	harness.Scripts(t, "testdata/files", nil)
}

// object is a JSON object.
type object = map[string]any
