// Package project finds the project that a folder belongs to.
//
// A project is the folder of an agreed team file. It is known by a marker in
// the state folder and not by the file, so deleting the file, or writing
// another one further down, changes nothing. This runs before every tool call
// of every agent: it parses no YAML and starts no process.
package project

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"strings"
)

// TeamFile is the name of a team file.
const TeamFile = "assent.yaml"

// ErrNone means that the folder belongs to no project.
var ErrNone = errors.New("no " + TeamFile + " in this folder or above it")

// Project is a project as seen from one folder. Both paths are absolute, with
// links resolved.
type Project struct {
	// Folder names the project in the ledger.
	Folder string
	// Checkout is Folder, or its counterpart in a linked git worktree.
	Checkout string
	// Shared says that the team of Folder covers each repository below it. Repository is then the
	// main checkout of the one in use, and Checkout is that or its worktree. Outside any, it is empty.
	Shared     bool
	Repository string
}

// Main is the project's main checkout.
func (p Project) Main() string { return cmp.Or(p.Repository, p.Folder) }

// File is the path of the team file in this checkout.
func (p Project) File() string {
	if p.Shared {
		return filepath.Join(p.Folder, TeamFile)
	}
	return filepath.Join(p.Checkout, TeamFile)
}

// Confirm reports whether a team was ever signed for the folder, and not
// released since. It settles markers of teams that were only asked for.
type Confirm func(folder string) (bool, error)

// Agreed returns the innermost agreed project around dir, or ErrNone. A team
// that was only asked for counts if confirm says so; confirm may be nil.
// Below a shared team it fails as AgreedOrMoved does.
func Agreed(home, dir string, confirm Confirm) (Project, error) {
	marks, err := readMarkers(home)
	if err != nil {
		return Project{}, err
	}
	if len(marks) == 0 {
		return Project{}, ErrNone
	}
	if dir, err = Resolve(dir); err != nil {
		return Project{}, err
	}
	for _, p := range candidates(dir) {
		agreed, err := marks.agreed(home, p.Folder, confirm)
		if agreed && marks.shared(p.Folder) {
			return AgreedOrMoved(home, dir, confirm) // a project that was moved must not fall back to this one
		}
		if err != nil || agreed {
			return p, err
		}
	}
	return Project{}, ErrNone
}

// Find returns the agreed project around dir, else that of the nearest team
// file, else ErrNone.
func Find(home, dir string, confirm Confirm) (Project, error) {
	if p, err := Agreed(home, dir, confirm); !errors.Is(err, ErrNone) {
		return p, err
	}
	return Nearest(dir)
}

// Nearest returns the project of the nearest team file, agreed or not.
func Nearest(dir string) (Project, error) {
	dir, err := Resolve(dir)
	if err != nil {
		return Project{}, err
	}
	for _, folder := range upwards(dir) {
		if _, err := os.Lstat(filepath.Join(folder, TeamFile)); err == nil {
			return At(folder)
		}
	}
	return Project{}, ErrNone
}

// At returns the project whose team file lies in dir. In a linked worktree
// that is the main checkout's project.
func At(dir string) (Project, error) {
	dir, err := Resolve(dir)
	if err != nil {
		return Project{}, err
	}
	for _, root := range upwards(dir) {
		if tree, ok := readWorktree(root); ok && tree.registered {
			return Project{Folder: rebase(dir, root, tree.main), Checkout: dir}, nil
		}
		if info, err := os.Lstat(filepath.Join(root, ".git")); err == nil && info.IsDir() {
			break
		}
	}
	return Project{Folder: dir, Checkout: dir}, nil
}

// candidates lists the projects that dir could belong to, best first.
func candidates(dir string) []Project {
	var near, far []Project
	above := upwards(dir)
	for i, root := range above {
		near = append(near, Project{Folder: root, Checkout: root})
		tree, ok := readWorktree(root)
		if !ok {
			continue
		}
		if tree.registered {
			for _, checkout := range above[:i+1] {
				near = append(near, Project{Folder: rebase(checkout, root, tree.main), Checkout: checkout})
			}
		}
		// Anyone can write a .git file. One that the repository does not know
		// still puts dir under the project's rules, but only if no other project
		// claims dir, and it never makes dir a work folder.
		for _, folder := range upwards(rebase(dir, root, tree.main)) {
			far = append(far, Project{Folder: folder, Checkout: folder})
		}
	}
	return append(near, far...)
}

// Resolve makes path absolute and resolves its links, as far as it can be followed.
func Resolve(path string) (string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	resolved, err := filepath.EvalSymlinks(path)
	if err == nil || path == filepath.Dir(path) {
		return realCase(resolved), err
	}
	parent, err := Resolve(filepath.Dir(path))
	return filepath.Join(parent, filepath.Base(path)), err
}

// upwards lists dir and every folder above it.
func upwards(dir string) []string {
	folders := []string{dir}
	for parent := filepath.Dir(dir); parent != dir; dir, parent = parent, filepath.Dir(parent) {
		folders = append(folders, parent)
	}
	return folders
}

// rebase moves path, which lies in from, to the same place in to.
func rebase(path, from, to string) string {
	return filepath.Join(to, strings.TrimPrefix(path, from))
}
