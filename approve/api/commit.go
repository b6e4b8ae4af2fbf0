package api

import "example.com/assent/approve"

// AgreeCommit asks for a signature over one commit for one audience.
type AgreeCommit struct {
	Asking
	// Commit is the full id, in lower case.
	Commit   string `json:"commit"`
	Audience string `json:"audience"`
	// Object is the commit's raw text, if the asker has it. It must hash to Commit.
	Object string `json:"object,omitempty"`
	// MaxAgeSeconds, if set, asks again when the signature in force is older.
	MaxAgeSeconds int64 `json:"max_age_seconds,omitempty"`
	// Report is what the asker says is new in the commit.
	Report *CommitReport `json:"report,omitempty"`
}

// Limits of a Listing.
const (
	MaxListedLines = 300
	MaxListedLine  = 300 // bytes
)

// A CommitReport compares a commit with one that was signed before. The verifier cannot check its lists.
type CommitReport struct {
	// Base is the newest of the audience's signed commits that the asker has, if any.
	Base string `json:"base,omitempty"`
	// Added lists the commits that Base lacks, newest first; without a Base, the whole history.
	Added Listing `json:"added"`
	// Dropped lists the commits that only Base has.
	Dropped Listing `json:"dropped"`
	// Files lists the files that differ from those of Base.
	Files Listing `json:"files"`
	// Shallow says that the asker has only part of the history.
	Shallow bool `json:"shallow,omitempty"`
}

// A Listing is the first 300 lines of a list, each cut to 300 bytes.
type Listing struct {
	Lines []string `json:"lines,omitempty"`
	// More counts the lines that are left out.
	More int `json:"more,omitempty"`
}

// An AudienceQuery names where commits are released to.
type AudienceQuery struct {
	Audience string `json:"audience" query:"audience"`
}

// SignedCommits holds the last 100 commits that were signed for an audience and not revoked, newest first.
type SignedCommits struct {
	Commits []string `json:"commits"`
}

// NewPipeline asks for a token that can only ask for commits.
type NewPipeline struct {
	Asking
	Name      string   `json:"name"`
	Audiences []string `json:"audiences"`
	Days      int      `json:"days"`
}

// Redeem asks whether a receipt's statement is still in force, and spends it if
// it is good for one use. The receipt's proofs are the credential: a request's link shows only the statement.
type Redeem struct {
	Statement approve.Bytes   `json:"statement"`
	Proofs    []approve.Proof `json:"proofs"`
	// Nonce is 32 random bytes, which the record of the spending will carry.
	Nonce approve.Bytes `json:"nonce"`
}
