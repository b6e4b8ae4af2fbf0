package verifier

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"path"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/internal/fold"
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

// readTeam derives the policy from the very text that the owner will read. It needs no lock.
func readTeam(in api.AgreeTeam) (*offeredTeam, error) {
	name := path.Join(in.Project, grants.FileName)
	policy, err := grants.Parse(in.File)
	if invalid, ok := errors.AsType[*grants.FileError](err); ok {
		return nil, api.Invalid(invalid.Next, "%s:%d: %s", name, invalid.Line, invalid.Message)
	}
	text, err := grants.FileText(in.File)
	if err != nil {
		return nil, err
	}
	asRead := api.File{Path: name, Size: int64(len(text)), SHA256: sha256.Sum256([]byte(text)), Text: &text}
	if err := checkFiles(append([]api.File{asRead}, in.From...)); err != nil {
		return nil, err
	}
	source := attach(in.File)
	t := &offeredTeam{text: text, from: in.From, attachments: []approve.Attachment{source}}
	t.content = approve.TeamContent{Policy: policy, Files: []approve.File{{Path: name, Size: int64(len(in.File)), SHA256: sha256.Sum256(in.File), Text: source.Digest()}}}
	for _, f := range in.From {
		file, text := signedFile(f)
		t.content.Files, t.attachments = append(t.content.Files, file), append(t.attachments, text...)
	}
	if !t.content.Covers(in.Project) {
		return nil, api.Invalid("Use the same version of Assent on both sides.", "the files sent are not those that the seats of %s start from", name)
	}
	return t, nil
}

// readAs returns the content with its rules matched as those of another policy are.
// Only a person's signature on a changed file moves a team to new semantics.
func (t *offeredTeam) readAs(other *grants.Policy) approve.TeamContent {
	content := t.content
	content.Policy.Semantics = other.Semantics
	return content
}

func (t *offeredTeam) draft(kind string, via approve.ID, shown api.Shown) draft {
	return draft{Kind: kind, Subjects: []approve.Subject{t.subject}, Via: via, Content: t.content, Shown: shown, Attachments: t.attachments}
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
func (v *Verifier) AgreeTeam(_ context.Context, caller Caller, in api.AgreeTeam) (api.TeamAsked, error) {
	team, err := readTeam(in)
	if err != nil {
		return api.TeamAsked{}, err
	}
	v.mu.RLock()
	team.subject = v.state.Subject(fold.SubjectTeam, caller.Machine, in.Project)
	route, err := v.routeTeam(caller, team), v.usable()
	v.mu.RUnlock()
	if err != nil {
		return api.TeamAsked{}, err
	}
	if route.ended == nil && route.current.Value.(*fold.Team).Content().Same(team.readAs(policyOf(route.current))) {
		return api.TeamAsked{Request: api.Request{State: api.Signed, Kind: approve.KindTeam, Title: "Already in force", Statement: route.current.ID}}, nil
	}
	// A long diff is computed outside the lock. The base catches an agreement that lands meanwhile.
	shown, err := v.showTeam(team, route)
	if err != nil {
		return api.TeamAsked{}, err
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	if route.via != nil {
		return v.agreeAsSeat(caller, team, route, shown)
	}
	var asked api.TeamAsked
	if route.beyond != nil {
		asked.Beyond = route.beyond.Error()
	}
	question := sha256.New()
	for _, f := range team.content.Files {
		fmt.Fprintf(question, "%q %s %t\n", f.Path, f.SHA256, f.Text.IsZero())
	}
	asked.Request, err = v.open(ask{
		Asking: in.Asking, Asker: caller.asker(), Options: []draft{team.draft(approve.KindTeam, approve.ID{}, shown)},
		Question: fmt.Sprintf("team %s %x", caller.Run, question.Sum(nil)),
	})
	return asked, err
}

func (v *Verifier) routeTeam(caller Caller, team *offeredTeam) teamRoute {
	route := teamRoute{who: v.describeAsker(caller.asker())}
	route.current, _, route.ended = v.teamInForce(caller.Machine, team.subject.Name)
	if caller.Role != Seat {
		return route
	}
	right := route.current
	if team.subject.Name != caller.Project {
		right = v.createRight(caller)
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
	route.right, route.beyond = v.state.SeatRight(caller.asker(), team.subject, content, right, v.now())
	if route.beyond == nil || errors.Is(route.beyond, grants.ErrUnconfirmed) {
		route.via, team.content = right, content
	}
	return route
}
