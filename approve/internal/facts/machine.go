// Package facts has the plain values that the verifier's parts read or produce, and that
// callers see unchanged: what a machine observed, and what the records say.
//
// Package api exports each under the same name, so their fields are promised.
package facts

import (
	"slices"

	"example.com/assent/approve"
)

// The limits on one text that is shown, and on those of one call together, in bytes.
const (
	MaxText     = 1 << 20
	MaxCallText = 2 << 20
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

// A Command is everything that a grant to run it binds.
type Command struct {
	Args    []string `json:"args"`
	Folder  string   `json:"folder"`
	Program File     `json:"program"`
	// Files are those that the arguments name.
	Files []File `json:"files,omitempty"`
	// Binds holds further facts that the runner checks again before it runs.
	Binds []approve.Fact `json:"binds,omitempty"`
}

// Bound returns the command as it is signed: its files by digest, without their texts.
func (c Command) Bound() Command {
	c.Program.Text, c.Files = nil, slices.Clone(c.Files)
	for i := range c.Files {
		c.Files[i].Text = nil
	}
	return c
}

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

// An Edit replaces the one place where Old stands or, with All, every place.
type Edit struct {
	Old string `json:"old"`
	New string `json:"new"`
	All bool   `json:"all,omitempty"`
}

// A Script is a file, or the part of one, that a command would run.
type Script struct {
	// File is the absolute path as the command spells it, and Real the path after links. Both are empty if it is not known.
	File  string `json:"file,omitempty"`
	Real  string `json:"real,omitempty"`
	Title string `json:"title"`
	Text  string `json:"text,omitempty"`
	// Withheld says why there is no text.
	Withheld string `json:"withheld,omitempty"`
	// Digest changes when the script does. It is empty if the file cannot be read, and is never stored.
	Digest string `json:"digest,omitempty"`
	// Via lists the File of each script whose text led to this one.
	Via []string `json:"via,omitempty"`
	// Rewritten is set if the line writes the file before it runs it, and Unsure if it might.
	Rewritten bool `json:"rewritten,omitempty"`
	Unsure    bool `json:"unsure,omitempty"`
}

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
