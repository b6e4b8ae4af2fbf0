package snapshot

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"syscall"

	"example.com/assent/cmd/assent/internal/project"
)

// Why a snapshot does not belong to what is at its path now.
var (
	ErrFolderGone     = errors.New("has been renamed, moved or deleted")
	ErrFolderReplaced = errors.New("is not the folder that was saved: another has taken its place")
)

// An Identity tells a folder from another at the same path. Inode numbers are
// used again, hence the time; device numbers change at a restart, hence none.
type Identity struct {
	Inode uint64 `json:"inode"`
	Born  int64  `json:"born,omitempty"`
}

// Identify returns the identity of what is at path, or zero if nothing is.
func Identify(path string) (id Identity) {
	info, err := os.Lstat(path)
	if err != nil {
		return id
	}
	id.Inode = info.Sys().(*syscall.Stat_t).Ino
	if made := born(path); !made.IsZero() {
		id.Born = made.UnixNano()
	}
	return id
}

// A workFolder is the owner's folder as it is now. Its methods only look.
type workFolder struct {
	path string
	// state is Assent's own folder, which may lie inside.
	state string
}

// checkPath makes sure that there is a folder at the path, reached through no link.
func (w workFolder) checkPath() error {
	// A seat that works further up can put a link to anywhere in the folder's place.
	if target, err := project.Resolve(w.path); err != nil || target != w.path {
		return errors.Join(fmt.Errorf("%s, or a folder above it, is now a link; remove the link and try again", w.path), err)
	}
	info, err := os.Lstat(w.path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && !info.IsDir() {
		return fmt.Errorf("%s %w", w.path, ErrFolderGone)
	}
	return err
}

// checkFolder makes sure that the folder at the path is the one that was saved.
func (w workFolder) checkFolder(saved Snapshot) error {
	if err := w.checkPath(); err != nil {
		return err
	}
	same := saved.Identity == Identify(w.path)
	if saved.Identity == (Identity{}) { // older records have none
		same = !born(w.path).After(saved.Time)
	}
	if !same {
		return fmt.Errorf("%s %w", w.path, ErrFolderReplaced)
	}
	return nil
}
