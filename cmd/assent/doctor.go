package main

import (
	"os"

	"github.com/spf13/cobra"

	"example.com/assent/cmd/assent/internal/doctor"
	"example.com/assent/cmd/assent/internal/home"
)

func (a *app) doctorCommand() *cobra.Command {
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
			if os.Getenv(seatTokenVariable) != "" {
				return usagef("Ask the owner to run it.", "a seat cannot examine the machine")
			}
			machine := doctor.Machine{Programs: programsFound()}
			if machine.Home, err = home.Dir(); err != nil {
				return err
			}
			if machine.Dir, err = checkoutHere(); err != nil {
				return err
			}
			machine.Client, machine.ClientErr = a.client()
			report := doctor.Examine(command.Context(), machine)
			a.printProtections(report.Protections)
			return a.printChecks(report.Checks)
		},
	}
}

func (a *app) printProtections(protections []doctor.Protection) {
	a.print("%s", paint(bold, "Holds against"))
	for _, p := range protections {
		a.emit(p)
		tone := yellow
		if p.Against == doctor.Attempt {
			tone = green
		}
		a.print("  %s  %s", paint(tone, p.Against), p.Title)
		a.print("           %s", paint(dim, p.Message))
		if p.Next != "" {
			a.print("           → %s", p.Next)
		}
	}
}

func (a *app) printChecks(checks []doctor.Check) error {
	a.print("\n%s", paint(bold, "Checks"))
	problems := 0
	for _, check := range checks {
		a.emit(check)
		mark := paint(green, "✓")
		switch check.Result {
		case doctor.Warning:
			mark = paint(yellow, "!")
		case doctor.Problem:
			mark = paint(red, "✗")
			problems++
		}
		a.print("  %s %s: %s", mark, check.Name, check.Message)
		if check.Next != "" {
			a.print("    → %s", check.Next)
		}
	}
	if problems > 0 {
		a.emit(object{"status": doctor.Problem, "problems": problems})
		return exitCode(exitFault)
	}
	a.emit(object{"status": doctor.OK, "problems": 0})
	return nil
}
