package main

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/client"
	"example.com/assent/cmd/assent/internal/files"
	"example.com/assent/cmd/assent/internal/home"
	"example.com/assent/cmd/assent/internal/project"
	"example.com/assent/cmd/assent/internal/teamfile"
)

func (a *app) teamCommands() []*cobra.Command {
	return []*cobra.Command{a.stopCommand(), a.confirmCommand(), a.allowCreateCommand()}
}

// nearestProject is the project of the nearest team file, or the agreed one whose file is gone.
func nearestProject() (project.Project, error) {
	p, err := project.Nearest(".")
	if errors.Is(err, project.ErrNone) {
		return enclosingProject()
	}
	return p, err
}

// enclosingProject is the project whose agreement holds in the current folder.
func enclosingProject() (project.Project, error) {
	state, _ := home.Dir() // a contained seat has none
	find := func(dir string) (project.Project, error) { return project.Find(state, dir, nil) }
	if state == "" {
		find = project.Nearest
	}
	p, err := find(".")
	if errors.Is(err, project.ErrNone) {
		return p, errors.Join(err, usagef("Run this in a project, or name what you mean; `assent init` writes a team file.", "there is %v", err))
	}
	return p, err
}

// splitTeams sorts FILE arguments into projects and plain files.
func splitTeams(names []string) (teams []project.Project, others []string, err error) {
	if len(names) == 0 {
		p, err := nearestProject()
		return []project.Project{p}, nil, err
	}
	for _, name := range names {
		if filepath.Base(name) != project.TeamFile {
			others = append(others, name)
			continue
		}
		path, err := files.Path(name)
		if err != nil {
			return nil, nil, err
		}
		p, err := project.At(filepath.Dir(path))
		if err != nil {
			return nil, nil, err
		}
		if !slices.Contains(teams, p) {
			teams = append(teams, p)
		}
	}
	return teams, others, nil
}

// notAmong drops the names of files that a team's agreement covers anyway.
func notAmong(names, covered []string) []string {
	resolved := func(name string) string {
		path, _ := files.Path(name)
		return path
	}
	return slices.DeleteFunc(names, func(name string) bool {
		return slices.ContainsFunc(covered, func(path string) bool { return resolved(name) != "" && resolved(name) == resolved(path) })
	})
}

// agreeAny agrees to a team file as a team, and to all others as files.
func (a *app) agreeAny(ctx context.Context, c *client.Client, names []string, flags askFlags) error {
	teams, others, err := splitTeams(names)
	if err != nil {
		return err
	}
	var agreements []func() error
	for _, p := range teams {
		_, policy, err := teamfile.Parse(p)
		if err != nil {
			return err
		}
		others = notAmong(others, teamfile.Paths(p, policy))
		agreements = append(agreements, func() error { return a.agreeTeam(ctx, c, p, flags) })
	}
	if i := slices.IndexFunc(others, isMisnamedTeamFile); i >= 0 {
		a.say("%s %s is agreed as a plain file and gives no seat anything. A team file is named %s.", paint(yellow, "!"), others[i], project.TeamFile)
	}
	if len(others) > 0 {
		agreements = append(agreements, func() error { return a.agreeFiles(ctx, c, others, flags) })
	}
	if len(agreements) > 1 {
		if _, err := files.Each(others, files.Read); len(others) > 0 && err != nil {
			return err
		}
		a.say("A team is signed by itself, so this takes %d agreements.", len(agreements))
	}
	return eachInTurn(agreements)
}

// eachInTurn stops at a refusal, but goes on past a request that was left waiting.
func eachInTurn(agreements []func() error) (waiting error) {
	for _, agree := range agreements {
		if err := agree(); errors.Is(err, exitCode(4)) {
			waiting = err
		} else if err != nil {
			return err
		}
	}
	return waiting
}

func isMisnamedTeamFile(name string) bool {
	return slices.Contains([]string{"assent.yaml", "assent.yml"}, strings.TrimPrefix(strings.ToLower(filepath.Base(name)), "."))
}

func (a *app) agreeTeam(ctx context.Context, c *client.Client, p project.Project, flags askFlags) error {
	offer, _, err := teamfile.Offer(p)
	if err != nil {
		return err
	}
	// A verifier that cannot be asked must leave no marker behind.
	if err := c.Sync(ctx); err != nil {
		return err
	}
	if err := markProject(project.MarkAsked, p); err != nil {
		return err
	}
	offer.Asking = flags.asking()
	asked, err := c.AgreeTeam(ctx, offer)
	if err != nil {
		return err
	}
	if asked.Proposal != nil {
		return a.showProposed(*asked.Proposal)
	}
	if asked.Beyond != "" {
		a.say("This goes to the owner: %s.", asked.Beyond)
	}
	request, err := a.await(ctx, c, asked.Request, flags)
	if err != nil {
		return err
	}
	team, err := verifyTeam(ctx, c, p)
	if err != nil {
		return err
	}
	// A request that was shown has these among its notes.
	if request.ID == "" || a.json {
		for _, warning := range team.Policy.Warnings() {
			a.say("%s %s", paint(yellow, "!"), warning)
		}
	}
	switch line := signedLine(request); {
	case asked.Right != "":
		a.reportSeatAgreement(asked)
	case request.ID == "":
		a.done(line, "Already agreed: the team %s, by %s", team.Policy.Team, strings.Join(signerNames(team.Recorded), ", "))
	default:
		a.done(line, "Agreed: the team %s, signed by %s (%s)", team.Policy.Team, strings.Join(request.SignedBy, ", "), request.Statement.Short())
	}
	return nil
}

// markProject tells the hook of a project that it does not know yet. A contained
// seat has no state folder, and leaves that to the verifier.
func markProject(mark func(home, folder string) error, p project.Project) error {
	state, err := home.Dir()
	if _, unseen := os.Stat(state); unseen != nil && os.Getenv(seatTokenVariable) != "" {
		return nil
	}
	if err != nil {
		return err
	}
	if known, err := project.Agreed(state, p.Folder, nil); err == nil && known.Folder == p.Folder {
		return nil
	}
	return mark(state, p.Folder)
}

// verifyTeam succeeds only if the checkout's team file and from files are the
// ones in force, by an agreement that leads back to a person's signature.
func verifyTeam(ctx context.Context, c *client.Client, p project.Project) (approve.AgreedTeam, error) {
	team, err := c.Team(ctx, p.Folder)
	if refusal, ok := errors.AsType[*approve.Refusal](err); ok && refusal.Reason == approve.Unsigned {
		// To ask for a signature is no use while the file is invalid.
		if _, _, invalid := teamfile.Parse(p); errors.As(invalid, new(*api.Error)) {
			err = invalid
		}
	}
	if err == nil {
		err = markProject(project.MarkSigned, p)
	}
	if err == nil {
		err = teamfile.Unchanged(p, team)
	}
	if err != nil {
		return approve.AgreedTeam{}, err
	}
	return team, nil
}

// verifyAny verifies team files as teams, and all others as files.
func (a *app) verifyAny(ctx context.Context, c *client.Client, names []string) ([]agreedFile, error) {
	teams, others, err := splitTeams(names)
	if err != nil {
		return nil, err
	}
	var agreed []agreedFile
	for _, p := range teams {
		team, err := verifyTeam(ctx, c, p)
		if err != nil {
			return nil, err
		}
		paths := teamfile.Paths(p, team.Policy)
		for _, path := range paths {
			agreed = append(agreed, agreedFile{path, team.Recorded})
		}
		others = notAmong(others, paths)
	}
	if len(others) == 0 {
		return agreed, nil
	}
	plainFiles, err := verifyFiles(ctx, c, others)
	return append(agreed, plainFiles...), err
}
