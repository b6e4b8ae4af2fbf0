package stakes

import (
	"context"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
)

// pieces adds what else a removal takes when the names that find prints are cut at their spaces.
func (f *search) pieces(ctx context.Context) error {
	within := func(name string) string {
		if filepath.IsAbs(name) {
			return name
		}
		return filepath.Join(f.Dir, name)
	}
	var others []string
	for _, start := range f.Args {
		top := within(start)
		err := filepath.WalkDir(top, func(name string, _ fs.DirEntry, _ error) error { // find passes over what it cannot list, too
			printed := start + name[len(top):]
			if strings.ContainsAny(printed, " \t\n") && (len(f.Only) == 0 || hasPart(filepath.Base(name), f.Only)) {
				for piece := range strings.FieldsSeq(printed) {
					others = append(others, within(piece))
				}
			}
			if len(others) > maxFiles {
				return errTooMany
			}
			return ctx.Err()
		})
		if err != nil {
			return err
		}
	}
	slices.Sort(others)
	f.Args, f.Only, f.Dir = slices.Compact(others), nil, ""
	return f.paths(ctx)
}
