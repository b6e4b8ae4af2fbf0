package relay

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"net/http"
	"strconv"
	"strings"

	"example.com/assent/approve/api"
)

// maxResult bounds the body of one result before it is compressed. Once a list of them has passed it, no further call runs.
const maxResult = 32 << 20

// run hands a call to the verifier's handlers, as if it had come over HTTP.
func (r *Relay) run(ctx context.Context, l *letter, c call) result {
	request, err := http.NewRequestWithContext(ctx, c.Method, c.Path, bytes.NewReader(c.Body))
	if err != nil || !strings.HasPrefix(c.Path, "/v1/") {
		return result{Status: http.StatusNotFound}
	}
	if c.Link != "" {
		request.Header.Set("Authorization", "Link "+c.Link)
	} else if c.Session {
		request.Header.Set("Authorization", "Bearer "+l.Token)
	}
	response := recorder{header: http.Header{}, status: http.StatusOK}
	r.config.Verifier.ServeHTTP(&response, request)
	if !json.Valid(response.body) {
		return result{Status: http.StatusBadGateway}
	}
	return result{Status: response.status, Body: response.body}
}

func (r *Relay) runAll(ctx context.Context, l *letter, calls []call) (results []result) {
	var size int
	for _, c := range calls {
		got := result{Status: http.StatusBadGateway}
		if size < maxResult {
			got = r.run(ctx, l, c)
		}
		results, size = append(results, got), size+len(got.Body)
	}
	return results
}

// look reads what a page follows, and says whether any of that can still change.
func (r *Relay) look(ctx context.Context, l *letter) (results []result, open bool) {
	results = r.runAll(ctx, l, l.Follow)
	for i, c := range l.Follow {
		if c.Wakes {
			var final bool
			results[i].Mark, final = markOf(results[i])
			open = open || !final
		}
	}
	return results, open
}

// markOf is the same for two results that differ only in when they were read.
// A failure and a closed request are final.
func markOf(r result) (mark string, final bool) {
	var fields map[string]json.RawMessage
	if r.Status != http.StatusOK || json.Unmarshal(r.Body, &fields) != nil {
		return strconv.Itoa(r.Status), true
	}
	delete(fields, "now")
	delete(fields, "head")
	text, err := json.Marshal(fields)
	digest := sha256.Sum256(text)
	state, isRequest := fields["state"]
	return hex.EncodeToString(digest[:8]), err != nil || isRequest && string(state) != strconv.Quote(api.Pending)
}

// addHead saves the page a call of its own. The next answer continues from this one.
func (r *Relay) addHead(ctx context.Context, l *letter, a *answer) {
	head := r.run(ctx, l, call{Method: http.MethodGet, Path: "/v1/head?size=" + strconv.FormatInt(l.Size, 10)})
	var now struct{ Head struct{ Size int64 } }
	if head.Status == http.StatusOK && json.Unmarshal(head.Body, &now) == nil {
		a.Head, a.From, l.Size = head.Body, l.Size, now.Head.Size
	}
}

// senderOf goes by the best credential in a letter that holds.
func (r *Relay) senderOf(ctx context.Context, l *letter) sender {
	if person, owner := r.config.Verifier.SignedIn(l.Token); owner {
		return sender{owners, person}
	} else if person != "" {
		return sender{members, person}
	}
	for _, c := range l.Follow {
		if c.Link != "" && strings.HasPrefix(c.Path, "/v1/requests/") {
			if r.run(ctx, l, c).Status == http.StatusOK {
				// The verifier ignores whatever stands before a dot.
				return sender{links, c.Link[strings.LastIndex(c.Link, ".")+1:]}
			}
			break
		}
	}
	return sender{class: strangers}
}

type recorder struct {
	header http.Header
	status int
	body   []byte
}

func (r *recorder) Header() http.Header    { return r.header }
func (r *recorder) WriteHeader(status int) { r.status = status }

func (r *recorder) Write(data []byte) (int, error) {
	if len(r.body)+len(data) > maxResult {
		return 0, bytes.ErrTooLarge
	}
	r.body = append(r.body, data...)
	return len(data), nil
}
