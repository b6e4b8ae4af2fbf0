package main

import (
	"encoding/json"
	"fmt"

	"github.com/spf13/cobra"
)

func (a *app) receiptCommand() *cobra.Command {
	return parentOf("receipt", "Print proof of a signature, or check one elsewhere", a.receiptShowCommand(), a.receiptVerifyCommand())
}

func (a *app) receiptShowCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "show FILE|ID",
		Short: "Print the receipt of a file's newest agreement, or of a grant",
		Long: `Print a receipt: the signed statement, its signatures and the proof that the
ledger holds it. It has the file's path and digest, and not its text.`,
		Example: `  assent receipt show AGENTS.md > receipt.json`,
		Args:    cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			c, err := a.client()
			if err != nil {
				return err
			}
			target, err := targetOf(args[0])
			if err != nil {
				return err
			}
			receipt, err := c.Receipt(command.Context(), target)
			if err != nil {
				return err
			}
			return a.printDocument(receipt)
		},
	}
}

func (a *app) trustCommand() *cobra.Command {
	return parentOf("trust", "Print the trust file, with which others check receipts", &cobra.Command{
		Use:   "export",
		Short: "Print the trust file",
		Long: `Print the ledger's id and the chain of statements that says who may sign. It
holds no secret. Keep it where the agents cannot replace it, and export it again
after a change to people, keys or signing rules.`,
		Example: `  assent trust export > trust.json`,
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			c, err := a.client()
			if err != nil {
				return err
			}
			authority, err := c.Authority(command.Context())
			if err != nil {
				return err
			}
			return a.printDocument(authority.Trust())
		},
	})
}

// printDocument writes JSON either way: on one line with --json, else indented.
func (a *app) printDocument(document any) error {
	encoder := json.NewEncoder(a.stdout)
	if !a.json {
		encoder.SetIndent("", "  ")
	}
	if err := encoder.Encode(document); err != nil {
		return fmt.Errorf("writing to standard output: %w", err)
	}
	return nil
}
