package notify

import (
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"encoding/base64"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"example.com/assent/notify/notifytest"
)

func request() Message {
	return Message{
		ID: "m1", Event: "request.opened", Time: time.Unix(1700000000, 0), Urgent: true,
		Title: "Café needs a signature", Body: "Seat builder asks.", Link: "https://assent.example/r/abc", Head: "1:7:ab12",
	}
}

var zeroSecret = "whsec_" + base64.StdEncoding.EncodeToString(make([]byte, 24))

func subscribe(t *testing.T) (*Sender, *notifytest.PushService, Channel) {
	t.Helper()
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		t.Fatal(err)
	}
	public, _ := key.PublicKey.Bytes()
	service := notifytest.StartPushService(t, public)
	return &Sender{PushKey: key, Contact: "mailto:owner@example.com"}, service,
		Channel{Type: WebPush, URL: service.Endpoint, Secret: service.Auth, Key: service.P256dh}
}

func serve(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func failureOf(t *testing.T, err error) *Failure {
	t.Helper()
	failure, ok := errors.AsType[*Failure](err)
	if !ok {
		t.Fatalf("got %v, want a failure", err)
	}
	return failure
}

func TestPushIsDecryptedAsABrowserWould(t *testing.T) {
	sender, service, channel := subscribe(t)
	for _, length := range []int{0, 250, 251, 252, 253, 254, 255, 256, maxBody} {
		sent := request()
		sent.Body = strings.Repeat("x", length)
		if err := sender.Send(t.Context(), channel, sent); err != nil {
			t.Fatal(err)
		}
		var got payload
		if err := json.Unmarshal(<-service.Received, &got); err != nil || got != sent.payload() {
			t.Errorf("got %+v, %v; want %+v", got, err, sent.payload())
		}
	}
}

func TestPushThatCannotFitIsTooLarge(t *testing.T) {
	sender, _, channel := subscribe(t)
	sent := request()
	sent.Body = strings.Repeat("<", maxBody) // six bytes each in JSON
	if got := failureOf(t, sender.Send(t.Context(), channel, sent)); got.Outcome != TooLarge {
		t.Errorf("got %+v", got)
	}
}

func TestPushTokenIsKeptForHoursAndRenewedBeforeItEnds(t *testing.T) {
	sender, _, _ := subscribe(t)
	start := time.Now()
	token := func(origin string, after time.Duration) string {
		header, err := sender.authorization(origin, start.Add(after))
		if err != nil {
			t.Fatal(err)
		}
		return header
	}
	first := token("https://a.example", 0)
	if token("https://a.example", 2*time.Hour) != first {
		t.Error("renewed within two hours")
	}
	if token("https://b.example", 0) == first {
		t.Error("shared between push services")
	}
	if token("https://a.example", tokenLife-time.Hour) == first {
		t.Error("kept into its last hour")
	}
}

func TestOutcomes(t *testing.T) {
	sender, _, push := subscribe(t)
	hook, topic := Channel{Type: Webhook, Secret: zeroSecret}, Channel{Type: Ntfy}
	for _, c := range []struct {
		channel Channel
		status  int
		header  string
		want    Outcome
		wait    time.Duration
	}{
		{push, 404, "", Gone, 0},
		{push, 410, "", Gone, 0},
		{push, 413, "", TooLarge, 0},
		{push, 429, "120", Retry, 2 * time.Minute},
		{push, 403, "", Rejected, 0},
		{push, 307, "", Rejected, 0},
		{hook, 404, "", Retry, 0},
		{hook, 410, "", Gone, 0},
		{hook, 302, "", Rejected, 0},
		{hook, 503, "99999999999999999999999", Retry, maxRetryAfter},
		{topic, 429, "soon", Retry, 0},
		{topic, 401, "", Rejected, 0},
	} {
		c.channel.URL = serve(t, func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/elsewhere" {
				t.Error("followed a redirect")
			}
			w.Header().Set("Location", "/elsewhere")
			w.Header().Set("Retry-After", c.header)
			http.Error(w, "no such topic: hush", c.status)
		}) + "/hush"
		got := failureOf(t, sender.Send(t.Context(), c.channel, request()))
		if got.Outcome != c.want || got.RetryAfter != c.wait || strings.Contains(got.Error(), "hush") {
			t.Errorf("%s answering %d: got %#v", c.channel.Type, c.status, got)
		}
	}
}

func TestAHangIsRetried(t *testing.T) {
	sender, _, channel := subscribe(t)
	channel.URL = serve(t, func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		<-r.Context().Done()
	})
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	if got := failureOf(t, sender.Send(ctx, channel, request())); got.Outcome != Retry || got.Error() != "no answer in time" {
		t.Errorf("got %#v", got)
	}
}

func TestABrokenConnectionIsRetriedAndKeepsTheAddressSecret(t *testing.T) {
	address := serve(t, func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	got := failureOf(t, new(Sender).Send(t.Context(), Channel{Type: Ntfy, URL: address + "/hush"}, request()))
	if got.Outcome != Retry || strings.Contains(got.Error(), "hush") {
		t.Errorf("got %#v", got)
	}
}

func TestRetryAfterAsADate(t *testing.T) {
	now := time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	for offset, want := range map[time.Duration]time.Duration{time.Minute: time.Minute, -time.Hour: 0, 99 * time.Hour: maxRetryAfter} {
		if got := retryAfter(now.Add(offset).Format(http.TimeFormat), now); got != want {
			t.Errorf("%v ahead: got %v, want %v", offset, got, want)
		}
	}
}

func TestWebhookSignatureMatchesAKnownValue(t *testing.T) {
	const want = "v1,8bL+ivnTZdGGGoX/WTBgwdF5uZD/UuWUbwDNrANAUDc="
	if got := webhookSignature(make([]byte, 24), "m1", "1700000000", []byte("{}")); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestWebhookSignsWhatItSends(t *testing.T) {
	bodies := make(chan string, 1)
	address := serve(t, func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if r.Header.Get("webhook-signature") != webhookSignature(make([]byte, 24), r.Header.Get("webhook-id"), r.Header.Get("webhook-timestamp"), body) {
			t.Error("the signature does not cover the request")
		}
		bodies <- string(body)
	})
	if err := new(Sender).Send(t.Context(), Channel{Type: Webhook, URL: address, Secret: zeroSecret}, request()); err != nil {
		t.Fatal(err)
	}
	const want = `{"type":"request.opened","timestamp":"2023-11-14T22:13:20Z","data":{"id":"m1","title":"Café needs a signature",` +
		`"body":"Seat builder asks.","link":"https://assent.example/r/abc","head":"1:7:ab12","urgent":true}}`
	if got := <-bodies; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestRealNtfyServerDelivers(t *testing.T) {
	server := notifytest.StartNtfy(t)
	for topic, c := range map[string]struct{ title, body, wantTitle, wantBody string }{
		"plain":   {"Café needs a signature", "Seat builder asks.", "Café needs a signature", "Seat builder asks."},
		"header":  {"a\r\nX-Delay: 1h", "b\u202ec\x1b", "a X-Delay: 1h", "b\ufffdc\ufffd"},
		"encoded": {"=?UTF-8?B?aGk=?=", "b", "=?UTF-8?B?aGk=?=", "b"},
		"long":    {"t", strings.Repeat("é", 5000), "t", strings.Repeat("é", 748) + "…"},
	} {
		sent := request()
		sent.Title, sent.Body = c.title, c.body
		if err := new(Sender).Send(t.Context(), Channel{Type: Ntfy, URL: server + "/" + topic}, sent); err != nil {
			t.Fatal(err)
		}
		response, err := http.Get(server + "/" + topic + "/json?poll=1&since=all")
		if err != nil {
			t.Fatal(err)
		}
		var got struct {
			Title, Message, Click string
			Priority              int
		}
		err = json.NewDecoder(response.Body).Decode(&got)
		response.Body.Close()
		if err != nil || got.Title != c.wantTitle || got.Message != c.wantBody+"\n\nRecord checkpoint: 1:7:ab12" || got.Click != sent.Link || got.Priority != 4 {
			t.Errorf("%s: got %+v, %v", topic, got, err)
		}
	}
}

func TestCheckNamesTheFault(t *testing.T) {
	_, _, push := subscribe(t)
	for want, channel := range map[string]Channel{
		"full URL":       {Type: Ntfy, URL: "ntfy.example/topic"},
		"percent-encode": {Type: Ntfy, URL: "https://ntfy.example/a b"},
		"longer than":    {Type: Ntfy, URL: "https://ntfy.example/" + strings.Repeat("a", maxURL)},
		"ends in its":    {Type: Ntfy, URL: "https://ntfy.example"},
		"one word":       {Type: Ntfy, URL: "https://ntfy.example/t", Secret: "a\nb"},
		"whsec_":         {Type: Webhook, URL: "https://hooks.example", Secret: "whsec_c2hvcnQ="},
		"unknown type":   {Type: "sms", URL: "https://sms.example"},
		"must start":     {Type: WebPush, URL: "http://push.example", Secret: push.Secret, Key: push.Key},
		"auth value":     {Type: WebPush, URL: push.URL, Key: push.Key},
		"p256dh value":   {Type: WebPush, URL: push.URL, Secret: push.Secret, Key: push.Secret},
	} {
		if err := channel.Check(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: got %v, want %q", channel, err, want)
		}
	}
}

func FuzzRetryAfter(f *testing.F) {
	for _, seed := range []string{"", "0", "-5", "120", "18446744073709551616", "Fri, 31 Dec 9999 23:59:59 GMT"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, header string) {
		if wait := retryAfter(header, time.Unix(1700000000, 0)); wait < 0 || wait > maxRetryAfter {
			t.Errorf("got %v", wait)
		}
	})
}

// FuzzNtfyRequest builds requests and sends none.
func FuzzNtfyRequest(f *testing.F) {
	f.Add("https://ntfy.example/t", "tk_a", "a\r\nb: c")
	f.Add("http://u:p@ntfy.example:80/a/b?x=1", "", "\xff"+strings.Repeat("é", 2000))
	f.Fuzz(func(t *testing.T, address, secret, text string) {
		channel := Channel{Type: Ntfy, URL: address, Secret: secret}
		if channel.Check() != nil {
			return
		}
		built, err := ntfyRequest(t.Context(), channel, Message{Title: text, Body: text, Link: text, Head: text}.tidied())
		if err != nil {
			t.Fatal(err)
		}
		for name := range built.Header {
			if strings.ContainsFunc(strings.ReplaceAll(built.Header.Get(name), " ", ""), notVisibleASCII) {
				t.Errorf("header %s is %q", name, built.Header.Get(name))
			}
		}
		if body, _ := io.ReadAll(built.Body); len(body) > 4095 || !utf8.Valid(body) {
			t.Errorf("ntfy would take %q for an attachment", body)
		}
	})
}
