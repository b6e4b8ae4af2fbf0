package main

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
	"example.com/assent/cmd/assent/internal/files"
	"example.com/assent/cmd/assent/internal/nonces"
	"example.com/assent/cmd/assent/internal/oneoff"
)

func (a *app) execCommand() *cobra.Command {
	var flags askFlags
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
				return usagef("For example: assent exec -- npm publish", "there is no command to run")
			}
			return nil
		},
		RunE: func(command *cobra.Command, args []string) error {
			if handled, err := a.execOutside(command.Context(), args, flags); handled {
				return err
			}
			return a.exec(command.Context(), args, flags)
		},
	}
	// The command's own flags are not ours, even without --.
	command.Flags().SetInterspersed(false)
	flags.addTo(command)
	return command
}

func (a *app) exec(ctx context.Context, args []string, flags askFlags) error {
	c, err := a.client()
	if err != nil {
		return err
	}
	plan, err := oneoff.Make(args, os.Environ())
	if err != nil {
		return err
	}
	request, err := a.grantOnce(ctx, c, plan.Command, flags, plan.Hidden...)
	if err != nil {
		return err
	}
	// Last of all, so that as little time as possible lies between this and the start.
	if err := checkUnchanged(args, plan.Command); err != nil {
		return err
	}
	if a.emit(signedLine(request)); !a.json {
		a.say("%s Signed by %s. Running it once.", paint(green, "✓"), strings.Join(request.SignedBy, ", "))
	}
	return plan.Start()
}

// grantOnce asks for a command and spends the signature. If it returns no error,
// the caller may run the command, once. The yes serves only a try with the same hidden values.
func (a *app) grantOnce(ctx context.Context, c *client.Client, command api.Command, flags askFlags, hidden ...string) (api.Request, error) {
	kept := nonces.For(command.Bound())
	seed, resumed := kept.Take()
	nonce := nonces.Tie(seed, hidden)
	request, err := c.Exec(ctx, api.Exec{Asking: flags.asking(), Command: command, Nonce: nonce})
	if refusal, ok := errors.AsType[*approve.Refusal](err); ok && resumed && slices.Contains([]approve.Reason{approve.Expired, approve.Stopped, approve.Stale}, refusal.Reason) {
		// The earlier yes has lapsed or is another seat's, so this is a new question.
		return a.grantOnce(ctx, c, command, flags, hidden...)
	} else if ok && resumed && refusal.Reason == approve.Unreachable {
		return request, errors.Join(err, kept.Keep(seed))
	} else if err != nil {
		return request, err
	}
	if flags.noWait && request.State != api.Signed {
		if err := kept.Keep(seed); err != nil {
			return request, err
		}
	}
	// Taking the nonce made the request this process's own, to withdraw as well.
	request.Joined = false
	if request, err = a.await(ctx, c, request, flags); err != nil {
		return request, err
	}
	recorded, err := c.Spend(ctx, nonce, command)
	request.SignedBy = signerNames(recorded)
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
