package notify

import (
	"context"
	"encoding/base64"
	"errors"
	"net/http"
	"net/url"
	"strings"
)

const maxTopic = 64

func checkTopic(address *url.URL) error {
	topic := address.Path[strings.LastIndex(address.Path, "/")+1:]
	if topic == "" || len(topic) > maxTopic || strings.ContainsFunc(topic, notInTopic) {
		return errors.New("an ntfy address ends in its topic: 1 to 64 letters, digits, - or _")
	}
	return nil
}

func notInTopic(r rune) bool {
	return !strings.ContainsRune("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_", r)
}

func ntfyRequest(ctx context.Context, to Channel, m Message) (*http.Request, error) {
	body := m.Body
	if m.Head != "" {
		body = strings.TrimSpace(body + "\n\nRecord checkpoint: " + plain(m.Head, maxTitle))
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, to.URL, strings.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "text/plain; charset=utf-8")
	request.Header.Set("X-Title", encodedWord(m.Title))
	if m.Link != "" {
		request.Header.Set("X-Click", m.Link)
	}
	if m.Urgent {
		request.Header.Set("X-Priority", "high")
	}
	if to.Secret != "" {
		request.Header.Set("Authorization", "Bearer "+to.Secret)
	}
	return request, nil
}

// encodedWord wraps text as RFC 2047 says. ntfy decodes such words wherever it
// finds them, so even ASCII is wrapped: a title that looks like one stays as written.
func encodedWord(text string) string {
	if text == "" {
		return ""
	}
	return "=?UTF-8?B?" + base64.StdEncoding.EncodeToString([]byte(text)) + "?="
}
