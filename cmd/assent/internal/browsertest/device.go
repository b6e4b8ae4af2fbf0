// Package browsertest drives the phone page in real Chromium, the way a person would:
// by what is written on it. Every method fails the test if it cannot do its job.
package browsertest

import (
	"context"
	"crypto/sha256"
	"crypto/x509"
	"encoding/base64"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/webauthn"
	"github.com/chromedp/chromedp"
)

// patience is long because it is only ever spent by a failing test or on a crowded machine.
const patience = 90 * time.Second

// Device is one phone: a browser with its own storage, a 360 by 740 screen, and a
// virtual authenticator whose owner says yes to every prompt.
type Device struct {
	t             testing.TB
	ctx           context.Context
	authenticator webauthn.AuthenticatorID
}

// NewDevice starts a browser that can reach only this machine: localhost, and any name
// under .test. It trusts the given certificates. The test fails if the page throws an
// exception or breaks its content policy.
func NewDevice(t testing.TB, trusted ...*x509.Certificate) *Device {
	t.Helper()
	allocator, stopAllocator := chromedp.NewExecAllocator(context.Background(), flags(Require(t), trusted)...)
	t.Cleanup(stopAllocator)
	ctx, stopBrowser := chromedp.NewContext(allocator)
	t.Cleanup(stopBrowser)
	if err := chromedp.Do(ctx); err != nil {
		t.Fatalf("starting Chromium: %v", err)
	}
	d := &Device{t: t, ctx: ctx}
	d.watchConsole()
	d.do(chromedp.EmulateViewport(360, 740, chromedp.EmulateScale(2), chromedp.EmulateMobile))
	d.SetDark(false)
	call(d, webauthn.Enable, webauthn.EnableParams{})
	d.authenticator = call(d, webauthn.AddVirtualAuthenticator, webauthn.AddVirtualAuthenticatorParams{
		Options: &webauthn.VirtualAuthenticatorOptions{
			Protocol: "ctap2", Ctap2version: "ctap2_1", Transport: "internal",
			HasResidentKey: true, HasUserVerification: true, IsUserVerified: true, AutomaticPresenceSimulation: true,
		},
	}).AuthenticatorID
	return d
}

// Require returns Chromium's path. Without Chromium it skips the test, or fails it when CI=true.
func Require(t testing.TB) string {
	t.Helper()
	if testing.Short() {
		t.Skip("-short leaves out the tests that drive a browser")
	}
	for _, name := range []string{
		"chromium", "chromium-browser", "google-chrome",
		"/Applications/Chromium.app/Contents/MacOS/Chromium",
		"/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
	} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	if os.Getenv("CI") == "true" {
		t.Fatal("Chromium is not on PATH, and with CI=true the browser tests must run")
	}
	t.Skip("skipping a browser test: install Chromium (Debian: apt install chromium) to run it")
	return ""
}

func flags(chromium string, trusted []*x509.Certificate) []chromedp.ExecAllocatorOption {
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(chromium),
		chromedp.DisableGPU,
		chromedp.WSURLReadTimeout(patience),
		chromedp.Flag("disable-quic", true),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-proxy-server", true),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.Flag("host-resolver-rules", "MAP *.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1"),
	)
	// Chromium refuses passkeys after a bypassed warning, but not for a key that it was told to trust.
	var keys []string
	for _, certificate := range trusted {
		digest := sha256.Sum256(certificate.RawSubjectPublicKeyInfo)
		keys = append(keys, base64.StdEncoding.EncodeToString(digest[:]))
	}
	if len(keys) > 0 {
		options = append(options, chromedp.Flag("ignore-certificate-errors-spki-list", strings.Join(keys, ",")))
	}
	return options
}

func (d *Device) watchConsole() {
	ctx, stop := context.WithCancel(d.ctx)
	messages := chromedp.Console(ctx)
	var watching sync.WaitGroup
	watching.Go(func() {
		for message, err := range messages {
			if err != nil {
				return
			}
			if text := fmt.Sprint(message); isFault(text) {
				d.t.Errorf("in the page: %s", text)
			}
		}
	})
	d.t.Cleanup(func() {
		stop()
		watching.Wait()
	})
}

func isFault(message string) bool {
	return strings.Contains(message, "Uncaught") || strings.Contains(message, "Content Security Policy") ||
		strings.Contains(message, "Trusted")
}

// SetDark switches between the dark and the light colour scheme.
func (d *Device) SetDark(dark bool) {
	d.t.Helper()
	scheme := "light"
	if dark {
		scheme = "dark"
	}
	call(d, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{
		{Name: "prefers-color-scheme", Value: scheme},
		{Name: "prefers-reduced-motion", Value: "reduce"},
	}})
}

// SetUserVerified decides whether the owner passes the passkey prompt from now on.
func (d *Device) SetUserVerified(verified bool) {
	d.t.Helper()
	call(d, webauthn.SetUserVerified, webauthn.SetUserVerifiedParams{AuthenticatorID: d.authenticator, IsUserVerified: verified})
}

// BeforeEachPage runs a script ahead of the page's own, in every page opened from now on.
func (d *Device) BeforeEachPage(script string) {
	d.t.Helper()
	call(d, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: script})
}

// Context is the device's chromedp context, for what this package does not cover.
func (d *Device) Context() context.Context { return d.ctx }

func call[P, R any](d *Device, command cdp.Command[P, R], params P) R {
	d.t.Helper()
	return run(d, func(ctx context.Context, target *chromedp.Target) (R, error) {
		return cdp.Call(ctx, target, command, params)
	})
}

func run[T any](d *Device, action chromedp.Action[T]) T {
	d.t.Helper()
	ctx, cancel := context.WithTimeout(d.ctx, patience)
	defer cancel()
	result, err := chromedp.Run(ctx, action)
	if err != nil {
		d.t.Fatalf("driving Chromium: %v", err)
	}
	return result
}

func (d *Device) do(steps ...chromedp.Action[chromedp.Void]) {
	d.t.Helper()
	run(d, chromedp.Steps(steps...))
}
