package verifier

import (
	"fmt"
	"strings"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
)

// askForEpoch keeps one request open for as long as a restore awaits its
// signature. It returns no request if none does.
func (v *Verifier) askForEpoch() (api.Request, error) {
	backup, waiting := v.state.Restored()
	if !waiting {
		return api.Request{}, nil
	}
	grants, more := v.inForce(Caller{Role: Session}, 0)
	var list strings.Builder
	for _, g := range grants {
		fmt.Fprintf(&list, "%s (%s)\n", g.Title, g.Where)
	}
	if more > 0 {
		fmt.Fprintf(&list, "and %d older ones, which the start page lists\n", more)
	}
	shown := api.Shown{
		Title: "Accept the restore from a backup",
		Facts: []api.Fact{
			{Label: "Backup made", Value: backup.Format(minuteLayout)}, {Label: "Its age", Value: ageInWords(v.now().Sub(backup))},
			{Label: "Where", Value: "This whole ledger"},
		},
		Notes: append(noted("widen", "Signing makes every machine's token, and these %d grants, hold again.", len(grants)+more),
			noted("warn", "What was revoked after the backup may be among them. Revoke it on the start page first.")...),
	}
	for _, recovery := range v.state.Authority().Recoveries() {
		shown.Notes = append(shown.Notes, noted("warn", "A recovery of %s by paper key is pending in the backup. It takes effect 24 hours after the restore, unless you cancel it again on the start page.", v.personName(recovery.Key.Person))...)
	}
	if len(grants) > 0 {
		shown.Blocks = []api.Block{{Title: "Grants that return", Format: "text", Text: list.String()}}
	}
	d := v.stepDraft(approve.KindEpoch, approve.Change{Epoch: v.state.Head().Epoch, BackupTime: backup}, shown)
	return v.open(ask{Asking: api.Asking{Seconds: int64(maxLifetime / time.Second)}, Options: []draft{d}, Question: "epoch"})
}

func (v *Verifier) askForEpochOrLog() {
	if _, err := v.askForEpoch(); err != nil {
		v.config.Log.Warn("the owner could not be asked to accept the restore", "error", err)
	}
}

func ageInWords(age time.Duration) string {
	switch {
	case age < 2*time.Minute:
		return "less than 2 minutes"
	case age < 2*time.Hour:
		return fmt.Sprintf("%d minutes", age/time.Minute)
	case age < 48*time.Hour:
		return fmt.Sprintf("%d hours", age/time.Hour)
	}
	return fmt.Sprintf("%d days", age/(24*time.Hour))
}
