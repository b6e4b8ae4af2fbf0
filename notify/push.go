package notify

import (
	"context"
	"crypto/ecdh"
	"encoding/base64"
	"encoding/json"
	"errors"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"time"

	webpush "github.com/SherClockHolmes/webpush-go"
	"github.com/golang-jwt/jwt/v5"
)

const (
	// pushOverhead is what RFC 8291 adds to a message: header, delimiter and tag.
	pushOverhead = 86 + 1 + 16
	// pushPadding hides a message's exact length, yet lets a short one pass a
	// service that takes less than the 4 KiB of the standard.
	pushPadding = 512
	pushTTL     = 24 * time.Hour

	// Apple refuses tokens that last over a day or are renewed more than hourly.
	tokenLife  = 12 * time.Hour
	tokenReuse = 6 * time.Hour
)

func checkSubscription(c Channel, address *url.URL) error {
	if address.Scheme != "https" && !isLoopback(address.Hostname()) {
		return errors.New("a push subscription's endpoint must start with https://")
	}
	if auth, err := decodeKey(c.Secret); err != nil || len(auth) != 16 {
		return errors.New("a push subscription's auth value is 16 bytes in base64url")
	}
	point, err := decodeKey(c.Key)
	if err == nil {
		_, err = ecdh.P256().NewPublicKey(point)
	}
	if err != nil {
		return errors.New("a push subscription's p256dh value is a P-256 public key in base64url")
	}
	return nil
}

func isLoopback(host string) bool {
	ip, err := netip.ParseAddr(host)
	return host == "localhost" || (err == nil && ip.IsLoopback())
}

func decodeKey(text string) ([]byte, error) {
	return base64.RawURLEncoding.DecodeString(strings.TrimRight(text, "="))
}

func (s *Sender) pushRequest(ctx context.Context, to Channel, m Message, now time.Time) (*http.Request, error) {
	if s.PushKey == nil {
		return nil, errors.New("there is no key for Web Push")
	}
	request, err := s.encrypt(ctx, to, m)
	if err != nil {
		return nil, err
	}
	authorization, err := s.authorization(originOf(request.URL), now)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", authorization)
	return request, nil
}

// encrypt has the library build the request but not send it, because the
// library signs a new token for every message and follows redirects.
func (s *Sender) encrypt(ctx context.Context, to Channel, m Message) (*http.Request, error) {
	text, err := json.Marshal(m.payload())
	if err != nil {
		return nil, err
	}
	size := (len(text) + pushOverhead + pushPadding - 1) / pushPadding * pushPadding
	if size > int(webpush.MaxRecordSize) {
		return nil, errTooLarge
	}
	private, err := s.PushKey.Bytes()
	if err != nil {
		return nil, err
	}
	var built requestCatcher
	options := &webpush.Options{
		HTTPClient:      &built,
		RecordSize:      uint32(size),
		TTL:             int(pushTTL.Seconds()),
		Urgency:         webpush.UrgencyNormal,
		VAPIDPrivateKey: base64.RawURLEncoding.EncodeToString(private),
	}
	if m.Urgent {
		options.Urgency = webpush.UrgencyHigh
	}
	subscription := &webpush.Subscription{Endpoint: to.URL, Keys: webpush.Keys{Auth: to.Secret, P256dh: to.Key}}
	_, err = webpush.SendNotificationWithContext(ctx, text, subscription, options)
	return built.request, err
}

type requestCatcher struct{ request *http.Request }

func (c *requestCatcher) Do(request *http.Request) (*http.Response, error) {
	c.request = request
	return &http.Response{Body: http.NoBody}, nil
}

func originOf(endpoint *url.URL) string {
	host := strings.ToLower(endpoint.Host)
	if endpoint.Scheme == "https" {
		host = strings.TrimSuffix(host, ":443")
	}
	return endpoint.Scheme + "://" + host
}

type vapidToken struct {
	header string
	made   time.Time
}

// authorization returns the RFC 8292 header for one push service.
func (s *Sender) authorization(origin string, now time.Time) (string, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	now = now.Round(0) // the monotonic clock stops while a laptop sleeps; a token's expiry does not
	if token, ok := s.tokens[origin]; ok && !now.Before(token.made) && now.Sub(token.made) < tokenReuse {
		return token.header, nil
	}
	claims := jwt.MapClaims{"aud": origin, "exp": now.Add(tokenLife).Unix()}
	if s.Contact != "" {
		claims["sub"] = s.Contact
	}
	signed, err := jwt.NewWithClaims(jwt.SigningMethodES256, claims).SignedString(s.PushKey)
	if err != nil {
		return "", err
	}
	public, err := s.PushKey.PublicKey.Bytes()
	if err != nil {
		return "", err
	}
	if s.tokens == nil {
		s.tokens = map[string]vapidToken{}
	}
	header := "vapid t=" + signed + ", k=" + base64.RawURLEncoding.EncodeToString(public)
	s.tokens[origin] = vapidToken{header, now}
	return header, nil
}
