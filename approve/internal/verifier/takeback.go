package verifier

import (
	"errors"
	"slices"
	"strings"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/agreed"
	"example.com/assent/approve/internal/callers"
	"example.com/assent/approve/internal/fold"
	"example.com/assent/approve/internal/ledger"
)

// TakenBack names a revocation or stop, and what it ended. It is zero if there was nothing to end.
type TakenBack struct {
	Statement approve.ID
	Subjects  []approve.Subject
}

// Teams names what to stop on a machine: one project's team, the teams of a name, or all.
type Teams struct {
	Project, Team string
	All           bool
}

// HandedIn is the head that holds a revocation or stop, and what that ended. Ended is nil if it was recorded before.
type HandedIn struct {
	Head  approve.Head
	Ended []string
}

// HandIn records a revocation or stop that an owner signed. The signature is its own
// credential, and handing it in again changes nothing.
func (ver *Verifier) HandIn(statement approve.Bytes, proof approve.Proof) (HandedIn, error) {
	raw := approve.Entry{Statement: statement, Proofs: []approve.Proof{proof}}
	e, bad := ver.Ledger.Verify(statement, raw.Proofs)
	if bad == nil && (!e.TakesBack() || proof.Type != approve.ProofPasskey) {
		bad = approve.Denied.Refuse("Open a request for it.", "only a revocation or a stop, signed by a passkey, can be handed in")
	}
	settled := func(v *ledger.View) (bool, error) {
		if _, recorded := v.Position(approve.StatementID(statement)); recorded || v.Fault() != nil {
			return true, v.Fault()
		}
		return bad != nil, bad
	}
	// Anyone can call this, so only a new statement with an owner's signature makes checks wait.
	var done, faulty bool
	known, err := ledger.Read(ver.Ledger, func(v *ledger.View) (_ HandedIn, err error) {
		done, err = settled(v)
		_, recorded := v.Position(approve.StatementID(statement))
		faulty = v.Fault() != nil && !recorded && (bad == nil || !v.Loaded())
		return HandedIn{Head: v.Head()}, err
	})
	if done && !faulty {
		return known, err
	}
	return ledger.Write(ver.Ledger, func(u *ledger.Update) (HandedIn, error) {
		if done, err := settled(u.View); done {
			// Its sender may be gone, as one at the relay often is, when the fault has been mended.
			if u.Fault() != nil {
				u.Defer(raw, bad == nil)
			}
			return HandedIn{Head: u.Head()}, err
		}
		ended := ver.Records(u.View).Ending(e, u.Now())
		if err := u.Append(e, nil); err != nil {
			// The ledger tries again only for as long as it runs, and a leader ends with its database.
			if u.Sound() != nil {
				u.Defer(raw, true)
			}
			return HandedIn{}, err
		}
		ver.SignIns.NoteUse(proof)
		return HandedIn{u.Head(), ended}, nil
	})
}

// Revoke takes a grant back on the word of its machine. No limit applies.
func (ver *Verifier) Revoke(u *ledger.Update, caller callers.Caller, in Target) (TakenBack, error) {
	grants, subjects, err := ver.resolve(u.View, caller, in)
	if err != nil {
		return TakenBack{}, err
	}
	if err := mayRevoke(u.View, caller, grants); err != nil {
		return TakenBack{}, err
	}
	var held []approve.Subject
	for _, g := range grants {
		if !g.Revocable() {
			return TakenBack{}, approve.Denied.Refuse("Removing it needs an owner's signature.", "a %q entry is a setting, and cannot be revoked", g.Kind())
		}
		for _, subject := range u.Held(latestThrough(u.View, g), u.Now()) {
			if in.Path == "" || slices.Contains(subjects, subject) {
				held = append(held, subject)
			}
		}
	}
	for _, subject := range subjects {
		// Even where nothing is in force, a revocation makes a waiting request stale.
		if !slices.Contains(held, subject) && ver.Requests.AsksAbout(u.View, subject) {
			held = append(held, subject)
		}
	}
	switch {
	case len(held) > 0:
		return takeBack(u, caller, fold.KindRevoke, held)
	case len(grants) == 0:
		return TakenBack{}, errNeverAgreed(in.Path)
	}
	return TakenBack{}, checkNotReplaced(u.View, grants[0])
}

// checkNotReplaced keeps "nothing left to revoke" from hiding a newer agreement that still holds.
func checkNotReplaced(v *ledger.View, g *fold.Grant) error {
	for _, subject := range g.Subjects {
		if newer, err := v.InForce(subject, v.Now()); err == nil && !v.RevokedAfter(g, subject) {
			return approve.Stale.Refuse("To take that back: assent revoke "+newer.ID.Short(), "%s was replaced by %s, which is in force", g.ID.Short(), newer.ID.Short())
		}
	}
	return nil
}

// latestThrough returns the agreement that seats have built on g, or else g.
// Revoking an agreement must reach what came through its rights.
func latestThrough(v *ledger.View, g *fold.Grant) *fold.Grant {
	current := v.Current(g.Subjects[0])
	for link := current; link != nil && link.Signers.Told; link = link.Via {
		if link.Via == g {
			return current
		}
	}
	return g
}

// mayRevoke says whether the caller may take these grants back. A seat needs the
// team command, and reaches only its own team and what relies on that.
func mayRevoke(v *ledger.View, caller callers.Caller, targets []*fold.Grant) error {
	if caller.Role != callers.Seat {
		return nil
	}
	if err := agreed.SeatMay(v, caller, "revoke"); err != nil {
		return err
	}
	foreign := func(g *fold.Grant) bool {
		for ; g != nil; g = g.Via {
			if g.Kind() == approve.KindTeam && g.Subjects[0].Name == caller.Project {
				return false
			}
		}
		return true
	}
	if len(targets) == 0 || slices.ContainsFunc(targets, foreign) {
		return approve.Denied.Refuse("Ask the owner.", "a seat can revoke only its own team's agreement and grants")
	}
	return nil
}

// Stop halts teams on the word of their machine, or of a seat that may stop its own.
func (ver *Verifier) Stop(u *ledger.Update, caller callers.Caller, in Teams) (TakenBack, error) {
	if u.Fault() != nil {
		return TakenBack{}, u.Fault()
	}
	if in.All && caller.Role != callers.Seat {
		return takeBack(u, caller, fold.KindStop, []approve.Subject{{Type: fold.SubjectMachine, Machine: caller.Machine}})
	}
	if caller.Role == callers.Seat {
		if in.All || in.Team == "" && in.Project != caller.Project || in.Team != "" && !strings.EqualFold(in.Team, caller.Team) {
			return TakenBack{}, approve.Denied.Refuse("Ask the owner.", "a seat can stop only its own team")
		}
		if err := agreed.SeatMay(u.View, caller, "stop"); err != nil {
			return TakenBack{}, err
		}
		in = Teams{Project: caller.Project}
	}
	teams, err := ver.teamsToStop(u.View, caller.Machine, in)
	if err != nil {
		return TakenBack{}, err
	}
	// Stopping a stopped team matters only to a waiting request, which it makes stale.
	resuming := ver.Requests.IsOpen(u, "", fold.KindResume)
	teams = slices.DeleteFunc(teams, func(team approve.Subject) bool {
		_, err := u.InForce(team, u.Now())
		refusal, ended := errors.AsType[*approve.Refusal](err)
		return ended && refusal.Reason != approve.RolledBack && !resuming && !ver.Requests.AsksAbout(u.View, team)
	})
	if len(teams) == 0 {
		return TakenBack{}, nil
	}
	return takeBack(u, caller, fold.KindStop, teams)
}

func (ver *Verifier) teamsToStop(v *ledger.View, machine string, in Teams) ([]approve.Subject, error) {
	if in.Team == "" {
		team := v.Subject(fold.SubjectTeam, machine, in.Project)
		if team.Base.IsZero() && !ver.Requests.AsksAbout(v, team) {
			return nil, approve.Unsigned.Refuse("Name the team, or use --all.", "no team has been agreed for %s on this machine", in.Project)
		}
		return []approve.Subject{team}, nil
	}
	var teams []approve.Subject
	for _, g := range v.Newest(func(g *fold.Grant) bool { return g.Kind() == approve.KindTeam && g.Subjects[0].Machine == machine }) {
		if strings.EqualFold(g.Policy().Team, in.Team) {
			teams = append(teams, v.Subject(fold.SubjectTeam, machine, g.Subjects[0].Name))
		}
	}
	if len(teams) == 0 {
		return nil, approve.Unsigned.Refuse("`assent status` lists the teams; `assent stop --all` stops them all.", "no team on this machine is named %q", in.Team)
	}
	return teams, nil
}

// takeBack records a revocation or a stop on the caller's word.
func takeBack(u *ledger.Update, caller callers.Caller, kind string, subjects []approve.Subject) (TakenBack, error) {
	e, err := u.Record(caller.Asker(), ledger.Draft{Kind: kind, Subjects: subjects, Content: struct{}{}})
	if err != nil {
		return TakenBack{}, err
	}
	return TakenBack{Statement: e.ID, Subjects: subjects}, nil
}
