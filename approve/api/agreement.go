package api

import (
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/facts"
)

// The limits of one agreement.
const (
	// MaxText is the largest file that is shown. A larger one is signed by digest.
	MaxText = facts.MaxText
	// MaxTexts bounds all the shown files of one request together.
	MaxTexts = 8 << 20
	MaxFiles = 100
)

// A File is a file as the machine read it.
type File = facts.File

// Agree asks for one signature over some files.
type Agree struct {
	Asking
	Files []File `json:"files"`
}

// Verify asks whether these exact files are agreed and in force.
type Verify struct {
	Files []File `json:"files"`
}

// Verified holds one receipt for each file asked about, without authority steps.
type Verified struct {
	Receipts []approve.Receipt `json:"receipts"`
}

// A Command is everything that a grant to run it binds.
type Command = facts.Command

// Exec asks to run a command once.
type Exec struct {
	Asking
	Command Command `json:"command"`
	// Nonce is 32 random bytes of the asker's own.
	Nonce approve.Bytes `json:"nonce"`
}

// Spend uses up the grant that was asked for with this nonce.
type Spend struct {
	Nonce approve.Bytes `json:"nonce"`
}

// Spent proves what was granted.
type Spent struct {
	Receipt approve.Receipt    `json:"receipt"`
	Command approve.Attachment `json:"command"`
}

// A Target names a grant by a path on this machine, or by at least 8 digits of its id.
type Target struct {
	Path string `json:"path,omitempty" query:"path"`
	ID   string `json:"id,omitempty" query:"id"`
}

// TakenBack is the answer to a revocation or a stop.
type TakenBack struct {
	// Statement is zero if there was nothing left to take back.
	Statement approve.ID        `json:"statement,omitzero"`
	Subjects  []approve.Subject `json:"subjects,omitempty"`
}

// A Grant is something in force.
type Grant = facts.Grant

// Status is the state of a verifier, as far as it concerns the caller.
type Status struct {
	Ledger approve.ID   `json:"ledger"`
	Head   approve.Head `json:"head"`
	Now    time.Time    `json:"now"`
	// Origin is where the page is served; KeyOrigins is where passkeys can sign.
	Origin     string   `json:"origin"`
	KeyOrigins []string `json:"key_origins"`
	Machine    string   `json:"machine"`
	Owners     []string `json:"owners"`
	// Revision rises whenever anything here changes.
	Revision int64     `json:"revision"`
	Waiting  []Request `json:"waiting"`
	InForce  []Grant   `json:"in_force"`
	// More counts the older grants that InForce leaves out.
	More int `json:"more,omitempty"`
}

// A Line tells of one ledger entry.
type Line = facts.Line
