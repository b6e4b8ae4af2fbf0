package main

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/client"
	"example.com/assent/cmd/assent/internal/files"
	"example.com/assent/cmd/assent/internal/teamfile"
	"example.com/assent/grants"
)

func (a *app) decideRulesCommand() *cobra.Command {
	var flags askFlags
	command := &cobra.Command{
		Use:   "rules [FILE]",
		Short: "List the rules that apply here, or set the owner-wide ones",
		Long: `Without FILE, list the rules that apply here. FILE holds a "decisions:" section
as in a team file; once an owner signs, it replaces all owner-wide rules. They
apply to every team whose own file has no rule for the kind.`,
		Example: "  assent decide rules\n  assent decide rules my-rules.yaml",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			c, err := a.client()
			if err != nil {
				return err
			}
			if len(args) == 0 {
				return a.listDecisionRules(command.Context(), c)
			}
			return a.setDecisionRules(teamCall{ctx: command.Context(), client: c}, args[0], flags)
		},
	}
	flags.addTo(command)
	return command
}

func (a *app) listDecisionRules(ctx context.Context, c *client.Client) error {
	p, _ := enclosingProject() // outside a project, the owner-wide rules are all there is
	found, err := c.DecisionRules(ctx, api.InTeam{Project: p.Folder})
	if refusal, ok := errors.AsType[*approve.Refusal](err); ok && refusal.Reason == approve.Unsigned {
		found, err = c.DecisionRules(ctx, api.InTeam{})
	}
	if err != nil {
		return err
	}
	a.emit(found)
	for _, kind := range slices.Sorted(maps.Keys(found.Rules)) {
		a.print("%s: %s", paint(bold, kind), found.Rules[kind].String())
		a.printField("Set", setterInWords(found.Rules[kind]))
	}
	if len(found.Rules) == 0 {
		a.print("No rule is set, so the holder of the right decides.")
	}
	return nil
}

func (a *app) setDecisionRules(call teamCall, name string, flags askFlags) error {
	text, err := files.Document(name)
	if err != nil {
		return err
	}
	rules, err := grants.ParseDecisions(text)
	if err != nil {
		return teamfile.Located(name, err)
	}
	request, err := call.client.SetDecisionRules(call.ctx, api.SetDecisionRules{Asking: flags.asking(), Rules: rules})
	if err != nil {
		return err
	}
	if request.ID == "" {
		a.done(object{"status": api.Signed}, "These are the owner-wide rules already.")
		return nil
	}
	return a.settle(call, request, flags)
}
