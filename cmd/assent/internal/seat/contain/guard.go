package contain

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"example.com/assent/cmd/assent/internal/seat/contain/bubblewrap"
	"example.com/assent/cmd/assent/internal/seat/contain/pathrules"
)

// guard lists what must be kept in place while the seat runs.
func (s *survey) guard(p pathrules.Plan) (bubblewrap.Guard, error) {
	g := bubblewrap.Guard{ReadOnly: slices.Clone(p.Protected), Lenient: s.shifting, Yielding: s.yielding, Turn: turnFile}
	if s.box.later != nil {
		g.Later, g.MostLater = filepath.Join(SupervisorFolder, laterList), maxUnreadable
	}
	if s.opensWorktrees() {
		g.Worktrees, g.OwnWorktree = filepath.Join(s.box.Repository.Common, "worktrees"), s.box.Repository.GitDir
	}
	for _, path := range p.Protected {
		if info, err := os.Stat(path); err == nil && hasOtherNames(info) && path != s.executable && !s.holds(path) {
			return g, fmt.Errorf("%s has another hard link, through which the seat could write it; replace it with a copy", path)
		}
	}
	// Bubblewrap cannot mount on a link, and fails on a file that is replaced under its hands.
	for _, path := range slices.Concat(s.links, s.shifting) {
		if p.At(path).WritesReal() {
			g.ReadOnly = append(g.ReadOnly, path)
		}
	}
	g.ReadOnly = slices.DeleteFunc(g.ReadOnly, func(path string) bool { return slices.Contains(s.yielding, path) })
	for _, rule := range p.With(pathrules.Hidden) {
		if slices.Contains(s.unreadable, rule.Path) {
			g.Remasked = append(g.Remasked, rule.Path)
		} else if !pathrules.Within("/etc", rule.Path) { // replaced by every change of a password, and only root could read them
			g.Masked = append(g.Masked, rule.Path)
		}
	}
	for _, path := range s.missing {
		if p.At(path).ShowsReal() && !pathrules.Within("/etc", path) {
			g.Missing = append(g.Missing, path)
		}
	}
	return g, nil
}

// withoutYielding leaves the yielding files to the Guard, which could not lift a mount of bubblewrap's.
func (s *survey) withoutYielding(p pathrules.Plan) pathrules.Plan {
	p.Rules = slices.DeleteFunc(slices.Clone(p.Rules), func(rule pathrules.Rule) bool {
		return rule.Access == pathrules.Readable && slices.Contains(s.yielding, rule.Path)
	})
	return p
}

// holds reports whether path is a placeholder, which has a second name while another run makes it.
func (s *survey) holds(path string) bool {
	return slices.ContainsFunc(s.box.placeholders, func(p *placeholder) bool { return p.file.Name() == path })
}

func hasOtherNames(info fs.FileInfo) bool {
	stat, ok := info.Sys().(*syscall.Stat_t)
	return ok && info.Mode().IsRegular() && stat.Nlink > 1
}
