// Package agree holds the commands that agree and verify files, teams and commits.
package agree

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/client"
	"example.com/assent/cmd/assent/internal/caller"
	"example.com/assent/cmd/assent/internal/cli"
	"example.com/assent/cmd/assent/internal/files"
)

func Command(a *cli.App) *cobra.Command {
	var flags cli.AskFlags
	var commit commitFlags
	command := &cobra.Command{
		Use:   "agree [FILE...]",
		Short: "Ask for one signature over these files",
		Long: `Ask the owner for one signature over the exact bytes of these files. A first
agreement shows the whole text, a later one the difference. An agreement belongs
to that path on this machine. What is in force already is not asked again.

FILE defaults to the nearest assent.yaml. With --commit, ask for one commit for one
target instead; a gate elsewhere checks its receipt.`,
		Example: `  assent agree AGENTS.md .mcp.json
  assent agree plan.md --reason "ready for review" --no-wait
  assent agree --commit HEAD --for production --receipt receipt.json`,
		RunE: func(command *cobra.Command, names []string) error {
			c, err := caller.Client()
			if err != nil {
				return err
			}
			if commit != (commitFlags{}) {
				return agreeCommit(command.Context(), a, c, names, commit, flags)
			}
			return agreeAny(command.Context(), a, c, names, flags)
		},
	}
	flags.AddTo(command)
	commit.addTo(command)
	return command
}

// agreeFiles agrees to files that confer no policy.
func agreeFiles(ctx context.Context, a *cli.App, c *client.Client, names []string, flags cli.AskFlags) error {
	read, err := files.Each(names, files.Read)
	if err != nil {
		return err
	}
	request, err := c.Agree(ctx, api.Agree{Asking: flags.Asking(), Files: read})
	if err != nil {
		return err
	}
	if request, err = a.Await(ctx, c, request, flags); err != nil {
		return err
	}
	if _, err := c.Verify(ctx, read); err != nil {
		return err
	}
	if err := checkUnedited(read); err != nil {
		return err
	}
	if request.ID == "" {
		a.Done(cli.SignedLine(request), "Already agreed: %s", strings.Join(names, ", "))
	} else {
		a.Done(cli.SignedLine(request), "Agreed: %s, signed by %s (%s)", strings.Join(names, ", "), strings.Join(request.SignedBy, ", "), request.Statement.Short())
	}
	return nil
}

// checkUnedited keeps "Agreed" from being said of a text that the owner did not read.
func checkUnedited(signed []api.File) error {
	for _, file := range signed {
		if now, err := files.Digest(file.Path); err != nil || now.SHA256 != file.SHA256 {
			return approve.Changed.Refuse("Run `assent agree` again to ask for it as it is now.",
				"%s changed while the owner was asked, and the signature covers only its earlier text", file.Path)
		}
	}
	return nil
}
