package client

import (
	"context"
	"net/http"
	"net/url"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
)

// AgreeTeam asks for a team's agreement: of an owner, unless the client is a
// seat whose rights cover the change.
func (c *Client) AgreeTeam(ctx context.Context, in api.AgreeTeam) (api.TeamAsked, error) {
	var asked api.TeamAsked
	err := c.call(ctx, http.MethodPost, "/v1/team", in, &asked)
	return asked, err
}

// Team returns the agreement in force for a project of this machine, checked back
// to a person's signature. Whether the files on disk are the agreed ones is for
// the caller to check.
func (c *Client) Team(ctx context.Context, project string) (approve.AgreedTeam, error) {
	var proof api.TeamProof
	if err := c.call(ctx, http.MethodGet, "/v1/team?project="+url.QueryEscape(project), nil, &proof); err != nil {
		return approve.AgreedTeam{}, err
	}
	authority, err := c.trustedAuthority(ctx)
	if err != nil {
		return approve.AgreedTeam{}, err
	}
	team, err := authority.VerifyTeam(proof.Chain)
	if err != nil {
		return approve.AgreedTeam{}, unverifiedAnswer(err.Error())
	}
	if team.Statement.Subjects[0].Name != project {
		return approve.AgreedTeam{}, unverifiedAnswer("its receipt is for another project")
	}
	if err := c.checkAbout(team.Statement, approve.KindTeam); err != nil {
		return approve.AgreedTeam{}, err
	}
	team.Time, team.Signed.Time = c.realTime(team.Time), c.realTime(team.Signed.Time)
	return team, nil
}

// Stop halts teams until an owner signs them again. It needs no signature.
func (c *Client) Stop(ctx context.Context, in api.Stop) (api.TakenBack, error) {
	return c.takeBack(ctx, "/v1/stop", in)
}

// May succeeds only if this client's seat may give a team command in a project.
func (c *Client) May(ctx context.Context, in api.TeamCommand) error {
	return c.call(ctx, http.MethodPost, "/v1/team/may", in, new(struct{}))
}

// Proposals returns the changes to a seat's own team that wait for confirmation.
func (c *Client) Proposals(ctx context.Context) ([]api.Proposal, error) {
	var answer api.Proposals
	err := c.call(ctx, http.MethodGet, "/v1/team/proposals", nil, &answer)
	return answer.Proposals, err
}

// Confirm puts another granting seat's proposal in force.
func (c *Client) Confirm(ctx context.Context, id string) (api.TeamAsked, error) {
	var asked api.TeamAsked
	err := c.call(ctx, http.MethodPost, "/v1/team/confirm", api.Confirm{ID: id}, &asked)
	return asked, err
}

// AllowCreate asks an owner to let one seat give new projects their first agreement.
func (c *Client) AllowCreate(ctx context.Context, in api.AllowCreate) (api.Request, error) {
	var request api.Request
	err := c.call(ctx, http.MethodPost, "/v1/team/allow-create", in, &request)
	return request, err
}
