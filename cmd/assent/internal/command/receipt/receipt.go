// Package receipt holds the receipt and trust commands.
package receipt

import (
	"encoding/json"
	"fmt"

	"github.com/spf13/cobra"

	"example.com/assent/cmd/assent/internal/caller"
	"example.com/assent/cmd/assent/internal/cli"
	"example.com/assent/cmd/assent/internal/input"
)

func Command(a *cli.App) *cobra.Command {
	return cli.ParentOf("receipt", "Print proof of a signature, or check one elsewhere", receiptShowCommand(a), receiptVerifyCommand(a))
}

func receiptShowCommand(a *cli.App) *cobra.Command {
	return &cobra.Command{
		Use:   "show FILE|ID",
		Short: "Print the receipt of a file's newest agreement, or of a grant",
		Long: `Print a receipt: the signed text, its signatures and the proof that the
signed record holds it. It has the file's path and checksum, and not its text.`,
		Example: `  assent receipt show AGENTS.md > receipt.json`,
		Args:    cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			c, err := caller.Client()
			if err != nil {
				return err
			}
			target, err := input.Target(args[0])
			if err != nil {
				return err
			}
			receipt, err := c.Receipt(command.Context(), target)
			if err != nil {
				return err
			}
			return printDocument(a, receipt)
		},
	}
}

func TrustCommand(a *cli.App) *cobra.Command {
	return cli.ParentOf("trust", "Print the trust file, with which others check receipts", &cobra.Command{
		Use:   "export",
		Short: "Print the trust file",
		Long: `Print the signed record's id and the chain of entries that says who may sign. It
holds no secret. Keep it where the agents cannot replace it, and export it again
after a change to people, keys or signing rules.`,
		Example: `  assent trust export > trust.json`,
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			c, err := caller.Client()
			if err != nil {
				return err
			}
			authority, err := c.Authority(command.Context())
			if err != nil {
				return err
			}
			return printDocument(a, authority.Trust())
		},
	})
}

// printDocument writes JSON either way: on one line with --json, else indented.
func printDocument(a *cli.App, document any) error {
	encoder := json.NewEncoder(a.Stdout)
	if !a.JSON {
		encoder.SetIndent("", "  ")
	}
	if err := encoder.Encode(document); err != nil {
		return fmt.Errorf("writing to standard output: %w", err)
	}
	return nil
}
