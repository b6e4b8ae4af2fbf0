package verifier

import (
	"cmp"
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/internal/fold"
)

const (
	maxPipelineDays  = 366
	maxAudiences     = 20
	maxLabel         = 64
	maxSignedCommits = 100
)

// checkLabel allows one spelling of a name, so that no look-alike passes for "production".
func checkLabel(what, name string) error {
	if name == "" || len(name) > maxLabel || strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789._/-") != "" {
		return api.Invalid("Use lower-case letters, digits and . _ / -", "%q cannot be the name of %s, which has 1 to %d such characters", name, what, maxLabel)
	}
	return nil
}

func checkCommit(in api.AgreeCommit) error {
	if n := len(in.Commit); n != 2*sha1.Size && n != 2*sha256.Size || strings.Trim(in.Commit, "0123456789abcdef") != "" {
		return api.Invalid("Give all 40 or 64 hex digits, or run it inside the repository.", "%q is not a full commit id", in.Commit)
	}
	object := fmt.Appendf(nil, "commit %d\x00%s", len(in.Object), in.Object)
	if in.Object != "" && in.Commit != fmt.Sprintf("%x", sha1.Sum(object)) && in.Commit != fmt.Sprintf("%x", sha256.Sum256(object)) {
		return api.Invalid("Ask again.", "the commit's text does not hash to its id")
	}
	return cmp.Or(checkLabel("an audience", in.Audience), checkReport(in.Report))
}

// AgreeCommit asks for a signature over a commit, unless one is in force and unspent.
func (v *Verifier) AgreeCommit(_ context.Context, caller Caller, in api.AgreeCommit) (api.Request, error) {
	if err := checkCommit(in); err != nil {
		return api.Request{}, err
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	if err := v.checkAudience(caller, in.Audience); err != nil {
		return api.Request{}, err
	}
	content := fold.Commit{Commit: in.Commit, Audience: in.Audience}
	subject := v.state.Subject(fold.SubjectCommit, caller.Machine, content.SubjectName())
	if g, err := v.state.InForce(subject, v.now()); err == nil && (in.MaxAgeSeconds == 0 || v.now().Sub(g.Time).Seconds() < float64(in.MaxAgeSeconds)) {
		return api.Request{State: api.Signed, Kind: approve.KindCommit, Title: "Already in force", Statement: g.ID, SignedBy: names(v.state.SignedBy(g))}, v.usable()
	}
	shown := showCommit(v.describeAsker(caller.asker()), in, signedCommits(v.state, in.Audience, v.now()))
	d := draft{Kind: approve.KindCommit, Subjects: []approve.Subject{subject}, Content: content, Shown: shown}
	return v.open(ask{Asking: in.Asking, Asker: caller.asker(), Options: []draft{d}, Question: fmt.Sprintf("commit %s %s %s", caller.Run, caller.Pipeline, subject.Name)})
}

// SignedCommits lists the commits that were last signed for an audience, on any machine.
func (v *Verifier) SignedCommits(_ context.Context, caller Caller, in api.Audience) (api.SignedCommits, error) {
	v.mu.RLock()
	defer v.mu.RUnlock()
	if err := cmp.Or(v.usable(), v.checkAudience(caller, in.Audience)); err != nil {
		return api.SignedCommits{}, err
	}
	return api.SignedCommits{Commits: signedCommits(v.state, in.Audience, v.now())}, nil
}

// signedCommits leaves out what was revoked, so that its changes are read again.
func signedCommits(state *fold.State, audience string, now time.Time) (ids []string) {
	for _, g := range state.Newest(func(g *fold.Grant) bool {
		commit, ok := g.Value.(*fold.Commit)
		return ok && commit.Audience == audience
	}) {
		_, err := state.InForce(g.Subjects[0], now)
		if refusal, ok := errors.AsType[*approve.Refusal](err); ok && refusal.Reason == approve.Revoked {
			continue
		}
		if ids = append(ids, g.Value.(*fold.Commit).Commit); len(ids) == maxSignedCommits {
			break
		}
	}
	return ids
}

func (v *Verifier) checkAudience(caller Caller, audience string) error {
	if caller.Role != Pipeline {
		return nil
	}
	token, err := v.pipelineOf(caller.Machine, caller.Token)
	if err == nil && !slices.Contains(token.Audiences, audience) {
		return approve.NotListed.Refuse("Have an owner sign a token for that audience.", "this token can ask only for %s", strings.Join(token.Audiences, ", "))
	}
	return err
}

// NewPipeline asks for a pipeline's token, which is worth nothing until that is signed.
func (v *Verifier) NewPipeline(_ context.Context, caller Caller, in api.NewPipeline) (api.Admission, error) {
	if len(in.Audiences) == 0 || len(in.Audiences) > maxAudiences || in.Days < 1 || in.Days > maxPipelineDays {
		return api.Admission{}, api.Invalid("Give --for, and --days if the default does not suit.", "a token is for 1 to %d audiences and 1 to %d days", maxAudiences, maxPipelineDays)
	}
	err := checkLabel("a pipeline", in.Name)
	for _, audience := range in.Audiences {
		if err == nil {
			err = checkLabel("an audience", audience)
		}
	}
	if err != nil {
		return api.Admission{}, err
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	content := fold.Pipeline{Name: in.Name, Token: randomID(), Audiences: in.Audiences, Until: v.now().AddDate(0, 0, in.Days)}
	audiences := strings.Join(in.Audiences, ", ")
	request, err := v.open(ask{Asking: in.Asking, Asker: caller.asker(), Options: []draft{{
		Kind: fold.KindPipeline, Subjects: []approve.Subject{v.state.Subject(fold.SubjectPipeline, caller.Machine, content.Token)}, Content: content,
		Shown: api.Shown{
			Title: "Let the pipeline " + in.Name + " ask for commits",
			Facts: facts(v.describeAsker(caller.asker()), audiences, "Until "+content.Until.Format(minuteLayout)),
			Notes: noted("widen", "Whoever holds the token can ask you to release a commit to %s. They can approve nothing.", audiences),
		},
	}}})
	if err != nil {
		return api.Admission{}, err
	}
	token, err := v.keys.current.issue(scopePipeline, caller.Machine, content.Token, content.Until)
	return api.Admission{Request: request, Token: token, Ledger: v.state.Authority().Ledger()}, err
}

func (v *Verifier) pipelineOf(machine, token string) (*fold.Pipeline, error) {
	g, err := v.state.InForce(approve.Subject{Type: fold.SubjectPipeline, Machine: machine, Name: token}, v.now())
	if refusal, ok := errors.AsType[*approve.Refusal](err); ok {
		return nil, unauthorised(refusal.Reason, "Have an owner sign a new one: assent pipeline-token", "the pipeline's token does not hold: "+refusal.Message)
	} else if err != nil {
		return nil, err
	}
	return g.Value.(*fold.Pipeline), nil
}

// pipelineMayRead keeps a token from a receipt that would pass another audience's gate.
func (v *Verifier) pipelineMayRead(caller Caller, g *fold.Grant) error {
	token, err := v.pipelineOf(caller.Machine, caller.Token)
	if err != nil {
		return err
	}
	if commit, ok := g.Value.(*fold.Commit); !ok || !slices.Contains(token.Audiences, commit.Audience) {
		return approve.Denied.Refuse("Use a machine's token.", "a pipeline can only read the receipts of commits for its own audiences")
	}
	return nil
}

func (v *Verifier) pipelineCaller(c claims) (Caller, error) {
	token, err := v.pipelineOf(c.Subject, c.ID)
	if err != nil {
		return Caller{}, err
	}
	machine, _ := v.state.Authority().Machine(c.Subject)
	return Caller{Role: Pipeline, Machine: machine.ID, Person: machine.Person, Pipeline: token.Name, Token: c.ID}, nil
}

// Redeem answers a gate that holds a receipt. For a commit it spends the grant,
// and returns the receipt of that spending; for files it returns their own receipt
// under the present head.
func (v *Verifier) Redeem(_ context.Context, _ Caller, in api.Redeem) (approve.Receipt, error) {
	if len(in.Nonce) != secretSize {
		return approve.Receipt{}, api.Invalid("Send a fresh nonce.", "a nonce has %d bytes", secretSize)
	}
	v.noticeTampering()
	v.mu.Lock()
	defer v.mu.Unlock()
	if err := v.usable(); err != nil {
		return approve.Receipt{}, err
	}
	g := v.state.Grant(approve.StatementID(in.Statement))
	if g == nil || !slices.Contains([]string{approve.KindCommit, approve.KindFile, approve.KindTeam}, g.Kind()) ||
		!v.state.Holds(approve.Entry{Position: g.Position, Time: g.Time, Statement: in.Statement, Proofs: in.Proofs}) {
		return approve.Receipt{}, approve.Unsigned.Refuse("Check that this is the verifier which the receipt came from.", "the verifier holds no such agreement")
	}
	for _, subject := range g.Subjects {
		current, err := v.state.InForce(subject, v.now())
		if refusal, ok := errors.AsType[*approve.Refusal](err); ok {
			return approve.Receipt{}, refusal.Reason.Refuse("Ask for a new receipt.", "the receipt is no longer in force: %s", refusal.Message)
		} else if err != nil || current != g {
			return approve.Receipt{}, approve.Stale.Refuse("Use the newest receipt.", "a later agreement replaced this one")
		}
	}
	if !g.Once() {
		return v.wholeReceipt(g.Position)
	}
	subject := g.Subjects[0]
	subject.Base = g.ID
	spent, err := v.tell(approve.Asker{}, draft{Kind: fold.KindSpend, Subjects: []approve.Subject{subject}, Content: fold.Spend{}, Nonce: in.Nonce})
	if err != nil {
		return approve.Receipt{}, err
	}
	return v.wholeReceipt(spent.Raw.Position)
}
