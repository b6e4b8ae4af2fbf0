package devices

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/cmd/assent/internal/cli"
	"example.com/assent/cmd/assent/internal/exit"
)

func RulesCommand(a *cli.App) *cobra.Command {
	list := func(command *cobra.Command, _ []string) error { return listRules(command.Context(), a) }
	command := &cobra.Command{
		Use:     "rules",
		Short:   "List and change the signing rules, which ask N of M people",
		Example: "  assent rules\n  assent rules set release --need 2 --of NAME,NAME,NAME --for production",
		Args:    cobra.NoArgs,
		RunE:    list,
	}
	command.AddCommand(
		&cobra.Command{Use: "list", Short: "List the signing rules", Example: "  assent rules list --json", Args: cobra.NoArgs, RunE: list},
		setRuleCommand(a),
		alterCommand(a, approve.KindRuleRemove, "remove RULE", "Remove a signing rule; its own people must sign", "release"),
	)
	return command
}

func setRuleCommand(a *cli.App) *cobra.Command {
	var flags cli.AskFlags
	var rule approve.SigningRule
	var audiences, teams []string
	var keys bool
	command := &cobra.Command{
		Use:   "set RULE --need N --of PEOPLE",
		Short: "Add or change a signing rule",
		Long: `Add or change a signing rule. A change is judged by the rule before it, and makes
the open requests under that rule lapse. Two passkeys of one person count once.
An ask rule in a team file can name any signing rule.`,
		Example: `  assent rules set release --need 2 --of NAME,NAME,NAME --for production
  assent rules set admin --need 2 --of NAME,NAME --keys --team shop`,
		Args: cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			if rule.Name = args[0]; rule.Need < 1 || len(rule.People) == 0 {
				return exit.Usagef("See `assent rules set --help`.", "--need and --of are both needed")
			}
			for _, audience := range audiences {
				rule.Covers = append(rule.Covers, approve.ScopeAudience+strings.TrimSpace(audience))
			}
			for _, team := range teams {
				rule.Covers = append(rule.Covers, approve.ScopeTeam+strings.TrimSpace(team))
			}
			if keys {
				rule.Covers = append(rule.Covers, approve.ScopeKeys)
			}
			return alter(command.Context(), a, api.Alter{Kind: approve.KindRuleSet, Rule: &rule}, flags)
		},
	}
	set := command.Flags()
	set.IntVar(&rule.Need, "need", 0, "how many people must sign")
	set.StringSliceVar(&rule.People, "of", nil, "the people who count")
	set.BoolVar(&rule.AskerCounts, "asker-counts", true, "whether the person whose machine asks counts")
	set.StringSliceVar(&audiences, "for", nil, "cover commits for these targets")
	set.StringSliceVar(&teams, "team", nil, "cover these teams' agreements")
	set.BoolVar(&keys, "keys", false, "cover changes to people, passkeys, machines and rules")
	flags.AddTo(command)
	return command
}

func listRules(ctx context.Context, a *cli.App) error {
	devices, err := fetchDevices(ctx)
	if err != nil {
		return err
	}
	if len(devices.Rules) == 0 {
		a.Print("There is no signing rule, so one owner's signature is enough for everything.")
	}
	for _, rule := range devices.Rules {
		a.Emit(rule)
		people := make([]string, len(rule.People))
		for i, id := range rule.People {
			people[i] = nameOf(devices, id)
		}
		asker := "whoever asks does not count"
		if rule.AskerCounts {
			asker = "whoever asks counts"
		}
		a.Print("%s: %d of %s; %s", cli.Paint(cli.Bold, rule.Name), rule.Need, strings.Join(people, ", "), asker)
		a.Print("  covers %s", strings.Join(append(rule.Covers, "ask rules that name it"), ", "))
	}
	return nil
}
