package verifier

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/internal/activity"
	"example.com/assent/approve/internal/fold"
	"example.com/assent/approve/internal/store"
	"example.com/assent/approve/internal/strict"
)

const (
	day          = 24 * time.Hour
	defaultKeep  = 90 * day
	inspectEvery = 6 * time.Hour
	// pruneStep bounds one transaction, since checks wait behind it.
	pruneStep = 2000
)

func activitySettings(state *fold.State) *fold.ActivitySet {
	settings := fold.ActivitySet{Detail: activity.Redacted, KeepSeconds: int64(defaultKeep / time.Second)}
	subject := approve.Subject{Type: fold.SubjectActivity, Name: fold.KindActivitySet}
	if g := state.Standing(subject); g != nil {
		settings = *g.Value.(*fold.ActivitySet)
	}
	// A report of theft must not bring on the deletion of its own evidence.
	if g := state.Current(subject); g != nil {
		settings.KeepSeconds = max(settings.KeepSeconds, g.Value.(*fold.ActivitySet).KeepSeconds)
	}
	return &settings
}

// inspectActivitySoon asks for the chain to be checked and pruned. It needs no lock.
func (v *Verifier) inspectActivitySoon() {
	select {
	case v.activity.inspect <- struct{}{}:
	default:
	}
}

func (v *Verifier) keepActivity() {
	counts, inspections := time.NewTicker(countsEvery), time.NewTicker(inspectEvery)
	defer counts.Stop()
	defer inspections.Stop()
	defer v.flushCounts()
	v.inspectActivitySoon()
	for {
		select {
		case <-v.ctx.Done():
			return
		case <-counts.C:
			v.flushCounts()
		case <-inspections.C:
			v.inspectActivitySoon()
		case <-v.activity.inspect:
			if err := v.pruneExpired(); err != nil && v.ctx.Err() == nil {
				v.config.Log.Error("the activity log was not pruned", "error", err)
			}
		}
	}
}

// pruneAsSigned carries out an owner's order to prune, if that is still to do.
func (v *Verifier) pruneAsSigned() error {
	order := v.state.Setting(fold.SubjectActivity, fold.KindActivityPrune)
	if order == nil {
		return nil
	}
	prune := order.Value.(*fold.ActivityPrune)
	a := &v.activity
	a.writing.Lock()
	defer a.writing.Unlock()
	anchor := a.anchor
	if anchor.Lost.Equal(prune.Lost) {
		anchor.Lost = time.Time{}
	}
	if anchor.Pruned.Size < prune.Through.Size && prune.Through.Size <= anchor.End.Size {
		anchor.Pruned = prune.Through
	}
	if anchor.Pruned == a.anchor.Pruned && anchor.Lost.Equal(a.anchor.Lost) {
		_ = v.store.Scrub() // in case the verifier died before it could; a failure is tried again
		return nil
	}
	a.alarmed.Store(false)
	if err := v.moveAnchor(anchor, func(tx store.Tx) error { return tx.EraseActivity(anchor.Pruned.Size) }); err != nil {
		return err
	}
	return v.store.Scrub()
}

// pruneExpired deletes what is older than the owner keeps, but only from a chain
// that verifies: otherwise pruning would destroy the evidence of an edit.
func (v *Verifier) pruneExpired() error {
	cutoff := v.now().Add(-time.Duration(v.activity.settings.Load().KeepSeconds) * time.Second)
	anchor, _ := v.activity.extent()
	steps, broken, err := v.walkActivity(anchor, cutoff)
	// An owner's order to prune may have overtaken the walk, and asks for another.
	if now, _ := v.activity.extent(); err != nil || now.Pruned != anchor.Pruned || !now.Lost.Equal(anchor.Lost) {
		return err
	}
	if broken != nil {
		v.alarmActivity(broken)
		return broken
	}
	for _, through := range steps {
		if err := v.pruneThrough(through); err != nil {
			return err
		}
	}
	return nil
}

// walkActivity checks the whole chain, and returns the points by which to prune
// it up to a time. It needs no lock.
func (v *Verifier) walkActivity(anchor activity.Anchor, cutoff time.Time) (steps []activity.Point, broken, err error) {
	walk, expired := anchor.Walk(), true
	for position := anchor.Pruned.Size; position < anchor.End.Size; {
		rows, err := v.store.ActivityFrom(position, int(min(pruneStep, anchor.End.Size-position)))
		if err = cmp.Or(err, v.ctx.Err()); err != nil {
			return nil, nil, err
		}
		if len(rows) == 0 {
			break
		}
		var through activity.Point
		for _, row := range rows {
			if broken := walk.Step(row.Link); broken != nil {
				return nil, broken, nil
			}
			if expired = expired && recordedBefore(row.Record, cutoff); expired {
				through = row.End()
			}
		}
		if through.Size > 0 {
			steps = append(steps, through)
		}
		position += int64(len(rows))
	}
	return steps, walk.Finish(), nil
}

func recordedBefore(record []byte, t time.Time) bool {
	var r activity.Record
	return strict.Unmarshal(record, &r) == nil && r.Time.Before(t)
}

func (v *Verifier) pruneThrough(through activity.Point) error {
	v.activity.writing.Lock()
	defer v.activity.writing.Unlock()
	anchor := v.activity.anchor
	if through.Size <= anchor.Pruned.Size {
		return nil
	}
	anchor.Pruned = through
	return v.moveAnchor(anchor, func(tx store.Tx) error { return tx.EraseActivity(through.Size) })
}

// alarmActivity tells the owner, once for each start. It takes the lock itself.
func (v *Verifier) alarmActivity(broken error) {
	if v.activity.alarmed.Swap(true) {
		return
	}
	v.mu.RLock()
	defer v.mu.RUnlock()
	v.warn(notice{Event: eventUnverifiable, Text: fmt.Sprintf("The activity log does not verify: %v.", broken)})
}

// ActivitySettings returns how much is stored, and for how long.
func (v *Verifier) ActivitySettings(context.Context, Caller, struct{}) (api.ActivitySettings, error) {
	v.mu.RLock()
	defer v.mu.RUnlock()
	settings := activitySettings(v.state)
	return api.ActivitySettings{Detail: string(settings.Detail), KeepSeconds: settings.KeepSeconds}, nil
}

// SetActivity asks an owner to change those settings. What is left out stays.
func (v *Verifier) SetActivity(_ context.Context, caller Caller, in api.SetActivity) (api.Request, error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	old := *activitySettings(v.state)
	next := fold.ActivitySet{Detail: cmp.Or(activity.Detail(in.Detail), old.Detail), KeepSeconds: cmp.Or(in.KeepSeconds, old.KeepSeconds)}
	switch {
	case !next.Detail.Known():
		return api.Request{}, api.Invalid("Choose counts, metadata, redacted or full.", "%q is not a level of detail", in.Detail)
	case next.KeepSeconds < int64(fold.MinKeep/time.Second) || next.KeepSeconds > int64(fold.MaxKeep/time.Second):
		return api.Request{}, api.Invalid("Choose a time in that range.", "activity is kept for 1 day to 100 years")
	case next == old:
		return api.Request{State: api.Signed, Kind: fold.KindActivitySet, Title: "Already set"}, v.usable()
	}
	return v.askAboutActivity(caller, in.Asking, fold.KindActivitySet, next, api.Shown{
		Title: "Change what the activity log keeps",
		Facts: append(facts(v.describeAsker(caller.asker()), "Every machine", "Until changed"),
			api.Fact{Label: "Detail", Value: fromTo(string(old.Detail), string(next.Detail))},
			api.Fact{Label: "Kept for", Value: fromTo(inDays(old.KeepSeconds), inDays(next.KeepSeconds))}),
		Notes: activityNotes(old, next),
	})
}

func fromTo(old, next string) string {
	if old == next {
		return next
	}
	return next + " (was " + old + ")"
}

func inDays(seconds int64) string {
	if days := float64(seconds) / day.Seconds(); days != 1 {
		return fmt.Sprintf("%.6g days", days)
	}
	return "1 day"
}

func activityNotes(old, next fold.ActivitySet) (notes []api.Note) {
	switch next.Detail {
	case old.Detail:
	case activity.Counts:
		notes = append(notes, api.Note{Tone: "warn", Text: "You will see how many actions each seat took, and not what they were."})
	case activity.Metadata:
		notes = append(notes, api.Note{Tone: "warn", Text: "You will not see which commands, files and addresses agents used."})
	case activity.Full:
		notes = append(notes, api.Note{Tone: "warn", Text: "Passwords and keys in commands will be stored as they are."})
	}
	if next.KeepSeconds < old.KeepSeconds {
		notes = append(notes, api.Note{Tone: "warn", Text: "Activity older than " + inDays(next.KeepSeconds) + " is deleted at once, for good."})
	}
	return notes
}

// PruneActivity asks an owner to delete all activity so far.
func (v *Verifier) PruneActivity(_ context.Context, caller Caller, in api.Asking) (api.Request, error) {
	v.flushCounts()
	v.mu.Lock()
	defer v.mu.Unlock()
	anchor, _ := v.activity.extent()
	return v.askAboutActivity(caller, in, fold.KindActivityPrune, fold.ActivityPrune{Through: anchor.End, Lost: anchor.Lost}, api.Shown{
		Title: "Delete the activity log so far",
		Facts: append(facts(v.describeAsker(caller.asker()), "Every machine", "For good"),
			api.Fact{Label: "Records", Value: fmt.Sprint(anchor.End.Size - anchor.Pruned.Size)}),
		Notes: []api.Note{{Tone: "warn", Text: "What agents did until now can no longer be read or proved, nor can any edit of it. The ledger stays."}},
	})
}

func (v *Verifier) askAboutActivity(caller Caller, asking api.Asking, kind string, content any, shown api.Shown) (api.Request, error) {
	subjects := []approve.Subject{v.state.Subject(fold.SubjectActivity, "", kind)}
	return v.open(ask{Asking: asking, Asker: caller.asker(), Options: []draft{{Kind: kind, Subjects: subjects, Content: content, Shown: shown}}})
}
