package notify

import (
	"bytes"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"net/http"
	"strconv"
	"strings"
	"time"
)

func webhookKey(secret string) ([]byte, error) {
	encoded, prefixed := strings.CutPrefix(secret, "whsec_")
	key, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(encoded, "="))
	if !prefixed || err != nil || len(key) < 24 || len(key) > 64 {
		return nil, errors.New(`a webhook's secret is "whsec_" followed by the base64 of 24 to 64 bytes`)
	}
	return key, nil
}

func webhookRequest(ctx context.Context, to Channel, m Message, now time.Time) (*http.Request, error) {
	key, err := webhookKey(to.Secret)
	if err != nil {
		return nil, err
	}
	// A full stop in the id would make the signed text ambiguous.
	if m.ID == "" || strings.ContainsFunc(m.ID, notInTopic) {
		return nil, errors.New("a message's id is made of letters, digits, - and _")
	}
	body, err := json.Marshal(struct {
		Type      string    `json:"type"`
		Timestamp time.Time `json:"timestamp"`
		Data      payload   `json:"data"`
	}{m.Event, m.Time.UTC(), m.payload()})
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, to.URL, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	timestamp := strconv.FormatInt(now.Unix(), 10)
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Webhook-Id", m.ID)
	request.Header.Set("Webhook-Timestamp", timestamp)
	request.Header.Set("Webhook-Signature", webhookSignature(key, m.ID, timestamp, body))
	return request, nil
}

func webhookSignature(key []byte, id, timestamp string, body []byte) string {
	mac := hmac.New(sha256.New, key)
	mac.Write([]byte(id + "." + timestamp + "."))
	mac.Write(body)
	return "v1," + base64.StdEncoding.EncodeToString(mac.Sum(nil))
}
