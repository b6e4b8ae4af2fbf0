package verifier

import (
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/internal/disk"
	"example.com/assent/approve/internal/fold"
	"example.com/assent/approve/internal/store"
	"example.com/assent/approve/internal/strict"
)

// Restored tells how a restore went.
type Restored struct {
	BackupTime time.Time
	// Recovered counts the later revocations and authority steps that were put back.
	Recovered int
	// Unread says why the replaced database could not be searched for those to its end, or is nil.
	Unread error
	// Aside is where the replaced files are now, or empty if there were none.
	Aside   string
	Request api.Request
}

// Restore replaces the records in dir by a backup's, in a new epoch. Authority
// steps and revocations made after the backup are put back, as far as the
// replaced database and the known steps still have them.
func Restore(dir, backup string, known []approve.Entry) (Restored, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return Restored{}, err
	}
	folder, err := disk.Lock(dir, false)
	if errors.Is(err, disk.ErrLocked) {
		return Restored{}, api.Invalid("Stop it first: assent service stop", "a verifier is running on %s", dir)
	} else if err != nil {
		return Restored{}, err
	}
	defer folder.Close()
	// All is made ready beside the old files, so that a failure leaves them as they were.
	staging, err := os.MkdirTemp(dir, "restoring-")
	if err != nil {
		return Restored{}, err
	}
	defer os.RemoveAll(staging)
	label, err := unpack(backup, staging, dir)
	if err != nil {
		return Restored{}, api.Invalid("Give a file that `assent backup` wrote.", "%s cannot be restored: %v", backup, err)
	}
	salvaged, unread := salvage(dir)
	restored, err := startEpoch(staging, label.Time, known, salvaged)
	if err != nil {
		return Restored{}, err
	}
	restored.Unread = unread
	restored.Aside, err = swapIn(staging, dir)
	return restored, errors.Join(err, folder.Sync())
}

func unpack(backup, staging, dir string) (store.Label, error) {
	database := filepath.Join(staging, DatabaseFile)
	backup, err := filepath.Abs(backup)
	if err == nil {
		err = os.WriteFile(database, nil, 0o600)
	}
	if err == nil {
		err = store.Copy(backup, database)
	}
	if err != nil {
		return store.Label{}, err
	}
	label, err := store.TakeLabel(database)
	if err != nil {
		return label, err
	}
	var ring keyring
	if err := strict.Unmarshal(label.Keys, &ring); err != nil {
		return label, err
	}
	// The verifier's key may have been replaced after the backup.
	if present, _, err := readKeyring(dir); err == nil {
		ring.Seeds = append(ring.Seeds, present.Seeds...)
	}
	return label, ring.save(staging)
}

// salvage returns the steps and revocations that can still be read in dir. They
// are verified like any entry before they land.
func salvage(dir string) (entries []approve.Entry, err error) {
	records, err := store.OpenReadOnly(filepath.Join(dir, DatabaseFile))
	if err != nil {
		return nil, err
	}
	defer records.Close()
	var damage error
	_, err = records.Ledger(func(row store.Row) error {
		var e *fold.Entry
		raw, err := row.Entry()
		if err == nil {
			e, err = fold.Read(raw)
		}
		if err != nil {
			damage = fmt.Errorf("entry %d is damaged", row.Position())
		} else if e.IsStep() || e.Lessens() {
			entries = append(entries, raw)
		}
		return nil
	})
	return entries, errors.Join(err, damage)
}

func startEpoch(staging string, backupTime time.Time, known, salvaged []approve.Entry) (Restored, error) {
	v, err := Open(Config{Dir: staging, Log: slog.New(slog.DiscardHandler), Now: time.Now})
	if err != nil {
		return Restored{}, err
	}
	v.mu.Lock()
	restored, err := v.enterEpoch(backupTime, known, salvaged)
	v.mu.Unlock()
	return restored, errors.Join(err, v.Close())
}

func (v *Verifier) enterEpoch(backupTime time.Time, known, salvaged []approve.Entry) (Restored, error) {
	if err := v.usable(); err != nil {
		return Restored{}, err
	}
	restored := Restored{BackupTime: backupTime}
	later := slices.SortedStableFunc(slices.Values(slices.Concat(known, salvaged)), func(a, b approve.Entry) int { return a.Time.Compare(b.Time) })
	for _, raw := range later {
		// Each keeps its time, by which keys are judged. Those that the backup has, or that do not verify, fail here.
		raw.Position = v.state.Head().Size
		e, err := fold.Verify(v.state.Authority(), raw)
		// A revocation from a clock that was ahead holds at any time, and must not bring that clock back.
		if err == nil && e.Lessens() && raw.Time.After(v.now()) {
			e, err = v.candidate(raw.Statement, raw.Proofs)
		}
		if err == nil && v.land(e, nil) == nil {
			restored.Recovered++
		}
	}
	v.clock.atLeast(v.state.Time())
	for _, step := range known {
		if _, present := v.state.Position(approve.StatementID(step.Statement)); !present {
			return Restored{}, approve.RolledBack.Refuse("Use a newer backup of the same ledger.",
				"the backup cannot be brought up to the trust file: it is of another ledger, or older than the verifier's present key")
		}
	}
	marker := draft{Kind: fold.KindRestore, Subjects: []approve.Subject{{Type: fold.SubjectLedger}}, Content: fold.Restore{BackupTime: backupTime}}
	if _, err := v.tell(approve.Asker{}, marker); err != nil {
		return Restored{}, err
	}
	var err error
	restored.Request, err = v.askForEpoch()
	return restored, err
}

// swapIn moves the old files aside, never deleting them, and the new ones in.
func swapIn(staging, dir string) (aside string, err error) {
	names := []string{KeyFile, MarkFile, DatabaseFile + "-wal", DatabaseFile + "-shm", DatabaseFile}
	if aside, err = os.MkdirTemp(dir, "before-restore-"); err != nil {
		return "", err
	}
	for _, move := range [][2]string{{dir, aside}, {staging, dir}} {
		for _, name := range names {
			if err := os.Rename(filepath.Join(move[0], name), filepath.Join(move[1], name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return aside, err
			}
		}
	}
	if os.Remove(aside) == nil {
		aside = "" // it was empty
	}
	return aside, nil
}
