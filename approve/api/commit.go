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
