package main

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
	"example.com/assent/cmd/assent/internal/when"
)

// askFlags are the flags of every command that opens a request.
type askFlags struct {
	noWait  bool
	qr      bool
	reason  string
	timeout lifetime
}

func (f *askFlags) addTo(command *cobra.Command) {
	flags := command.Flags()
	flags.BoolVar(&f.noWait, "no-wait", false, "leave the request open and exit with code 4")
	flags.Var(&f.timeout, "timeout", "how long the request stays open, such as 90s or 8h (default 1h)")
	flags.BoolVar(&f.qr, "qr", false, "show the QR code even for a link that no phone can open")
	flags.StringVar(&f.reason, "reason", "", "tell the owner why; shown as your claim")
}

func (f *askFlags) asking() api.Asking {
	return api.Asking{Reason: f.reason, Seconds: wholeSeconds(f.timeout)}
}

// A lifetime is a positive duration flag.
type lifetime = when.Span

// wholeSeconds rounds up, since zero means that the flag was not given.
func wholeSeconds(l lifetime) int64 { return int64(math.Ceil(time.Duration(l).Seconds())) }

// await shows a request and waits for its signature. It returns no error only
// for a signed request, and leaves reporting that to the command.
func (a *app) await(ctx context.Context, c *client.Client, request api.Request, flags askFlags) (api.Request, error) {
	if request.State == api.Signed {
		return request, nil
	}
	waiting, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	if request.Shown != nil && !a.json {
		a.showRequest(*request.Shown)
	}
	a.showPending(request, flags.qr)
	if flags.noWait {
		if !a.json {
			a.say("Not waiting. The request stays open until %s.", clockTime(request.Deadline))
		}
		return request, exitCode(exitAsk)
	}
	shown, stopCountdown := request, a.countdown(request.Deadline)
	answered, err := c.Wait(waiting, request, func(now api.Request) {
		stopCountdown()
		a.showProgress(shown, now, flags.qr)
		shown, stopCountdown = now, a.countdown(now.Deadline)
	})
	stopCountdown()
	if err != nil && waiting.Err() != nil {
		stop()
		return answered, withdraw(c, request)
	}
	return answered, err
}

func (a *app) showPending(request api.Request, forceQR bool) {
	if !a.json || forceQR {
		a.showLink(a.stderr, request.URL, forceQR)
	}
	a.emit(pendingLine(request))
}

func pendingLine(request api.Request) object {
	return object{"status": api.Pending, "id": request.ID, "url": request.URL, "deadline": request.Deadline}
}

func (a *app) showProgress(before, now api.Request, forceQR bool) {
	switch {
	case now.Fingerprint != before.Fingerprint:
		a.say("A passkey was created. The page must show the same fingerprint: %s", paint(bold, now.Fingerprint))
	case len(now.SignedBy) > len(before.SignedBy):
		a.say("Signed by %s: %d of %d.", strings.Join(now.SignedBy, ", "), len(now.SignedBy), now.Need)
	case now.Fingerprint != "":
		a.say("Now approve it with a passkey that is already paired.")
		if now.URL == before.URL && !a.json {
			a.showLink(a.stderr, now.URL, forceQR)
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
func (a *app) countdown(deadline time.Time) (stop func()) {
	if a.json {
		return func() {}
	}
	if !isRich(a.stderr) {
		a.say("Waiting for a signature, %s left. Ctrl-C withdraws the request.", timeLeft(deadline))
		return func() {}
	}
	quit, ended := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(ended)
		const clearLine = "\r\x1b[K"
		for {
			fmt.Fprintf(a.stderr, "%sWaiting for a signature, %s left. Ctrl-C withdraws the request.", clearLine, timeLeft(deadline))
			select {
			case <-quit:
				fmt.Fprint(a.stderr, clearLine)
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

func timeLeft(deadline time.Time) string {
	left := int(max(time.Until(deadline), 0).Round(time.Second) / time.Second)
	if left >= 3600 {
		return fmt.Sprintf("%d:%02d:%02d", left/3600, left/60%60, left%60)
	}
	return fmt.Sprintf("%d:%02d", left/60, left%60)
}

// signedLine is the last JSON line of a command whose request was signed.
func signedLine(request api.Request) object {
	line := object{"status": api.Signed, "id": request.ID, "statement": request.Statement}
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
