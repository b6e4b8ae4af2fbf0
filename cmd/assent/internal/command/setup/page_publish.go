package setup

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"example.com/assent/approve"
	"example.com/assent/cmd/assent/internal/cli"
	"example.com/assent/cmd/assent/internal/exit"
	"example.com/assent/cmd/assent/internal/setup/github"
	"example.com/assent/cmd/assent/internal/setup/listen"
	"example.com/assent/cmd/assent/internal/setup/published"
)

// pagesPatience is the time that GitHub says a change may take to show.
const pagesPatience = 10 * time.Minute

const publishingWarning = `Whoever can publish the page decides what you read before you sign.
That includes an agent outside a sandbox, which can use this GitHub login.
All of %s's Pages share one origin, so each of them can use the page's passkeys.`

type publishFlags struct {
	repository, relay string
	yes               bool
}

func pagePublishCommand(a *cli.App) *cobra.Command {
	var flags publishFlags
	command := &cobra.Command{
		Use:   "publish",
		Short: "Put the page on GitHub Pages, or bring it up to date there",
		Long: `Put the page on GitHub Pages, through the gh program and its login. It first says
what it will create, and asks. Run it again after you upgrade Assent.

Whoever can publish the page decides what you read before you sign, and that
includes an agent outside a sandbox that can use your GitHub login. All of an
account's Pages share one origin, and so the page's passkeys.`,
		Example: `  assent page publish
  assent page publish --repo ada-assent/page --relay https://ntfy.example.org`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return publishPage(command.Context(), a, flags) },
	}
	command.Flags().StringVar(&flags.repository, "repo", "", "the repository, as `OWNER/NAME` (default: the verifier's page's, or "+github.DefaultRepository+" in your account)")
	addRelayFlag(command, &flags.relay)
	command.Flags().BoolVar(&flags.yes, "yes", false, "publish without asking")
	return command
}

func publishPage(ctx context.Context, a *cli.App, flags publishFlags) error {
	settings, relay, err := relayFor(flags.relay)
	if err != nil {
		return err
	}
	login, err := github.Login(ctx)
	if err != nil {
		return err
	}
	site, err := github.Find(ctx, login, cmp.Or(flags.repository, github.RepositoryOf(settings.Page), login+"/"+github.DefaultRepository))
	if err != nil {
		return err
	}
	sayWhatIsPublished(a, site, relay)
	if !flags.yes && !a.NewDialogue(true).Confirm("Publish it?") {
		return exit.Usagef("To publish without being asked, add --yes.", "nothing was published")
	}
	page, err := publish(ctx, a, site, relay)
	if err != nil {
		return err
	}
	a.Done(cli.Object{"status": "published", "url": page, "repository": site.String(), "relay": relay}, "The page is published at %s", page)
	if !a.JSON && (page != settings.Page || relay != settings.Relay) {
		a.Say("To use it, run: assent init --page %s --relay %s", page, relay)
	}
	return nil
}

func sayWhatIsPublished(a *cli.App, site github.Site, relay string) {
	if site.Exists {
		a.Say("\nThis replaces all files in the GitHub repository %s with Assent's page,", site.String())
	} else {
		a.Say("\nThis creates the public GitHub repository %s with Assent's page,", site.String())
	}
	a.Say("and has GitHub Pages serve it at %s", site.Address())
	a.Say("The files hold nothing about you. The page talks to the verifier through\n%s, which cannot read what it carries.", relay)
	a.Warn("%s", cli.Lines(fmt.Sprintf(publishingWarning, site.Owner)))
}

// publish returns the page's address once the files are served there.
func publish(ctx context.Context, a *cli.App, site github.Site, relay string) (string, error) {
	files, err := published.Files(relay)
	if err != nil {
		return "", err
	}
	page, err := site.Publish(ctx, files)
	if err != nil {
		return "", fmt.Errorf("the page was not published: %w", err)
	}
	a.Say("Waiting for GitHub to serve the page, which can take a few minutes...")
	ctx, cancel := context.WithTimeout(ctx, pagesPatience)
	defer cancel()
	if err := published.Await(ctx, page, relay); err != nil {
		return "", approve.Unreachable.Refuse("Look at https://github.com/"+site.String()+"/settings/pages, then run this again.",
			"the files are in the repository, but %s does not serve them: %v", page, err)
	}
	return page, nil
}

// offerGitHub returns no addresses if the person declines.
func offerGitHub(ctx context.Context, a *cli.App, relay string, talk cli.Dialogue) (listen.Flags, error) {
	_, relay, err := relayFor(relay)
	if err != nil {
		return listen.Flags{}, err
	}
	login, err := github.Login(ctx)
	if err != nil {
		return listen.Flags{}, err
	}
	site, err := github.Find(ctx, login, login+"/"+github.DefaultRepository)
	if err != nil {
		return listen.Flags{}, err
	}
	if sayWhatIsPublished(a, site, relay); !talk.Confirm("Publish it?") {
		return listen.Flags{}, nil
	}
	page, err := publish(ctx, a, site, relay)
	return listen.Flags{Page: page, Relay: relay}, err
}
