// Package gate holds the check and explain commands.
package gate

import (
	"context"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"example.com/assent/approve/api"
	"example.com/assent/approve/client"
	"example.com/assent/cmd/assent/internal/caller"
	"example.com/assent/cmd/assent/internal/cli"
	"example.com/assent/cmd/assent/internal/exit"
	"example.com/assent/cmd/assent/internal/gate"
	"example.com/assent/cmd/assent/internal/project"
	"example.com/assent/cmd/assent/internal/projects"
	"example.com/assent/cmd/assent/internal/words"
	"example.com/assent/grants"
)

func Commands(a *cli.App) []*cobra.Command {
	return []*cobra.Command{checkCommand(a), explainCommand(a)}
}

// gateFlags are shared by check and explain.
type gateFlags struct {
	cli.AskFlags
	payloadFlags
	seat, run string
	cost      cli.Cost
}

func (f *gateFlags) addActionFlags(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVar(&f.seat, "seat", "", "the seat that acts; not needed inside a run")
	flags.StringVar(&f.run, "run", "", "a name for this run, for the team's limits per run; a one-time yes serves that run alone")
	f.addPayloadFlags(command)
	flags.Var(&f.cost, "cost", "what the action cost, such as 0.25, for the team's limit on spending")
}

func kindAndTarget(command *cobra.Command, args []string) error {
	if len(args) == 2 {
		return nil
	}
	return exit.Usagef("Quote a command as one word: "+command.CommandPath()+` --seat builder shell "git status"`,
		"%s takes a kind (shell, read, write, fetch, tool or team) and one target", command.Name())
}

func checkCommand(a *cli.App) *cobra.Command {
	var flags gateFlags
	command := &cobra.Command{
		Use:   "check --seat SEAT KIND TARGET",
		Short: "The gate for one action; asks the owner where the list says so",
		Long: `Succeed only if the seat may do this under its team's agreement. It runs nothing.
KIND is shell, read, write, fetch, tool or team. Where the lists say so, the owner
is asked, and picks once, one hour or until revoked.

After --no-wait, the same check in the same folder picks up the answer.`,
		Example: `  assent check --seat builder shell "go test ./... && git push"
  assent check --seat builder write src/main.go --content new.go
  assent check --seat builder tool mcp__db__run_sql --arguments '{"sql": "select 1"}'
  assent check --seat builder fetch https://pkg.go.dev/net/http --cost 0.02`,
		Args: kindAndTarget,
		RunE: func(command *cobra.Command, args []string) error {
			verdict, err := passGate(command.Context(), a, args, flags, false)
			if err != nil {
				return err
			}
			for _, warning := range verdict.Warnings {
				a.Say("%s %s", cli.Paint(cli.Yellow, "Warning:"), warning)
			}
			if verdict.Status == api.Allowed {
				a.Done(verdict, "Allowed by %s.", words.AllowedBy(verdict.Rule))
				return nil
			}
			if a.Emit(verdict); a.JSON {
				return exit.Code(exit.Refused)
			}
			return verdict.Err()
		},
	}
	flags.addActionFlags(command)
	flags.AddTo(command)
	return command
}

func passGate(ctx context.Context, a *cli.App, args []string, flags gateFlags, explain bool) (api.Verdict, error) {
	if flags.seat == "" && os.Getenv(caller.SeatTokenVariable) == "" {
		return api.Verdict{}, exit.Usagef("Name it with --seat, as the team file does.", "no seat was given")
	}
	dir, err := project.Here()
	if err != nil {
		return api.Verdict{}, err
	}
	p, err := projects.Gating(ctx, dir)
	if err != nil {
		return api.Verdict{}, err
	}
	c, err := caller.Client()
	if err != nil {
		return api.Verdict{}, err
	}
	in := api.Check{Asking: flags.Asking(), Seat: flags.seat, Run: flags.run, Cost: flags.cost.Millionths, Explain: explain}
	actions := []grants.Action{{Kind: grants.Kind(strings.ToLower(args[0])), Target: args[1], Dir: dir}}
	carried, err := flags.payload(actions[0])
	if err != nil {
		return api.Verdict{}, err
	}
	return gate.Pass(ctx, c, p, in, actions, carried, func(asked api.Verdict) error {
		_, err := a.Await(ctx, c, *asked.Request, flags.AskFlags)
		return err
	})
}

func Status(ctx context.Context, a *cli.App, c *client.Client, line cli.Object) error {
	envelopes, err := c.Envelopes(ctx)
	line["envelopes"] = envelopes
	for _, envelope := range envelopes {
		a.Print("\n%s %s", cli.Paint(cli.Bold, "Limits of "+envelope.Team), cli.Paint(cli.Dim, envelope.Project))
		for _, used := range envelope.Used {
			a.Print("  %s", used)
		}
	}
	return err
}
