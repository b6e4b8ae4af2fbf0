package cli

import (
	"context"
	"fmt"
	"math"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/client"
	"example.com/assent/cmd/assent/internal/caller"
	"example.com/assent/cmd/assent/internal/exit"
	"example.com/assent/cmd/assent/internal/when"
)

// AskFlags are the flags of every command that opens a request.
type AskFlags struct {
	NoWait  bool
	QR      bool
	Reason  string
	Timeout Lifetime
	// OnOpenPage says how to reach the request on a page that is open already. It takes the place of the QR code.
	OnOpenPage string
}

func (f *AskFlags) AddTo(command *cobra.Command) {
	flags := command.Flags()
	flags.BoolVar(&f.NoWait, "no-wait", false, "leave the request open and exit with code 4")
	flags.Var(&f.Timeout, "timeout", "how long the request stays open, such as 90s or 8h (default 1h)")
	flags.BoolVar(&f.QR, "qr", false, "show the QR code even for a link that no phone can open")
	flags.StringVar(&f.Reason, "reason", "", "tell the owner why; it is shown as not verified")
}

func (f *AskFlags) Asking() api.Asking {
	return api.Asking{Reason: f.Reason, Seconds: WholeSeconds(f.Timeout)}
}

// A Lifetime is a positive duration flag.
type Lifetime = when.Span

// WholeSeconds rounds up, since zero means that the flag was not given.
func WholeSeconds(l Lifetime) int64 { return int64(math.Ceil(time.Duration(l).Seconds())) }

// Await shows a request and waits for its signature. It returns no error only
// for a signed request, and leaves reporting that to the command.
func (a *App) Await(ctx context.Context, c *client.Client, request api.Request, flags AskFlags) (api.Request, error) {
	if request.State == api.Signed {
		return request, nil
	}
	waiting, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	if request.Shown != nil && !a.JSON {
		a.ShowRequest(*request.Shown)
	}
	a.warnOfRelay(ctx, c, request.URL)
	if flags.OnOpenPage != "" && !flags.QR {
		a.Say("%s Or open this link:\n  %s", Paint(Bold, flags.OnOpenPage), request.URL)
	} else {
		a.showPending(request, flags.QR)
	}
	if flags.NoWait {
		if !a.JSON {
			a.Say("Not waiting. The request stays open until %s.", ClockTime(request.Deadline))
		}
		return request, exit.Code(exit.Ask)
	}
	shown, stopCountdown := request, a.countdown(request.Deadline)
	answered, err := c.Wait(waiting, request, func(now api.Request) {
		stopCountdown()
		a.showProgress(shown, now, flags.QR)
		shown, stopCountdown = now, a.countdown(now.Deadline)
	})
	stopCountdown()
	if err != nil && waiting.Err() != nil {
		stop()
		return answered, withdraw(c, request)
	}
	return answered, err
}

func (a *App) showPending(request api.Request, forceQR bool) {
	if !a.JSON || forceQR {
		a.ShowLink(a.Stderr, request.URL, forceQR)
	}
	a.Emit(PendingLine(request))
}

func PendingLine(request api.Request) Object {
	return Object{"status": api.Pending, "id": request.ID, "url": request.URL, "deadline": request.Deadline}
}

func (a *App) showProgress(before, now api.Request, forceQR bool) {
	switch {
	case now.Fingerprint != before.Fingerprint:
		a.Say("A passkey was created. The page must show the same fingerprint: %s", Paint(Bold, now.Fingerprint))
	case len(now.SignedBy) > len(before.SignedBy):
		a.Say("Signed by %s: %d of %d.", strings.Join(now.SignedBy, ", "), len(now.SignedBy), now.Need)
	case now.Fingerprint != "":
		a.Say("Now approve it with a passkey that is already paired.")
		if now.URL == before.URL && !a.JSON {
			a.ShowLink(a.Stderr, now.URL, forceQR)
		}
	}
	if now.URL != before.URL {
		a.showPending(now, forceQR)
	}
}

// withdraw always refuses: even if the signature won the race, the asker has said stop.
func withdraw(c *client.Client, request api.Request) error {
	// Others wait on a request that was only joined.
	if request.Joined {
		return approve.Declined.Refuse("Ask again to go on waiting.", "the wait was interrupted; the request was open before, and stays open")
	}
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	closed, err := c.Withdraw(ctx, request)
	switch {
	case err != nil:
		return approve.Declined.Refuse("Decline it on the page.", "the wait was interrupted, and the request could not be withdrawn: %v", err)
	case closed.State == api.Signed:
		return approve.Declined.Refuse("To take it back: assent revoke "+closed.Statement.Short(), "the wait was interrupted just after the owner signed")
	}
	return approve.Declined.Refuse("Ask again if it is still wanted.", "the request was withdrawn")
}

// countdown shows the time left until the returned function is called.
func (a *App) countdown(deadline time.Time) (stop func()) {
	if a.JSON {
		return func() {}
	}
	if !isRich(a.Stderr) {
		a.Say("Waiting for a signature, %s left. Ctrl-C withdraws the request.", TimeLeft(deadline))
		return func() {}
	}
	quit, ended := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(ended)
		const clearLine = "\r\x1b[K"
		for {
			fmt.Fprintf(a.Stderr, "%sWaiting for a signature, %s left. Ctrl-C withdraws the request.", clearLine, TimeLeft(deadline))
			select {
			case <-quit:
				fmt.Fprint(a.Stderr, clearLine)
				return
			case <-time.After(time.Second):
			}
		}
	}()
	return func() {
		close(quit)
		<-ended
	}
}

func TimeLeft(deadline time.Time) string {
	left := int(max(time.Until(deadline), 0).Round(time.Second) / time.Second)
	if left >= 3600 {
		return fmt.Sprintf("%d:%02d:%02d", left/3600, left/60%60, left%60)
	}
	return fmt.Sprintf("%d:%02d", left/60, left%60)
}

// SignedLine is the last JSON line of a command whose request was signed.
func SignedLine(request api.Request) Object {
	line := Object{"status": api.Signed, "id": request.ID, "statement": request.Statement}
	if request.ID == "" {
		line["id"] = request.Statement
	}
	if len(request.SignedBy) > 0 {
		line["signed_by"] = request.SignedBy
	}
	if request.Fingerprint != "" {
		line["fingerprint"] = request.Fingerprint
	}
	return line
}

// AskSigned opens a request and waits for its signature.
func (a *App) AskSigned(ctx context.Context, flags AskFlags, open func(context.Context, *client.Client) (api.Request, error)) (api.Request, error) {
	c, err := caller.Client()
	if err != nil {
		return api.Request{}, err
	}
	request, err := open(ctx, c)
	if err != nil {
		return request, err
	}
	return a.Await(ctx, c, request, flags)
}
