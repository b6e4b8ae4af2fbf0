package api

import "time"

// A Destination is where a channel leads. Every field but Type is a secret, and
// no machine can read it back.
type Destination struct {
	// Type is "ntfy", "webhook" or "push".
	Type string `json:"type"`
	URL  string `json:"url"`
	// Secret is an ntfy access token, a webhook's signing secret or a subscription's auth value.
	Secret string `json:"secret,omitempty"`
	// Key is a subscription's p256dh value.
	Key string `json:"key,omitempty"`
}

// AddChannel asks an owner to send notifications somewhere.
type AddChannel struct {
	Asking
	Destination
	// Name defaults to the type, or for Web Push to the name of the passkey that signed in.
	Name string `json:"name,omitempty"`
}

// NamedChannel names a channel to remove or to test. A test without a name tries all.
type NamedChannel struct {
	Asking
	Name string `json:"name,omitempty"`
}

// A Channel is a way to reach the owner, and how delivery on it is going.
type Channel struct {
	Name string `json:"name"`
	Type string `json:"type"`
	// State is "ok", "failing" or "gone". Nothing more is sent to a channel that is gone.
	State     string    `json:"state"`
	Added     time.Time `json:"added"`
	Delivered time.Time `json:"delivered,omitzero"`
	// Waiting counts the messages in the outbox.
	Waiting int `json:"waiting"`
	// Error is the latest failure, Since the first in a row, and Retry the next attempt.
	Error string    `json:"error,omitempty"`
	Since time.Time `json:"since,omitzero"`
	Retry time.Time `json:"retry,omitzero"`
	// URL is only given to an owner who has signed in.
	URL string `json:"url,omitempty"`
}

// Channels lists the channels by name.
type Channels struct {
	Channels []Channel `json:"channels"`
	// PushKey is the applicationServerKey for a Web Push subscription.
	PushKey string `json:"push_key"`
}
