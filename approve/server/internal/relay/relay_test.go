package relay

import (
	"bytes"
	"compress/gzip"
	"context"
	"crypto/ecdh"
	"crypto/hpke"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/ledger"
	"example.com/assent/approve/server/internal/relay/ntfy"
)

// A desk is a relay between a verifier that counts its POSTs and an ntfy server that counts answers.
type desk struct {
	*Relay
	t             *testing.T
	ran, answered atomic.Int64
	recorded      atomic.Bool
	// decoy makes POSTs succeed without recording their statement.
	decoy bool
	order int64
}

func (d *desk) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Method == http.MethodPost {
		d.ran.Add(1)
		d.recorded.Store(!d.decoy)
	}
	if strings.HasPrefix(r.Header.Get("Authorization"), "Link made-up") {
		w.WriteHeader(http.StatusUnauthorized)
	}
	fmt.Fprint(w, `{"state":"signed"}`)
}

func (d *desk) SignedIn(token string) (string, bool) { return token, token == "owner" }
func (d *desk) Recorded(approve.ID) bool             { return d.recorded.Load() }
func (d *desk) Changed() <-chan struct{}             { return nil }

func newDesk(t *testing.T) *desk {
	d := &desk{t: t}
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { d.answered.Add(1) }))
	t.Cleanup(server.Close)
	key, err := hpke.DHKEM(ecdh.X25519()).GenerateKey()
	if err != nil {
		t.Fatal(err)
	}
	now := time.Date(2027, 1, 5, 12, 0, 0, 0, time.UTC)
	d.Relay = New(Config{URL: server.URL, Key: key, Verifier: d, Files: ledger.Folder{Path: t.TempDir()}, Log: slog.New(slog.DiscardHandler), Now: func() time.Time { return now }})
	return d
}

// write seals one POST, made some time ago.
func (d *desk) write(l letter, path string, ago time.Duration) ntfy.Message {
	d.order++
	l.Order, l.Time, l.Reply = d.order, d.config.Now().Add(-ago).UnixMilli(), "assent-"+strings.Repeat("0", 32)
	l.Calls = []call{{Method: http.MethodPost, Path: path, Body: json.RawMessage(`{"statement":"AA"}`)}}
	header := []byte{1, 0, 0x20, 0, 1, 0, 1}
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	if err := json.NewEncoder(packer).Encode(l); err != nil || packer.Close() != nil {
		d.t.Fatal(err)
	}
	data, err := hpke.Seal(d.config.Key.PublicKey(), hpke.HKDFSHA256(), hpke.AES128GCM(), append([]byte(mediaType+" request\x00"), header...), packed.Bytes())
	if err != nil {
		d.t.Fatal(err)
	}
	return ntfy.Message{Text: base64.RawURLEncoding.EncodeToString(slices.Concat(header, data))}
}

func (d *desk) expect(what string, ran, answered int64, messages ...ntfy.Message) {
	d.t.Helper()
	for _, m := range messages {
		if a, ok := d.receive(d.t.Context(), m); ok {
			d.dispatch(d.t.Context(), a)
		}
		d.jobs.Wait()
	}
	if gotRan, gotAnswered := d.ran.Swap(0), d.answered.Swap(0); gotRan != ran || gotAnswered != answered {
		d.t.Errorf("%s: %d calls ran and %d were answered, want %d and %d", what, gotRan, gotAnswered, ran, answered)
	}
}

func TestACallRunsOnceAndOnlyInItsTime(t *testing.T) {
	d, owner := newDesk(t), letter{Token: "owner"}
	first, second := d.write(owner, "/v1/pairings", 0), d.write(owner, "/v1/pairings", time.Minute)
	d.expect("repeated and reordered", 2, 2, second, first, second, first)
	d.expect("delayed", 0, 1, d.write(owner, "/v1/pairings", 3*time.Minute))
	d.expect("from the future", 0, 1, d.write(owner, "/v1/pairings", -3*time.Minute))
	d.expect("long past", 0, 0, d.write(owner, "/v1/pairings", 13*time.Hour))
	d.expect("outside the API", 0, 1, d.write(owner, "/metrics", 0))
	d.expect("not sealed", 0, 0, ntfy.Message{Text: "hello"}, ntfy.Message{Text: "!"}, ntfy.Message{Text: first.Text[:60]})
	d.recorded.Store(false)
	d.expect("a revocation of any age", 1, 1, d.write(letter{}, "/v1/revocations", 90*24*time.Hour))

	d.Relay = New(d.config)
	d.expect("after a restart", 0, 0, first, second)
	if err := d.config.Files.Write(journalFile, nil, false); err != nil {
		t.Fatal(err)
	}
	d.Relay = New(d.config)
	d.expect("after a power cut", 0, 1, second)
}

func TestACallRunsUnderOneLeaderOnly(t *testing.T) {
	d, owner := newDesk(t), letter{Token: "owner"}
	now := d.config.Now()
	takeOver := func() {
		config := d.config
		config.Shared, config.Files, config.Now = true, ledger.Folder{Path: t.TempDir()}, func() time.Time { return now }
		d.Relay = New(config)
		now = now.Add(ahead)
	}
	takeOver()
	onTime, early, tooEarly := d.write(owner, "/v1/pairings", 0), d.write(owner, "/v1/pairings", -ahead/2), d.write(owner, "/v1/pairings", -time.Minute)
	d.expect("under the first leader", 2, 3, onTime, early, tooEarly)
	takeOver()
	d.expect("under the next", 0, 2, onTime, early)
	d.expect("sent again", 1, 1, d.write(owner, "/v1/pairings", 0))

	now = now.Add(24 * time.Hour)
	takeOver()
	now = now.Add(-24 * time.Hour)
	d.expect("from before a clock that was ahead at the takeover", 0, 1, onTime)
	now = now.Add(ahead)
	d.expect("once it is right again", 1, 1, d.write(owner, "/v1/pairings", 0))
}

func TestASmallMessageCannotUnpackToALargeLetter(t *testing.T) {
	d := newDesk(t)
	d.expect("a megabyte of one letter", 0, 0, d.write(letter{Token: strings.Repeat("a", 1<<20)}, "/v1/pairings", 0))
	d.expect("the size of an ordinary body", 1, 1, d.write(letter{Token: strings.Repeat("a", 64<<10)}, "/v1/pairings", 0))
}

func TestAWaitingRevocationIsRecordedBeforeAnyAttachmentIsFetched(t *testing.T) {
	d := newDesk(t)
	revocation := d.write(letter{}, "/v1/revocations", time.Hour)
	var recordedFirst atomic.Bool
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasPrefix(r.URL.Path, "/file/") {
			recordedFirst.Store(d.recorded.Load())
			return
		}
		fmt.Fprintf(w, `{"id":"1","event":"message","attachment":{}}`+"\n"+`{"id":"2","event":"message","message":%q}`, revocation.Text)
	}))
	defer server.Close()
	d.ntfy = ntfy.New(server.URL)
	since := "all"
	if backlog, err := d.readWaiting(t.Context(), "topic", &since); err != nil || len(backlog) != 1 || since != "2" || !recordedFirst.Load() {
		t.Errorf("read %d letters up to %q (%v); recorded first: %v", len(backlog), since, err, recordedFirst.Load())
	}
}

func TestNoOneElseCanUseUpAnOwnersAnswers(t *testing.T) {
	d := newDesk(t)
	flood := func(count int, l letter) (messages []ntfy.Message) {
		for range count {
			messages = append(messages, d.write(l, "/v1/machines", 0))
		}
		return messages
	}
	link := func(secret string) letter {
		return letter{Follow: []call{{Method: http.MethodGet, Path: "/v1/requests/1?brief=1", Link: secret}}}
	}
	d.expect("strangers, and ten notices", 25, 35, flood(40, letter{})...)
	d.expect("a link that is none", 0, 0, flood(3, link("made-up"))...)
	d.expect("one link", 12, 12, flood(20, link("first"))...)
	d.expect("the same link, written otherwise", 0, 0, flood(1, link("key.first"))...)
	d.expect("another link", 1, 1, flood(1, link("second"))...)

	d.ration.learn(d.config.Now(), freeAllowance, freeAllowance-reserve)
	d.expect("a link, in the reserve", 0, 0, flood(1, link("third"))...)
	d.expect("a member, in the reserve", 0, 0, flood(1, letter{Token: "member"})...)
	d.expect("a known revocation", 1, 0, d.write(letter{}, "/v1/revocations", 0))
	d.decoy = true
	d.recorded.Store(false)
	d.expect("a known revocation that poses as a new one", 1, 0, d.write(letter{}, "/v1/revocations", 0))
	d.expect("a sign-in", 1, 1, d.write(letter{}, "/v1/sessions", 0))
	d.expect("an owner", 30, 30, flood(30, letter{Token: "owner"})...)
	if state := d.State(); !strings.Contains(state.Problem, "Only 19 of") {
		t.Errorf("the state is %+v", state)
	}
	if !d.ration.take(d.config.Now().Add(12*time.Hour), sender{class: strangers}) {
		t.Error("the next day brings no new rations")
	}
}

func TestAYesWaitsOnlyAfterAStartOrASleep(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var slept atomic.Int64
		g := newGate(func() time.Time { return time.Now().Add(time.Duration(slept.Load())) })
		expectWait := func(what string, want time.Duration) {
			began := time.Now()
			if err := g.wait(t.Context()); err != nil || time.Since(began) != want {
				t.Errorf("%s: waited %v (%v), want %v", what, time.Since(began), err, want)
			}
		}
		g.start()
		go func() {
			for ; t.Context().Err() == nil; time.Sleep(beat) {
				g.notice()
			}
		}()
		connection, _, caughtUp := g.connect(context.Background())
		time.AfterFunc(1500*time.Millisecond, caughtUp)
		expectWait("at the start", 1500*time.Millisecond)
		expectWait("later", 0)

		slept.Add(int64(time.Hour))
		time.AfterFunc(time.Second, caughtUp)
		expectWait("on waking, with only the old connection's word", catchUpBound)
		if connection.Err() == nil {
			t.Error("the connection from before the sleep is still used")
		}
		t.Cleanup(func() { time.Sleep(2 * beat) })
	})
}
