package datadir

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/fold"
	"example.com/assent/approve/internal/ledger"
	"example.com/assent/approve/internal/problem"
	"example.com/assent/approve/internal/store"
	"example.com/assent/approve/internal/store/sqlite"
	"example.com/assent/approve/internal/verifier"
)

// Restored tells how a restore went.
type Restored struct {
	verifier.Restored
	BackupTime time.Time
	// Unread says why some that the replaced database had may not have been put back, or is nil.
	Unread error
	// Aside is where the replaced files are now, or empty if there were none.
	Aside string
}

// Restore replaces the records in dir by a backup's, in a new epoch. Authority
// steps and revocations made after the backup are put back, as far as the
// replaced database and the known steps still have them.
func Restore(dir, backup string, known []approve.Entry) (Restored, error) {
	folder, err := takeStopped(dir)
	if err != nil {
		return Restored{}, err
	}
	defer folder.Close()
	var restored Restored
	if IsShared(dir) {
		restored, err = restoreShared(dir, backup, known)
	} else {
		restored, err = restore(dir, backup, known, func(string) error { return nil })
	}
	return restored, errors.Join(err, folder.Sync())
}

// restoreShared fetches the records as a SQLite file, restores over that, and puts the result in PostgreSQL.
func restoreShared(dir, backup string, known []approve.Entry) (Restored, error) {
	database, err := connect(context.Background(), dir)
	if err != nil {
		return Restored{}, err
	}
	defer database.Close()
	records, err := leadAlone(database)
	if err != nil {
		return Restored{}, err
	}
	defer records.Close()
	// A shared folder uses no such file, so one that is there was left by a restore or a move that was cut short.
	if err := removeDatabase(dir); err != nil {
		return Restored{}, err
	}
	defer removeDatabase(dir) //nolint:errcheck // it is not used
	empty, err := database.Empty()
	if err == nil && !empty {
		err = copyOut(dir, filepath.Join(dir, databaseFile))
	}
	if err != nil {
		return Restored{}, fmt.Errorf("keeping a copy of the database: %w", err)
	}
	return restore(dir, backup, known, func(staging string) error { return copyIn(records, staging) })
}

func removeDatabase(dir string) (err error) {
	for _, name := range databaseFiles {
		err = errors.Join(err, os.RemoveAll(filepath.Join(dir, name)))
	}
	return err
}

// restore calls publish with the folder of the restored records, before it touches those in dir.
func restore(dir, backup string, known []approve.Entry, publish func(staging string) error) (Restored, error) {
	// All is made ready beside the old files, so that a failure leaves them as they were.
	staging, err := os.MkdirTemp(dir, "restoring-")
	if err != nil {
		return Restored{}, err
	}
	defer os.RemoveAll(staging)
	label, err := unpack(backup, staging, dir)
	if err != nil {
		return Restored{}, problem.Invalid("Give a file that `assent backup` wrote.", "%s cannot be restored: %v", backup, err)
	}
	salvaged, unread := salvage(dir)
	staged, err := Open(staging, verifier.Config{Page: rememberedPage(dir), Log: slog.New(slog.DiscardHandler), Now: time.Now})
	if err != nil {
		return Restored{}, err
	}
	restored := Restored{BackupTime: label.Time, Unread: unread}
	staged.Ledger.Update(func(u *ledger.Update) {
		restored.Restored, err = staged.Restore(u, label.Time, known, salvaged)
		restored.Unread = errors.Join(restored.Unread, checkPutBack(u.View, salvaged))
	})
	if err := errors.Join(err, staged.Close()); err != nil {
		return Restored{}, err
	}
	if err := publish(staging); err != nil {
		return Restored{}, err
	}
	restored.Aside, err = swapIn(staging, dir)
	return restored, err
}

func unpack(backup, staging, dir string) (sqlite.Label, error) {
	database := filepath.Join(staging, databaseFile)
	backup, err := filepath.Abs(backup)
	if err == nil {
		err = os.WriteFile(database, nil, 0o600)
	}
	if err == nil {
		err = sqlite.Copy(backup, database)
	}
	if err != nil {
		return sqlite.Label{}, err
	}
	label, err := sqlite.TakeLabel(database)
	if err != nil {
		return label, err
	}
	return label, ledger.RestoreKeys(label.Keys, ledger.Folder{Path: dir}, ledger.Folder{Path: staging})
}

// salvage returns the steps and revocations that can still be read in dir. They
// are verified like any entry before they are put back.
func salvage(dir string) (entries []approve.Entry, err error) {
	records, err := sqlite.OpenReadOnly(filepath.Join(dir, databaseFile))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, errors.New("none was found")
	} else if err != nil {
		return nil, err
	}
	defer records.Close()
	var damage error
	err = records.Snapshot(func(s store.Snapshot) error {
		return s.Entries(func(row store.Row) error {
			raw, undecoded := row.Entry()
			if wanted, err := fold.OutlivesRestore(raw); err != nil || undecoded != nil {
				damage = fmt.Errorf("entry %d is damaged", row.Position)
			} else if wanted {
				entries = append(entries, raw)
			}
			return nil
		})
	})
	return entries, errors.Join(err, damage)
}

// checkPutBack counts the salvaged entries of this ledger that it lacks, since what they took away is back.
func checkPutBack(v *ledger.View, salvaged []approve.Entry) error {
	lacking := 0
	for _, raw := range salvaged {
		statement, err := approve.ParseStatement(raw.Statement)
		if _, present := v.Position(approve.StatementID(raw.Statement)); !present && err == nil && statement.Ledger == v.Authority().Ledger() {
			lacking++
		}
	}
	if lacking > 0 {
		return fmt.Errorf("%d of its revocations and key changes could not be put back; use a newer backup, or make them again", lacking)
	}
	return nil
}

// moveFiles skips those that are not there.
func moveFiles(from, to string, names []string) error {
	for _, name := range names {
		if err := os.Rename(filepath.Join(from, name), filepath.Join(to, name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// swapIn moves the old files aside, never deleting them, and the new ones in.
func swapIn(staging, dir string) (aside string, err error) {
	names := append([]string{ledger.KeyFile, ledger.MarkFile}, databaseFiles...)
	if aside, err = os.MkdirTemp(dir, "before-restore-"); err != nil {
		return "", err
	}
	for _, move := range [][2]string{{dir, aside}, {staging, dir}} {
		if err := moveFiles(move[0], move[1], names); err != nil {
			return aside, err
		}
	}
	if os.Remove(aside) == nil {
		aside = "" // it was empty
	}
	return aside, nil
}
