package main

import (
	"strings"

	"github.com/spf13/cobra"

	"example.com/assent/approve"
	"example.com/assent/cmd/assent/internal/files"
)

func (a *app) receiptVerifyCommand() *cobra.Command {
	var trustName, fileName string
	command := &cobra.Command{
		Use:   "verify RECEIPT --trust TRUST --file FILE",
		Short: "Check a receipt, with no verifier",
		Long: `Check that people signed exactly this file, under the ledger that the trust file
names. Success means "was signed". It does not mean "is in force": a revocation
cannot be seen offline.`,
		Example: `  assent receipt verify receipt.json --trust trust.json --file AGENTS.md`,
		Args:    cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			if trustName == "" || fileName == "" {
				return usagef("See `assent receipt verify --help`.", "--trust and --file are both needed")
			}
			receipt, err := readDocument(args[0], approve.ParseReceipt)
			if err != nil {
				return err
			}
			trust, err := readDocument(trustName, approve.ParseTrust)
			if err != nil {
				return err
			}
			file, err := files.Digest(fileName)
			if err != nil {
				return err
			}
			recorded, err := receipt.VerifyFile(trust, file.SHA256)
			if err != nil {
				return err
			}
			const caveat = "Checked offline: this shows that it was signed, not that it is still in force."
			a.done(object{"status": "signed", "statement": recorded.ID, "signed_by": signerNames(recorded), "time": recorded.Time, "message": caveat},
				"%s was signed by %s, %s.\n%s", fileName, strings.Join(signerNames(recorded), ", "), clockTime(recorded.Time), caveat)
			return nil
		},
	}
	command.Flags().StringVar(&trustName, "trust", "", "the trust file, from \"assent trust export\"")
	command.Flags().StringVar(&fileName, "file", "", "the file that the receipt must be for")
	return command
}

func readDocument[T any](name string, parse func([]byte) (T, error)) (document T, err error) {
	data, err := files.Document(name)
	if err != nil {
		return document, err
	}
	if document, err = parse(data); err != nil {
		return document, usagef("Export it again, and copy it unchanged.", "%s: %v", name, err)
	}
	return document, nil
}
