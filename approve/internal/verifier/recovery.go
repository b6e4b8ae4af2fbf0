package verifier

import (
	"slices"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/display"
	"example.com/assent/approve/internal/ledger"
	"example.com/assent/approve/internal/requests"
	"example.com/assent/approve/internal/safeguard"
	"example.com/assent/approve/internal/shown"
)

func (ver *Verifier) finishRecoveries(u *ledger.Update) {
	for _, recovery := range u.Recoveries() {
		if u.Now().Before(recovery.Due) || !safeguard.New(u.Authority(), nil).MayFinish(recovery.ID) {
			continue
		}
		page := display.Page{Title: "Finish the recovery of " + shown.Person(u.Authority(), recovery.Key.Person)}
		if _, err := u.Record(approve.Asker{}, u.Step(approve.KindRecoveryFinish, approve.Change{Target: recovery.ID}, page)); err != nil {
			ver.Ledger.Log().Debug("a due recovery was not finished", "error", err)
		}
	}
}

// Restored says what became of a restore.
type Restored struct {
	// Recovered counts the later revocations and authority steps that were put back.
	Recovered int
	// Request is what an owner must sign before any grant or token holds again.
	Request requests.Status
}

// Restore starts a new epoch on a backup's records. It first puts back the authority
// steps that are known to have followed, and what was salvaged of the replaced database.
func (ver *Verifier) Restore(u *ledger.Update, backupTime time.Time, known, salvaged []approve.Entry) (restored Restored, err error) {
	if err := u.Usable(); err != nil {
		return restored, err
	}
	for _, raw := range slices.SortedStableFunc(slices.Values(slices.Concat(known, salvaged)), func(a, b approve.Entry) int { return a.Time.Compare(b.Time) }) {
		// Those that the backup has, or that do not verify, fail here.
		if u.Reinstate(raw) == nil {
			restored.Recovered++
		}
	}
	for _, step := range known {
		if _, present := u.Position(approve.StatementID(step.Statement)); !present {
			return restored, approve.RolledBack.Refuse("Use a newer backup of the same signed record.",
				"the backup cannot be brought up to the trust file: it is of another signed record, or older than the verifier's present key")
		}
	}
	if err = u.EnterEpoch(backupTime); err == nil {
		restored.Request, err = ver.askToAccept(u, backupTime)
	}
	return restored, err
}

// remindOfRestore keeps one request open for as long as a restore awaits its signature.
func (ver *Verifier) remindOfRestore(u *ledger.Update) {
	if backupTime, waiting := u.Restored(); waiting {
		if _, err := ver.askToAccept(u, backupTime); err != nil {
			ver.Ledger.Log().Warn("the owner could not be asked to accept the restore", "error", err)
		}
	}
}

func (ver *Verifier) askToAccept(u *ledger.Update, backupTime time.Time) (requests.Status, error) {
	d := u.Step(approve.KindEpoch, approve.Change{Epoch: u.Head().Epoch, BackupTime: backupTime}, ver.Records(u.View).Restore(backupTime, u.Now()))
	return ver.Requests.Open(u, requests.Ask{Asking: requests.Asking{Seconds: requests.MaxSeconds}, Choices: requests.Only(d), Question: "epoch"})
}
