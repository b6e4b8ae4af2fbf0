package api

import (
	"slices"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/reported"
)

// The limits of one agreement.
const (
	// MaxText is the largest file that is shown. A larger one is signed by digest.
	MaxText = reported.MaxText
	// MaxTexts bounds all the shown files of one request together.
	MaxTexts = 8 << 20
	MaxFiles = 100
)

// A File is a file as the machine read it.
type File struct {
	// Path is absolute, with the links in its folder resolved.
	Path   string         `json:"path"`
	Size   int64          `json:"size"`
	SHA256 approve.Digest `json:"sha256"`
	// Text is nil for a file that is signed by digest alone.
	Text *string `json:"text,omitempty"`
}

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
type Command struct {
	Args    []string `json:"args"`
	Folder  string   `json:"folder"`
	Program File     `json:"program"`
	// Files are those that the arguments name.
	Files []File `json:"files,omitempty"`
	// Binds holds further facts that the runner checks again before it runs.
	Binds []Fact `json:"binds,omitempty"`
}

// Bound returns the command as it is signed: its files by digest, without their texts.
func (c Command) Bound() Command {
	c.Program.Text, c.Files = nil, slices.Clone(c.Files)
	for i := range c.Files {
		c.Files[i].Text = nil
	}
	return c
}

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
type Grant struct {
	ID    approve.ID `json:"id"`
	Kind  string     `json:"kind"`
	Title string     `json:"title"`
	Where string     `json:"where"`
	// Subjects are those that the grant still holds for.
	Subjects []approve.Subject `json:"subjects"`
	SignedBy []string          `json:"signed_by"`
	Time     time.Time         `json:"time"`
	Expires  time.Time         `json:"expires,omitzero"`
	Stopped  bool              `json:"stopped,omitempty"`
	// Once is set if its first use spends it. A stop ends such a grant for good.
	Once bool `json:"once,omitempty"`
	// Project names the project or folder that it belongs to, with its machine.
	Project string `json:"project,omitempty"`
}

// StoppedGrants tells of the grants that are stopped, and can be resumed.
type StoppedGrants struct {
	Grants int `json:"grants"`
	// All is set if nothing else is in force.
	All bool `json:"all"`
	// Last is the newest of their stops.
	Last Line `json:"last"`
}

// Status is the state of a verifier, as far as it concerns the caller.
type Status struct {
	Ledger approve.ID   `json:"ledger"`
	Head   approve.Head `json:"head"`
	Now    time.Time    `json:"now"`
	// AheadSeconds is how far the time in a new receipt is ahead of Now, after a clock that was ahead.
	AheadSeconds int64 `json:"ahead_seconds,omitempty"`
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
	More    int            `json:"more,omitempty"`
	Stopped *StoppedGrants `json:"stopped,omitempty"`
}

// A Line tells of one ledger entry.
type Line struct {
	Position int64      `json:"position"`
	ID       approve.ID `json:"id"`
	Kind     string     `json:"kind"`
	Title    string     `json:"title"`
	Time     time.Time  `json:"time"`
	By       string     `json:"by"`
	// How is "seen" for a passkey's signature, "told" for the word of a seat or
	// machine, and "claimed" for a seat that a machine named.
	How string `json:"how"`
}
