package api

import "example.com/assent/approve/internal/facts"

// The limits on the scripts of one call.
const (
	MaxScripts     = 50
	MaxScriptsText = 256 << 10
)

// A Script is a file, or the part of one, that a command would run.
type Script = facts.Script
