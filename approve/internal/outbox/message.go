package outbox

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
	"time"
)

const (
	// gap is the pause after a delivery to a phone. What arrives during it is folded.
	gap = 3 * time.Second
	// life is how long a message is tried before it is dropped.
	life = 72 * time.Hour

	firstWait   = 2 * time.Second
	longestWait = time.Hour
	foldedLines = 8
)

// A Rank orders messages by how much it matters that the owner reads them.
type Rank int

const (
	News   Rank = iota // something changed
	Asking             // somebody is waiting
	Alarm              // something is wrong, or who may sign changed
)

// A Message tells of one event. It is written for a lock screen and for third
// parties' servers: no file contents, command lines or secrets.
type Message struct {
	ID    string    `json:"id"`
	Event string    `json:"event"`
	Time  time.Time `json:"time"`
	Rank  Rank      `json:"rank"`
	Title string    `json:"title"`
	Body  string    `json:"body"`
	// Origin and Path make a link to the page, which needs sign-in.
	Origin string `json:"origin"`
	Path   string `json:"path"`
	Head   string `json:"head"`
}

// backOff is how long to leave a channel alone after this many failures in a row.
// The receiver's own wish can lengthen it, never shorten it.
func backOff(failures int, asked time.Duration) time.Duration {
	doublings := min(max(failures-1, 0), 20)
	return max(min(firstWait<<doublings, longestWait), asked)
}

// merge makes one message of a burst, given oldest first. Alarms lead, so that a
// flood of requests cannot push one out of sight.
func merge(burst []Message) Message {
	if len(burst) == 1 {
		return burst[0]
	}
	ranked := slices.Clone(burst)
	slices.SortStableFunc(ranked, func(a, b Message) int { return cmp.Compare(b.Rank, a.Rank) })
	newest := burst[len(burst)-1]
	id := sha256.Sum256([]byte(burst[0].ID + " " + newest.ID))
	return Message{
		ID:     hex.EncodeToString(id[:16]),
		Event:  "burst",
		Time:   newest.Time,
		Rank:   ranked[0].Rank,
		Title:  fmt.Sprintf("%s, and %d more", ranked[0].Title, len(burst)-1),
		Body:   summary(ranked),
		Origin: newest.Origin,
		Path:   "/",
		Head:   newest.Head,
	}
}

// summary lists distinct titles in order, each with its count.
func summary(messages []Message) string {
	var titles []string
	counts := map[string]int{}
	for _, m := range messages {
		if counts[m.Title]++; counts[m.Title] == 1 {
			titles = append(titles, m.Title)
		}
	}
	var lines []string
	left := len(messages)
	for _, title := range titles[:min(len(titles), foldedLines)] {
		left -= counts[title]
		if counts[title] > 1 {
			title = fmt.Sprintf("%s (%d times)", title, counts[title])
		}
		lines = append(lines, title)
	}
	if left > 0 {
		lines = append(lines, fmt.Sprintf("%d more are on the page.", left))
	}
	return strings.Join(lines, "\n")
}

// shrink keeps what an owner needs in order to find the rest: the link and the head.
func shrink(m Message) Message {
	m.Title, m.Body = "Assent has news for you", "Open the page to read it."
	return m
}
