package agree

import (
	"context"
	"fmt"
	"os"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"example.com/assent/approve"
	"example.com/assent/approve/client"
	"example.com/assent/cmd/assent/internal/caller"
	"example.com/assent/cmd/assent/internal/cli"
	"example.com/assent/cmd/assent/internal/exit"
	"example.com/assent/cmd/assent/internal/files"
)

// An agreedFile is a file whose agreement has been checked.
type agreedFile struct {
	path      string
	agreement approve.Recorded
}

func VerifyCommand(a *cli.App) *cobra.Command {
	return &cobra.Command{
		Use:   "verify [FILE...] [-- CMD...]",
		Short: "Succeed only if these exact bytes are agreed and in force",
		Long: `Succeed, or become CMD, only if these exact bytes are agreed and in force. It
checks the signatures itself, and never asks the owner.

FILE defaults to the nearest assent.yaml.`,
		Example: `  assent verify AGENTS.md
  assent verify AGENTS.md .mcp.json -- claude`,
		RunE: func(command *cobra.Command, args []string) error {
			names, then := args, []string(nil)
			if dash := command.ArgsLenAtDash(); dash >= 0 {
				if names, then = args[:dash], args[dash:]; len(then) == 0 {
					return exit.Usagef("Name a command after --, or leave the -- out.", "there is no command after --")
				}
			}
			for i, name := range names {
				if _, missing := os.Lstat(name); i > 0 && then == nil && missing != nil && files.IsOnPath(name) {
					return exit.Usagef("A command goes after --, as in: assent verify "+names[0]+" -- "+name, "there is no file %s", name)
				}
			}
			return verify(command.Context(), a, names, then)
		},
	}
}

func verify(ctx context.Context, a *cli.App, names, then []string) error {
	c, err := caller.Client()
	if err != nil {
		return err
	}
	agreed, err := verifyAny(ctx, c, names)
	if err != nil {
		return err
	}
	listed := make([]cli.Object, len(agreed))
	for i, file := range agreed {
		listed[i] = cli.Object{"path": file.path, "statement": file.agreement.ID, "signed_by": cli.SignerNames(file.agreement), "time": file.agreement.Time}
	}
	allowed := cli.Object{"status": "allowed", "files": listed}
	if then != nil {
		program, err := files.Program(then[0])
		if err != nil {
			return err
		}
		a.Emit(allowed)
		return become(program, then)
	}
	a.Emit(allowed)
	for _, file := range agreed {
		a.Print("%s %s: signed by %s, %s", cli.Paint(cli.Green, "✓"), file.path, strings.Join(cli.SignerNames(file.agreement), ", "), cli.ClockTime(file.agreement.Time))
	}
	return nil
}

// verifyFiles verifies files that confer no policy.
func verifyFiles(ctx context.Context, c *client.Client, names []string) ([]agreedFile, error) {
	read, err := files.Each(names, files.Digest)
	if err != nil {
		return nil, err
	}
	agreements, err := c.Verify(ctx, read)
	if err != nil {
		return nil, err
	}
	agreed := make([]agreedFile, len(read))
	for i, file := range read {
		agreed[i] = agreedFile{file.Path, agreements[i]}
	}
	return agreed, nil
}

// become replaces this process, so streams, signals and the exit code are the command's own.
func become(program string, args []string) error {
	return fmt.Errorf("%s could not be started: %w", program, syscall.Exec(program, args, os.Environ()))
}
