package main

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
)

// A statusSection adds its fields to the JSON line, and prints its own lines.
type statusSection func(ctx context.Context, c *client.Client, line object) error

func (a *app) statusCommand() *cobra.Command {
	var watch, qr, all bool
	command := &cobra.Command{
		Use:   "status",
		Short: "Show what is waiting and what is in force",
		Example: `  assent status
  assent status --watch    # show each request's QR code as it arrives`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			c, err := a.client()
			if err != nil {
				return err
			}
			if watch {
				return a.watch(command.Context(), c, qr)
			}
			if os.Getenv(seatTokenVariable) != "" {
				return a.seatStatus(command.Context(), c)
			}
			return a.status(command.Context(), c, all)
		},
	}
	command.Flags().BoolVar(&watch, "watch", false, "keep running, and show each waiting request")
	command.Flags().BoolVar(&qr, "qr", false, "with --watch, show QR codes even for links that no phone can open")
	command.Flags().BoolVar(&all, "all", false, "list every grant, not only the newest 200")
	return command
}

func (a *app) status(ctx context.Context, c *client.Client, all bool) error {
	status, err := c.Status(ctx, 0)
	for err == nil && all && status.More > 0 {
		var older api.Status
		older, err = c.Status(ctx, len(status.InForce))
		status.InForce, status.More = append(status.InForce, older.InForce...), older.More
	}
	if err != nil {
		return err
	}
	line := object{
		"status": "ok", "ledger": status.Ledger, "head": status.Head, "verifier": c.Verifier(), "origin": status.Origin,
		"machine": status.Machine, "owners": status.Owners, "waiting": status.Waiting, "in_force": status.InForce, "more": status.More,
	}
	a.print("%s %s", paint(dim, "Page   "), status.Origin)
	a.print("%s %s", paint(dim, "Owners "), strings.Join(status.Owners, ", "))
	a.print("%s %s", paint(dim, "Machine"), status.Machine)
	a.print("%s %s, %d entries", paint(dim, "Ledger "), status.Ledger.Short(), status.Head.Size)
	if advice := reachAdvice(status.Origin, status.KeyOrigins); advice != "" {
		line["advice"] = advice
		a.print("\n%s %s", paint(yellow, "!"), lines(advice))
	}
	a.printWaiting(status.Waiting)
	a.printInForce(status)
	for _, section := range []statusSection{a.teamStatus, a.gateStatus, a.runStatus, a.notifyStatus, a.authorityStatus} {
		if err := section(ctx, c, line); err != nil {
			return err
		}
	}
	a.emit(line)
	return nil
}

// localhostAdvice says what a verifier without an HTTPS name cannot do.
const localhostAdvice = `The page is on localhost. A phone can sign, through the browser's own QR code,
but it cannot read a request or revoke. To change that, give the verifier an
HTTPS name: assent init --url https://NAME (Tailscale Serve provides one).`

func reachAdvice(origin string, keyOrigins []string) string {
	switch {
	case isLocalhost(origin):
		return localhostAdvice
	case !slices.Contains(keyOrigins, origin):
		return "No passkey works at " + origin + " yet, so links lead to " + keyOrigins[0] + ".\nRun `assent pair` to make one."
	}
	return ""
}

func (a *app) printWaiting(waiting []api.Request) {
	if len(waiting) == 0 {
		a.print("\nNothing is waiting.")
		return
	}
	a.print("\n%s", paint(bold, "Waiting"))
	for _, request := range waiting {
		a.print("  %s  %s, %s left", request.ID, request.Title, timeLeft(request.Deadline))
		if len(request.SignedBy) > 0 {
			a.print("    signed by %s: %d of %d", strings.Join(request.SignedBy, ", "), len(request.SignedBy), request.Need)
		}
		a.print("    %s", paint(cyan, request.URL))
	}
}

func (a *app) printInForce(status api.Status) {
	if len(status.InForce) == 0 {
		a.print("\nNothing is in force.")
		return
	}
	heading := "In force"
	if slices.ContainsFunc(status.InForce, func(grant api.Grant) bool { return grant.Stopped }) {
		heading += ", or stopped"
	}
	a.print("\n%s", paint(bold, heading))
	for _, grant := range status.InForce {
		state := paint(plain, "")
		if grant.Stopped {
			state = paint(red, " (stopped)")
		} else if !grant.Expires.IsZero() {
			state = paint(plain, ", until "+clockTime(grant.Expires))
		}
		a.print("  %s  %s%s", grant.ID.Short(), grant.Title, state)
		a.print("                %s", paint(dim, grant.Where+"; "+strings.Join(grant.SignedBy, ", ")+", "+clockTime(grant.Time)))
	}
	if status.More > 0 {
		a.print("  and %d older ones; --all lists them", status.More)
	}
}

// watch shows each request once, as it arrives, until it is interrupted.
func (a *app) watch(ctx context.Context, c *client.Client, forceQR bool) error {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	var shown []api.Request
	for reached := false; ; {
		status, err := c.Status(ctx, 0)
		if err == nil {
			if !reached && !a.json {
				a.say("Watching for requests. Ctrl-C ends this.")
			}
			a.showArrivals(shown, status.Waiting, forceQR)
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

func (a *app) showArrivals(before, now []api.Request, forceQR bool) {
	among := func(requests []api.Request, r api.Request) bool {
		return slices.ContainsFunc(requests, func(other api.Request) bool { return other.ID == r.ID })
	}
	for _, request := range before {
		if !among(now, request) {
			a.print("%s", paint(dim, "No longer waiting: "+request.Title))
		}
	}
	for _, request := range now {
		if among(before, request) {
			continue
		}
		if a.emit(pendingLine(request)); !a.json {
			a.print("\n%s, %s left", paint(bold, request.Title), timeLeft(request.Deadline))
			a.showLink(a.stdout, request.URL, forceQR)
		}
	}
}
