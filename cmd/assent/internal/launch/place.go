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

	"example.com/assent/cmd/assent/internal/contain"
	"example.com/assent/cmd/assent/internal/project"
	"example.com/assent/grants"
)

// Place resolves a seat's signed paths in one checkout. The result lacks only its run's folders.
func Place(state string, p project.Project, policy grants.Policy, name string) (contain.Spec, error) {
	seat := policy.Seats[name]
	key := sha256.Sum256([]byte(p.Checkout))
	spec := contain.Spec{
		ReadOnly: seat.Mode == grants.ModeReadOnly, Checkout: p.Checkout, Launch: seat.Launch, Lab: seat.Lab,
		Environ: os.Environ(), Inherit: seat.Env, StateFolder: state,
		SeatFolder: filepath.Join(state, "seats", hex.EncodeToString(key[:8])+"-"+name),
		Read:       absolute(p.Checkout, seat.Paths.Read...), Write: absolute(p.Checkout, seat.Paths.Write...),
		Hidden: slices.Concat(absolute(p.Checkout, policy.Hidden[seat.Lab]...), absolute(p.Folder, policy.Hidden[seat.Lab]...)),
	}
	folder := absolute(p.Checkout, seat.Folder)[0]
	for _, path := range slices.Concat([]string{folder}, spec.Read, spec.Write) {
		// The owner signed a name, and an earlier run could have made that name a link to anywhere.
		if target, err := filepath.EvalSymlinks(path); err == nil && target != path && contain.Within(p.Checkout, path) && seat.Contain {
			return spec, fmt.Errorf("%s is a link to %s; if that is meant, name the target in the team file", path, target)
		}
	}
	var err error
	if spec.Folder, err = filepath.EvalSymlinks(folder); err != nil {
		return spec, fmt.Errorf("the folder of %s cannot be used: %w", name, err)
	}
	signed := append(policy.FromFiles(), project.TeamFile)
	spec.Protect = absolute(p.Checkout, signed...)
	if other, err := project.Nearest(spec.Folder); err == nil && other.Folder == p.Folder {
		spec.Protect = append(spec.Protect, absolute(other.Checkout, signed...)...) // the folder may be a worktree, with copies
	}
	spec.Read = append(spec.Read, absolute(p.Checkout, seat.From...)...)
	return spec, nil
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

// DistrustPath takes the folders that the seat can write off this process's own
// PATH, so that the supervisor never starts a git or bwrap that the seat made.
func DistrustPath(spec contain.Spec) error {
	theirs := append([]string{spec.Folder}, spec.Write...)
	dirs := slices.DeleteFunc(filepath.SplitList(os.Getenv("PATH")), func(dir string) bool {
		target, _ := project.Resolve(dir) // judged as written if it cannot be resolved
		return !filepath.IsAbs(dir) || slices.ContainsFunc(theirs, func(folder string) bool {
			return contain.Within(folder, filepath.Clean(dir)) || contain.Within(folder, target)
		})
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
