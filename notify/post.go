package notify

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
)

// An Outcome says what to do after a failed attempt.
type Outcome int

const (
	// Retry means that the same message may get through later.
	Retry Outcome = iota
	// Gone means that the subscription or endpoint has ended for good.
	Gone
	// TooLarge means that only a shorter message can get through.
	TooLarge
	// Rejected means that somebody has to mend the channel or its credentials.
	Rejected
)

const (
	maxRetryAfter = 24 * time.Hour
	maxAnswer     = 16 << 10
	maxReason     = 40
)

// A Failure is a failed attempt. Its text holds neither the channel's path nor
// anything that the receiver wrote, except a push service's one word for the cause.
type Failure struct {
	Outcome Outcome
	// RetryAfter is how long the receiver asked to be left alone, up to a day.
	RetryAfter time.Duration

	cause string
}

func (f *Failure) Error() string { return f.cause }

var errTooLarge = errors.New("the message is too large for a push service")

func failureToBuild(err error) *Failure {
	if errors.Is(err, errTooLarge) {
		return &Failure{Outcome: TooLarge, cause: err.Error()}
	}
	return &Failure{Outcome: Rejected, cause: withoutAddress(err).Error()}
}

func post(request *http.Request, channelType string) error {
	request.Header.Set("User-Agent", "assent")
	// A redirect would send the message to an address that no owner signed.
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if errors.Is(err, context.DeadlineExceeded) {
		return &Failure{Outcome: Retry, cause: "no answer in time"}
	}
	if err != nil {
		return &Failure{Outcome: Retry, cause: plain(withoutAddress(err).Error(), maxTitle)}
	}
	defer response.Body.Close()
	answer, _ := io.ReadAll(io.LimitReader(response.Body, maxAnswer)) // always, so that the connection can be reused
	if response.StatusCode/100 == 2 {
		return nil
	}
	return &Failure{
		Outcome:    outcomeOf(response.StatusCode, channelType),
		RetryAfter: retryAfter(response.Header.Get("Retry-After"), time.Now()),
		cause:      describeStatus(response.StatusCode) + pushReason(channelType, answer),
	}
}

func withoutAddress(err error) error {
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		return wrapped.Err
	}
	return err
}

func outcomeOf(status int, channelType string) Outcome {
	switch {
	// From anything but a push service, 404 is usually a proxy or a deployment in progress.
	case status == http.StatusGone, status == http.StatusNotFound && channelType == WebPush:
		return Gone
	case status == http.StatusRequestEntityTooLarge:
		return TooLarge
	case status >= 500, status == http.StatusTooManyRequests, status == http.StatusRequestTimeout, status == http.StatusNotFound:
		return Retry
	}
	return Rejected
}

func describeStatus(status int) string {
	text := strings.TrimSpace(fmt.Sprintf("answered %d %s", status, http.StatusText(status)))
	if status/100 == 3 {
		return text + ", and redirects are not followed"
	}
	return text
}

// pushReason passes on the word by which Apple's push service names a cause.
func pushReason(channelType string, answer []byte) string {
	var body struct{ Reason string }
	if channelType != WebPush || json.Unmarshal(answer, &body) != nil || body.Reason == "" || len(body.Reason) > maxReason ||
		strings.ContainsFunc(strings.ToLower(body.Reason), func(r rune) bool { return r < 'a' || r > 'z' }) {
		return ""
	}
	if body.Reason == "BadJwtToken" {
		return " (BadJwtToken): check the verifier's clock, and set ASSENT_PUSH_CONTACT to a real mail address"
	}
	return " (" + body.Reason + ")"
}

// retryAfter reads a Retry-After header, which holds seconds or a date.
func retryAfter(header string, now time.Time) time.Duration {
	seconds, err := strconv.ParseUint(header, 10, 64)
	if err == nil || errors.Is(err, strconv.ErrRange) {
		return time.Duration(min(seconds, uint64(maxRetryAfter/time.Second))) * time.Second
	}
	if date, err := http.ParseTime(header); err == nil {
		return min(max(date.Sub(now), 0), maxRetryAfter)
	}
	return 0
}
