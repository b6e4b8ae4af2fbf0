package main

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"

	"example.com/assent/cmd/assent/internal/browsertest"
	"example.com/assent/cmd/assent/internal/harness"
	"example.com/assent/cmd/assent/internal/relaytest"
	"example.com/assent/notify/notifytest"
)

// apart is a world whose page is on a static host, and whose phone cannot reach the verifier.
type apart struct {
	*harness.World
	t          testing.TB
	relay      *relaytest.Relay
	phone      *browsertest.Device
	host, page string
}

const byPhone, byVerifier = true, false

func pairedApart(t testing.TB, ntfySettings ...string) apart {
	t.Helper()
	a := apart{World: harness.New(t), t: t, relay: relaytest.Start(t, ntfySettings...)}
	a.phone = a.newPhone()
	a.host = relaytest.StaticHost(t, filepath.Join(a.Root, "site"))
	a.page = a.host + "/ada/assent/"
	a.Run("page", "export", filepath.Join(a.Root, "site/ada/assent"), "--relay", a.relay.URL).Yes()
	a.Serve("--page", a.page, "--relay", a.relay.URL)
	pair := a.Start("pair", "--json")
	a.phone.Pair(pair.Link())
	pair.Wait().Yes()
	return a
}

func (a apart) newPhone() *browsertest.Device {
	phone := browsertest.NewDevice(a.t)
	blocked := []*network.BlockPattern{{URLPattern: fmt.Sprintf("*://*:%d/*", a.Port), Block: true}}
	if _, err := chromedp.Call(phone.Context(), network.SetBlockedURLs, network.SetBlockedURLsParams{URLPatterns: blocked}); err != nil {
		a.t.Fatal(err)
	}
	return phone
}

func (a apart) agree(name string) {
	a.Write(name, pageRules)
	agreeInBrowser(a.World, a.phone, name)
}

func (a apart) sent(by bool) int { return len(a.relay.Posts(by)) }

// expectAtMost counts the verifier's messages, once those that a change causes have had their time.
func (a apart) expectAtMost(most int, what string, do func()) {
	a.t.Helper()
	before := a.sent(byVerifier)
	do()
	time.Sleep(2 * time.Second)
	got := a.sent(byVerifier) - before
	if a.t.Logf("%s: %d messages from the verifier", what, got); got > most {
		a.t.Errorf("%s took %d messages, want at most %d", what, got, most)
	}
}

func TestThePageApartSignsAndRevokesWithinTheFreeLimits(t *testing.T) {
	t.Parallel()
	a := pairedApart(t)
	phone := a.phone

	a.expectAtMost(2, "an approval by a scan", func() {
		a.Write("AGENTS.md", pageRules)
		agree := a.Start("agree", "AGENTS.md", "--qr")
		link, before := scanTerminal(t, agree), a.relay.PhoneRequests()
		if len(link)-len(a.page)+len("https://twenty-eight-letters-in-name.github.io/assent/") > 134 {
			t.Errorf("the code of %s does not fit 24 lines", link)
		}
		phone.Open(link)
		phone.WaitFor("Never push to main.")
		if trips := a.relay.PhoneRequests() - before; trips > 3 {
			t.Errorf("%d round trips from the scan to the text", trips)
		}
		phone.Click("Approve")
		agree.Wait().Yes()
	})
	a.Run("verify", "AGENTS.md").Yes()

	// The passkey leads a browser that has lost everything back to its verifier.
	browsertest.Eval[bool](phone, "localStorage.clear(), true")
	phone.Open(a.page)
	phone.WaitFor("Find your verifier")
	phone.Screenshot("apart-find")
	phone.Click("Sign in")
	phone.WaitFor("Your agents, your say")
	phone.Click("Sign in")
	phone.WaitFor("Nothing is waiting", "AGENTS.md")

	a.expectAtMost(4, "an approval from the open start page", func() {
		a.Write("AGENTS.md", pageEdit)
		agree := a.Start("agree", "AGENTS.md")
		phone.WaitFor("1 request waiting")
		phone.Screenshot("apart-start")
		phone.Click("Agree to AGENTS.md")
		phone.Click("Approve")
		agree.Wait().Yes()
		phone.Click("Start page")
		phone.WaitFor("Nothing is waiting")
	})

	// Longer than a long poll, and than the verifier's second look.
	before := a.sent(byPhone) + a.sent(byVerifier)
	time.Sleep(35 * time.Second)
	if idle := a.sent(byPhone) + a.sent(byVerifier) - before; idle > 0 {
		t.Errorf("%d messages while nothing happened", idle)
	}

	phone.Click("Revoke")
	phone.WaitFor("Revoked")
	a.Run("verify", "AGENTS.md").Refused("revoked")

	for i, last := range []string{"the first end", "the second end"} {
		a.Write("big.md", noise(byte(i), 1<<20-100)+last+"\n")
		a.expectAtMost(4, "an approval of 1 MiB", func() {
			agree := a.Start("agree", "big.md")
			phone.Open(agree.Link())
			phone.WaitFor(last)
			phone.Click("Approve")
			agree.Wait().Yes()
		})
	}

	phone.Open(a.page)
	phone.Click("Stop everything")
	phone.WaitFor("Resume")
	a.Run("verify", "big.md").Refused("stopped")
	for _, post := range slices.Concat(a.relay.Posts(byPhone), a.relay.Posts(byVerifier)) {
		if plain, _ := base64.RawURLEncoding.DecodeString(string(post.Body)); bytes.HasPrefix(plain, []byte("\x1f\x8b\x08")) || bytes.Contains(plain, []byte("/v1/")) {
			t.Fatalf("the relay can read %q", plain)
		}
	}
}

func TestARevocationWaitsAtTheRelay(t *testing.T) {
	t.Parallel()
	a := pairedApart(t)
	a.agree("first.md")
	a.agree("second.md")
	a.phone.SignIn(a.page)
	a.phone.WaitFor("second.md")

	// The page is opened only once the verifier is away.
	revoke := func(name string) {
		a.phone.Open(a.page)
		a.phone.ClickBeside("Revoke", name)
		a.phone.WaitFor("Not taken back yet")
		a.phone.Screenshot("apart-waiting")
	}
	a.Stop()
	revoke("first.md")
	a.phone.Open("about:blank")
	a.Serve()
	a.Run("verify", "first.md").Refused("revoked")
	a.phone.Open(a.page)
	a.phone.WaitFor("is now in effect")
	a.phone.Click("Got it")

	// A sleep cuts the connection, and a check is waiting when it ends.
	a.Verifier.Signal(syscall.SIGSTOP)
	a.relay.SetDown(false)
	revoke("second.md")
	a.phone.WaitFor("not delivered")
	verify := a.Start("verify", "second.md")
	time.Sleep(2 * time.Second)
	a.Verifier.Signal(syscall.SIGCONT)
	verify.Wait().Refused("revoked")
	a.phone.WaitFor("is now in effect")

	a.agree("third.md")
	a.relay.SetDown(true)
	a.Stop()
	a.Serve()
	a.Run("verify", "third.md").Yes()
	for _, command := range []string{"status", "doctor"} {
		if said := a.Run(command).Stdout; !strings.Contains(said, "cannot be reached") {
			t.Errorf("%s does not warn of the relay:\n%s", command, said)
		}
	}
}

func TestAHostileRelayOrLinkGainsNothing(t *testing.T) {
	t.Parallel()
	a := pairedApart(t)
	a.relay.Tamper(func(p relaytest.Post) []relaytest.Post {
		altered := p
		altered.Body = bytes.Clone(p.Body)
		altered.Body[len(p.Body)/2] ^= 1
		return []relaytest.Post{altered, p, p}
	})
	a.expectAtMost(2, "an approval through a relay that alters and repeats", func() { a.agree("AGENTS.md") })
	a.relay.Tamper(nil)

	// Every call comes again, last first, to a verifier that has been restarted.
	a.Run("revoke", "AGENTS.md").Yes()
	a.Stop()
	a.expectAtMost(0, "repeating every call", func() {
		a.Serve()
		again := a.relay.Posts(byPhone)
		slices.Reverse(again)
		a.relay.Deliver(again...)
	})
	a.Run("verify", "AGENTS.md").Refused("revoked")

	// Another verifier names the same page, and asks for this phone's passkey.
	a.phone.SignIn(a.page)
	other := harness.New(t)
	other.Serve("--page", a.page, "--relay", a.relay.URL)
	link := other.Start("pair", "--json").Link()
	a.phone.Open(link[:strings.LastIndex(link, "#")+44])
	a.phone.WaitFor("Your agents, your say")
	before := a.sent(byPhone)
	a.phone.Click("Sign in")
	a.phone.WaitFor("does not belong to the verifier")
	a.phone.Screenshot("apart-other")
	if a.sent(byPhone) != before {
		t.Error("the page sent something to the other verifier")
	}

	// The page sends a stop that was dropped again.
	a.agree("other.md")
	a.phone.Open(a.page)
	a.phone.WaitFor("other.md")
	a.relay.Tamper(func(relaytest.Post) []relaytest.Post { return nil })
	a.phone.Click("Stop everything")
	a.phone.WaitFor("Not taken back yet")
	a.Run("verify", "other.md").Yes()
	a.relay.Tamper(nil)
	a.phone.WaitFor("is now in effect")
	a.Run("verify", "other.md").Refused("stopped")

	noError(t, os.WriteFile(filepath.Join(a.Root, "site/frame.html"), []byte(`<iframe src="/ada/assent/"></iframe>`), 0o644))
	a.phone.Open(a.host + "/frame.html")
	a.phone.WaitUntil(`frames[0].document.body.textContent.includes("does not work in a frame")`)
}

func TestARelayWithoutAttachmentsCarriesAllButLargeRequests(t *testing.T) {
	t.Parallel()
	a := pairedApart(t, "NTFY_ATTACHMENT_CACHE_DIR=")
	a.Write("small.md", noise(1, 10<<10))
	agreeInBrowser(a.World, a.phone, "small.md")
	a.Write("large.md", noise(2, 100<<10))
	a.phone.Open(a.Start("agree", "large.md").Link())
	a.phone.WaitFor("attachment-cache-dir")
}

// noise is text that hardly compresses.
func noise(seed byte, size int) string {
	random, line := rand.NewChaCha8([32]byte{seed}), make([]byte, 57)
	var text strings.Builder
	for text.Len() < size {
		_, _ = random.Read(line)
		text.WriteString(base64.StdEncoding.EncodeToString(line) + "\n")
	}
	return text.String()
}

func TestTheEndOfTheAllowanceIsForOwners(t *testing.T) {
	t.Parallel()
	a := pairedApart(t, "NTFY_VISITOR_MESSAGE_DAILY_LIMIT=20")
	a.agree("AGENTS.md")
	// Others on the verifier's network use up most of the day.
	a.relay.Spend(16 - a.sent(byVerifier))
	a.Stop()
	a.Serve()
	harness.Eventually(t, "status tells of the limit", func() bool { return strings.Contains(a.Run("status").Stdout, "kept for owners") })

	a.Write("other.md", pageRules)
	agree := a.Start("agree", "other.md")
	a.phone.Open(agree.Link())
	agree.Await("kept for owners")
	a.phone.WaitFor("keeps the rest of the relay's allowance")
	a.phone.Screenshot("apart-limit")
	a.phone.SignIn(a.page)
	a.phone.Click("Revoke")
	harness.Eventually(t, "the revocation is in force", func() bool { return a.Run("verify", "AGENTS.md").Code == 3 })
}

func TestThePageApartPushesAndRecovers(t *testing.T) {
	t.Parallel()
	a := pairedApart(t)
	phone := a.phone
	_, err := chromedp.CallBrowser(phone.Context(), browser.SetPermission, browser.SetPermissionParams{
		Permission: &browser.PermissionDescriptor{Name: "notifications"}, Setting: "granted", Origin: a.host,
	})
	noError(t, err)
	phone.BeforeEachPage(standInPushManager)
	phone.SignIn(a.page)
	phone.Open(a.page + "#notifications")
	phone.Click("Turn on")
	phone.WaitUntil("window.giveSubscription")
	key, err := base64.StdEncoding.DecodeString(browsertest.Eval[string](phone, "askedKey"))
	noError(t, err)
	service := notifytest.StartPushService(t, key)
	phone.WaitUntil(fmt.Sprintf("!giveSubscription({endpoint: %q, auth: %q, p256dh: %q})", service.Endpoint, service.Auth, service.P256dh))
	phone.Click("Approve")
	harness.Eventually(t, "the first push arrives", func() bool { return len(service.Received) > 0 })
	<-service.Received

	a.Write("AGENTS.md", pageRules)
	link := a.Start("agree", "AGENTS.md").Link()
	harness.Eventually(t, "the request is pushed", func() bool { return len(service.Received) > 0 })
	deliverPush(t, phone, a.host, string(<-service.Received))
	const leadsTo = `navigator.serviceWorker.ready.then((worker) => worker.getNotifications()).then((all) => location.origin + all[0]?.data.path)`
	withoutSecret := link[:strings.LastIndex(link, ".")]
	harness.Eventually(t, "the notification leads to the request", func() bool { return browsertest.Eval[string](phone, leadsTo) == withoutSecret })
	phone.Approve(withoutSecret)

	phone.Open(a.page + "#log")
	phone.WaitFor("Agree to AGENTS.md")
	a.Run("revoke", "AGENTS.md").Yes()
	phone.WaitFor("Revoke AGENTS.md")

	phone.Open(a.page + "#paper")
	phone.Click("Make a paper key")
	phone.WaitFor("Write this on paper")
	paper := browsertest.Eval[string](phone, `[...document.querySelectorAll(".paper li")].map((group) => group.textContent).join(" ")`)
	phone.Click("I have written it down")
	phone.Fill("Type it from your paper", paper)
	phone.Click("Continue")
	phone.Click("Approve")
	phone.WaitUntil(`document.querySelector(".seal.good")`)

	start := link[:strings.LastIndex(link, "#")+44]
	if status := a.Run("status").Stdout; !strings.Contains(status, start) {
		t.Errorf("status does not show %s:\n%s", start, status)
	}
	fresh := a.newPhone()
	fresh.Open(start)
	fresh.Click("Lost your passkey?")
	fresh.Fill("Paper key", paper)
	for _, label := range []string{"Continue", "Start recovery", "Create passkey", "Sign and pair", "Sign with paper"} {
		fresh.Click(label)
	}
	fresh.WaitFor("Recovery started")
}

func TestInitChecksThePageApartBeforeItPairs(t *testing.T) {
	t.Parallel()
	w, relay := harness.New(t), relaytest.Start(t)
	t.Cleanup(func() { w.Run("service", "stop") })
	site := filepath.Join(w.Root, "site")
	page := relaytest.StaticHost(t, site) + "/"
	setUp := []string{"init", "--no-wait", "--json", "--listen", fmt.Sprintf("127.0.0.1:%d", w.Port), "--page", page, "--relay", relay.URL}

	w.Write("own/index.html", "mine")
	if result := w.Run("page", "export", "own"); result.Code != 2 {
		t.Errorf("an export over someone's site: %s", result)
	}
	w.Run("page", "export", site, "--relay", "http://127.0.0.1:1").Yes()
	w.Run(setUp...).Refused("unreachable")
	w.Run("page", "export", site, "--relay", relay.URL).Yes()
	if result := w.Run(setUp...); result.Code != 4 || !strings.Contains(result.Stdout, page+"#") {
		t.Errorf("want a link to %s: %s", page, result)
	}
	w.Run("service", "restart").Yes()
	if result := w.Run("pair", "--no-wait", "--json"); !strings.Contains(result.Stdout, page+"#") {
		t.Errorf("the page was not remembered: %s", result)
	}
}

func BenchmarkScanToReadableThroughARelay(b *testing.B) {
	a := pairedApart(b, "NTFY_VISITOR_MESSAGE_DAILY_LIMIT=100000", "NTFY_VISITOR_REQUEST_LIMIT_BURST=100000")
	a.Write("AGENTS.md", pageRules)
	link, requests, messages := a.Start("agree", "AGENTS.md").Link(), a.relay.PhoneRequests(), a.sent(byVerifier)
	for b.Loop() {
		a.phone.Open(link)
		a.phone.WaitFor("Never push to main.")
	}
	b.ReportMetric(float64(a.relay.PhoneRequests()-requests)/float64(b.N), "relay-requests/op")
	b.ReportMetric(float64(a.sent(byVerifier)-messages)/float64(b.N), "verifier-messages/op")
}
