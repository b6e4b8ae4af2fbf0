package contain

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"example.com/assent/cmd/assent/internal/seat/contain/pathrules"
)

// A placeholder stands where a protected file or folder is missing, since only
// what exists can be mounted read-only. Each run that needs it holds a shared
// lock on it, and the last one removes it.
type placeholder struct {
	file *os.File
}

// hold makes sure that path exists if the seat could otherwise create it: as a
// folder, or as a file when content is not nil.
func (s *survey) hold(path string, content []byte) error {
	parent := resolveParents(filepath.Dir(path))
	if !slices.ContainsFunc(s.needs, func(n pathrules.Need) bool { return n.Purpose == pathrules.Write && pathrules.Within(n.Path, parent) }) {
		return nil
	}
	if _, err := os.Stat(parent); errors.Is(err, fs.ErrNotExist) {
		if err := s.hold(parent, nil); err != nil {
			return err
		}
	}
	p, err := holdPlace(path, content)
	if err != nil {
		return fmt.Errorf("cannot protect %s: %w", path, err)
	}
	if p != nil {
		s.box.placeholders = append(s.box.placeholders, p)
	}
	return nil
}

// holdPlace creates path if it is missing. It returns nil if path has real content.
func holdPlace(path string, content []byte) (*placeholder, error) {
	for attempt := range 20 {
		time.Sleep(time.Duration(attempt) * 10 * time.Millisecond)
		if err := create(path, content); err != nil && !errors.Is(err, fs.ErrExist) {
			return nil, err
		}
		file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NOFOLLOW|syscall.O_NONBLOCK, 0)
		if errors.Is(err, syscall.ELOOP) {
			return nil, nil
		}
		if err != nil {
			continue
		}
		if !isBlank(file, content) {
			return nil, file.Close()
		}
		if syscall.Flock(int(file.Fd()), syscall.LOCK_SH|syscall.LOCK_NB) == nil && stillAt(file) {
			return &placeholder{file}, nil
		}
		file.Close() // another run is removing it
	}
	return nil, errors.New("it cannot be opened, or another program keeps it locked")
}

// create writes a file whole or not at all, since git may read it at any moment.
func create(path string, content []byte) error {
	if _, err := os.Lstat(path); err == nil {
		return nil
	}
	if content == nil {
		return os.Mkdir(path, 0o777)
	}
	draft, err := os.CreateTemp(filepath.Dir(path), ".assent-")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	_, err = draft.Write(content)
	if err := errors.Join(err, draft.Chmod(0o644), draft.Close()); err != nil {
		return err
	}
	return os.Link(draft.Name(), path)
}

func isBlank(file *os.File, content []byte) bool {
	if content == nil {
		names, _ := file.Readdirnames(1)
		info, err := file.Stat()
		return err == nil && info.IsDir() && len(names) == 0
	}
	start := make([]byte, len(content)+1)
	n, _ := file.ReadAt(start, 0)
	return bytes.Equal(start[:n], content)
}

func stillAt(file *os.File) bool {
	held, err := file.Stat()
	if err != nil {
		return false
	}
	now, err := os.Lstat(file.Name())
	return err == nil && os.SameFile(held, now)
}

func (p *placeholder) release() {
	defer p.file.Close()
	if syscall.Flock(int(p.file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB) == nil && stillAt(p.file) {
		_ = os.Remove(p.file.Name()) // a folder that has been filled since stays
	}
}
