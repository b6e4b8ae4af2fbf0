package datadir

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/ledger"
	"example.com/assent/approve/internal/problem"
	"example.com/assent/approve/internal/store/sqlite"
)

// Backup writes the records and keys in dir to a new file, and verifies that
// file's ledger. A verifier may be running.
func Backup(dir, path string, now time.Time) (head approve.Head, err error) {
	if path, err = filepath.Abs(path); err != nil {
		return head, err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return head, problem.Invalid("Choose another name.", "%s exists, and a backup never overwrites", path)
	} else if err != nil {
		return head, err
	}
	defer func() {
		if err = errors.Join(err, file.Sync(), file.Close()); err != nil {
			_ = os.Remove(path)
		}
	}()
	if err := copyOut(dir, path); errors.Is(err, fs.ErrNotExist) {
		return head, problem.Invalid("Run it as the verifier's own user, on the verifier's machine.", "there is no verifier's database in %s", dir)
	} else if err != nil {
		return head, fmt.Errorf("copying the database: %w", err)
	}
	keys, err := ledger.Folder{Path: dir}.Read(ledger.KeyFile)
	if err != nil {
		return head, err
	}
	if err := sqlite.PutLabel(path, sqlite.Label{Time: now, Keys: keys}); err != nil {
		return head, err
	}
	copied, err := sqlite.OpenReadOnly(path)
	if err != nil {
		return head, err
	}
	defer copied.Close()
	if head, err = ledger.CheckCopy(copied, keys); err == nil && head.Size == 0 {
		return head, approve.Unsigned.Refuse("Run `assent init`.", "no owner has paired, so there is nothing to back up")
	}
	return head, err
}
