package run

import (
	"context"
	"errors"
	"os"
	"reflect"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/client"
	"example.com/assent/cmd/assent/internal/caller"
	"example.com/assent/cmd/assent/internal/cli"
	"example.com/assent/cmd/assent/internal/exit"
	"example.com/assent/cmd/assent/internal/files"
	"example.com/assent/cmd/assent/internal/nonces"
	"example.com/assent/cmd/assent/internal/oneoff"
)

func ExecCommand(a *cli.App) *cobra.Command {
	var flags cli.AskFlags
	command := &cobra.Command{
		Use:   "exec [flags] -- CMD...",
		Short: "Ask for this one command in this folder, then run it once",
		Long: `Ask the owner for one command, then run it once. The signature binds the
arguments, the folder, the variables, the program, the files that the arguments
name, and the scripts and tasks that it is seen to run. It does not bind standard
input, folders, or what those go on to read. A variable that looks like a secret
is named without its value.

After --no-wait, the same command in the same folder picks up the answer.`,
		Example: `  assent exec -- npm publish
  assent exec --reason "release 1.4" -- ./deploy.sh production`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				return exit.Usagef("For example: assent exec -- npm publish", "there is no command to run")
			}
			return nil
		},
		RunE: func(command *cobra.Command, args []string) error {
			if handled, err := execOutside(command.Context(), a, args, flags); handled {
				return err
			}
			return execOnce(command.Context(), a, args, flags)
		},
	}
	// The command's own flags are not ours, even without --.
	command.Flags().SetInterspersed(false)
	flags.AddTo(command)
	return command
}

func execOnce(ctx context.Context, a *cli.App, args []string, flags cli.AskFlags) error {
	c, err := caller.Client()
	if err != nil {
		return err
	}
	plan, err := oneoff.Make(args, os.Environ())
	if err != nil {
		return err
	}
	request, err := grantOnce(ctx, a, c, plan.Command, flags, plan.Hidden...)
	if err != nil {
		return err
	}
	// Last of all, so that as little time as possible lies between this and the start.
	if err := checkUnchanged(args, plan.Command); err != nil {
		return err
	}
	if a.Emit(cli.SignedLine(request)); !a.JSON {
		a.Say("%s Signed by %s. Running it once.", cli.Paint(cli.Green, "✓"), strings.Join(request.SignedBy, ", "))
	}
	return plan.Start()
}

// grantOnce asks for a command and spends the signature. If it returns no error,
// the caller may run the command, once. The yes serves only a try with the same hidden values.
func grantOnce(ctx context.Context, a *cli.App, c *client.Client, command api.Command, flags cli.AskFlags, hidden ...string) (api.Request, error) {
	kept := nonces.For(command.Bound())
	seed, resumed := kept.Take()
	nonce := nonces.Tie(seed, hidden)
	request, err := c.Exec(ctx, api.Exec{Asking: flags.Asking(), Command: command, Nonce: nonce})
	if refusal, ok := errors.AsType[*approve.Refusal](err); ok && resumed && slices.Contains([]approve.Reason{approve.Expired, approve.Stopped, approve.Stale}, refusal.Reason) {
		// The earlier yes has lapsed or is another seat's, so this is a new question.
		return grantOnce(ctx, a, c, command, flags, hidden...)
	} else if ok && resumed && refusal.Reason == approve.Unreachable {
		return request, errors.Join(err, kept.Keep(seed))
	} else if err != nil {
		return request, err
	}
	if flags.NoWait && request.State != api.Signed {
		if err := kept.Keep(seed); err != nil {
			return request, err
		}
	}
	// Taking the nonce made the request this process's own, to withdraw as well.
	request.Joined = false
	if request, err = a.Await(ctx, c, request, flags); err != nil {
		return request, err
	}
	recorded, err := c.Spend(ctx, nonce, command)
	request.SignedBy = cli.SignerNames(recorded)
	return request, err
}

func checkUnchanged(args []string, signed api.Command) error {
	now, err := oneoff.Make(args, os.Environ())
	if err == nil && reflect.DeepEqual(now.Command.Bound(), signed.Bound()) {
		return nil
	}
	what := "the program, the folder, a script or a file that the arguments name"
	for _, file := range append([]api.File{signed.Program}, signed.Files...) {
		if again, err := files.Digest(file.Path); err != nil || again.SHA256 != file.SHA256 {
			what = file.Path
		}
	}
	return approve.Changed.Refuse("Run it again to ask for it as it is now.", "%s changed after the owner was asked, so nothing was run", what)
}
