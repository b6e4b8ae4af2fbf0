package runs

import (
	"errors"
	"slices"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/fold"
	"example.com/assent/approve/internal/ledger"
	"example.com/assent/grants"
)

func (r *Run) subject(v *ledger.View) approve.Subject {
	return v.Subject(fold.SubjectTeam, r.Machine, r.Project)
}

// agreement returns the one under which a run goes on, or why it may not.
func (r *Run) agreement(v *ledger.View) (*fold.Grant, error) {
	if r.over != nil {
		return nil, r.over
	}
	subject := r.subject(v)
	g, err := v.InForce(subject, v.Now())
	if refusal, ok := errors.AsType[*approve.Refusal](err); ok {
		return nil, refusal.Reason.Refuse("An owner's signature lets it run again: assent agree", "the agreement of %s no longer holds: %s", r.Team, refusal.Message)
	} else if err != nil {
		return nil, err
	}
	first := v.Grant(r.Agreement)
	machine, _ := v.Authority().Machine(r.Machine)
	switch {
	case first == nil || v.RevokedAfter(first, subject) || machine.Token != r.Admission:
		return nil, approve.Revoked.Refuse(startAgain, "the agreement or the machine token that this run started with was revoked")
	case first != g && !fitsSandbox(first.Policy(), g.Policy(), r.Seat):
		return nil, approve.Changed.Refuse(startAgain, "the team was agreed anew, and %s now reaches less than this run was started with", r.Seat)
	}
	return g, nil
}

// fitsSandbox reports whether a seat that was started under one policy reaches no more than another gives it.
func fitsSandbox(started, now *grants.Policy, name string) bool {
	was, _ := started.Seat(name)
	is, exists := now.Seat(name)
	if !exists || !is.Contain {
		return exists
	}
	covers := func(all, some []string) bool {
		return !slices.ContainsFunc(some, func(one string) bool { return !slices.Contains(all, one) })
	}
	return was.Contain && was.Folder == is.Folder && (was.Mode == grants.ModeReadOnly || is.Mode != grants.ModeReadOnly) &&
		covers(is.Paths.Write, was.Paths.Write) && covers(slices.Concat(is.Paths.Read, is.Paths.Write), was.Paths.Read) &&
		covers(is.Env, was.Env) && covers(started.Hidden[was.Lab], now.Hidden[is.Lab]) &&
		(is.Network == nil || was.Network != nil && is.Network.Covers(*was.Network) && was.Lab == is.Lab)
}
