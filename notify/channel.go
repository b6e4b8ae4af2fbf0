package notify

import (
	"errors"
	"fmt"
	"net/url"
	"strings"
)

// The types of channel.
const (
	WebPush = "push"
	Ntfy    = "ntfy"
	Webhook = "webhook"
)

const (
	maxURL    = 2048
	maxSecret = 512
)

// A Channel is where messages go. Treat every field but Type as a secret.
type Channel struct {
	Type string
	// URL is a subscription's endpoint, an ntfy topic's address, or a webhook's.
	URL string
	// Secret is a subscription's "auth" value, an optional ntfy access token,
	// or a webhook's "whsec_" signing secret.
	Secret string
	// Key is a subscription's "p256dh" value.
	Key string
}

// Check reports what keeps c from being used, without contacting it.
func (c Channel) Check() error {
	address, err := parseAddress(c.URL)
	if err != nil {
		return err
	}
	if len(c.Secret) > maxSecret || strings.ContainsFunc(c.Secret, notVisibleASCII) {
		return fmt.Errorf("the secret must be one word of at most %d ASCII characters", maxSecret)
	}
	switch c.Type {
	case WebPush:
		return checkSubscription(c, address)
	case Ntfy:
		return checkTopic(address)
	case Webhook:
		_, err := webhookKey(c.Secret)
		return err
	}
	return fmt.Errorf("unknown type of channel %q: use %s, %s or %s", c.Type, Ntfy, Webhook, WebPush)
}

func parseAddress(text string) (*url.URL, error) {
	if len(text) > maxURL {
		return nil, fmt.Errorf("the address is longer than %d bytes", maxURL)
	}
	if strings.ContainsFunc(text, notVisibleASCII) {
		return nil, errors.New("the address holds a space or a character outside ASCII: percent-encode it")
	}
	address, err := url.Parse(text)
	if err != nil || address.Hostname() == "" || (address.Scheme != "https" && address.Scheme != "http") {
		return nil, errors.New("the address must be a full URL that starts with https:// or http://")
	}
	return address, nil
}
