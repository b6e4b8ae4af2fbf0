package verifier

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/internal/fold"
)

const (
	teamFileName = "assent.yaml"
	minIDDigits  = 8
	maxUnwritten = 1000
)

// Revoke takes a grant back on the word of its machine. No limit applies.
func (v *Verifier) Revoke(_ context.Context, caller Caller, in api.Target) (api.TakenBack, error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	grants, subjects, err := v.resolve(caller, in)
	if err != nil {
		return api.TakenBack{}, err
	}
	if err := v.mayRevoke(caller, grants); err != nil {
		return api.TakenBack{}, err
	}
	var held []approve.Subject
	for _, g := range grants {
		if !g.Revocable() {
			return api.TakenBack{}, approve.Denied.Refuse("Removing it needs an owner's signature.", "a %q statement is a setting, and cannot be revoked", g.Kind())
		}
		for _, subject := range v.state.Held(v.latestThrough(g), v.now()) {
			if in.Path == "" || slices.Contains(subjects, subject) {
				held = append(held, subject)
			}
		}
	}
	for _, subject := range subjects {
		// Even where nothing is in force, a revocation makes a waiting request stale.
		if !slices.Contains(held, subject) && v.isAskedAbout(subject) {
			held = append(held, subject)
		}
	}
	switch {
	case len(held) > 0:
		return v.takeBack(caller, fold.KindRevoke, held)
	case len(grants) == 0:
		return api.TakenBack{}, errNeverAgreed(in.Path)
	}
	return api.TakenBack{}, v.checkNotReplaced(grants[0])
}

// checkNotReplaced keeps "nothing left to revoke" from hiding a newer agreement that still holds.
func (v *Verifier) checkNotReplaced(g *fold.Grant) error {
	for _, subject := range g.Subjects {
		if newer, err := v.state.InForce(subject, v.now()); err == nil && !v.state.RevokedAfter(g, subject) {
			return approve.Stale.Refuse("To take that back: assent revoke "+newer.ID.Short(), "%s was replaced by %s, which is in force", g.ID.Short(), newer.ID.Short())
		}
	}
	return nil
}

// takeBack records a revocation or a stop on the caller's word.
func (v *Verifier) takeBack(caller Caller, kind string, subjects []approve.Subject) (api.TakenBack, error) {
	e, err := v.tell(caller.asker(), draft{Kind: kind, Subjects: subjects, Content: struct{}{}})
	if err != nil {
		return api.TakenBack{}, err
	}
	return api.TakenBack{Statement: e.ID, Subjects: subjects}, nil
}

// resolve returns the grants that a target names and, for a path, its subjects.
func (v *Verifier) resolve(caller Caller, target api.Target) (grants []*fold.Grant, subjects []approve.Subject, err error) {
	if v.fault != nil {
		return nil, nil, v.fault
	}
	if target.Path == "" {
		g, err := v.grantWithID(caller, target.ID)
		return []*fold.Grant{g}, nil, err
	}
	if path.Base(target.Path) == teamFileName {
		subjects = append(subjects, v.state.Subject(fold.SubjectTeam, caller.Machine, path.Dir(target.Path)))
	}
	subjects = append(subjects, v.state.Subject(fold.SubjectFile, caller.Machine, target.Path))
	for _, subject := range subjects {
		if g := v.state.Current(subject); g != nil {
			grants = append(grants, g)
		}
	}
	return grants, subjects, nil
}

func (v *Verifier) grantWithID(caller Caller, digits string) (*fold.Grant, error) {
	digits = strings.ToLower(digits)
	if len(digits) < minIDDigits {
		return nil, api.Invalid("`assent status` lists the ids.", "an id has at least %d hex digits", minIDDigits)
	}
	ids := v.state.WithPrefix(digits)
	// The id that a request printed names what it granted, too.
	if r, err := v.anyRequest(digits); err == nil && r.State == api.Signed {
		ids = append(ids, r.Landed)
	}
	var found []*fold.Grant
	for _, id := range ids {
		if g := v.state.Grant(id); g != nil && caller.concerns(g.Subjects) {
			found = append(found, g)
		}
	}
	switch len(found) {
	case 0:
		return nil, approve.Unsigned.Refuse("`assent status` lists what is in force.", "no grant of this machine has the id %q", digits)
	case 1:
		return found[0], nil
	}
	return nil, api.Invalid("Give more digits.", "%d grants have an id that starts with %s", len(found), digits)
}

// concerns reports whether the caller may know of statements about these subjects.
func (c Caller) concerns(subjects []approve.Subject) bool {
	return c.Role == Session || !slices.ContainsFunc(subjects, func(s approve.Subject) bool { return s.Machine != "" && s.Machine != c.Machine })
}

func (v *Verifier) isAskedAbout(subject approve.Subject) bool {
	for _, r := range v.requests {
		for _, o := range r.Options {
			if statement, err := approve.ParseStatement(o.Statement); err == nil && slices.Contains(statement.Subjects, subject) {
				return true
			}
		}
	}
	return false
}

func errNeverAgreed(path string) error {
	return approve.Unsigned.Refuse("`assent status` lists what is in force.", "%s has never been agreed on this machine", path)
}

// Receipt proves the newest grant that a target names, whether or not it is in force.
func (v *Verifier) Receipt(_ context.Context, caller Caller, in api.Target) (approve.Receipt, error) {
	v.mu.RLock()
	defer v.mu.RUnlock()
	grants, _, err := v.resolve(caller, in)
	if err != nil {
		return approve.Receipt{}, err
	}
	if len(grants) == 0 {
		return approve.Receipt{}, errNeverAgreed(in.Path)
	}
	if caller.Role == Pipeline {
		if err := v.pipelineMayRead(caller, grants[0]); err != nil {
			return approve.Receipt{}, err
		}
	}
	return v.wholeReceipt(grants[0].Position)
}

// wholeReceipt proves an entry to a checker whose trust file may be older.
func (v *Verifier) wholeReceipt(position int64) (approve.Receipt, error) {
	receipt, err := v.receipt(position)
	receipt.Authority = v.state.Authority().Trust().Authority
	return receipt, err
}

// A Revocation is a revocation or stop that the page wrote and an owner signed.
type Revocation struct {
	Statement approve.Bytes `json:"statement"`
	Proof     approve.Proof `json:"proof"`
}

// Revoked says that a revocation is in the ledger.
type Revoked struct {
	ID   approve.ID   `json:"id"`
	Head approve.Head `json:"head"`
}

// HandIn records a signed revocation. The signature is its own credential, and
// handing it in again changes nothing.
func (v *Verifier) HandIn(_ context.Context, _ Caller, in Revocation) (Revoked, error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.fault != nil {
		return Revoked{}, v.fault
	}
	id := approve.StatementID(in.Statement)
	if _, recorded := v.state.Position(id); !recorded {
		e, err := v.candidate(in.Statement, []approve.Proof{in.Proof})
		if err != nil {
			return Revoked{}, err
		}
		if !e.Lessens() || in.Proof.Type != approve.ProofPasskey {
			return Revoked{}, approve.Denied.Refuse("Open a request for it.", "only a revocation or a stop, signed by a passkey, can be handed in")
		}
		if err := v.land(e, nil); err != nil {
			return Revoked{}, err
		}
		v.noteUse(in.Proof)
	}
	return Revoked{ID: id, Head: v.state.Head()}, nil
}

// An unwritten is a revocation that was accepted and that the disk refused.
type unwritten struct {
	statement approve.Bytes
	proofs    []approve.Proof
	// effect is the same for every try at taking the same things back.
	effect string
}

// oweIfLessening keeps a full disk from leaving in force what an owner took back.
func (v *Verifier) oweIfLessening(e *fold.Entry) {
	effect := fmt.Sprintf("%s %q", e.Kind, e.Subjects)
	owed := slices.ContainsFunc(v.unwritten, func(u unwritten) bool { return u.effect == effect })
	// No machine can crowd out what a person signed.
	if e.Lessens() && !owed && (len(v.unwritten) < maxUnwritten || !e.Signers.Told) {
		v.unwritten = append(v.unwritten, unwritten{e.Raw.Statement, e.Raw.Proofs, effect})
	}
}

func (v *Verifier) retryUnwritten() {
	for len(v.unwritten) > 0 {
		owed := v.unwritten[0]
		if _, recorded := v.state.Position(approve.StatementID(owed.statement)); !recorded {
			e, err := v.candidate(owed.statement, owed.proofs)
			if err == nil {
				err = v.land(e, nil)
			}
			if err != nil {
				v.config.Log.Error("a revocation is still not written", "error", err)
				return
			}
		}
		v.unwritten = v.unwritten[1:]
	}
}
