package relay

import (
	"bytes"
	"compress/gzip"
	"crypto/hpke"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"regexp"
	"slices"
	"sync"
	"time"

	"example.com/assent/approve/api"
	"example.com/assent/approve/server/internal/relay/ntfy"
	"example.com/assent/approve/server/internal/relay/sealed"
)

const (
	mediaType = "application/assent-relay-v1"

	maxLetter = 2 << 20
	maxCalls  = 12
	// maxGrowth bounds unpacking, so that what a message costs to read is in step with its size.
	maxGrowth = 32

	// fresh is how far a letter's time may be from the verifier's for its calls to run.
	fresh = 2 * time.Minute
	// kept is how long a relay keeps a message. Of an older letter, only revocations count.
	kept = 12 * time.Hour
)

var replyTopic = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^assent-[0-9a-f]{32}$`) })

// Topic is where calls for a public key are posted.
func Topic(key []byte) string {
	digest := sha256.Sum256(append([]byte("assent-relay-topic-v1\n"), key...))
	return "assent-" + hex.EncodeToString(digest[:20])
}

// A letter is one sealed message from a page.
type letter struct {
	// Time is in milliseconds, by the verifier's clock as far as the page knows it.
	Time int64 `json:"time"`
	// Order rises with each letter from one browser, whose answers go to the topic Reply.
	Order int64  `json:"order"`
	Reply string `json:"reply"`
	// Token is the page's session, if it has one.
	Token string `json:"token"`
	// Size is how much of the ledger the page has seen.
	Size  int64  `json:"size"`
	Calls []call `json:"calls"`
	// Follow holds what the page shows. Every answer brings it up to date.
	Follow []call `json:"follow"`

	seal sealed.Call
}

// A call is one request to the API.
type call struct {
	Method string          `json:"method"`
	Path   string          `json:"path"`
	Body   json.RawMessage `json:"body,omitempty"`
	// Link is a link's secret. Session asks for the letter's token instead.
	Link    string `json:"link,omitempty"`
	Session bool   `json:"session,omitempty"`
	// Wakes asks for one more answer, once the result's mark is no longer Have.
	Wakes bool   `json:"wakes,omitempty"`
	Have  string `json:"have,omitempty"`
}

// An answer is one sealed message to a page.
type answer struct {
	Now     int64    `json:"now"`
	Results []result `json:"results,omitempty"`
	Follow  []result `json:"follow,omitempty"`
	// Head proves that the ledger continues from the size From.
	Head json.RawMessage `json:"head,omitempty"`
	From int64           `json:"from"`
	// Late says that the letter's calls were not run, because of its time.
	Late bool `json:"late,omitempty"`
	// Last says that no other answer to this letter follows.
	Last bool `json:"last,omitempty"`
	// Trouble stands in for everything else.
	Trouble *api.Error `json:"trouble,omitempty"`
}

type result struct {
	Status int             `json:"status"`
	Body   json.RawMessage `json:"body,omitempty"`
	Mark   string          `json:"mark,omitempty"`
}

func openLetter(key hpke.PrivateKey, message []byte) (*letter, error) {
	opened, err := sealed.Open(key, mediaType, message)
	if err != nil {
		return nil, err
	}
	text, err := gzip.NewReader(bytes.NewReader(opened.Text))
	if err != nil {
		return nil, err
	}
	l := &letter{seal: opened}
	if err := json.NewDecoder(io.LimitReader(text, min(maxLetter, maxGrowth*int64(max(len(message), ntfy.MaxPlain))))).Decode(l); err != nil {
		return nil, err
	}
	writes := func(c call) bool { return c.Method != http.MethodGet }
	if !replyTopic().MatchString(l.Reply) || len(l.Calls) > maxCalls || len(l.Follow) > maxCalls || slices.ContainsFunc(l.Follow, writes) {
		return nil, errors.New("the letter is malformed")
	}
	return l, nil
}

func (l *letter) id() string { return hex.EncodeToString(l.seal.Enc[:12]) }

func (l *letter) age(now time.Time) time.Duration { return now.Sub(time.UnixMilli(l.Time)).Abs() }

// only reports whether the letter is one POST, to one of these paths.
func (l *letter) only(paths ...string) bool {
	return len(l.Calls) == 1 && l.Calls[0].Method == http.MethodPost && slices.Contains(paths, l.Calls[0].Path)
}

func (l *letter) takesBack() bool { return l.only("/v1/revocations") }

// signsIn reports whether the letter brings a signature in place of a credential.
func (l *letter) signsIn() bool { return l.only("/v1/sessions", "/v1/recoveries") }

func (l *letter) sealAnswer(a answer) ([]byte, error) {
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	if err := errors.Join(json.NewEncoder(packer).Encode(a), packer.Close()); err != nil {
		return nil, err
	}
	return l.seal.Answer(packed.Bytes())
}
