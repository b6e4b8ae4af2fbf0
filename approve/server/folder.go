package server

import (
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/internal/datadir"
	"example.com/assent/approve/internal/datadir/inspect"
	"example.com/assent/approve/server/internal/answer"
)

// Backup writes the verifier's folder to one new file, and verifies the ledger
// in it. The verifier may be running. The file holds its secret keys.
func Backup(dir, path string) (approve.Head, error) {
	head, err := datadir.Backup(dir, path, time.Now())
	return head, public(err)
}

// Restored tells how a restore went.
type Restored struct {
	BackupTime time.Time
	// Recovered counts the later revocations and authority steps that were put back.
	Recovered int
	// Unread says why some of those in the replaced database may not have been put back, or is nil.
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
	done, err := datadir.Restore(dir, backup, trust.Authority)
	restored := Restored{BackupTime: done.BackupTime, Recovered: done.Recovered, Unread: done.Unread, Aside: done.Aside}
	if done.Request.Request != nil {
		restored.Request = answer.ForAsker(done.Request)
	}
	return restored, public(err)
}

// Audit checks the ledger and the activity log in a verifier's folder. It only
// reads, so it works while that verifier runs, is stopped or refuses everything.
// reached holds heads that the ledger is known to have had.
func Audit(dir string, trusted *approve.Authority, reached ...approve.Head) (api.AuditReport, error) {
	report, err := inspect.Audit(dir, trusted, reached...)
	return api.AuditReport{
		Ledger: report.Ledger, Head: report.Head, Activity: report.Activity, Pruned: report.Pruned,
		Countersignature: (*api.Countersignature)(report.Countersignature), Warnings: report.Warnings,
	}, err
}
