// Package run holds the run, exec and undo commands.
package run

import (
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"example.com/assent/approve/api"
	"example.com/assent/cmd/assent/internal/cli"
	"example.com/assent/cmd/assent/internal/exit"
	"example.com/assent/cmd/assent/internal/seat"
	"example.com/assent/cmd/assent/internal/seat/launch"
	"example.com/assent/cmd/assent/internal/seat/snapshot"
	"example.com/assent/cmd/assent/internal/seat/supervise"
	"example.com/assent/cmd/assent/internal/seat/wayout"
	"example.com/assent/grants"
)

func Commands(a *cli.App) []*cobra.Command {
	shim := &cobra.Command{
		Use: supervise.ShimCommand, Hidden: true,
		RunE: func(*cobra.Command, []string) error { return exit.Code(supervise.Shim()) },
	}
	probe := &cobra.Command{
		Use: wayout.ProbeCommand, Hidden: true, Args: cobra.ExactArgs(2),
		RunE: func(_ *cobra.Command, args []string) error { return wayout.ProbeInside(args[0], args[1]) },
	}
	return append(insideCommands(a), runCommand(a), undoCommand(a), shim, probe)
}

func runCommand(a *cli.App) *cobra.Command {
	patience, noSnapshot := cli.Lifetime(launch.MaxPatience), false
	command := &cobra.Command{
		Use:   "run SEAT [-- ARGS...]",
		Short: "Start an agreed seat, contained, and end it at a stop",
		Long: `Check the team's agreement, snapshot the work folder, and start the
seat's agreed launch command. The exit code is that command's. A stop, a
revocation or the loss of the verifier ends every process of the seat.
A program's name, such as claude, stands for the one seat that launches it.
After -- you can choose a conversation to resume, a model or a prompt.

Unless the signed file says "contain: false", the seat runs in a sandbox: it
writes its folder, and sees none of your credentials. With "network:" it reaches
only the listed hosts, and asks you about others; without, the network stays open.`,
		Example: `  assent run builder
  assent run claude -- --resume
  echo "fix the failing test" | assent run builder`,
		Args: func(command *cobra.Command, args []string) error {
			if dash := command.ArgsLenAtDash(); dash != 1 && len(args) != 1 {
				return exit.Usagef("For example: assent run builder -- --resume. `assent status` lists the seats.", "run takes the name of one seat, and its program's arguments after --")
			}
			return nil
		},
		RunE: func(command *cobra.Command, args []string) error {
			if time.Duration(patience) > launch.MaxPatience {
				return exit.Usagef("Give a shorter time.", "--patience is at most %s", grants.DurationInWords(launch.MaxPatience))
			}
			found, err := seat.Find(command.Context(), args[0], args[1:], terminal{a})
			if err != nil {
				return err
			}
			options := seat.Options{Patience: time.Duration(patience), NoSnapshot: noSnapshot, Streams: [3]*os.File{os.Stdin, a.Stdout, a.Stderr}}
			code, err := found.Run(command.Context(), options)
			if err != nil {
				return err
			}
			return exit.Code(code)
		},
	}
	command.Flags().Var(&patience, "patience", "end the seat after this long without the verifier; it can only be shortened")
	command.Flags().BoolVar(&noSnapshot, "no-snapshot", false, "take no snapshot, so that the run cannot be undone")
	return command
}

// terminal is the [seat.Frontend] of the command line.
type terminal struct{ *cli.App }

func (t terminal) Warn(layout string, args ...any) {
	t.Say("%s "+layout, append([]any{cli.Paint(cli.Yellow, "!")}, args...)...)
}

func (t terminal) Progress(sentence string) {
	if !t.JSON {
		t.Say("%s", sentence)
	}
}

func (t terminal) Recovered(outcome snapshot.Outcome) { sayKept(t.App, outcome) }

func (t terminal) Connecting(target string, request api.Request) {
	if t.Emit(cli.PendingLine(request)); t.JSON {
		return
	}
	line := cli.Format(false, "Assent waits for your signature to connect to %s: %s", target, request.URL)
	if cli.IsTerminal(t.Stderr) {
		line = "\r\n" + line + "\r" // the seat has the terminal, which is raw
	}
	fmt.Fprintln(t.Stderr, line)
}

func (t terminal) Starting(s *seat.Seat, runID string) {
	t.Emit(cli.Object{"status": api.Allowed, "run": runID, "team": s.Team(), "seat": s.Name, "folder": s.Folder(), "contained": s.Contained, "network_closed": s.Closed()})
	if t.JSON {
		return
	}
	how := "contained; the network is not"
	if s.Closed() {
		how = "contained, and so is its network"
	} else if !s.Contained {
		how = "not contained"
	}
	t.Say("%s Starting agent %s of the team %s in %s (%s). Run %s.", cli.Paint(cli.Green, "✓"), s.Name, s.Team(), s.Folder(), how, runID)
}
