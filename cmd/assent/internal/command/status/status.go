// Package status holds the status command.
package status

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/client"
	"example.com/assent/cmd/assent/internal/caller"
	"example.com/assent/cmd/assent/internal/cli"
)

// A Section adds its fields to the JSON line, and prints its own lines.
type Section func(ctx context.Context, a *cli.App, c *client.Client, line cli.Object) error

func Command(a *cli.App, sections ...Section) *cobra.Command {
	var watch, qr, all bool
	command := &cobra.Command{
		Use:   "status",
		Short: "Show what is waiting and what is in force",
		Example: `  assent status
  assent status --watch    # show each request's QR code as it arrives`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			c, err := caller.Client()
			if err != nil {
				return err
			}
			if watch {
				return watchRequests(command.Context(), a, c, qr)
			}
			if os.Getenv(caller.SeatTokenVariable) != "" {
				return seatStatus(command.Context(), a, c)
			}
			return printStatus(command.Context(), a, c, all, sections)
		},
	}
	command.Flags().BoolVar(&watch, "watch", false, "keep running, and show each waiting request")
	command.Flags().BoolVar(&qr, "qr", false, "with --watch, show QR codes even for links that no phone can open")
	command.Flags().BoolVar(&all, "all", false, "list every grant, not only the newest 200")
	return command
}

func printStatus(ctx context.Context, a *cli.App, c *client.Client, all bool, sections []Section) error {
	status, err := c.Status(ctx, 0)
	for err == nil && all && status.More > 0 {
		var older api.Status
		older, err = c.Status(ctx, len(status.InForce))
		status.InForce, status.More = append(status.InForce, older.InForce...), older.More
	}
	if err != nil {
		return err
	}
	health, err := c.Health(ctx)
	if err != nil {
		return err
	}
	line := cli.Object{
		"status": "ok", "ledger": status.Ledger, "head": status.Head, "verifier": c.Verifier(), "origin": status.Origin,
		"machine": status.Machine, "owners": status.Owners, "waiting": status.Waiting, "in_force": status.InForce, "more": status.More,
	}
	if status.Stopped != nil {
		line["stopped"] = status.Stopped
		printStopped(a, *status.Stopped)
	}
	a.Print("%s %s", cli.Paint(cli.Dim, "Page   "), cli.PageOf(health))
	a.Print("%s %s", cli.Paint(cli.Dim, "Owners "), strings.Join(status.Owners, ", "))
	a.Print("%s %s", cli.Paint(cli.Dim, "Machine"), status.Machine)
	a.Print("%s %s, %d entries", cli.Paint(cli.Dim, "Record "), status.Ledger.Short(), status.Head.Size)
	if advice := reachAdvice(status.Origin, status.KeyOrigins); advice != "" {
		line["advice"] = advice
		// An owner may have chosen localhost. Init and doctor say what that costs.
		if !cli.IsLocalhost(status.Origin) {
			a.Print("\n%s %s", cli.Paint(cli.Yellow, "!"), cli.Lines(advice))
		}
	}
	if relay := health.Relay; relay != nil {
		if line["relay"] = relay; relay.Problem != "" {
			a.Print("\n%s %s", cli.Paint(cli.Yellow, "!"), cli.Lines(relay.Problem+"\n"+relay.Next))
		}
	}
	printWaiting(a, status.Waiting)
	printInForce(a, status)
	for _, section := range sections {
		if err := section(ctx, a, c, line); err != nil {
			return err
		}
	}
	a.Emit(line)
	return nil
}

func printStopped(a *cli.App, stopped api.StoppedGrants) {
	what := "Some grants on this machine are stopped."
	if stopped.All {
		what = "Everything on this machine is stopped."
	}
	a.Print("%s The last stop was at %s.", cli.Paint(cli.Red, what), cli.ClockTime(stopped.Last.Time))
	a.Print("An owner can tap Resume on the page.\n")
}

func reachAdvice(origin string, keyOrigins []string) string {
	switch {
	case cli.IsLocalhost(origin):
		return cli.LocalhostAdvice
	case !slices.Contains(keyOrigins, origin):
		return "No passkey works at " + origin + " yet, so links lead to " + keyOrigins[0] + ".\nRun `assent pair` to make one."
	}
	return ""
}

func printWaiting(a *cli.App, waiting []api.Request) {
	if len(waiting) == 0 {
		a.Print("\nNothing is waiting.")
		return
	}
	a.Print("\n%s", cli.Paint(cli.Bold, "Waiting"))
	for _, request := range waiting {
		a.Print("  %s  %s, %s left", request.ID, request.Title, cli.TimeLeft(request.Deadline))
		if len(request.SignedBy) > 0 {
			a.Print("    signed by %s: %d of %d", strings.Join(request.SignedBy, ", "), len(request.SignedBy), request.Need)
		}
		a.Print("    %s", cli.Paint(cli.Cyan, request.URL))
	}
}

func printInForce(a *cli.App, status api.Status) {
	if len(status.InForce) == 0 {
		a.Print("\nNothing is in force.")
		return
	}
	heading := "In force"
	if slices.ContainsFunc(status.InForce, func(grant api.Grant) bool { return grant.Stopped }) {
		heading += ", or stopped"
	}
	a.Print("\n%s", cli.Paint(cli.Bold, heading))
	for _, grant := range status.InForce {
		state := cli.Paint(cli.Plain, "")
		if grant.Stopped && grant.Once {
			state = cli.Paint(cli.Red, " (stopped, and cannot be resumed)")
		} else if grant.Stopped {
			state = cli.Paint(cli.Red, " (stopped)")
		} else if !grant.Expires.IsZero() {
			state = cli.Paint(cli.Plain, ", until "+cli.ClockTime(grant.Expires))
		}
		a.Print("  %s  %s%s", grant.ID.Short(), grant.Title, state)
		a.Print("                %s", cli.Paint(cli.Dim, grant.Where+"; "+strings.Join(grant.SignedBy, ", ")+", "+cli.ClockTime(grant.Time)))
	}
	if status.More > 0 {
		a.Print("  and %d older ones; --all lists them", status.More)
	}
}

// watchRequests shows each request once, as it arrives, until it is interrupted.
func watchRequests(ctx context.Context, a *cli.App, c *client.Client, forceQR bool) error {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	var shown []api.Request
	for reached := false; ; {
		status, err := c.Status(ctx, 0)
		if err == nil {
			if !reached && !a.JSON {
				a.Say("Watching for requests. Ctrl-C ends this.")
			}
			showArrivals(a, shown, status.Waiting, forceQR)
			shown, reached = status.Waiting, true
			_, err = c.Changes(ctx, status.Revision)
		}
		refusal, _ := errors.AsType[*approve.Refusal](err)
		switch {
		case ctx.Err() != nil:
			return nil
		case reached && refusal != nil && refusal.Reason == approve.Unreachable:
			time.Sleep(time.Second) // the verifier may be restarting
		case err != nil:
			return err
		}
	}
}

func showArrivals(a *cli.App, before, now []api.Request, forceQR bool) {
	among := func(requests []api.Request, r api.Request) bool {
		return slices.ContainsFunc(requests, func(other api.Request) bool { return other.ID == r.ID })
	}
	for _, request := range before {
		if !among(now, request) {
			a.Print("%s", cli.Paint(cli.Dim, "No longer waiting: "+request.Title))
		}
	}
	for _, request := range now {
		if among(before, request) {
			continue
		}
		if a.Emit(cli.PendingLine(request)); !a.JSON {
			a.Print("\n%s, %s left", cli.Paint(cli.Bold, request.Title), cli.TimeLeft(request.Deadline))
			a.ShowLink(a.Stdout, request.URL, forceQR)
		}
	}
}
