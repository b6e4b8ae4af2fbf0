// Package ntfy posts bytes to an ntfy server's topics, and reads them. It believes nothing that the server says.
package ntfy

import (
	"bufio"
	"bytes"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"time"
)

const (
	// MaxPlain is what a plain message carries, in ntfy's 4,095 characters. More becomes an attachment.
	MaxPlain = 4095 * 3 / 4
	// MaxBytes is what one message can carry: the public server takes attachments of 2 MB.
	MaxBytes = 1_900_000

	maxLine  = 64 << 10
	patience = 30 * time.Second
	// silence is how long a subscription may go without ntfy's sign of life, which comes every 45 seconds.
	silence = 2 * time.Minute
)

// A Client talks to one server.
type Client struct {
	url  string
	http *http.Client
}

// New returns a client for the server at an address.
func New(address string) *Client {
	return &Client{address, &http.Client{
		// A connection that was kept over a sleep is dead, and takes minutes to show it.
		Transport:     &http.Transport{Proxy: http.ProxyFromEnvironment, DisableKeepAlives: true, ResponseHeaderTimeout: patience},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
}

// A Refusal is the server's no.
type Refusal struct {
	Status int    `json:"-"`
	Code   int    `json:"code"`
	Words  string `json:"error"`
}

func (r *Refusal) Error() string { return fmt.Sprintf("it answered %d, %.200q", r.Status, r.Words) }

// TooFast reports whether the same request may pass in a few seconds.
func (r *Refusal) TooFast() bool { return r.Code == 42901 }

// A Message is what someone posted.
type Message struct {
	ID    string `json:"id"`
	Event string `json:"event"`
	Text  string `json:"message"`
	// Attachment is set if the bytes must be fetched.
	Attachment *struct{} `json:"attachment"`
}

// Post sends data under a label, which the server can read.
func (c *Client) Post(ctx context.Context, topic, label string, data []byte) error {
	query := url.Values{"title": {label}, "firebase": {"no"}}
	if len(data) > MaxPlain {
		query.Set("filename", "sealed")
	} else {
		data = base64.RawURLEncoding.AppendEncode(nil, data)
	}
	_, err := c.fetch(ctx, http.MethodPost, topic+"?"+query.Encode(), data)
	return err
}

// Bytes returns what a message carries. It never follows an address that the message names.
func (c *Client) Bytes(ctx context.Context, m Message) ([]byte, error) {
	if m.Attachment == nil {
		return base64.RawURLEncoding.DecodeString(m.Text)
	}
	return c.fetch(ctx, http.MethodGet, "file/"+url.PathEscape(m.ID), nil)
}

// Allowance returns how many messages this address may post in a day, and how many it has.
func (c *Client) Allowance(ctx context.Context) (allowed, used int, err error) {
	var account struct{ Limits, Stats struct{ Messages int } }
	body, err := c.fetch(ctx, http.MethodGet, "v1/account", nil)
	if err == nil {
		err = json.Unmarshal(body, &account)
	}
	return account.Limits.Messages, account.Stats.Messages, err
}

// Waiting passes on the kept messages after the one with an id, or "all" of them.
func (c *Client) Waiting(ctx context.Context, topic, since string, each func(Message)) error {
	return c.read(ctx, topic+"/json?poll=1&since="+url.QueryEscape(since), func() {}, each)
}

// Listen is Waiting, and then passes on new messages until the connection ends.
func (c *Client) Listen(ctx context.Context, topic, since string, opened func(), each func(Message)) error {
	if err := c.read(ctx, topic+"/json?since="+url.QueryEscape(since), opened, each); err != nil {
		return err
	}
	return errors.New("it closed the connection")
}

func (c *Client) read(ctx context.Context, path string, opened func(), each func(Message)) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	quiet := time.AfterFunc(silence, func() { cancel(errors.New("it fell silent")) })
	defer quiet.Stop()
	body, err := c.open(ctx, http.MethodGet, path, nil)
	if err != nil {
		return err
	}
	defer body.Close()
	lines := bufio.NewScanner(body)
	lines.Buffer(nil, maxLine)
	for lines.Scan() {
		quiet.Reset(silence)
		var m Message
		if err := json.Unmarshal(lines.Bytes(), &m); err != nil {
			return errors.New("it does not answer as an ntfy server does")
		}
		switch m.Event {
		case "open":
			opened()
		case "message":
			each(m)
		}
	}
	return lines.Err()
}

func (c *Client) fetch(ctx context.Context, method, path string, data []byte) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	body, err := c.open(ctx, method, path, data)
	if err != nil {
		return nil, err
	}
	defer body.Close()
	return io.ReadAll(io.LimitReader(body, MaxBytes))
}

func (c *Client) open(ctx context.Context, method, path string, data []byte) (io.ReadCloser, error) {
	request, err := http.NewRequestWithContext(ctx, method, c.url+"/"+path, bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	response, err := c.http.Do(request)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return nil, failure.Err // without the address, which holds the topic
	} else if err != nil {
		return nil, err
	}
	if response.StatusCode == http.StatusOK {
		return response.Body, nil
	}
	defer response.Body.Close()
	refusal := &Refusal{Status: response.StatusCode}
	if json.NewDecoder(io.LimitReader(response.Body, maxLine)).Decode(refusal) != nil {
		refusal.Words = http.StatusText(response.StatusCode)
	}
	return nil, refusal
}
