package verifier

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/internal/store"
)

// Backup writes the records and keys in dir to a new file, and verifies that
// file's ledger. A verifier may be running.
func Backup(dir, path string, now time.Time) (head approve.Head, err error) {
	if path, err = filepath.Abs(path); err != nil {
		return head, err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return head, api.Invalid("Choose another name.", "%s exists, and a backup never overwrites", path)
	} else if err != nil {
		return head, err
	}
	defer func() {
		if err = errors.Join(err, file.Sync(), file.Close()); err != nil {
			_ = os.Remove(path)
		}
	}()
	if err := store.Copy(filepath.Join(dir, DatabaseFile), path); errors.Is(err, fs.ErrNotExist) {
		return head, api.Invalid("Run it as the verifier's own user, on the verifier's machine.", "there is no verifier's database in %s", dir)
	} else if err != nil {
		return head, fmt.Errorf("copying the database: %w", err)
	}
	ring, keys, err := readKeyring(dir)
	if err != nil {
		return head, err
	}
	if err := store.PutLabel(path, store.Label{Time: now, Keys: keys}); err != nil {
		return head, err
	}
	copied, err := store.OpenReadOnly(path)
	if err != nil {
		return head, err
	}
	defer copied.Close()
	state, _, err := Replay(copied)
	if err != nil {
		return head, err
	}
	if state.Head().Size == 0 {
		return head, approve.Unsigned.Refuse("Run `assent init`.", "no owner has paired, so there is nothing to back up")
	}
	_, err = ring.namedBy(state.Authority())
	return state.Head(), err
}
