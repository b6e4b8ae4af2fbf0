package decide

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/client"
	"example.com/assent/cmd/assent/internal/caller"
	"example.com/assent/cmd/assent/internal/cli"
	"example.com/assent/cmd/assent/internal/files"
	"example.com/assent/cmd/assent/internal/projects"
	"example.com/assent/cmd/assent/internal/teamfile"
	"example.com/assent/grants"
)

func decideRulesCommand(a *cli.App) *cobra.Command {
	var flags cli.AskFlags
	command := &cobra.Command{
		Use:   "rules [FILE]",
		Short: "List the rules that apply here, or set the owner-wide ones",
		Long: `Without FILE, list the rules that apply here. FILE holds a "decisions:" section
as in a team file; once an owner signs, it replaces all owner-wide rules. They
apply to every team whose own file has no rule for the kind.`,
		Example: "  assent decide rules\n  assent decide rules my-rules.yaml",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			c, err := caller.Client()
			if err != nil {
				return err
			}
			if len(args) == 0 {
				return listDecisionRules(command.Context(), a, c)
			}
			return setDecisionRules(a, teamCall{ctx: command.Context(), client: c}, args[0], flags)
		},
	}
	flags.AddTo(command)
	return command
}

func listDecisionRules(ctx context.Context, a *cli.App, c *client.Client) error {
	p, _ := projects.Enclosing() // outside a project, the owner-wide rules are all there is
	found, err := c.DecisionRules(ctx, api.InTeam{Project: p.Folder})
	if refusal, ok := errors.AsType[*approve.Refusal](err); ok && refusal.Reason == approve.Unsigned {
		found, err = c.DecisionRules(ctx, api.InTeam{})
	}
	if err != nil {
		return err
	}
	a.Emit(found)
	for _, kind := range slices.Sorted(maps.Keys(found.Rules)) {
		a.Print("%s: %s", cli.Paint(cli.Bold, kind), found.Rules[kind].String())
		printField(a, "Set", setterInWords(found.Rules[kind]))
	}
	if len(found.Rules) == 0 {
		a.Print("No rule is set, so the holder of the right decides.")
	}
	return nil
}

func setDecisionRules(a *cli.App, call teamCall, name string, flags cli.AskFlags) error {
	text, err := files.Document(name)
	if err != nil {
		return err
	}
	rules, err := grants.ParseDecisions(text)
	if err != nil {
		return teamfile.Located(name, err)
	}
	request, err := call.client.SetDecisionRules(call.ctx, api.SetDecisionRules{Asking: flags.Asking(), Rules: rules})
	if err != nil {
		return err
	}
	if request.ID == "" {
		a.Done(cli.Object{"status": api.Signed}, "These are the owner-wide rules already.")
		return nil
	}
	return awaitOutcome(a, call, request, flags)
}
