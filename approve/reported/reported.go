// Package reported holds what a machine says of its agents' work: what a call
// carries, and what a session has used and changed. The verifier shows and counts
// it, but cannot check it. Fields may be added in later versions.
package reported

import "example.com/assent/approve"

// MaxText is the longest text of a file that is sent, in bytes.
const MaxText = 1 << 20

// MaxCost bounds the spend that one check may report, in millionths.
const MaxCost = 1_000_000_000_000_000

// A File is a file as the machine read it.
type File struct {
	// Path is absolute.
	Path   string         `json:"path"`
	Size   int64          `json:"size"`
	SHA256 approve.Digest `json:"sha256"`
	// Text is nil for a file that is known by its digest alone.
	Text *string `json:"text,omitempty"`
}
