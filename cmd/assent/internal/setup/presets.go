package setup

import (
	"errors"
	"os"
	"path/filepath"

	"example.com/assent/cmd/assent/internal/atomicfile"
	"example.com/assent/cmd/assent/internal/project"
	"example.com/assent/cmd/assent/internal/teamfile"
	"example.com/assent/grants/starter"
)

// CanMoveToPresets reports whether the project's team file has the long lists that presets replace.
func CanMoveToPresets(p project.Project) bool {
	source, _ := teamfile.Source(p.File()) // a file that cannot be read cannot be moved
	_, err := starter.ToPresets(factsOf(p), source)
	return err == nil
}

// MoveToPresets rewrites the team file, and returns the way to put it back. If it has nothing to move, that is nil.
func MoveToPresets(p project.Project) (putBack func() error, err error) {
	before, _, err := teamfile.Parse(p)
	if err != nil {
		return nil, err
	}
	after, err := starter.ToPresets(factsOf(p), before)
	if errors.Is(err, starter.ErrNoLongLists) {
		return nil, nil
	} else if err != nil {
		return nil, teamfile.Located(p.File(), err)
	}
	name, err := filepath.EvalSymlinks(p.File())
	if err != nil {
		return nil, err
	}
	info, err := os.Stat(name)
	if err != nil {
		return nil, err
	}
	write := func(text []byte) error { return atomicfile.Write(name, text, info.Mode().Perm()) }
	return func() error { return write(before) }, write(after)
}
