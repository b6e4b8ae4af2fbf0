package main

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/serviceworker"
	"github.com/chromedp/chromedp"

	"example.com/assent/cmd/assent/internal/browsertest"
	"example.com/assent/cmd/assent/internal/harness"
	"example.com/assent/notify/notifytest"
)

// standInPushManager replaces the one step that needs the browser maker's push service.
const standInPushManager = `PushManager.prototype.subscribe = async (options) => {
  window.askedKey = new Uint8Array(options.applicationServerKey).toBase64();
  const given = await new Promise((resolve) => (window.giveSubscription = resolve));
  const subscription = { endpoint: given.endpoint, options, getKey: (name) => Uint8Array.fromBase64(given[name], { alphabet: "base64url" }).buffer };
  PushManager.prototype.getSubscription = async () => subscription;
  return subscription;
}`

func TestPageSubscribesAndItsWorkerShowsAPush(t *testing.T) {
	t.Parallel()
	w, phone := pairedInBrowser(t)
	_, err := chromedp.CallBrowser(phone.Context(), browser.SetPermission, browser.SetPermissionParams{
		Permission: &browser.PermissionDescriptor{Name: "notifications"}, Setting: "granted", Origin: w.Origin,
	})
	noError(t, err)
	phone.BeforeEachPage(standInPushManager)
	phone.SignIn(w.Origin)
	phone.Open(w.Origin + "/#notifications")
	phone.Click("Turn on")
	phone.WaitUntil("window.giveSubscription")
	key, err := base64.StdEncoding.DecodeString(browsertest.Eval[string](phone, "askedKey"))
	noError(t, err)
	service := notifytest.StartPushService(t, key)
	phone.WaitUntil(fmt.Sprintf("!giveSubscription({endpoint: %q, auth: %q, p256dh: %q})", service.Endpoint, service.Auth, service.P256dh))
	phone.Click("Approve")
	phone.WaitUntil(`document.querySelector(".seal.good")`)
	harness.Eventually(t, "the first push arrives", func() bool { return len(service.Received) > 0 })
	<-service.Received
	browsertest.Eval[bool](phone, `history.pushState({}, "", "/#notifications"), dispatchEvent(new PopStateEvent("popstate"))`)
	phone.WaitFor("Push is on", "push, through 127.0.0.1")
	phone.Screenshot("notifications")

	link, _, _ := strings.Cut(askToAgree(w, "AGENTS.md"), "#")
	harness.Eventually(t, "the request is pushed", func() bool { return len(service.Received) > 0 })
	deliverPush(t, phone, w.Origin, string(<-service.Received))
	const shown = `navigator.serviceWorker.ready.then((worker) => worker.getNotifications()).then((all) => all.map((n) => n.title + " " + n.data.path).join())`
	harness.Eventually(t, "the notification shows", func() bool {
		return browsertest.Eval[string](phone, shown) == "To sign: Agree to AGENTS.md "+strings.TrimPrefix(link, w.Origin)
	})

	// As on iOS, the worker hears of the tap, and the start page opens all the same.
	tapNotification(t, phone)
	phone.Open(w.Origin + "/")
	phone.WaitUntil(`location.href === "` + link + `"`)
	phone.WaitFor("Approve")
}

// tapNotification is no real tap, so the browser lets the worker open nothing.
func tapNotification(t *testing.T, phone *browsertest.Device) {
	targets, err := chromedp.Targets(phone.Context())
	noError(t, err)
	for _, target := range targets {
		if target.Type == "service_worker" && strings.HasSuffix(target.URL, "/sw.js") {
			worker, cancel := chromedp.NewContext(phone.Context(), chromedp.WithTargetID(target.TargetID))
			t.Cleanup(cancel)
			const tap = `registration.getNotifications().then(([notification]) => dispatchEvent(new NotificationEvent("notificationclick", {notification})))`
			_, err := chromedp.Run(worker, chromedp.Evaluate[bool](tap, chromedp.EvalAwaitPromise))
			noError(t, err)
			return
		}
	}
	t.Fatal("no service worker is running")
}

// deliverPush hands the service worker a decrypted push, as the browser would.
func deliverPush(t *testing.T, phone *browsertest.Device, origin, data string) {
	ctx := phone.Context()
	updates := chromedp.Events(ctx, serviceworker.WorkerRegistrationUpdated)
	_, err := chromedp.Call(ctx, serviceworker.Enable, cdp.Empty{})
	noError(t, err)
	for update, err := range updates {
		noError(t, err)
		for _, registration := range update.Registrations {
			if strings.HasPrefix(registration.ScopeURL, origin) {
				_, err = chromedp.Call(ctx, serviceworker.DeliverPushMessage, serviceworker.DeliverPushMessageParams{Origin: origin, RegistrationID: registration.RegistrationID, Data: data})
				noError(t, err)
				return
			}
		}
	}
}

func TestPageAddsATopicAndShowsThatItFails(t *testing.T) {
	t.Parallel()
	w, phone := pairedInBrowser(t)
	r := newReceiver(t)
	r.answerWith(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusForbidden) })
	phone.SignIn(w.Origin)
	phone.Open(w.Origin + "/#notifications")
	phone.Fill("Topic address", r.URL)
	phone.Click("Add topic")
	phone.Click("Approve")
	harness.Eventually(t, "delivery fails", func() bool { return strings.Contains(w.Run("notify", "list").Stdout, "failing") })
	phone.Open(w.Origin)
	phone.WaitFor("not getting through", "403 Forbidden")

	r.answer.Store(nil)
	phone.Open(w.Origin + "/#notifications")
	phone.Click("Test")
	r.gets("tested this channel")
	phone.WaitFor("Delivered")
	phone.Click("Remove")
	phone.WaitFor("No working channel is left")
	phone.Click("Approve")
	harness.Eventually(t, "the channel is removed", func() bool { return strings.Contains(w.Run("notify", "list").Stdout, "No channel") })
}

func TestPageShowsTheLogLiveAndFiltersIt(t *testing.T) {
	t.Parallel()
	w, phone := pairedInBrowser(t)
	w.Write("assent.yaml", auditedTeam)
	agreeInBrowser(w, phone, "assent.yaml")
	builderRuns(w, "go test ./first").Yes()
	phone.SignIn(w.Origin)
	phone.Open(w.Origin + "/#log")
	phone.WaitFor("go test ./first", "(name not verified)", "Signed with a passkey", "agreement ")
	builderRuns(w, "rm '<b>x</b>'").Refused("denied")
	phone.WaitFor("refused: denied", "rm '<b>x</b>'")
	phone.Screenshot("log")

	phone.Click("Filter")
	phone.Fill("Seat", "builder")
	phone.Screenshot("log-filter")
	phone.Click("Show")
	phone.WaitGone("Signed with a passkey")
	builderRuns(w, "go test ./second").Yes()
	phone.WaitFor("go test ./second", "go test ./first")
}
