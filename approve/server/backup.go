package server

import (
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/internal/verifier"
)

// Backup writes the verifier's folder to one new file, and verifies the ledger
// in it. The verifier may be running. The file holds its secret keys.
func Backup(dir, path string) (approve.Head, error) {
	return verifier.Backup(dir, path, time.Now())
}

// Restored tells how a restore went.
type Restored struct {
	BackupTime time.Time
	// Recovered counts the later revocations and authority steps that were put back.
	Recovered int
	// Unread says why the replaced database could not be searched for those to its end, or is nil.
	Unread error
	// Aside is the folder with the replaced files, or empty if there were none.
	Aside string
	// Request is what an owner must sign before any grant or token holds again.
	Request api.Request
}

// Restore replaces the records of a stopped verifier by a backup's, and starts a
// new epoch. trust may be zero; given the newest trust file, the ledger regains
// the changes to people and keys that came after the backup.
func Restore(dir, backup string, trust approve.Trust) (Restored, error) {
	restored, err := verifier.Restore(dir, backup, trust.Authority)
	return Restored(restored), err
}
