package contain

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"example.com/assent/cmd/assent/internal/seat/contain/aside"
	"example.com/assent/cmd/assent/internal/seat/contain/pathrules"
)

const (
	// turnFile lists the yielding files, and is the lock by which a program asks for them.
	turnFile = insideFolder + "/yielding"
	// asideFile says what the seat's git passes over.
	asideFile = insideFolder + "/aside"
)

// addCheckouts lets git replace the signed files, which a mount would not. The next run still starts only
// from what was signed. Settings that run programs never yield, nor do masks, so git passes over those.
func (s *survey) addCheckouts(context.Context) error {
	plan := pathrules.Resolve(s.needs)
	if !s.ReadOnly && !s.Unguarded {
		s.findYielding(plan.Protected)
	}
	if err := s.addFile(turnFile, strings.Join(s.yielding, "\x00")); err != nil {
		return err
	}
	git, err := exec.LookPath("git")
	if s.box.Repository == nil || err != nil {
		return s.addIgnored(nil)
	}
	passed := s.passedOver(plan)
	if err := s.addIgnored(passed.Names); err != nil || s.ReadOnly {
		return err
	}
	s.box.aside = &passed
	text, err := json.Marshal(passed)
	script := "for word; do case $word in " + checkingOut + "|" + comparing + "|worktree) exec " + Executable + " " + GitCommand + " " + shellQuoted(git) + ` "$@";; esac; done` +
		"\nexec " + shellQuoted(git) + ` "$@"`
	return errors.Join(err, s.addFile(asideFile, string(text)), s.addScript("git", script))
}

func (s *survey) findYielding(protected []string) {
	for _, path := range s.Protect {
		if info, err := os.Lstat(path); err == nil && slices.Contains(protected, resolve(path)) && s.onlySigned(resolve(path)) {
			s.yielding = append(s.yielding, resolve(path))
			if info.Mode()&fs.ModeSymlink != 0 && s.seatWrites(path) {
				s.yielding = append(s.yielding, filepath.Join(resolve(filepath.Dir(path)), filepath.Base(path)))
			}
		}
	}
}

// onlySigned reports whether a file is protected for no other reason than that it is signed.
func (s *survey) onlySigned(path string) bool {
	reasons := 0
	for _, need := range s.needs {
		if need.Purpose == pathrules.Protect && pathrules.Within(need.Path, path) {
			reasons++
		}
	}
	for _, signed := range s.Protect {
		if resolve(signed) == path {
			reasons--
		}
	}
	return reasons == 0
}

// passedOver lists what stays protected or hidden in the checkout.
func (s *survey) passedOver(plan pathrules.Plan) aside.Files {
	passed := aside.Files{Repository: *s.box.Repository}
	paths := slices.Clone(plan.Protected)
	for _, link := range s.links {
		if plan.At(link).WritesReal() {
			paths = append(paths, link)
		}
	}
	for _, rule := range plan.With(pathrules.Hidden) {
		paths = append(paths, rule.Path)
	}
	for _, path := range slices.Sorted(slices.Values(paths)) {
		name, inCheckout := strings.CutPrefix(path, passed.Repository.Top+"/")
		if inCheckout && !pathrules.Within(".git", name) && !slices.Contains(s.yielding, path) && !passed.Covers(name) {
			passed.Names = append(passed.Names, name)
		}
	}
	return passed
}

// GitNotes says, once the seat has ended, what its git has left for the owner to do.
func (b *Sandbox) GitNotes(ctx context.Context) (notes []string) {
	if b.aside == nil || len(b.aside.Names) == 0 {
		return nil
	}
	left, marked := b.aside.Finish(ctx)
	if len(left) > 0 {
		notes = append(notes, "The seat checked out another version of "+someOf(left)+", which it may not write. "+
			"The work folder still has yours. To read the other one, run git diff -R, and to take it, git restore FILE")
	}
	if len(marked) > 0 {
		notes = append(notes, "The seat's git was ended early, so git overlooks changes to "+someOf(marked)+" until a seat runs it again. "+
			"To end that now, run git update-index --no-skip-worktree FILE")
	}
	return notes
}

// removeWorktreeLinks takes links from among git's records of worktrees. To prune one, git would empty the folder that it leads to.
func (b *Sandbox) removeWorktreeLinks() {
	entries, _ := os.ReadDir(b.Guard.Worktrees) // none if the seat could not write there
	for _, entry := range entries {
		if entry.Type()&fs.ModeSymlink != 0 {
			_ = os.Remove(filepath.Join(b.Guard.Worktrees, entry.Name()))
		}
	}
}
