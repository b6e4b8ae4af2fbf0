package requests

import (
	"encoding/json"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/display"
	"example.com/assent/approve/internal/fold"
	"example.com/assent/approve/internal/ledger"
)

func admitsKey(kind string) bool {
	return kind == approve.KindPersonAdd || kind == approve.KindKeyAdd
}

// carryPairingsOver keeps one pairing from ending the others that wait. Each names the
// step before it, so they are written anew and signed afresh. After any other step,
// such as a report of theft, they lapse.
func (in *Inbox) carryPairingsOver(u *ledger.Update, e *fold.Entry) {
	if !admitsKey(e.Kind) {
		return
	}
	for _, r := range in.open {
		if !admitsKey(r.Kind) || r.PairingStep() == StepCreate {
			continue
		}
		if err := in.carryOver(u, r, e.Subjects[0].Base); err != nil {
			in.config.Ledger.Log().Info("a waiting pairing was not carried over", "request", r.ID, "error", err)
		}
	}
}

func (in *Inbox) carryOver(u *ledger.Update, r *Request, base approve.ID) error {
	statement, err := approve.ParseStatement(r.Options[0].Statement)
	if err != nil || statement.Subjects[0].Base != base {
		return err
	}
	var change approve.Change
	if err := statement.ReadContent(&change); err != nil {
		return err
	}
	attachment, err := in.config.Ledger.Attachment(statement.Shown)
	if err != nil {
		return err
	}
	var page display.Page
	if err := json.Unmarshal(attachment.Data, &page); err != nil {
		return err
	}
	next, pairing := r.revised(), *r.Pairing
	pairing.Again = true
	next.Pairing, next.Options, next.SignedBy = &pairing, nil, nil
	attachments, err := in.offer(u.View, next, Only(u.Step(r.Kind, change, page)), pairing.Reason)
	if err != nil {
		return err
	}
	return in.keep(u, next, attachments)
}
