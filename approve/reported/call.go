package reported

import "example.com/assent/approve"

// The limits on what a check says about a call, in bytes.
const (
	// MaxCallText bounds the texts of one call together. Each is also at most MaxText.
	MaxCallText = 2 << 20
	// MaxLoggedArguments bounds the arguments that a check sends for the log.
	MaxLoggedArguments = 16 << 10
)

// A Call is what actions carry besides their targets. The owner reads it with its
// secrets hidden, and a one-time yes holds for the same call alone.
type Call struct {
	// Digest stands for the whole call but its description, any part too large to send included. It is never stored.
	Digest approve.Digest `json:"digest,omitzero"`
	// Description is the agent's own account of the call. It is shown as a claim, and not bound.
	Description string `json:"description,omitempty"`
	// Arguments holds, usually as JSON, those that no target or change gives. Empty means unknown, and "{}" none.
	Arguments string `json:"arguments,omitempty"`
	// Omitted is the size of arguments that are too large to send.
	Omitted int64    `json:"omitted,omitempty"`
	Changes []Change `json:"changes,omitempty"`
}

// A Change is what a write does to its file. With none of Text, Edits, Patch, Remove
// and Omitted, only the call's arguments say what it does.
type Change struct {
	// Target is that of a write action.
	Target string `json:"target"`
	// Before is the file as it is now, with its links resolved; nil if there is none. Its digest is zero if it cannot be read.
	Before *File `json:"before,omitempty"`
	// Cell names the notebook cell that is changed. The texts are then the cell's, and Before's digest the notebook's.
	Cell string `json:"cell,omitempty"`
	// Text replaces all that was there.
	Text *string `json:"text,omitempty"`
	// Edits are made one after the other.
	Edits []Edit `json:"edits,omitempty"`
	// Patch is this file's part of an apply_patch text.
	Patch  string `json:"patch,omitempty"`
	Remove bool   `json:"remove,omitempty"`
	// Omitted is the size of new content that is too large to send, or is not text.
	Omitted int64 `json:"omitted,omitempty"`
}

// An Edit replaces the one place where Old stands or, with All, every place.
type Edit struct {
	Old string `json:"old"`
	New string `json:"new"`
	All bool   `json:"all,omitempty"`
}

// Size is the length of the texts that the change would put in or take out.
func (c Change) Size() int {
	size := len(c.Patch)
	if c.Text != nil {
		size += len(*c.Text)
	}
	for _, edit := range c.Edits {
		size += len(edit.Old) + len(edit.New)
	}
	return size
}
