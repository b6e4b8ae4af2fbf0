package main

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"strings"
	"testing"

	"example.com/assent/cmd/assent/internal/browsertest"
	"example.com/assent/cmd/assent/internal/harness"
)

// expectScreen waits for a screen on which nothing can be approved.
func expectScreen(phone *browsertest.Device, heading string) {
	phone.WaitUntil(fmt.Sprintf(`document.querySelector("h1")?.textContent === %q`, heading))
	phone.WaitUntil(`![...document.querySelectorAll("button")].some((button) => button.textContent === "Approve")`)
	phone.Screenshot(strings.ToLower(strings.ReplaceAll(heading, " ", "-")))
}

func askAbout(w *harness.World, file string, flags ...string) (*harness.Process, string) {
	w.Write(file, pageRules)
	agree := w.Start(append([]string{"agree", file}, flags...)...)
	agree.Await("Waiting for a signature")
	return agree, agree.Link()
}

func TestPageSaysHowARequestEnded(t *testing.T) {
	t.Parallel()
	w, phone := pairedInBrowser(t)

	agree, link := askAbout(w, "expired.md", "--timeout", "1s")
	agree.Wait().Refused("expired")
	phone.Open(link)
	expectScreen(phone, "Expired")

	agree, link = askAbout(w, "signed.md")
	phone.Approve(strings.Replace(link, "#", "%23", 1))
	expectScreen(phone, "Signed")
	agree.Wait().Yes()
	phone.Open(link)
	expectScreen(phone, "Already answered")

	agree, link = askAbout(w, "declined.md")
	phone.Open(link)
	phone.Click("Decline")
	expectScreen(phone, "Declined")
	agree.Wait().Refused("declined")
	phone.Open(link)
	expectScreen(phone, "Already answered")
	phone.WaitFor("It was declined")

	// These two end while the page is open.
	agree, link = askAbout(w, "cancelled.md")
	phone.Open(link)
	phone.WaitFor("Approve")
	agree.Signal(os.Interrupt)
	expectScreen(phone, "Cancelled")

	agree, link = askAbout(w, "stale.md")
	phone.Open(link)
	phone.WaitFor("Approve")
	w.Run("revoke", "stale.md").Yes()
	expectScreen(phone, "Out of date")
	agree.Wait().Refused("stale")
}

func TestPageSaysWhyItCannotSign(t *testing.T) {
	t.Parallel()
	w, phone := pairedInBrowser(t)
	agree, link := askAbout(w, "AGENTS.md")
	through := func(change func(*http.Response) error) string {
		return strings.Replace(link, w.Origin, pageProxy(t, w, change), 1)
	}

	phone.Open(through(alterAttachments))
	expectScreen(phone, "This request does not check out")
	if text := phone.Text(); strings.Contains(text, "push to main") {
		t.Errorf("the altered text was shown: %s", text)
	}

	phone.Open(through(func(response *http.Response) error {
		if strings.HasPrefix(response.Request.URL.Path, "/v1/") {
			return io.ErrUnexpectedEOF
		}
		return nil
	}))
	expectScreen(phone, "Offline")

	phone.Open(through(nil))
	expectScreen(phone, "Open this at another address")
	phone.Click(fmt.Sprintf("Open at localhost:%d", w.Port))
	phone.WaitFor("Never push to main.")

	for _, cut := range []int{5, 27} {
		phone.Open(link[:len(link)-cut])
		expectScreen(phone, "This link is cut off")
	}

	withoutSecret, _, _ := strings.Cut(link, "#")
	phone.Open(withoutSecret + "#" + strings.Repeat("A", 22))
	expectScreen(phone, "Sign in to read this request")
	phone.Click("Sign in")
	phone.WaitFor("Never push to main.")

	phone.SetUserVerified(false)
	phone.Click("Approve")
	phone.WaitFor("Nothing was signed.")
	phone.Screenshot("prompt-closed")

	phone.BeforeEachPage("delete window.PublicKeyCredential")
	phone.Open(link)
	expectScreen(phone, "This browser has no passkeys")
	if agree.Ended() {
		t.Errorf("the request should still be open: %s", agree.Wait())
	}
}

// pageProxy serves the verifier at another origin, changing its answers on the way.
func pageProxy(t *testing.T, w *harness.World, change func(*http.Response) error) string {
	proxy := &httputil.ReverseProxy{
		Rewrite: func(r *httputil.ProxyRequest) {
			r.SetURL(&url.URL{Scheme: "http", Host: fmt.Sprintf("127.0.0.1:%d", w.Port)})
			r.Out.Header.Del("Accept-Encoding")
		},
		ModifyResponse: change,
		ErrorLog:       log.New(io.Discard, "", 0),
	}
	server := httptest.NewServer(proxy)
	t.Cleanup(server.Close)
	t.Cleanup(server.CloseClientConnections) // the page may be waiting for a change
	return strings.Replace(server.URL, "127.0.0.1", "localhost", 1)
}

// alterAttachments changes one word of what the owner would read, and leaves the digests as they were.
func alterAttachments(response *http.Response) error {
	if !strings.HasPrefix(response.Request.URL.Path, "/v1/requests/") {
		return nil
	}
	body, err := io.ReadAll(response.Body)
	if err != nil {
		return err
	}
	var view struct {
		Attachments map[string]struct{ Data string }
	}
	if err := json.Unmarshal(body, &view); err != nil {
		return err
	}
	for _, attachment := range view.Attachments {
		data, err := base64.RawURLEncoding.DecodeString(attachment.Data)
		if err != nil {
			return err
		}
		altered := base64.RawURLEncoding.EncodeToString(bytes.ReplaceAll(data, []byte("Never"), []byte("Often")))
		body = bytes.ReplaceAll(body, []byte(attachment.Data), []byte(altered))
	}
	response.Body = io.NopCloser(bytes.NewReader(body))
	return nil
}
