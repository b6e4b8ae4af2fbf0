package client

import (
	"context"
	"net/http"
	"net/url"

	"example.com/assent/approve/api"
	teammemory "example.com/assent/grants/memory"
)

// What the calls in this file return is the verifier's word.

func answerTo[Out any](ctx context.Context, c *Client, method, path string, in any) (out Out, err error) {
	err = c.call(ctx, method, path, in, &out)
	return out, err
}

func teamQuery(in api.InTeam) string {
	return "?" + url.Values{"project": {in.Project}, "seat": {in.Seat}}.Encode()
}

// OpenDecision puts a question to a team.
func (c *Client) OpenDecision(ctx context.Context, in api.OpenDecision) (api.Decision, error) {
	return answerTo[api.Decision](ctx, c, http.MethodPost, "/v1/decisions", in)
}

// Decisions lists a team's decisions.
func (c *Client) Decisions(ctx context.Context, team api.InTeam) (api.Decisions, error) {
	return answerTo[api.Decisions](ctx, c, http.MethodGet, "/v1/decisions"+teamQuery(team), nil)
}

// Decision returns the decision whose id starts with these digits.
func (c *Client) Decision(ctx context.Context, team api.InTeam, id string) (api.Decision, error) {
	return answerTo[api.Decision](ctx, c, http.MethodGet, "/v1/decisions/"+url.PathEscape(id)+teamQuery(team), nil)
}

// StepDecision takes one step. The request comes back signed, unless the step is a person's.
func (c *Client) StepDecision(ctx context.Context, in api.DecisionStep) (api.Request, error) {
	return answerTo[api.Request](ctx, c, http.MethodPost, "/v1/decisions/"+url.PathEscape(in.ID)+"/steps", in)
}

// DecisionRules returns the rules that apply to a team or, with no project, the owner-wide ones.
func (c *Client) DecisionRules(ctx context.Context, team api.InTeam) (api.DecisionRules, error) {
	return answerTo[api.DecisionRules](ctx, c, http.MethodGet, "/v1/decision-rules"+teamQuery(team), nil)
}

// SetDecisionRules asks for a signature over the owner-wide rules.
func (c *Client) SetDecisionRules(ctx context.Context, in api.SetDecisionRules) (api.Request, error) {
	return answerTo[api.Request](ctx, c, http.MethodPost, "/v1/decision-rules", in)
}

// TeamMemory returns the entries that the caller may see.
func (c *Client) TeamMemory(ctx context.Context, team api.InTeam) (api.Memory, error) {
	return answerTo[api.Memory](ctx, c, http.MethodGet, "/v1/memory"+teamQuery(team), nil)
}

// ProposeMemory proposes an entry.
func (c *Client) ProposeMemory(ctx context.Context, in api.ProposeMemory) (teammemory.View, error) {
	return answerTo[teammemory.View](ctx, c, http.MethodPost, "/v1/memory/propose", in)
}

// AcceptMemory accepts entries, or asks an owner to.
func (c *Client) AcceptMemory(ctx context.Context, in api.ChangeMemory) (api.Request, error) {
	return answerTo[api.Request](ctx, c, http.MethodPost, "/v1/memory/accept", in)
}

// RemoveMemory removes entries, or asks an owner to.
func (c *Client) RemoveMemory(ctx context.Context, in api.ChangeMemory) (api.Request, error) {
	return answerTo[api.Request](ctx, c, http.MethodPost, "/v1/memory/remove", in)
}
