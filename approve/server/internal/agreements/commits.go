package agreements

import (
	"cmp"
	"crypto/sha1"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/internal/callers"
	"example.com/assent/approve/internal/display"
	"example.com/assent/approve/internal/fold"
	"example.com/assent/approve/internal/ledger"
	"example.com/assent/approve/internal/problem"
	"example.com/assent/approve/internal/requests"
	"example.com/assent/approve/internal/seal"
	"example.com/assent/approve/internal/shown"
	"example.com/assent/approve/server/internal/answer"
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
		return problem.Invalid("Use lower-case letters, digits and . _ / -", "%q cannot be the name of %s, which has 1 to %d such characters", name, what, maxLabel)
	}
	return nil
}

func checkCommit(in api.AgreeCommit) error {
	if n := len(in.Commit); n != 2*sha1.Size && n != 2*sha256.Size || strings.Trim(in.Commit, "0123456789abcdef") != "" {
		return problem.Invalid("Give all 40 or 64 hex digits, or run it inside the repository.", "%q is not a full commit id", in.Commit)
	}
	object := fmt.Appendf(nil, "commit %d\x00%s", len(in.Object), in.Object)
	if in.Object != "" && in.Commit != fmt.Sprintf("%x", sha1.Sum(object)) && in.Commit != fmt.Sprintf("%x", sha256.Sum256(object)) {
		return problem.Invalid("Ask again.", "the commit's text does not hash to its id")
	}
	return cmp.Or(checkLabel("a target", in.Audience), checkReport(in.Report))
}

func checkReport(report *api.CommitReport) error {
	if report == nil {
		return nil
	}
	unfit := func(line string) bool { return len(line) > api.MaxListedLine || strings.Contains(line, "\n") }
	for _, list := range []api.Listing{report.Added, report.Dropped, report.Files} {
		if len(list.Lines) > api.MaxListedLines || list.More < 0 || list.More > 1<<30 || slices.ContainsFunc(list.Lines, unfit) {
			return problem.Invalid("Send the start of each list, and count the rest.", "a list in a report has at most %d single lines of %d bytes", api.MaxListedLines, api.MaxListedLine)
		}
	}
	return nil
}

// AgreeCommit asks for a signature over a commit, unless one is in force and unspent.
func (h *Handlers) AgreeCommit(u *ledger.Update, caller callers.Caller, in api.AgreeCommit) (api.Request, error) {
	if err := checkCommit(in); err != nil {
		return api.Request{}, err
	}
	if err := checkAudience(u.View, caller, in.Audience); err != nil {
		return api.Request{}, err
	}
	content := fold.Commit{Commit: in.Commit, Audience: in.Audience}
	subject := u.Subject(fold.SubjectCommit, caller.Machine, content.SubjectName())
	if g, err := u.InForce(subject, u.Now()); err == nil && (in.MaxAgeSeconds == 0 || u.Eras().Age(g.Time, u.Now()).Seconds() < float64(in.MaxAgeSeconds)) {
		return api.Request{State: api.Signed, Kind: approve.KindCommit, Title: "Already in force", Statement: g.ID, SignedBy: shown.Names(u.SignedBy(g))}, u.Usable()
	}
	page := showCommit(shown.Asker(u.Authority(), caller.Asker()), in, signedCommits(u.State, in.Audience, u.Now()))
	d := ledger.Draft{Kind: approve.KindCommit, Subjects: []approve.Subject{subject}, Content: content, Shown: page}
	return answer.Request(h.Requests.Open(u, requests.Ask{Asking: requests.Asking(in.Asking), Asker: caller.Asker(), Choices: requests.Only(d), Question: fmt.Sprintf("commit %s %s %s", caller.Run, caller.Pipeline, subject.Name)}))
}

// SignedCommits lists the commits that were last signed for an audience, on any machine.
func (h *Handlers) SignedCommits(v *ledger.View, caller callers.Caller, in api.AudienceQuery) (api.SignedCommits, error) {
	if err := cmp.Or(v.Usable(), checkAudience(v, caller, in.Audience)); err != nil {
		return api.SignedCommits{}, err
	}
	return api.SignedCommits{Commits: signedCommits(v.State, in.Audience, v.Now())}, nil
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

func checkAudience(v *ledger.View, caller callers.Caller, audience string) error {
	if caller.Role != callers.Pipeline {
		return nil
	}
	token, err := callers.PipelineGrant(v, caller.Machine, caller.Token)
	if err == nil && !slices.Contains(token.Audiences, audience) {
		return approve.NotListed.Refuse("Have an owner sign a token for that target.", "this token can ask only for %s", strings.Join(token.Audiences, ", "))
	}
	return err
}

// NewPipeline asks for a pipeline's token, which is worth nothing until that is signed.
func (h *Handlers) NewPipeline(u *ledger.Update, caller callers.Caller, in api.NewPipeline) (api.Admission, error) {
	if len(in.Audiences) == 0 || len(in.Audiences) > maxAudiences || in.Days < 1 || in.Days > maxPipelineDays {
		return api.Admission{}, problem.Invalid("Give --for, and --days if the default does not suit.", "a token is for 1 to %d targets and 1 to %d days", maxAudiences, maxPipelineDays)
	}
	err := checkLabel("a pipeline", in.Name)
	for _, audience := range in.Audiences {
		if err == nil {
			err = checkLabel("a target", audience)
		}
	}
	if err != nil {
		return api.Admission{}, err
	}
	content := fold.Pipeline{Name: in.Name, Token: seal.RandomID(), Audiences: in.Audiences, Until: u.Now().AddDate(0, 0, in.Days)}
	audiences := strings.Join(in.Audiences, ", ")
	request, err := answer.Request(h.Requests.Open(u, requests.Ask{Asking: requests.Asking(in.Asking), Asker: caller.Asker(), Choices: requests.Only(ledger.Draft{
		Kind: fold.KindPipeline, Subjects: []approve.Subject{u.Subject(fold.SubjectPipeline, caller.Machine, content.Token)}, Content: content,
		Shown: display.Page{
			Title: "Let the pipeline " + in.Name + " ask for commits",
			Facts: shown.Facts(shown.Asker(u.Authority(), caller.Asker()), audiences, "Until "+content.Until.Format(shown.Minute)),
			Notes: []display.Note{shown.Widens("Whoever holds the token can ask you to release a commit to %s. They can approve nothing.", audiences)},
		},
	})}))
	if err != nil {
		return api.Admission{}, err
	}
	token, err := h.Tokens.Issue(callers.Pipeline, caller.Machine, content.Token, content.Until)
	return api.Admission{Request: request, Token: token, Ledger: u.Authority().Ledger()}, err
}
