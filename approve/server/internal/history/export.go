package history

import (
	"fmt"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/internal/callers"
	"example.com/assent/approve/internal/display"
	"example.com/assent/approve/internal/fold"
	"example.com/assent/approve/internal/ledger"
	"example.com/assent/approve/internal/requests"
	"example.com/assent/approve/internal/shown"
	"example.com/assent/approve/server/internal/answer"
)

// Countersign asks an owner to sign both chains as they are now.
func (h *Handlers) Countersign(u *ledger.Update, caller callers.Caller, in api.Asking) (api.Request, error) {
	h.Activity.Flush()
	anchor, _ := h.Activity.Extent()
	return answer.Request(h.Requests.Open(u, requests.Ask{Asking: requests.Asking(in), Asker: caller.Asker(), Choices: requests.Only(ledger.Draft{
		Kind: fold.KindAuditSignature, Subjects: []approve.Subject{u.Subject(fold.SubjectAudit, caller.Machine, "")},
		Content: fold.AuditSignature{Activity: anchor.End},
		Shown: display.Page{
			Title: "Countersign and export the audit trail",
			Facts: append(shown.Facts(shown.Asker(u.Authority(), caller.Asker()), "Every machine", "It may export for 15 minutes"),
				display.Fact{Label: "Signed record entries", Value: fmt.Sprint(u.Head().Size)},
				display.Fact{Label: "Activity records", Value: fmt.Sprint(anchor.End.Size - anchor.Pruned.Size)}),
			Notes: []display.Note{
				{Tone: "info", Text: "You sign that these were the records at this time, so that no one can change them unnoticed. You do not approve of what they tell."},
				{Tone: "widen", Text: shown.Machine(u.Authority(), caller.Machine) + " can then download the signed record and the activity of every machine."},
			},
		},
	})}))
}

// MayExport refuses a machine that would learn of another's records without an owner's leave.
func MayExport(v *ledger.View, caller callers.Caller) error {
	if _, err := v.InForce(approve.Subject{Type: fold.SubjectAudit, Machine: caller.Machine}, v.Now()); err == nil {
		return v.Usable()
	}
	for _, step := range v.Authority().Trust().Authority {
		var change approve.Change
		statement, err := approve.ParseStatement(step.Statement)
		if err == nil {
			err = statement.ReadContent(&change)
		}
		if err != nil {
			return err
		}
		if change.Machine != nil && change.Machine.ID != caller.Machine {
			return approve.Unsigned.Refuse("Ask an owner: assent audit export --countersign", "the audit trail holds other machines' records, so reading it takes an owner's signature")
		}
	}
	return nil
}
