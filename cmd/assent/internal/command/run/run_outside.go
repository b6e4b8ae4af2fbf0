package run

import (
	"context"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"

	"example.com/assent/approve/api"
	"example.com/assent/approve/client"
	"example.com/assent/cmd/assent/internal/cli"
	"example.com/assent/cmd/assent/internal/exit"
	"example.com/assent/cmd/assent/internal/seat"
	"example.com/assent/cmd/assent/internal/seat/outside"
)

// execOutside hands a contained seat's command to its supervisor.
func execOutside(ctx context.Context, a *cli.App, args []string, flags cli.AskFlags) (handled bool, err error) {
	socket := os.Getenv(seat.SupervisorVariable)
	if socket == "" {
		return false, nil
	}
	call := outside.Call{Command: args, JSON: a.JSON, QR: flags.QR, NoWait: flags.NoWait, Reason: flags.Reason, Timeout: time.Duration(flags.Timeout)}
	outcome, err := outside.Ask(ctx, socket, call, a.Stdout, a.Stderr)
	if err != nil {
		return true, err
	}
	if outcome.Free {
		program, err := exec.LookPath(args[0])
		if err != nil {
			return true, err
		}
		return true, syscall.Exec(program, args, os.Environ())
	}
	if outcome.Inside {
		a.Say("This command is not on the seat's `outside:` list, so it will run inside the sandbox.")
		return false, nil
	}
	if err := outside.Track(ctx, outcome.Tracking); err != nil {
		a.Say("The push went through, but this repository's record of the remote was not updated: %s", err)
	}
	return true, exit.Code(outcome.Code)
}

// outsideAsker is the supervisor's side of execOutside. It writes to the streams of the seat's process.
type outsideAsker struct {
	*cli.App
	flags cli.AskFlags
}

func (terminal) Asker(session *outside.Session) seat.Asker {
	flags := cli.AskFlags{NoWait: session.NoWait, QR: session.QR, Reason: session.Reason, Timeout: cli.Lifetime(session.Timeout)}
	return outsideAsker{&cli.App{Stdout: session.Stdout, Stderr: session.Stderr, JSON: session.JSON}, flags}
}

func (a outsideAsker) GrantOnce(ctx context.Context, c *client.Client, command api.Command, hidden []string) (api.Request, error) {
	return grantOnce(ctx, a.App, c, command, a.flags, hidden...)
}

func (a outsideAsker) Running(signed api.Request) {
	if a.Emit(cli.SignedLine(signed)); !a.JSON {
		a.Say("%s Signed by %s. Running it once, outside the sandbox.", cli.Paint(cli.Green, "✓"), strings.Join(signed.SignedBy, ", "))
	}
}
