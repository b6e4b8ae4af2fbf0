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

// agreeAny agrees to a team file as a team, and to all others as files.
func agreeAny(ctx context.Context, a *cli.App, c *client.Client, names []string, flags cli.AskFlags) error {
	teams, others, err := projects.Split(names)
	if err != nil {
		return err
	}
	var agreements []func() error
	for _, p := range teams {
		_, policy, err := teamfile.Parse(p)
		if err != nil {
			return err
		}
		others = projects.NotAmong(others, teamfile.Paths(p, policy))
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
		if err := agree(); errors.Is(err, exit.Code(exit.Ask)) {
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
func verifyAny(ctx context.Context, c *client.Client, names []string) ([]agreedFile, error) {
	teams, others, err := projects.Split(names)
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
		others = projects.NotAmong(others, paths)
	}
	if len(others) == 0 {
		return agreed, nil
	}
	plainFiles, err := verifyFiles(ctx, c, others)
	return append(agreed, plainFiles...), err
}
