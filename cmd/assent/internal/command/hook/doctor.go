package hook

import (
	"os"

	"github.com/spf13/cobra"

	"example.com/assent/cmd/assent/internal/caller"
	"example.com/assent/cmd/assent/internal/cli"
	"example.com/assent/cmd/assent/internal/doctor"
	"example.com/assent/cmd/assent/internal/exit"
	"example.com/assent/cmd/assent/internal/home"
	"example.com/assent/cmd/assent/internal/setup"
)

func doctorCommand(a *cli.App) *cobra.Command {
	return &cobra.Command{
		Use:   "doctor",
		Short: "Say what holds on this machine, and what is broken",
		Long: `Says of each protection whether it holds here against a mistake or against an
attempt, with the step that would strengthen it. Then checks the verifier, its
origin, certificate and clock, the passkeys, file modes and hooks.

It changes nothing. The exit code is 1 if a check finds a problem.`,
		Example: "  assent doctor\n  assent doctor --json",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) (err error) {
			if os.Getenv(caller.SeatTokenVariable) != "" {
				return exit.Usagef("Ask the owner to run it.", "a seat cannot examine the machine")
			}
			machine := doctor.Machine{Programs: setup.ProgramsFound()}
			if machine.Home, err = home.Dir(); err != nil {
				return err
			}
			if machine.Dir, err = setup.CheckoutHere(); err != nil {
				return err
			}
			machine.Client, machine.ClientErr = caller.Client()
			report := doctor.Examine(command.Context(), machine)
			printProtections(a, report)
			return printChecks(a, report.Checks)
		},
	}
}

func printProtections(a *cli.App, report doctor.Report) {
	a.Print("%s", cli.Paint(cli.Bold, "What each protection stops: only an agent's mistake, or also a deliberate attempt"))
	for _, p := range report.Protections {
		a.Emit(p)
		tone, label := cli.Yellow, p.Against
		if p.Against == doctor.Attempt {
			tone = cli.Green
		} else if report.Unexamined {
			tone, label = cli.Red, "unknown"
		}
		a.Print("  %s  %s", cli.Paint(tone, label), p.Title)
		a.Print("           %s", cli.Paint(cli.Dim, p.Message))
		if p.Next != "" {
			a.Print("           → %s", p.Next)
		}
	}
}

func printChecks(a *cli.App, checks []doctor.Check) error {
	a.Print("\n%s", cli.Paint(cli.Bold, "Checks"))
	problems := 0
	for _, check := range checks {
		a.Emit(check)
		mark := cli.Paint(cli.Green, "✓")
		switch check.Result {
		case doctor.Warning:
			mark = cli.Paint(cli.Yellow, "!")
		case doctor.Problem:
			mark = cli.Paint(cli.Red, "✗")
			problems++
		}
		a.Print("  %s %s: %s", mark, check.Name, check.Message)
		if check.Next != "" {
			a.Print("    → %s", check.Next)
		}
	}
	if problems > 0 {
		a.Emit(cli.Object{"status": doctor.Problem, "problems": problems})
		return exit.Code(exit.Fault)
	}
	a.Emit(cli.Object{"status": doctor.OK, "problems": 0})
	return nil
}
