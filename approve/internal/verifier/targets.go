package verifier

import (
	"path"
	"slices"
	"strings"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/agreed"
	"example.com/assent/approve/internal/callers"
	"example.com/assent/approve/internal/fold"
	"example.com/assent/approve/internal/ledger"
	"example.com/assent/approve/internal/problem"
)

const teamFile = "assent.yaml"

// A Target names grants by a file's path, or else by the start of an id.
type Target struct{ Path, ID string }

// resolve returns the grants that a target names and, for a path, its subjects.
func (ver *Verifier) resolve(v *ledger.View, caller callers.Caller, target Target) (grants []*fold.Grant, subjects []approve.Subject, err error) {
	if v.Fault() != nil {
		return nil, nil, v.Fault()
	}
	if target.Path == "" {
		g, err := ver.grantWithID(v, caller, target.ID)
		return []*fold.Grant{g}, nil, err
	}
	if err := agreed.CheckPath(v, caller, target.Path); err != nil {
		return nil, nil, err
	}
	if path.Base(target.Path) == teamFile {
		subjects = append(subjects, v.Subject(fold.SubjectTeam, caller.Machine, path.Dir(target.Path)))
	}
	subjects = append(subjects, v.Subject(fold.SubjectFile, caller.Machine, target.Path))
	for _, subject := range subjects {
		if g := v.Current(subject); g != nil {
			grants = append(grants, g)
		}
	}
	return grants, subjects, nil
}

func (ver *Verifier) grantWithID(v *ledger.View, caller callers.Caller, digits string) (*fold.Grant, error) {
	digits = strings.ToLower(digits)
	if len(digits) < agreed.MinIDDigits {
		return nil, problem.Invalid("`assent status` lists the ids.", "an id has at least %d hex digits", agreed.MinIDDigits)
	}
	ids := v.WithPrefix(digits)
	// The id that a request printed names what it granted, too.
	if id, signed := ver.Requests.Granted(v, digits); signed {
		ids = append(ids, id)
	}
	var found []*fold.Grant
	for _, id := range ids {
		if g := v.Grant(id); g != nil && caller.MayKnowOf(g.Subjects...) {
			found = append(found, g)
		}
	}
	switch len(found) {
	case 0:
		return nil, approve.Unsigned.Refuse("`assent status` lists what is in force.", "no grant of this machine has the id %q", digits)
	case 1:
		return found[0], nil
	}
	return nil, problem.Invalid("Give more digits.", "%d grants have an id that starts with %s", len(found), digits)
}

func errNeverAgreed(path string) error {
	return approve.Unsigned.Refuse("`assent status` lists what is in force.", "%s has never been agreed on this machine", path)
}

// Receipt proves the newest grant that a target names, whether or not it is in force.
func (ver *Verifier) Receipt(v *ledger.View, caller callers.Caller, in Target) (approve.Receipt, error) {
	grants, _, err := ver.resolve(v, caller, in)
	if err != nil {
		return approve.Receipt{}, err
	}
	if len(grants) == 0 {
		return approve.Receipt{}, errNeverAgreed(in.Path)
	}
	if !agreed.OpenTo(v, caller, grants[0]) {
		return approve.Receipt{}, approve.Denied.Refuse("Ask the owner.", "a seat cannot read what was agreed for another team")
	}
	if caller.Role == callers.Pipeline {
		if err := pipelineMayRead(v, caller, grants[0]); err != nil {
			return approve.Receipt{}, err
		}
	}
	return v.WholeReceipt(grants[0].Position)
}

// pipelineMayRead keeps a token from a receipt that would pass another audience's gate.
func pipelineMayRead(v *ledger.View, caller callers.Caller, g *fold.Grant) error {
	token, err := callers.PipelineGrant(v, caller.Machine, caller.Token)
	if err != nil {
		return err
	}
	if commit, ok := g.Value.(*fold.Commit); !ok || !slices.Contains(token.Audiences, commit.Audience) {
		return approve.Denied.Refuse("Use a machine's token.", "a pipeline can only read the receipts of commits for its own targets")
	}
	return nil
}
