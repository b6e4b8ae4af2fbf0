package contain

import (
	"io/fs"
	"os"
	"path/filepath"

	"example.com/assent/cmd/assent/internal/seat/contain/pathrules"
)

// demands collects what the sandbox must show, protect and hide.
type demands struct {
	needs   []pathrules.Need
	links   []string // protected paths that are symbolic links
	missing []string // paths that would be out of sight if they existed
}

// need asks that the seat finds source at path.
func (d *demands) need(purpose pathrules.Purpose, access pathrules.Access, source, path string) {
	d.needs = append(d.needs, pathrules.Need{Purpose: purpose, Rule: pathrules.Rule{Access: access, Source: source, Path: path}})
}

// expose shows the paths that exist, and keeps a path through a link working.
func (d *demands) expose(purpose pathrules.Purpose, paths ...string) {
	for _, path := range paths {
		target, err := filepath.EvalSymlinks(path)
		if err != nil {
			continue
		}
		d.needs = append(d.needs, pathrules.Show(purpose, target))
		if path = filepath.Clean(path); path != target {
			d.need(pathrules.Tool, pathrules.Link, target, path)
		}
	}
}

func (d *demands) protect(paths ...string) {
	for _, path := range paths {
		if target, err := filepath.EvalSymlinks(path); err == nil {
			d.needs = append(d.needs, pathrules.Show(pathrules.Protect, target))
		}
		for ; path != filepath.Dir(path); path = filepath.Dir(path) {
			if info, err := os.Lstat(path); err == nil && info.Mode()&fs.ModeSymlink != 0 {
				d.links = append(d.links, filepath.Join(resolve(filepath.Dir(path)), filepath.Base(path)))
			}
		}
	}
}

func (d *demands) conceal(purpose pathrules.Purpose, paths ...string) {
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil {
			d.needs = append(d.needs, pathrules.Conceal(purpose, resolve(path), info.IsDir()))
		} else {
			d.missing = append(d.missing, resolveParents(path))
		}
	}
}
