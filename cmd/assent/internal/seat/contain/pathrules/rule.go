// Package pathrules plans what a contained seat finds at each path. It does no
// I/O, and knows no sandbox program: a back end turns a [Plan] into a sandbox.
package pathrules

import (
	"slices"
	"strings"
)

// Access is what a seat finds at a path and below it.
type Access int

// The kinds of access.
const (
	Absent      Access = iota // no rule covers the path
	Readable                  // the source, read-only
	Writable                  // the source, and changes reach it
	CopyOnWrite               // the source, with changes that end with the run
	Scratch                   // an empty folder that ends with the run
	Link                      // a symbolic link to the source
	Hidden                    // an empty file or folder, read-only
	Processes                 // the seat's own processes, as in /proc
	Devices                   // the harmless devices, as in /dev
)

// A Rule gives a path its access. Paths are clean and absolute, with links resolved.
type Rule struct {
	Access Access
	Path   string
	// Source is the machine's path that is shown. It differs from Path for a substitute.
	Source string
	// IsFolder says what stands in the place of a Hidden path.
	IsFolder bool
}

// ShowsReal reports whether the seat finds the machine's own files, at their own place.
func (r Rule) ShowsReal() bool {
	return r.Source == r.Path && (r.Access == Readable || r.Access == Writable)
}

// WritesReal reports whether the seat can also change them.
func (r Rule) WritesReal() bool { return r.ShowsReal() && r.Access == Writable }

// A Purpose is why a rule is needed, and so when it gives way. At one path, a later purpose is applied last.
type Purpose int

// The purposes.
const (
	Base       Purpose = iota // part of every sandbox
	Write                     // signed, or needed to commit
	Read                      // signed, or the rest of the checkout
	Substitute                // the seat's own copy of something of the owner's, unless the real one is signed
	Tool                      // a toolchain, unless it lies in something secret
	Protect                   // read-only, if the seat could write it
	Secret                    // out of sight, unless signed by name
	Hide                      // out of sight, whatever is signed
)

// A Need is a rule that is asked for. [Resolve] decides whether it applies.
type Need struct {
	Purpose Purpose
	Rule
}

// Show asks for the machine's own path: writable for [Write], and otherwise read-only.
func Show(purpose Purpose, path string) Need {
	access := Readable
	if purpose == Write {
		access = Writable
	}
	return Need{purpose, Rule{Access: access, Path: path, Source: path}}
}

// Conceal asks for a path to be out of sight.
func Conceal(purpose Purpose, path string, isFolder bool) Need {
	return Need{purpose, Rule{Access: Hidden, Path: path, IsFolder: isFolder}}
}

// Within reports whether path is folder or lies below it. Both must be clean and absolute.
func Within(folder, path string) bool {
	rest, ok := strings.CutPrefix(path, folder)
	return ok && (rest == "" || rest[0] == '/' || folder == "/")
}

// WithinAny is Within for several folders.
func WithinAny(folders []string, path string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return Within(folder, path) })
}
