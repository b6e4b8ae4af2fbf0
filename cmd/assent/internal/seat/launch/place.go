// Package launch turns an agreed seat into a run: where it works, what it can
// reach, and the watch that ends it.
package launch

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/assent/cmd/assent/internal/project"
	"example.com/assent/cmd/assent/internal/seat/contain"
	"example.com/assent/cmd/assent/internal/seat/contain/pathrules"
	"example.com/assent/grants"
)

// Place resolves a seat's signed paths in one checkout. The result lacks only its run's folders.
func Place(state string, p project.Project, policy grants.Policy, name string) (contain.Spec, error) {
	if policy.EachRepository && p.Repository == "" {
		return contain.Spec{}, fmt.Errorf("the team %s covers the repositories below %s, so a seat starts in one of those", policy.Team, p.Folder)
	}
	seat := policy.Seats[name]
	key := sha256.Sum256([]byte(p.Checkout))
	spec := contain.Spec{
		ReadOnly: seat.Mode == grants.ModeReadOnly, Checkout: p.Checkout, Launch: seat.Launch, Lab: seat.Lab,
		Fetches: seat.Fetches, Environ: os.Environ(), Inherit: seat.Env, StateFolder: state,
		SeatFolder: filepath.Join(state, "seats", hex.EncodeToString(key[:8])+"-"+name),
		Read:       absolute(p.Checkout, seat.Paths.Read...), Write: absolute(p.Checkout, seat.Paths.Write...),
		Hidden: slices.Concat(absolute(p.Checkout, policy.Hidden[seat.Lab]...), absolute(p.Main(), policy.Hidden[seat.Lab]...)),
	}
	folder := absolute(p.Checkout, seat.Folder)[0]
	spec.Written = written(p, policy)
	for _, path := range slices.Concat([]string{folder}, spec.Read, spec.Write) {
		// The owner signed a name, and an earlier run could have made that name a link to anywhere.
		if target, links, err := follow(path); err == nil && seat.Contain && liesInAny(spec.Written, links) {
			return spec, fmt.Errorf("%s is a link to %s; if that is meant, name the target in the team file", path, target)
		}
	}
	var err error
	if spec.Folder, err = filepath.EvalSymlinks(folder); err != nil {
		return spec, fmt.Errorf("the folder of %s cannot be used: %w", name, err)
	}
	signed := append(policy.FromFiles(), project.TeamFile)
	spec.Protect = absolute(p.Checkout, signed...)
	checkouts := []string{p.Checkout, p.Main()}
	if other, err := project.Nearest(spec.Folder); err == nil && other.Folder == p.Folder {
		spec.Protect = append(spec.Protect, absolute(other.Checkout, signed...)...) // the folder may be a worktree, with copies
		checkouts = append(checkouts, other.Checkout)
	}
	spec.Read = append(spec.Read, absolute(p.Checkout, seat.From...)...)
	home, _ := project.Resolve(os.Getenv("HOME")) // a sandbox is refused without one
	if spec.Unreadable, err = policy.Unreadable(name, home, checkouts...); err != nil {
		return spec, err
	}
	spec.Denied = absolute(p.Checkout, spec.Unreadable.Places()...)
	return spec, nil
}

// Checkouts lists the project's checkout and its main one, unless they hold the whole home folder.
func Checkouts(p project.Project) []string {
	home, _ := project.Resolve(os.Getenv("HOME")) // without one, no folder holds it
	return slices.DeleteFunc([]string{p.Checkout, p.Main()}, func(folder string) bool { return folder == "" || pathrules.Within(folder, home) })
}

// written lists the folders in which any seat of the team may have left something.
func written(p project.Project, policy grants.Policy) []string {
	folders := Checkouts(p)
	for _, seat := range policy.Seats {
		if !seat.Contain {
			continue // it writes everywhere, so no list would help
		}
		for _, folder := range absolute(p.Checkout, append([]string{seat.Folder}, seat.Paths.Write...)...) {
			target, _ := project.Resolve(folder) // it fails only for a relative path
			folders = append(folders, folder, target)
		}
	}
	return folders
}

func absolute(base string, paths ...string) []string {
	full := make([]string, len(paths))
	for i, path := range paths {
		switch {
		case path == "~" || strings.HasPrefix(path, "~/"):
			full[i] = filepath.Join(os.Getenv("HOME"), path[1:])
		case filepath.IsAbs(path):
			full[i] = filepath.Clean(path)
		default:
			full[i] = filepath.Join(base, path)
		}
	}
	return full
}

// DistrustPath takes the folders that seats can write off this process's own
// PATH, so that it never starts a git or bwrap that a seat made.
func DistrustPath(theirs []string) error {
	dirs := slices.DeleteFunc(filepath.SplitList(os.Getenv("PATH")), func(dir string) bool {
		target, _ := project.Resolve(dir) // judged as written if it cannot be resolved
		return !filepath.IsAbs(dir) || pathrules.WithinAny(theirs, filepath.Clean(dir)) || pathrules.WithinAny(theirs, target)
	})
	return os.Setenv("PATH", strings.Join(dirs, string(os.PathListSeparator)))
}

// Reach returns the verifier's address as a contained seat sees it, and the folder to give it for that.
func Reach(verifier string) (address, folder string, err error) {
	socket, isLocal := strings.CutPrefix(verifier, "unix:")
	if !isLocal {
		return verifier, "", nil
	}
	if folder, err = filepath.Abs(filepath.Dir(socket)); err != nil {
		return "", "", err
	}
	if entries, err := os.ReadDir(folder); err != nil || len(entries) > 1 {
		return "", "", errors.Join(fmt.Errorf("the verifier's socket must be alone in %s, since the seat gets that folder", folder), err)
	}
	return "unix:" + filepath.Join(contain.VerifierFolder, filepath.Base(socket)), folder, nil
}
