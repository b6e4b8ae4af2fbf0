package project

import (
	"os"
	"path/filepath"
	"slices"
)

// A second marker says that a folder's team covers each repository below it. The verifier
// goes by the signed policy, so a marker that is wrong or missing allows nothing.
const sharedSuffix = ".shared"

// MarkShared notes whether the folder's agreed team covers each repository below it.
func MarkShared(home, folder string, shared bool) error {
	path := markerPath(home, folder) + sharedSuffix
	switch _, missing := os.Lstat(path); {
	case shared == (missing == nil):
		return nil
	case shared:
		return writeMarker(path, folder)
	}
	return removeMarker(path)
}

func (m markers) shared(folder string) bool {
	return slices.Contains(m, markerName(folder)+sharedSuffix)
}

// below places dir under the shared team of a folder. A repository inside another is
// a part of that one, so that "git init" in a subfolder moves no rule on paths.
func below(folder, dir string) Project {
	p := Project{Folder: folder, Checkout: folder, Shared: true}
	inside := func(path string) bool { return path != folder && holds(folder, path) }
	for _, root := range upwards(dir) {
		if tree, ok := readWorktree(root); ok && tree.registered && inside(tree.main) {
			p.Checkout, p.Repository = root, tree.main
			break
		}
		if _, err := os.Lstat(filepath.Join(root, ".git")); err == nil && inside(root) {
			p.Checkout, p.Repository = root, root
		}
	}
	return p
}
