package verifier

import (
	"cmp"
	"errors"
	"slices"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/activity"
	"example.com/assent/approve/internal/activity/chain"
	"example.com/assent/approve/internal/agreed"
	"example.com/assent/approve/internal/callers"
	"example.com/assent/approve/internal/fold"
	"example.com/assent/approve/internal/ledger"
	"example.com/assent/approve/internal/problem"
	"example.com/assent/approve/internal/seal"
)

// ProveFiles returns a receipt for each file, if every one is agreed and in force.
func (ver *Verifier) ProveFiles(caller callers.Caller, files []approve.File) (receipts []approve.Receipt, err error) {
	ver.Ledger.NoticeEdits()
	var records []chain.Record
	ver.Ledger.View(func(v *ledger.View) { receipts, records, err = proveFiles(v, caller, files) })
	if err := cmp.Or(err, ver.Activity.Record(records...)); err != nil {
		return nil, err
	}
	return receipts, nil
}

// proveFiles also returns what to record beside the verdict.
func proveFiles(v *ledger.View, caller callers.Caller, files []approve.File) (receipts []approve.Receipt, records []chain.Record, err error) {
	if err := v.Usable(); err != nil {
		return nil, nil, err
	}
	for _, f := range files {
		if err := agreed.CheckPath(v, caller, f.Path); err != nil {
			return nil, nil, err
		}
		standing := agreed.File(v, caller.Machine, f)
		record := chain.Record{Asker: caller.Asker(), Project: caller.Project, Action: "verify", Target: f.Path, Result: activity.Allowed}
		if standing.Grant != nil {
			record.Agreement = standing.Grant.ID
		}
		if standing.Err != nil {
			if refusal, ok := errors.AsType[*approve.Refusal](standing.Err); ok {
				record.Reason = string(refusal.Reason)
			}
			record.Result = activity.Refused
			return nil, []chain.Record{record}, standing.Err
		}
		receipt, err := v.Receipt(standing.Grant.Position)
		if err != nil {
			return nil, nil, err
		}
		receipts, records = append(receipts, receipt), append(records, record)
	}
	return receipts, records, nil
}

// ProveTeam proves the agreement in force for a project, back to a person's signature.
func (ver *Verifier) ProveTeam(caller callers.Caller, project string) ([]approve.Receipt, error) {
	ver.Ledger.NoticeEdits()
	return ledger.Read(ver.Ledger, func(v *ledger.View) ([]approve.Receipt, error) {
		if err := cmp.Or(v.Usable(), agreed.CheckTeam(v, caller, project)); err != nil {
			return nil, err
		}
		g, _, err := agreed.Team(v, caller.Machine, project)
		if err != nil {
			return nil, err
		}
		positions := []int64{g.Position}
		for ; g.Signers.Told; g = g.Via {
			if position, confirmed := v.Position(g.Value.(*fold.Team).Proposal); confirmed {
				positions = append(positions, position)
			}
			positions = append(positions, g.Via.Position)
		}
		receipts := make([]approve.Receipt, len(positions))
		for i, position := range positions {
			if receipts[i], err = v.Receipt(position); err != nil {
				return nil, err
			}
		}
		return receipts, nil
	})
}

// CommandGrant is InForce for a command, whose yes serves only the seat that asked.
func CommandGrant(v *ledger.View, caller callers.Caller, subject approve.Subject) (*fold.Grant, error) {
	g, err := v.InForce(subject, v.Now())
	if g != nil && (g.Asker.Team != caller.Team || g.Asker.Seat != caller.Seat) {
		return g, approve.Stale.Refuse("Ask for it yourself.", "that yes was given to another asker")
	}
	return g, err
}

// SpendCommand uses up a command's grant, and returns its receipt and the command that
// was signed. Of any number of callers, one succeeds.
func (ver *Verifier) SpendCommand(caller callers.Caller, nonce approve.Bytes) (receipt approve.Receipt, command approve.Attachment, err error) {
	ver.Ledger.NoticeEdits()
	receipt, err = ledger.Write(ver.Ledger, func(u *ledger.Update) (approve.Receipt, error) {
		subject := u.Subject(fold.SubjectCommand, caller.Machine, nonce.String())
		g, err := CommandGrant(u.View, caller, subject)
		if err == nil {
			command, err = ver.Ledger.Attachment(g.Value.(*fold.Exec).Command)
		}
		if err == nil {
			_, err = u.Spend(caller.Asker(), subject, nil)
		}
		if err != nil {
			return approve.Receipt{}, err
		}
		return u.Receipt(g.Position)
	})
	return receipt, command, err
}

// Redeem answers a gate that holds a receipt. For a commit it spends the grant, and
// returns the receipt of that spending; for files it returns their own receipt under the present head.
func (ver *Verifier) Redeem(statement approve.Bytes, proofs []approve.Proof, nonce approve.Bytes) (approve.Receipt, error) {
	if len(nonce) != seal.Size {
		return approve.Receipt{}, problem.Invalid("Send a fresh nonce.", "a nonce has %d bytes", seal.Size)
	}
	ver.Ledger.NoticeEdits()
	// Anyone can call this, so only a receipt that is to be spent makes checks wait.
	var once bool
	receipt, err := ledger.Read(ver.Ledger, func(v *ledger.View) (approve.Receipt, error) {
		g, err := redeemable(v, statement, proofs)
		if once = err == nil && g.Once(); once || err != nil {
			return approve.Receipt{}, err
		}
		return v.WholeReceipt(g.Position)
	})
	if !once {
		return receipt, err
	}
	return ledger.Write(ver.Ledger, func(u *ledger.Update) (approve.Receipt, error) {
		g, err := redeemable(u.View, statement, proofs)
		if err != nil {
			return approve.Receipt{}, err
		}
		subject := g.Subjects[0]
		subject.Base = g.ID
		spent, err := u.Spend(approve.Asker{}, subject, nonce)
		if err != nil {
			return approve.Receipt{}, err
		}
		return u.WholeReceipt(spent.Raw.Position)
	})
}

func redeemable(v *ledger.View, statement approve.Bytes, proofs []approve.Proof) (*fold.Grant, error) {
	if err := v.Usable(); err != nil {
		return nil, err
	}
	g := v.Grant(approve.StatementID(statement))
	if g == nil || !slices.Contains([]string{approve.KindCommit, approve.KindFile, approve.KindTeam}, g.Kind()) ||
		!v.Holds(approve.Entry{Position: g.Position, Time: g.Time, Statement: statement, Proofs: proofs}) {
		return nil, approve.Unsigned.Refuse("Check that this is the verifier which the receipt came from.", "the verifier holds no such agreement")
	}
	for _, subject := range g.Subjects {
		current, err := v.InForce(subject, v.Now())
		if refusal, ok := errors.AsType[*approve.Refusal](err); ok {
			return nil, refusal.Reason.Refuse("Ask for a new receipt.", "the receipt is no longer in force: %s", refusal.Message)
		} else if err != nil || current != g {
			return nil, approve.Stale.Refuse("Use the newest receipt.", "a later agreement replaced this one")
		}
	}
	return g, nil
}
