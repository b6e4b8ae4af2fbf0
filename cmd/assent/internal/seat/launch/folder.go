package launch

import (
	"errors"
	"os"
	"path/filepath"
	"syscall"

	"example.com/assent/cmd/assent/internal/seat/contain/pathrules"
)

// A Folder holds one run's files in the state folder. It is locked while the supervisor lives.
type Folder struct {
	Path string
	lock *os.File
}

// Shared is the part that a contained seat can read.
func (f *Folder) Shared() string { return filepath.Join(f.Path, "shared") }

// NewFolder makes the folder of a run that works in work.
func NewFolder(state, id, work string) (*Folder, error) {
	Busy(state, work) // clears away what killed supervisors left
	f := &Folder{Path: filepath.Join(state, "runs", id)}
	err := os.MkdirAll(f.Shared(), 0o700)
	if err != nil {
		return nil, err
	}
	if f.lock, err = os.Open(f.Path); err != nil {
		return nil, err
	}
	if err := errors.Join(syscall.Flock(int(f.lock.Fd()), syscall.LOCK_EX), os.Symlink(work, filepath.Join(f.Path, "work"))); err != nil {
		f.Close()
		return nil, err
	}
	return f, nil
}

// Close removes the folder.
func (f *Folder) Close() {
	os.RemoveAll(f.Path)
	f.lock.Close()
}

// Busy returns the id of a live run that works in, above or below folder, or "". It needs no verifier.
func Busy(state, folder string) (id string) {
	runs, _ := os.ReadDir(filepath.Join(state, "runs")) // none before the first run
	for _, run := range runs {
		path := filepath.Join(state, "runs", run.Name())
		work, err := os.Readlink(filepath.Join(path, "work")) // made after the lock is taken
		switch {
		case err != nil:
		case !isLocked(path):
			os.RemoveAll(path)
		case pathrules.Within(work, folder) || pathrules.Within(folder, work):
			id = run.Name()
		}
	}
	return id
}

func isLocked(path string) bool {
	dir, err := os.Open(path)
	if err != nil {
		return false
	}
	defer dir.Close()
	return syscall.Flock(int(dir.Fd()), syscall.LOCK_SH|syscall.LOCK_NB) != nil
}
