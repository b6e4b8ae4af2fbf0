package verifier

import (
	"context"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
)

type activityState struct{}

func (v *Verifier) startActivity() error { return nil }

// An action is one verdict, for the activity log.
type action struct {
	Asker   approve.Asker
	Project string
	Kind    string // shell, read, write, fetch, tool, team, verify
	Target  string
	// Result is "allowed", "refused" or "asked".
	Result string
	Reason approve.Reason
	// Under is the agreement or grant that the verdict rests on.
	Under approve.ID
	// Cost is the reported spend in millionths, or nil.
	Cost *int64
}

// record writes actions to the activity log. The lock must not be held. If it
// fails, the action must be refused.
func (v *Verifier) record(...action) error { return nil }

// Log returns the newest ledger entries that concern the caller, oldest first.
func (v *Verifier) Log(_ context.Context, caller Caller, _ struct{}) ([]api.Line, error) {
	v.mu.RLock()
	defer v.mu.RUnlock()
	var lines []api.Line
	for position := max(0, v.state.Head().Size-1000); position < v.state.Head().Size; position++ {
		e, err := v.entryAt(position)
		if err != nil {
			return nil, err
		}
		if caller.concerns(e.Subjects) {
			lines = append(lines, v.line(e))
		}
	}
	return lines, nil
}
