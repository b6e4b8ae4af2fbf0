package receipt

import (
	"context"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"example.com/assent/approve"
	"example.com/assent/approve/client"
	"example.com/assent/cmd/assent/internal/caller"
	"example.com/assent/cmd/assent/internal/cli"
	"example.com/assent/cmd/assent/internal/exit"
	"example.com/assent/cmd/assent/internal/files"
	"example.com/assent/cmd/assent/internal/input"
	"example.com/assent/grants"
)

// clockSkew is how far in the future a receipt's time may lie.
const clockSkew = 5 * time.Minute

type receiptFlags struct {
	trust, file, commit, audience, verifier string
	maxAge                                  cli.Lifetime
	online                                  bool
}

func receiptVerifyCommand(a *cli.App) *cobra.Command {
	var f receiptFlags
	command := &cobra.Command{
		Use:   "verify RECEIPT --trust TRUST (--file FILE | --commit SHA --for TARGET)",
		Short: "Check a receipt, with no verifier",
		Long: `Check that people signed exactly this file, or this commit for this target,
under the signed record that the trust file names. Offline, success means "was signed",
not "is in force": a revocation cannot be seen. --online asks the verifier too,
and spends a commit's receipt, so that it passes once.`,
		Example: `  assent receipt verify receipt.json --trust trust.json --file AGENTS.md
  assent receipt verify receipt.json --trust /srv/trust.json \
    --commit "$SHA" --for production --max-age 1h --online`,
		Args: cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			if f.trust == "" || (f.file == "") == (f.commit == "") || (f.commit == "") != (f.audience == "") {
				return exit.Usagef("See `assent receipt verify --help`.", "give --trust, and either --file or both --commit and --for")
			}
			if f.verifier != "" && !f.online {
				return exit.Usagef("Add --online.", "--verifier is only used by an online check")
			}
			return verifyReceipt(command.Context(), a, args[0], f)
		},
	}
	flags := command.Flags()
	flags.StringVar(&f.trust, "trust", "", `the trust file, from "assent trust export"`)
	flags.StringVar(&f.file, "file", "", "the file that the receipt must be for")
	flags.StringVar(&f.commit, "commit", "", "the full id of the commit that it must be for")
	flags.StringVar(&f.audience, "for", "", "the target that it must be for")
	flags.Var(&f.maxAge, "max-age", "refuse a signature older than this")
	flags.BoolVar(&f.online, "online", false, "also check revocation, and spend a commit's receipt")
	flags.StringVar(&f.verifier, "verifier", "", "the verifier's URL (default: $ASSENT_VERIFIER, this machine's, or the passkeys' origin)")
	return command
}

func verifyReceipt(ctx context.Context, a *cli.App, name string, f receiptFlags) error {
	receipt, err := input.Document(name, approve.ParseReceipt)
	if err != nil {
		return err
	}
	trust, err := input.Document(f.trust, approve.ParseTrust)
	if err != nil {
		return err
	}
	if trust, err = client.Pinned(trust); err != nil {
		return err
	}
	recorded, what, err := f.check(receipt, trust)
	if err != nil {
		return err
	}
	if age := time.Since(recorded.Time); f.maxAge > 0 && (age > time.Duration(f.maxAge) || age < -clockSkew) {
		return approve.Expired.Refuse("Ask for a new receipt, and check this machine's clock.",
			"it was signed at %s, which is not within the last %s", cli.ClockTime(recorded.Time), grants.DurationInWords(time.Duration(f.maxAge)))
	}
	caveat := "Checked offline: this shows that it was signed, not that it is still in force."
	if f.online {
		if err := client.Redeem(ctx, verifierFor(f, trust), trust, receipt); err != nil {
			return err
		}
		if caveat = "The verifier says that it is in force."; f.commit != "" {
			caveat = "It was in force, and is now spent."
		}
	}
	signers := cli.SignerNames(recorded)
	a.Done(cli.Object{"status": "signed", "statement": recorded.ID, "signed_by": signers, "time": recorded.Time, "online": f.online, "message": caveat},
		"%s was signed by %s, %s.\n%s", what, strings.Join(signers, ", "), cli.ClockTime(recorded.Time), caveat)
	return nil
}

func (f receiptFlags) check(receipt approve.Receipt, trust approve.Trust) (recorded approve.Recorded, what string, err error) {
	if f.commit != "" {
		recorded, err = receipt.VerifyCommit(trust, strings.ToLower(f.commit), strings.ToLower(f.audience))
		return recorded, "Commit " + f.commit + " for " + f.audience, err
	}
	file, err := files.Digest(f.file)
	if err != nil {
		return recorded, "", err
	}
	recorded, err = receipt.VerifyFile(trust, file.SHA256)
	return recorded, f.file, err
}

// verifierFor takes no address from the receipt: only the trust file's keys are believed.
func verifierFor(f receiptFlags, trust approve.Trust) string {
	if f.verifier != "" {
		return f.verifier
	}
	if address := os.Getenv(caller.VerifierVariable); address != "" {
		return address
	}
	if c, err := caller.Client(); err == nil {
		if own, err := c.Trusted(); err == nil && own.Ledger() == trust.Ledger && c.HasToken() {
			return c.Verifier()
		}
	}
	var origin string
	if authority, err := trust.Verify(); err == nil {
		for _, key := range authority.Keys() {
			if origin == "" || cli.IsLocalhost(origin) {
				origin = key.Origin
			}
		}
	}
	return origin
}
