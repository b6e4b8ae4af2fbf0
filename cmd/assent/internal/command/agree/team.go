package agree

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"example.com/assent/approve/client"
	"example.com/assent/cmd/assent/internal/cli"
	"example.com/assent/cmd/assent/internal/exit"
	"example.com/assent/cmd/assent/internal/files"
	"example.com/assent/cmd/assent/internal/project"
	"example.com/assent/cmd/assent/internal/projects"
	"example.com/assent/cmd/assent/internal/teamfile"
)

// splitTeams sorts FILE arguments into projects and plain files.
func splitTeams(names []string) (teams []project.Project, others []string, err error) {
	if len(names) == 0 {
		p, err := projects.Nearest()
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
func agreeAny(ctx context.Context, a *cli.App, c *client.Client, names []string, flags cli.AskFlags) error {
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
		agreements = append(agreements, func() error { return AgreeTeam(ctx, a, c, p, flags) })
	}
	if i := slices.IndexFunc(others, isMisnamedTeamFile); i >= 0 {
		a.Say("%s %s is agreed as a plain file and gives no seat anything. A team file is named %s.", cli.Paint(cli.Yellow, "!"), others[i], project.TeamFile)
	}
	if len(others) > 0 {
		agreements = append(agreements, func() error { return agreeFiles(ctx, a, c, others, flags) })
	}
	if len(agreements) > 1 {
		if _, err := files.Each(others, files.Read); len(others) > 0 && err != nil {
			return err
		}
		a.Say("A team is signed by itself, so this takes %d agreements.", len(agreements))
	}
	return eachInTurn(agreements)
}

// eachInTurn stops at a refusal, but goes on past a request that was left waiting.
func eachInTurn(agreements []func() error) (waiting error) {
	for _, agree := range agreements {
		if err := agree(); errors.Is(err, exit.Code(4)) {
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

func AgreeTeam(ctx context.Context, a *cli.App, c *client.Client, p project.Project, flags cli.AskFlags) error {
	offer, _, err := teamfile.Offer(p)
	if err != nil {
		return err
	}
	// A verifier that cannot be asked must leave no marker behind.
	if err := c.Sync(ctx); err != nil {
		return err
	}
	if err := projects.Mark(project.MarkAsked, p); err != nil {
		return err
	}
	offer.Asking = flags.Asking()
	asked, err := c.AgreeTeam(ctx, offer)
	if err != nil {
		return err
	}
	if asked.Proposal != nil {
		return showProposed(a, *asked.Proposal)
	}
	if asked.Beyond != "" {
		a.Say("This goes to the owner: %s.", asked.Beyond)
	}
	request, err := a.Await(ctx, c, asked.Request, flags)
	if err != nil {
		return err
	}
	team, err := projects.Verify(ctx, c, p)
	if err != nil {
		return err
	}
	// A request that was shown has these among its notes.
	if request.ID == "" || a.JSON {
		for _, warning := range team.Policy.Warnings() {
			a.Say("%s %s", cli.Paint(cli.Yellow, "!"), warning)
		}
	}
	switch line := cli.SignedLine(request); {
	case asked.Right != "":
		reportSeatAgreement(a, asked)
	case request.ID == "":
		a.Done(line, "Already agreed: the team %s, by %s", team.Policy.Team, strings.Join(cli.SignerNames(team.Recorded), ", "))
	default:
		a.Done(line, "Agreed: the team %s, signed by %s (%s)", team.Policy.Team, strings.Join(request.SignedBy, ", "), request.Statement.Short())
	}
	return nil
}

// verifyAny verifies team files as teams, and all others as files.
func verifyAny(ctx context.Context, a *cli.App, c *client.Client, names []string) ([]agreedFile, error) {
	teams, others, err := splitTeams(names)
	if err != nil {
		return nil, err
	}
	var agreed []agreedFile
	for _, p := range teams {
		team, err := projects.Verify(ctx, c, p)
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
