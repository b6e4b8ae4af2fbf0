package contain

import (
	"fmt"
	"io/fs"
	"os"
	"slices"
	"syscall"
)

// Guard keeps a sandbox's mounts in place from inside.
//
// A mount is lost when someone outside replaces the file under it, as editors and
// `git config` do on every save. The Guard then mounts the new file read-only.
// Until it does the seat can write that file, so this holds against a mistake only.
type Guard struct {
	ReadOnly []string
	// Lenient names those of ReadOnly that are not worth ending the seat for.
	Lenient []string
	Masked  []string
	// Missing names what could not be masked because it does not exist yet.
	Missing []string
}

func (s *survey) guard(p plan) (Guard, error) {
	g := Guard{ReadOnly: p.protected, Lenient: s.shifting}
	for _, path := range p.protected {
		if info, err := os.Stat(path); err == nil && hasOtherNames(info) && path != s.executable && !s.holds(path) {
			return g, fmt.Errorf("%s has another hard link, through which the seat could write it; replace it with a copy", path)
		}
	}
	// Bubblewrap cannot mount on a link, and fails on a file that is replaced under its hands.
	for _, path := range slices.Concat(s.links, s.shifting) {
		if p.covering(path).mirrorsWritable() {
			g.ReadOnly = append(g.ReadOnly, path)
		}
	}
	for _, m := range p.masked {
		if !Within("/etc", m.path) { // replaced by every change of a password, and only root could read them
			g.Masked = append(g.Masked, m.path)
		}
	}
	for _, path := range s.missing {
		if p.covering(path).mirrors() && !Within("/etc", path) {
			g.Missing = append(g.Missing, path)
		}
	}
	return g, nil
}

// holds reports whether path is a placeholder, which has a second name while another run makes it.
func (s *survey) holds(path string) bool {
	return slices.ContainsFunc(s.box.placeholders, func(p *placeholder) bool { return p.file.Name() == path })
}

func hasOtherNames(info fs.FileInfo) bool {
	stat, ok := info.Sys().(*syscall.Stat_t)
	return ok && info.Mode().IsRegular() && stat.Nlink > 1
}
