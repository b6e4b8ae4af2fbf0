package main

import (
	"context"
	"errors"
	"math"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/client"
	"example.com/assent/cmd/assent/internal/gate"
	"example.com/assent/cmd/assent/internal/home"
	"example.com/assent/cmd/assent/internal/project"
	"example.com/assent/grants"
)

func (a *app) gateCommands() []*cobra.Command {
	return []*cobra.Command{a.checkCommand(), a.explainCommand()}
}

// gateFlags are shared by check and explain.
type gateFlags struct {
	askFlags
	payloadFlags
	seat, run string
	cost      cost
}

func (f *gateFlags) addActionFlags(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVar(&f.seat, "seat", "", "the seat that acts; not needed inside a run")
	flags.StringVar(&f.run, "run", "", "a name for this run, for the envelope's limits per run; a one-time yes serves that run alone")
	f.addPayloadFlags(command)
	flags.Var(&f.cost, "cost", "what the action cost, such as 0.25, for the envelope's spend")
}

// A cost is a flag for an amount of money, kept in millionths.
type cost struct{ millionths *int64 }

func (c *cost) Type() string   { return "amount" }
func (c *cost) String() string { return "" }

func (c *cost) Set(text string) error {
	amount, err := strconv.ParseFloat(strings.TrimPrefix(text, "$"), 64)
	if err != nil || math.IsNaN(amount) || amount < 0 || amount > api.MaxCost/1e6 {
		return errors.New("give an amount from 0 to 1000000000, such as 0.25")
	}
	c.millionths = new(int64(math.Round(amount * 1e6)))
	return nil
}

func kindAndTarget(command *cobra.Command, args []string) error {
	if len(args) == 2 {
		return nil
	}
	return usagef("Quote a command as one word: "+command.CommandPath()+` --seat builder shell "git status"`,
		"%s takes a kind (shell, read, write, fetch, tool or team) and one target", command.Name())
}

func (a *app) checkCommand() *cobra.Command {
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
			verdict, err := a.passGate(command.Context(), args, flags, false)
			if err != nil {
				return err
			}
			for _, warning := range verdict.Warnings {
				a.say("%s %s", paint(yellow, "Warning:"), warning)
			}
			if verdict.Status == api.Allowed {
				a.done(verdict, "Allowed by %s.", verdict.Rule)
				return nil
			}
			if a.emit(verdict); a.json {
				return exitCode(exitRefused)
			}
			return verdict.Err()
		},
	}
	flags.addActionFlags(command)
	flags.addTo(command)
	return command
}

func (a *app) passGate(ctx context.Context, args []string, flags gateFlags, explain bool) (api.Verdict, error) {
	if flags.seat == "" && os.Getenv(seatTokenVariable) == "" {
		return api.Verdict{}, usagef("Name it with --seat, as the team file does.", "no seat was given")
	}
	dir, err := os.Getwd()
	if err != nil {
		return api.Verdict{}, err
	}
	p, err := a.gateProject(ctx, dir)
	if err != nil {
		return api.Verdict{}, err
	}
	c, err := a.client()
	if err != nil {
		return api.Verdict{}, err
	}
	in := api.Check{Asking: flags.asking(), Seat: flags.seat, Run: flags.run, Cost: flags.cost.millionths, Explain: explain}
	actions := []grants.Action{{Kind: grants.Kind(strings.ToLower(args[0])), Target: args[1], Dir: dir}}
	carried, err := flags.payload(actions[0])
	if err != nil {
		return api.Verdict{}, err
	}
	return gate.Pass(ctx, c, p, in, actions, carried, func(asked api.Verdict) error {
		_, err := a.await(ctx, c, *asked.Request, flags.askFlags)
		return err
	})
}

func (a *app) gateProject(ctx context.Context, dir string) (project.Project, error) {
	if os.Getenv(seatTokenVariable) != "" {
		// The verifier takes the project from the token.
		return project.Project{Folder: dir, Checkout: dir}, nil
	}
	state, err := home.Dir()
	if err != nil {
		return project.Project{}, err
	}
	p, err := project.Find(state, dir, a.confirmProject(ctx, state))
	if errors.Is(err, project.ErrNone) {
		return p, approve.Unsigned.Refuse("Go to a project, or run `assent init` to start one here.", "there is %v", err)
	}
	return p, err
}

func (a *app) gateStatus(ctx context.Context, c *client.Client, line object) error {
	envelopes, err := c.Envelopes(ctx)
	line["envelopes"] = envelopes
	for _, envelope := range envelopes {
		a.print("\n%s %s", paint(bold, "Envelope of "+envelope.Team), paint(dim, envelope.Project))
		for _, used := range envelope.Used {
			a.print("  %s", used)
		}
	}
	return err
}
