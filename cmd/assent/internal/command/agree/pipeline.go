package agree

import (
	"context"
	"encoding/json"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"example.com/assent/approve/api"
	"example.com/assent/approve/client"
	"example.com/assent/cmd/assent/internal/caller"
	"example.com/assent/cmd/assent/internal/cli"
	"example.com/assent/cmd/assent/internal/exit"
	"example.com/assent/cmd/assent/internal/gitcmd"
	"example.com/assent/cmd/assent/internal/history"
)

// commitFlags are the flags with which agree asks for a commit.
type commitFlags struct {
	commit, audience, receipt string
	maxAge                    cli.Lifetime
}

func (f *commitFlags) addTo(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVar(&f.commit, "commit", "", "agree to this commit instead of files")
	flags.StringVar(&f.audience, "for", "", "where the commit goes, such as production")
	flags.StringVar(&f.receipt, "receipt", "", "write the commit's receipt to this file")
	flags.Var(&f.maxAge, "max-age", "ask again if the commit's signature is older than this")
}

func agreeCommit(ctx context.Context, a *cli.App, c *client.Client, names []string, f commitFlags, flags cli.AskFlags) error {
	if len(names) > 0 || f.commit == "" || f.audience == "" {
		return exit.Usagef("For example: assent agree --commit HEAD --for production", "a commit is agreed with --commit and --for, and without files")
	}
	in := api.AgreeCommit{Asking: flags.Asking(), Audience: strings.ToLower(f.audience), MaxAgeSeconds: cli.WholeSeconds(f.maxAge)}
	in.Commit, in.Object = history.FindCommit(ctx, f.commit)
	// An older verifier has no such list and takes no report. Any other failure recurs in the request.
	if signed, err := c.SignedCommits(ctx, in.Audience); err == nil {
		in.Report = history.Report(ctx, gitcmd.Git{Dir: "."}, in.Commit, signed.Commits)
	}
	request, err := c.AgreeCommit(ctx, in)
	if err != nil {
		return err
	}
	if request, err = a.Await(ctx, c, request, flags); err != nil {
		return err
	}
	receipt, err := c.Receipt(ctx, api.Target{ID: request.Statement.String()})
	if err != nil {
		return err
	}
	authority, err := c.Authority(ctx)
	if err != nil {
		return err
	}
	if _, err := receipt.VerifyCommit(authority.Trust(), in.Commit, in.Audience); err != nil {
		return err
	}
	if f.receipt != "" {
		data, err := json.MarshalIndent(receipt, "", "  ")
		if err == nil {
			err = os.WriteFile(f.receipt, append(data, '\n'), 0o644)
		}
		if err != nil {
			return exit.Usagef("The signature stands. Print its receipt with: assent receipt show "+request.Statement.Short(), "%v", err)
		}
	}
	a.Done(cli.SignedLine(request), "Agreed: commit %s for %s, signed by %s (%s)", in.Commit[:12], in.Audience, strings.Join(request.SignedBy, ", "), request.Statement.Short())
	return nil
}

func PipelineTokenCommand(a *cli.App) *cobra.Command {
	var flags cli.AskFlags
	var in api.NewPipeline
	command := &cobra.Command{
		Use:   "pipeline-token NAME --for TARGET",
		Short: "Make a token with which a CI runner can only ask for commits",
		Long: `Make a token for a CI runner, by an owner's signature, and print it. The runner
sets ASSENT_TOKEN and ASSENT_VERIFIER and can then run "assent agree --commit" for
these targets, and nothing else. It is listed and revoked like any grant, and
ends with this machine.`,
		Example: "  assent pipeline-token deploy --for staging,production > token",
		Args:    cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			if flags.NoWait {
				return exit.Usagef("Leave out --no-wait.", "the token is printed once, after the signature")
			}
			c, err := caller.Client()
			if err != nil {
				return err
			}
			in.Asking, in.Name = flags.Asking(), args[0]
			admission, err := c.NewPipeline(command.Context(), in)
			if err != nil {
				return err
			}
			request, err := a.Await(command.Context(), c, admission.Request, flags)
			if err != nil {
				return err
			}
			line := cli.SignedLine(request)
			line["token"] = admission.Token
			a.Emit(line)
			a.Print("%s", admission.Token)
			return nil
		},
	}
	command.Flags().StringSliceVar(&in.Audiences, "for", nil, "the targets that it can ask for")
	command.Flags().IntVar(&in.Days, "days", 90, "how long it lasts, at most 366")
	flags.AddTo(command)
	command.Flags().Lookup("no-wait").Hidden = true
	return command
}
