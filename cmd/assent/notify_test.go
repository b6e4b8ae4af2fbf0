package main

import (
	"encoding/base64"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"example.com/assent/approve/api"
	"example.com/assent/cmd/assent/internal/harness"
	"example.com/assent/notify/notifytest"
)

// A receiver is a webhook's or a topic's server. It keeps what it accepts.
type receiver struct {
	t   *testing.T
	URL string
	// answer, if set, handles a request instead.
	answer atomic.Pointer[http.HandlerFunc]

	mu       sync.Mutex
	accepted []string
}

func newReceiver(t *testing.T) *receiver {
	r := &receiver{t: t}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body)
		if answer := r.answer.Load(); answer != nil {
			(*answer)(w, request)
			return
		}
		r.mu.Lock()
		defer r.mu.Unlock()
		r.accepted = append(r.accepted, string(body))
	}))
	t.Cleanup(server.Close)
	r.URL = server.URL + "/hush-hush"
	return r
}

func (r *receiver) answerWith(handler http.HandlerFunc) { r.answer.Store(&handler) }

func (r *receiver) all() []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.accepted)
}

// gets waits for a message that matches, and returns it.
func (r *receiver) gets(pattern string) (message string) {
	r.t.Helper()
	matches := regexp.MustCompile(pattern).MatchString
	defer func() {
		if message == "" {
			r.t.Logf("received:\n%s", strings.Join(r.all(), "\n"))
		}
	}()
	harness.Eventually(r.t, "a message matches "+pattern, func() bool { return slices.ContainsFunc(r.all(), matches) })
	all := r.all()
	return all[slices.IndexFunc(all, matches)]
}

// listening adds a channel, and waits until its first message has been delivered.
func listening(t *testing.T, w *harness.World, channelType string) *receiver {
	r := newReceiver(t)
	w.Signed("notify", "add", channelType, r.URL)
	r.gets("Signed by Ada")
	channelIs(t, w, channelType, func(c api.Channel) bool { return c.Waiting == 0 })
	return r
}

func channelIs(t *testing.T, w *harness.World, name string, holds func(api.Channel) bool) {
	t.Helper()
	harness.Eventually(t, "the channel "+name+" is as expected", func() bool {
		var list api.Channels
		return w.Owner.Call("/v1/channels", nil, &list) == nil &&
			slices.ContainsFunc(list.Channels, func(c api.Channel) bool { return c.Name == name && holds(c) })
	})
}

func askToAgree(w *harness.World, file string) string {
	w.Write(file, "Private words.\n")
	return w.Run("agree", file, "--no-wait").Exits(4).Link()
}

func TestNotifyThroughARealNtfyServer(t *testing.T) {
	t.Parallel()
	topic := notifytest.StartNtfy(t) + "/assent-test"
	w := harness.Paired(t)
	w.Signed("notify", "add", "ntfy", topic)
	channelIs(t, w, "ntfy", func(c api.Channel) bool { return !c.Delivered.IsZero() })
	link, _, _ := strings.Cut(askToAgree(w, "AGENTS.md"), "#")
	channelIs(t, w, "ntfy", func(c api.Channel) bool { return c.Waiting == 0 })

	// Asked once: ntfy rations the verifier and this test together.
	response, err := http.Get(topic + "/json?poll=1&since=latest")
	noError(t, err)
	defer response.Body.Close()
	var got struct{ Title, Message, Click string }
	noError(t, json.NewDecoder(response.Body).Decode(&got))
	if got.Title != "To sign: Agree to AGENTS.md" || got.Click != link || !strings.Contains(got.Message, w.Owner.Overview().Head.Root.String()) {
		t.Errorf("got %+v", got)
	}
	if w.Owner.Send(strings.Replace(link, w.Origin+"/r/", "/v1/requests/", 1), "", nil, nil) == nil {
		t.Error("the link works without signing in")
	}
	noError(t, w.Owner.Approve(got.Click))
	w.Run("verify", "AGENTS.md").Yes()
}

func TestNotifyByWebPush(t *testing.T) {
	t.Parallel()
	w := harness.Paired(t)
	var list api.Channels
	var request api.Request
	err := w.Owner.Call("/v1/channels", nil, &list)
	key, _ := base64.RawURLEncoding.DecodeString(list.PushKey)
	service := notifytest.StartPushService(t, key)
	if err == nil {
		err = w.Owner.Call("/v1/channels", api.Destination{Type: "push", URL: service.Endpoint, Secret: service.Auth, Key: service.P256dh}, &request)
	}
	if err != nil || w.Owner.Approve(request.ID) != nil {
		t.Fatalf("subscribing: %v", err)
	}
	channelIs(t, w, "Phone", func(c api.Channel) bool { return !c.Delivered.IsZero() })
	<-service.Received

	w.Kill()
	w.Serve() // the subscription is for a key that outlasts a restart
	askToAgree(w, "AGENTS.md")
	harness.Eventually(t, "the request is pushed", func() bool {
		return len(service.Received) > 0 && strings.Contains(string(<-service.Received), "Agree to AGENTS.md")
	})
}

func TestChannelsTakeASignatureAndKeepTheirSecrets(t *testing.T) {
	t.Parallel()
	w, r := harness.Paired(t), newReceiver(t)
	w.Run("notify", "add", "ntfy", "ntfy.example/topic").Exits(2).Says("full URL")
	w.Run("notify", "add", "push").Exits(2).Says("Open the page")
	w.Run("notify", "test").Exits(2).Says("no channel")

	link := w.Run("notify", "add", "webhook", r.URL, "--name", "ops", "--no-wait").Exits(4).Says("whsec_").Link()
	w.Run("notify", "list").Yes().Says("No channel")
	if text := w.Owner.Text(link); !strings.Contains(text, "Where: "+r.URL) {
		t.Errorf("the owner does not read where it leads:\n%s", text)
	}
	noError(t, w.Owner.Approve(link))
	w.Run("notify", "test", "ops").Yes().Says("delivered")
	r.gets(`"type":"test"`)
	w.Run("notify", "add", "ntfy", r.URL, "--name", "ops").Exits(2).Says("already a channel")

	id := w.Run("log", "--json").Yes().JSON()["id"].(string)
	for _, args := range [][]string{{"notify", "list", "--json"}, {"status", "--json"}, {"log", "--json"}, {"audit", "export"}, {"receipt", "show", id}} {
		if result := w.Run(args...); strings.Contains(result.String(), "hush") || strings.Contains(result.String(), "whsec_") {
			t.Errorf("a machine reads the channel's secrets:\n%s", result)
		}
	}

	// Nothing that a machine can do alone ends it.
	w.Run("revoke", id)
	w.Run("stop", "--all")
	link = w.Run("notify", "remove", "ops", "--no-wait").Exits(4).Link()
	r.gets("To sign: Stop notifications")
	noError(t, w.Owner.Approve(link))
	r.gets("Done: Stop notifications")
	w.Run("notify", "list").Yes().Says("No channel")
	w.Run("notify", "remove", "ops").Exits(2)
}

func TestMessagesOutliveACrashAndAHangDelaysNothing(t *testing.T) {
	t.Parallel()
	w := harness.Paired(t)
	slow, quick := listening(t, w, "ntfy"), listening(t, w, "webhook")
	channelIs(t, w, "ntfy", func(c api.Channel) bool { return c.Waiting == 0 })
	hanging := make(chan struct{}, 10)
	slow.answerWith(func(_ http.ResponseWriter, r *http.Request) {
		hanging <- struct{}{}
		<-r.Context().Done()
	})
	askToAgree(w, "a.md")
	<-hanging
	w.Write("b.md", "b")
	w.Signed("agree", "b.md")
	w.Run("verify", "b.md").Yes()
	askToAgree(w, "c.md")
	quick.gets("Agree to c.md")

	w.Kill()
	slow.answer.Store(nil)
	w.Serve()
	slow.gets("(?s)a.md.*b.md.*c.md") // all in one message
}

func TestFailedDeliveryShowsAndIsRetriedWhenTheReceiverSays(t *testing.T) {
	t.Parallel()
	w := harness.Paired(t)
	r := listening(t, w, "webhook")
	refuse := func(seconds string) {
		r.answerWith(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Retry-After", seconds)
			w.WriteHeader(http.StatusTooManyRequests)
		})
	}
	refuse("1")
	askToAgree(w, "a.md")
	channelIs(t, w, "webhook", func(c api.Channel) bool { return c.State == "failing" })
	r.answer.Store(nil)
	r.gets("a.md")

	refuse("7200")
	askToAgree(w, "b.md")
	patient := func(c api.Channel) bool { return c.Waiting == 1 && time.Until(c.Retry) > time.Hour }
	channelIs(t, w, "webhook", patient)
	w.Stop()
	w.Serve()
	channelIs(t, w, "webhook", patient)
	w.Run("status").Yes().Says("webhook (webhook): failing since", "429 Too Many Requests", "1 waiting")
	w.Run("notify", "test").Exits(1).Says("429")

	r.answer.Store(nil)
	w.Run("notify", "test").Yes()
	r.gets("b.md")
}

func TestTooLargeIsShortenedAndGoneIsDropped(t *testing.T) {
	t.Parallel()
	w := harness.Paired(t)
	r := listening(t, w, "webhook")
	r.answerWith(func(w http.ResponseWriter, _ *http.Request) {
		r.answer.Store(nil)
		w.WriteHeader(http.StatusRequestEntityTooLarge)
	})
	link, _, _ := strings.Cut(askToAgree(w, "a.md"), "#")
	r.gets("Assent has news for you.*" + link)

	other := listening(t, w, "ntfy")
	r.answerWith(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusGone) })
	askToAgree(w, "b.md")
	other.gets("has ended")
	r.answerWith(func(http.ResponseWriter, *http.Request) { t.Error("a channel that is gone was tried") })
	askToAgree(w, "c.md")
	other.gets("asks|c.md")
	channelIs(t, w, "webhook", func(c api.Channel) bool { return c.State == "gone" && c.Waiting == 0 })
	w.Run("status").Yes().Says("gone since")
}
