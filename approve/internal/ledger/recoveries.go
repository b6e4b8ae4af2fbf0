package ledger

import (
	"slices"
	"time"

	"example.com/assent/approve"
)

// timeToCancel is how long after its start the authority lets a recovery finish.
const timeToCancel = 24 * time.Hour

// Recoveries returns the pending ones, each with the time when it is really due. A clock that was
// ahead takes nothing off the time to cancel. A restore gives it again, since the backup may lack a cancelling.
func (v *View) Recoveries() []approve.Recovery {
	pending := v.Authority().Recoveries()
	for i, recovery := range pending {
		started := v.Eras().Real(recovery.Due.Add(-timeToCancel))
		pending[i].Due = slices.MaxFunc([]time.Time{v.Eras().Reaches(recovery.Due), started.Add(timeToCancel), v.RestoredOn().Add(timeToCancel)}, time.Time.Compare)
	}
	return pending
}
