package bundle

import (
	"fmt"
	"slices"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/activity/chain"
	"example.com/assent/approve/internal/fold"
)

// A Check verifies both chains. It takes every entry, then EndLedger, then every
// link, then Finish. Its errors name the first bad record.
type Check struct {
	// Visit, if set, is given each entry that has passed.
	Visit func(*fold.Entry)

	head   approve.SignedHead
	anchor chain.Anchor

	state  *fold.State
	writer fold.Writer
	// proved is the number of entries that a later statement has vouched for.
	proved int64
	// countersigned holds the owners' countersignatures, oldest first.
	countersigned []*fold.Entry
	prunes        []*fold.Entry
	// pinned holds the hashes that they signed, by the activity log's size.
	pinned map[int64]approve.Digest
	walk   *chain.Walk
	report Report
}

// NewCheck starts a check against what the verifier signed.
func NewCheck(head approve.SignedHead, anchor chain.Anchor) *Check {
	state, writer := fold.New()
	return &Check{head: head, anchor: anchor, state: state, writer: writer, pinned: map[int64]approve.Digest{}}
}

// State returns the fold of the entries so far.
func (c *Check) State() *fold.State { return c.state }

// Entry checks the next entry's signatures, and that it could land where it is.
func (c *Check) Entry(raw approve.Entry) error {
	position := c.state.Head().Size
	if raw.Position > position {
		return fmt.Errorf("entry %d of the signed record is missing", position)
	}
	e, err := fold.Verify(c.state.Authority(), raw)
	if err != nil {
		return fmt.Errorf("entry %d of the signed record does not verify: %w", position, err)
	}
	pending, err := c.writer.Prepare(e)
	had := c.state.Had(e.Seen)
	if err != nil && !had && raw.Position == position && c.proved < e.Seen.Size && e.Seen.Size <= position {
		return c.changedBefore(e.Seen.Size)
	} else if err != nil {
		return fmt.Errorf("entry %d of the signed record does not verify: %w", position, err)
	}
	pending.Commit()
	if had {
		c.proved = max(c.proved, e.Seen.Size)
	}
	switch e.Kind {
	case fold.KindAuditSignature:
		c.countersigned = append(c.countersigned, e)
	case fold.KindActivityPrune:
		c.prunes = append(c.prunes, e)
	}
	if c.Visit != nil {
		c.Visit(e)
	}
	return nil
}

// changedBefore narrows down an edit that no signature on the entry itself
// covers, such as one of its time, by the heads that later statements saw.
func (c *Check) changedBefore(size int64) error {
	if size-c.proved <= 1 {
		return fmt.Errorf("entry %d of the signed record was changed", size-1)
	}
	return fmt.Errorf("one of the signed record's entries %d to %d was changed", c.proved, size-1)
}

// EndLedger checks the entries against the signed head and against what the checker trusts.
func (c *Check) EndLedger(trusted *approve.Authority) error {
	own, size := c.state.Authority(), c.state.Head().Size
	if size == 0 {
		return fmt.Errorf("entry 0 of the signed record is missing")
	}
	authority, err := trusted.Merge(own.Trust().Authority)
	if err != nil {
		return err
	}
	switch head, err := own.OpenHead(c.head); {
	case err != nil:
		return fmt.Errorf("the checkpoint is not signed by the verifier that the signed record's %d entries name: the checkpoint was changed, or entry %d is missing", size, size)
	case head.Size > size:
		return fmt.Errorf("entry %d of the signed record is missing: its tail was cut, and it should run to entry %d", size, head.Size-1)
	case head.Size < size:
		return fmt.Errorf("entry %d of the signed record lies beyond the checkpoint that the verifier signed", head.Size)
	case head != c.state.Head():
		return c.changedBefore(size)
	}
	// By time, not position: a restore puts steps back in other places.
	if later := authority.Trust().Authority[own.Len():]; len(later) > 0 && !later[0].Time.After(c.state.Time()) {
		return fmt.Errorf("the signed record leaves out the change of keys or people that the trust file has at entry %d", later[0].Position)
	}
	if !c.anchor.SignedBy(own.VerifierKey()) {
		return fmt.Errorf("the activity log's anchor is missing, or not signed by the verifier")
	}
	c.report = Report{Ledger: own.Ledger(), Head: c.state.Head(), Pruned: c.anchor.Pruned.Size, Activity: c.anchor.End.Size - c.anchor.Pruned.Size}
	if authority.VerifierKey().String() != own.VerifierKey().String() {
		c.report.Warnings = append(c.report.Warnings, "The verifier's key has been replaced since. Whoever holds the old one could have written the activity that no owner countersigned.")
	}
	c.walk = c.anchor.Walk()
	return c.pinCountersignatures(authority)
}

// pinCountersignatures judges by the newest authority, which knows of thefts.
func (c *Check) pinCountersignatures(authority *approve.Authority) error {
	for _, e := range c.countersigned {
		quorum := authority.Quorum(e.Asker, nil, e.Signers, e.Raw.Time)
		if quorum.Missing > 0 {
			c.report.Warnings = append(c.report.Warnings, fmt.Sprintf("The countersignature at entry %d is void: its passkey was reported stolen.", e.Raw.Position))
			continue
		}
		point := e.Value().(*fold.AuditSignature).Activity
		if c.writtenOff(e, authority) {
			c.report.Warnings = append(c.report.Warnings, fmt.Sprintf("Activity that was countersigned at entry %d was lost, and an owner has since pruned the rest.", e.Raw.Position))
			continue
		}
		if point.Size > c.anchor.End.Size {
			return fmt.Errorf("activity record %d is missing: an owner countersigned the log up to record %d", c.anchor.End.Size, point.Size-1)
		}
		if _, earlier := c.pinned[point.Size]; !earlier {
			c.pinned[point.Size] = point.Hash
		}
		signature := &Countersignature{Time: c.state.Eras().Real(e.Raw.Time), Entries: e.Seen.Size, Activity: point.Size}
		for _, person := range quorum.Signed {
			signature.By = append(signature.By, person.Name)
		}
		c.report.Countersignature = signature
	}
	return nil
}

// writtenOff reports whether an owner later pruned a log that had become shorter than the countersigned one.
func (c *Check) writtenOff(countersignature *fold.Entry, authority *approve.Authority) bool {
	return slices.ContainsFunc(c.prunes, func(prune *fold.Entry) bool {
		return prune.Seen.Size > countersignature.Raw.Position &&
			prune.Value().(*fold.ActivityPrune).Through.Size < countersignature.Value().(*fold.AuditSignature).Activity.Size &&
			authority.Quorum(prune.Asker, nil, prune.Signers, prune.Raw.Time).Missing == 0
	})
}

// Link checks the next record of the activity log.
func (c *Check) Link(l chain.Link) error {
	if err := c.walk.Step(l); err != nil {
		return err
	}
	if hash, pinned := c.pinned[l.End().Size]; pinned && hash != l.Hash {
		return fmt.Errorf("the activity log up to record %d is not the one that an owner countersigned", l.Position)
	}
	return nil
}

// Finish checks that no record is missing from the end.
func (c *Check) Finish() (Report, error) {
	if err := c.walk.Finish(); err != nil {
		return Report{}, err
	}
	return c.report, nil
}
