package ledger

import (
	"errors"
	"os"
	"path/filepath"

	"example.com/assent/approve/internal/disk"
)

// Files are those that lie outside the database, such as [KeyFile] and [MarkFile].
type Files interface {
	// Read returns fs.ErrNotExist for a file that is not there.
	Read(name string) ([]byte, error)
	// Write replaces a file. Unless durable, a power cut may leave it older, or empty.
	Write(name string, data []byte, durable bool) error
}

// A Folder keeps the files on disk.
type Folder struct {
	Path string
	// Lock, if set, is the folder as it was locked. One put in its place is not written to.
	Lock *os.File
}

func (f Folder) Read(name string) ([]byte, error) { return os.ReadFile(filepath.Join(f.Path, name)) }

func (f Folder) Write(name string, data []byte, durable bool) error {
	if f.Lock != nil {
		ours, errOurs := f.Lock.Stat()
		there, errThere := os.Stat(f.Path)
		if errOurs != nil || errThere != nil || !os.SameFile(ours, there) {
			return errors.New("the verifier's folder has been moved or replaced")
		}
	}
	if durable {
		return disk.Replace(filepath.Join(f.Path, name), data)
	}
	return disk.ReplaceLight(filepath.Join(f.Path, name), data)
}
