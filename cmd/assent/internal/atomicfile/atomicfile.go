// Package atomicfile replaces a file so that a reader, or a crash, finds either
// the old contents or the new.
package atomicfile

import (
	"io/fs"
	"path/filepath"

	"github.com/google/renameio/v2"
)

// Write gives path these contents and this mode. Its folder must exist.
func Write(path string, data []byte, mode fs.FileMode) error {
	draft, err := renameio.NewPendingFile(path, renameio.WithTempDir(filepath.Dir(path)), renameio.WithStaticPermissions(mode))
	if err != nil {
		return err
	}
	defer draft.Cleanup()
	if _, err := draft.Write(data); err != nil {
		return err
	}
	return draft.CloseAtomicallyReplace()
}
