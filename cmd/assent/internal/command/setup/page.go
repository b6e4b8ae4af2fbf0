package setup

import (
	"cmp"

	"github.com/spf13/cobra"

	"example.com/assent/cmd/assent/internal/cli"
	"example.com/assent/cmd/assent/internal/exit"
	"example.com/assent/cmd/assent/internal/home"
	"example.com/assent/cmd/assent/internal/setup/listen"
	"example.com/assent/cmd/assent/internal/setup/published"
)

func PageCommand(a *cli.App) *cobra.Command {
	return cli.ParentOf("page", "Put the phone page on a static host", pagePublishCommand(a), pageExportCommand(a))
}

func pageExportCommand(a *cli.App) *cobra.Command {
	var relay string
	command := &cobra.Command{
		Use:   "export DIR",
		Short: "Write the page's files, for any static host",
		Long: `Write the page's files into DIR. Published on any static host, they talk to the
verifier through a relay, so this computer needs no name, tunnel or open port.
The files hold the relay's address, and nothing about you or your verifier.

Whoever can change the published files decides what you read before you sign.`,
		Example: `  assent page export site
  assent page export site --relay https://ntfy.example.org`,
		Args: cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error { return exportPage(a, args[0], relay) },
	}
	addRelayFlag(command, &relay)
	return command
}

func addRelayFlag(command *cobra.Command, relay *string) {
	command.Flags().StringVar(relay, "relay", "", "the `URL` of the ntfy server (default: the verifier's, or "+listen.PublicRelay+")")
}

// relayFor returns the remembered addresses, and the relay that a new page is to name.
func relayFor(flag string) (settings listen.Settings, relay string, err error) {
	state, err := home.Dir()
	if err != nil {
		return settings, "", err
	}
	if settings, err = listen.Load(state); err != nil {
		return settings, "", err
	}
	if relay, err = listen.ParseRelay(cmp.Or(flag, settings.Relay, listen.PublicRelay)); err != nil {
		return settings, "", exit.Usagef("Give the ntfy server's own address.", "%v", err)
	}
	return settings, relay, nil
}

func exportPage(a *cli.App, dir, relay string) error {
	settings, relay, err := relayFor(relay)
	if err != nil {
		return err
	}
	count, err := published.Write(dir, relay)
	if err != nil {
		return exit.Usagef("Name a new or empty folder.", "the page was not exported: %v", err)
	}
	a.Done(cli.Object{"status": "exported", "path": dir, "relay": relay, "files": count}, "Wrote the page to %s. It talks through the relay %s.", dir, relay)
	if !a.JSON {
		a.Say("Publish that folder where no agent can change it: whoever can decides what you read before you sign.")
		a.Say("Then run: assent init --page %s --relay %s", cmp.Or(settings.Page, "URL"), relay)
	}
	return nil
}
