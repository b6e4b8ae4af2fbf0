package agreements

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"path"
	"reflect"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/internal/agreed"
	"example.com/assent/approve/internal/callers"
	"example.com/assent/approve/internal/display"
	"example.com/assent/approve/internal/fold"
	"example.com/assent/approve/internal/ledger"
	"example.com/assent/approve/internal/problem"
	"example.com/assent/approve/internal/requests"
	"example.com/assent/approve/internal/shown"
	"example.com/assent/grants"
)

// An offeredTeam is a team file and its from files, read and ready to be agreed.
type offeredTeam struct {
	subject     approve.Subject
	content     approve.TeamContent
	attachments []approve.Attachment
	text        string // the team file as the parser saw it
	from        []api.File
}

// readTeam derives the policy from the very text that the owner will read.
func readTeam(in api.AgreeTeam) (*offeredTeam, error) {
	name := path.Join(in.Project, grants.FileName)
	policy, err := grants.Parse(in.File)
	if invalid, ok := errors.AsType[*grants.FileError](err); ok {
		return nil, problem.Invalid(invalid.Next, "%s:%d: %s", name, invalid.Line, invalid.Message)
	}
	text, err := grants.FileText(in.File)
	if err != nil {
		return nil, err
	}
	asRead := api.File{Path: name, Size: int64(len(text)), SHA256: sha256.Sum256([]byte(text)), Text: &text}
	if err := checkFiles(append([]api.File{asRead}, in.From...)); err != nil {
		return nil, err
	}
	source := ledger.Attach(in.File)
	t := &offeredTeam{text: text, from: in.From, attachments: []approve.Attachment{source}}
	t.content = approve.TeamContent{Policy: policy, Files: []approve.File{{Path: name, Size: int64(len(in.File)), SHA256: sha256.Sum256(in.File), Text: source.Digest()}}}
	for _, f := range in.From {
		file, text := signedFile(f)
		t.content.Files, t.attachments = append(t.content.Files, file), append(t.attachments, text...)
	}
	if !t.content.Covers(in.Project) {
		return nil, problem.Invalid("Use the same version of Assent on both sides.", "the files sent are not those that the seats of %s start from", name)
	}
	return t, nil
}

// readAs returns the content with its rules matched as those of another policy are.
// Only a person's signature moves a team to new semantics.
func (t *offeredTeam) readAs(other *grants.Policy) approve.TeamContent {
	content := t.content
	content.Policy = content.Policy.WithSemanticsOf(*other)
	return content
}

// isInForce reports whether there is nothing to sign. A person is also offered
// unchanged files whose rules would now be read in a newer way.
func (t *offeredTeam) isInForce(current *fold.Grant, caller callers.Caller) bool {
	agreed := current.Value.(*fold.Team).Content()
	offered := t.content.Policy
	isNewer := offered.Semantics > agreed.Policy.Semantics || !reflect.DeepEqual(offered.Presets, agreed.Policy.Presets)
	return agreed.Same(t.readAs(&agreed.Policy)) && (caller.Role == callers.Seat || !isNewer)
}

func (t *offeredTeam) draft(kind string, via approve.ID, page display.Page) ledger.Draft {
	return ledger.Draft{Kind: kind, Subjects: []approve.Subject{t.subject}, Via: via, Content: t.content, Shown: page, Attachments: t.attachments}
}

// A teamRoute is the way that an offered team takes.
type teamRoute struct {
	who     string
	current *fold.Grant // the project's newest agreement, or nil
	ended   error       // why that is not in force

	via    *fold.Grant // set if a seat can agree or propose by itself
	right  string
	beyond error // why a seat cannot, or grants.ErrUnconfirmed
}

// AgreeTeam asks an owner for a team's agreement, or records it as a seat's own
// where that seat's rights cover it.
func (h *Handlers) AgreeTeam(_ context.Context, caller callers.Caller, in api.AgreeTeam) (api.TeamAsked, error) {
	team, err := readTeam(in)
	if err != nil {
		return api.TeamAsked{}, err
	}
	route, err := ledger.Read(h.Ledger, func(v *ledger.View) (teamRoute, error) {
		team.subject = v.Subject(fold.SubjectTeam, caller.Machine, in.Project)
		return routeTeam(v, caller, team), cmp.Or(v.Usable(), agreed.CheckTeam(v, caller, in.Project))
	})
	if err != nil {
		return api.TeamAsked{}, err
	}
	if route.ended == nil && team.isInForce(route.current, caller) {
		return api.TeamAsked{Request: api.Request{State: api.Signed, Kind: approve.KindTeam, Title: "Already in force", Statement: route.current.ID}}, nil
	}
	// A long diff is computed outside the lock. The base catches an agreement that lands meanwhile.
	page, err := h.showTeam(team, route)
	if err != nil {
		return api.TeamAsked{}, err
	}
	if route.via != nil {
		return ledger.Write(h.Ledger, func(u *ledger.Update) (api.TeamAsked, error) { return agreeAsSeat(u, caller, team, route, page) })
	}
	var asked api.TeamAsked
	if route.beyond != nil {
		asked.Beyond = route.beyond.Error()
	}
	question := sha256.New()
	for _, f := range team.content.Files {
		fmt.Fprintf(question, "%q %s %t\n", f.Path, f.SHA256, f.Text.IsZero())
	}
	asked.Request, err = h.open(requests.Ask{
		Asking: requests.Asking(in.Asking), Asker: caller.Asker(), Choices: requests.Only(team.draft(approve.KindTeam, approve.ID{}, page)),
		Question: fmt.Sprintf("team %s %x", caller.Run, question.Sum(nil)),
	})
	return asked, err
}

func routeTeam(v *ledger.View, caller callers.Caller, team *offeredTeam) teamRoute {
	route := teamRoute{who: shown.Asker(v.Authority(), caller.Asker())}
	route.current, _, route.ended = agreed.Team(v, caller.Machine, team.subject.Name)
	if caller.Role != callers.Seat {
		return route
	}
	right := route.current
	if team.subject.Name != caller.Project {
		right = agreed.CreateRight(v, caller)
	}
	if right == nil {
		route.beyond = fmt.Errorf("%s has no right to create teams, and none in another project", caller.Seat)
		return route
	}
	content := team.content
	switch held := right.Value.(type) {
	case *fold.Team:
		content = team.readAs(&held.Policy)
	case *fold.Create:
		content = team.readAs(&held.Team)
	}
	route.right, route.beyond = v.SeatRight(caller.Asker(), team.subject, content, right, v.Now())
	if route.beyond == nil || errors.Is(route.beyond, grants.ErrUnconfirmed) {
		route.via, team.content = right, content
	}
	return route
}
