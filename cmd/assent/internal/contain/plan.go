package contain

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
)

// A role is what a path is to the seat. Of two wishes for one path, the later role is applied last.
type role int

const (
	roleFrame   role = iota // part of every sandbox
	roleWrite               // signed, or needed to commit
	roleRead                // signed, or the rest of the checkout
	roleStandIn             // the seat's own copy of something of the owner's, unless the real one is signed
	roleTool                // a toolchain, unless it lies in something secret
	roleProtect             // read-only, if the seat could write it
	roleSecret              // out of sight, unless signed by name
	roleHidden              // out of sight, whatever is signed
)

// A mount is one bubblewrap operation.
type mount struct {
	option string // bubblewrap's own name for it
	source string
	path   string
}

const (
	bindReadOnly = "--ro-bind"
	bindWritable = "--bind"
	emptyFolder  = "--tmpfs"
	copyOnWrite  = "--tmp-overlay"
	symbolicLink = "--symlink"
)

// mirrors reports whether the mount shows the machine's own files at their own place.
func (m mount) mirrors() bool {
	return m.source == m.path && (m.option == bindReadOnly || m.option == bindWritable)
}

func (m mount) mirrorsWritable() bool { return m.mirrors() && m.option == bindWritable }

// A wish is one thing that the survey wants of the sandbox, with links already resolved.
type wish struct {
	role role
	mount
}

func mirror(r role, path string) wish {
	if r == roleWrite {
		return wish{r, mount{bindWritable, path, path}}
	}
	return wish{r, mount{bindReadOnly, path, path}}
}

func mask(r role, path string, isFolder bool) wish {
	if isFolder {
		return wish{r, mount{emptyFolder, "", path}}
	}
	return wish{r, mount{bindReadOnly, "/dev/null", path}}
}

// A plan is a sandbox's file system: nothing exists in it but these mounts, parents first.
type plan struct {
	mounts    []mount
	protected []string // read-only inside something writable
	masked    []mount
}

// newPlan settles the wishes against each other. It does no I/O.
func newPlan(wishes []wish) plan {
	wishes = slices.Clone(wishes)
	slices.SortStableFunc(wishes, func(a, b wish) int {
		return cmp.Or(cmp.Compare(len(a.path), len(b.path)), cmp.Compare(a.path, b.path), cmp.Compare(a.role, b.role))
	})
	var p plan
	for _, w := range slices.Compact(wishes) {
		if p.grants(w, wishes) {
			p.add(w)
		}
	}
	return p
}

func (p *plan) grants(w wish, all []wish) bool {
	under := func(r role) bool {
		return slices.ContainsFunc(all, func(o wish) bool { return o.role == r && Within(o.path, w.path) })
	}
	over := p.covering(w.path)
	if over.option == symbolicLink {
		return false
	}
	switch w.role {
	case roleWrite:
		return !under(roleHidden)
	case roleRead:
		return !over.mirrors() && !under(roleHidden)
	case roleStandIn:
		return !over.mirrors()
	case roleTool:
		// A link gives nothing away, and version managers put theirs beside the owner's sockets.
		return !over.mirrors() && over.path != w.path && !under(roleHidden) && (w.option == symbolicLink || !under(roleSecret))
	case roleProtect:
		return over.mirrorsWritable()
	case roleSecret:
		return over.mirrors() && !slices.Contains(all, mirror(roleRead, w.path)) && !slices.Contains(all, mirror(roleWrite, w.path))
	case roleHidden:
		return over.mirrors()
	}
	return true
}

func (p *plan) add(w wish) {
	p.pinParents(w.path)
	p.mounts = slices.DeleteFunc(p.mounts, func(m mount) bool { return m.path == w.path })
	p.mounts = append(p.mounts, w.mount)
	switch w.role {
	case roleProtect:
		p.protected = append(p.protected, w.path)
	case roleSecret, roleHidden:
		p.masked = append(p.masked, w.mount)
	}
}

// pinParents makes a mount point of every writable folder above path. A mount
// point cannot be renamed, so the seat cannot move path away and put its own there.
func (p *plan) pinParents(path string) {
	parent := filepath.Dir(path)
	if over := p.covering(parent); over.mirrorsWritable() && over.path != parent {
		p.pinParents(parent)
		p.mounts = append(p.mounts, mount{bindWritable, parent, parent})
	}
}

// covering returns the mount that decides what the seat finds at path.
func (p *plan) covering(path string) (deepest mount) {
	for _, m := range p.mounts {
		if Within(m.path, path) && len(m.path) > len(deepest.path) {
			deepest = m
		}
	}
	return deepest
}

func (p *plan) arguments() []string {
	mounts := slices.Clone(p.mounts)
	slices.SortStableFunc(mounts, func(a, b mount) int { return cmp.Compare(len(a.path), len(b.path)) })
	var args []string
	for _, m := range mounts {
		switch {
		case m.option == copyOnWrite:
			args = append(args, "--overlay-src", m.source, m.option, m.path)
		case m.source == "":
			args = append(args, m.option, m.path)
		default:
			args = append(args, m.option, m.source, m.path)
		}
	}
	for _, m := range p.masked {
		if m.option == emptyFolder {
			args = append(args, "--remount-ro", m.path)
		}
	}
	return append(args, "--remount-ro", "/")
}

// Within reports whether path is folder or lies below it. Both must be clean and absolute.
func Within(folder, path string) bool {
	rest, ok := strings.CutPrefix(path, folder)
	return ok && (rest == "" || rest[0] == '/' || folder == "/")
}
