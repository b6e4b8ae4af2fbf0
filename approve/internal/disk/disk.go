// Package disk holds the file operations that client and verifier share.
package disk

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"syscall"

	"github.com/google/renameio/v2"
)

// Replace writes a file that only its owner can read. A reader sees the old
// content or the new, and the new is on disk when Replace returns.
func Replace(path string, data []byte) error { return replace(path, data, true) }

// ReplaceLight is Replace without the fsync: after a power cut the file may be
// older, or empty.
func ReplaceLight(path string, data []byte) error { return replace(path, data, false) }

func replace(path string, data []byte, durable bool) error {
	draft, err := renameio.TempFile(filepath.Dir(path), path)
	if err != nil {
		return err
	}
	defer draft.Cleanup()
	if _, err := draft.Write(data); err != nil {
		return err
	}
	if !durable {
		if err := draft.Close(); err != nil {
			return err
		}
		return os.Rename(draft.Name(), path) // the library always waits for the disk
	}
	if err := draft.CloseAtomicallyReplace(); err != nil {
		return err
	}
	folder, err := os.Open(filepath.Dir(path))
	if err != nil {
		return err
	}
	return errors.Join(folder.Sync(), folder.Close())
}

// ErrLocked means that another process holds the lock.
var ErrLocked = errors.New("locked by another process")

// Lock takes an exclusive lock on a folder. Closing the result releases it, and
// so does the end of the process.
func Lock(folder string, wait bool) (*os.File, error) {
	file, err := os.Open(folder)
	if err != nil {
		return nil, err
	}
	how := syscall.LOCK_EX
	if !wait {
		how |= syscall.LOCK_NB
	}
	for err = syscall.EINTR; errors.Is(err, syscall.EINTR); {
		err = syscall.Flock(int(file.Fd()), how)
	}
	if errors.Is(err, syscall.EWOULDBLOCK) {
		err = ErrLocked
	}
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}

// maxSocketPath is the shorter of the limits of Linux and macOS.
const maxSocketPath = 103

// WithSocketPath calls use with a name for the socket that fits a socket
// address, which a deep state folder would not.
func WithSocketPath(path string, use func(short string) error) error {
	if len(path) <= maxSocketPath {
		return use(path)
	}
	if runtime.GOOS != "linux" {
		return fmt.Errorf("the socket path %s is longer than %d bytes; choose a shorter ASSENT_HOME", path, maxSocketPath)
	}
	folder, err := os.Open(filepath.Dir(path))
	if err != nil {
		return err
	}
	defer folder.Close()
	return use(fmt.Sprintf("/proc/self/fd/%d/%s", folder.Fd(), filepath.Base(path)))
}
