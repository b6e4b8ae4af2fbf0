package outbox

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

func TestWait(t *testing.T) {
	for _, c := range []struct {
		failures    int
		asked, want time.Duration
	}{
		{1, 0, 2 * time.Second},
		{2, 0, 4 * time.Second},
		{5, time.Second, 32 * time.Second},
		{1, 5 * time.Hour, 5 * time.Hour},
		{12, 0, time.Hour},
		{1 << 30, 0, time.Hour},
	} {
		if got := backOff(c.failures, c.asked); got != c.want {
			t.Errorf("backOff(%d, %v) = %v, want %v", c.failures, c.asked, got, c.want)
		}
	}
}

func TestOneMessageIsNotFolded(t *testing.T) {
	only := Message{ID: "a", Title: "One", Path: "/r/1"}
	if got := merge([]Message{only}); got != only {
		t.Errorf("got %+v", got)
	}
}

func TestAFloodOfRequestsCannotHideAnAlarm(t *testing.T) {
	var burst []Message
	for i := range 100 {
		burst = append(burst, Message{ID: fmt.Sprint(i), Rank: Asking, Title: fmt.Sprint("Request ", i%20), Head: fmt.Sprint(i)})
	}
	burst[70].Rank, burst[70].Title = Alarm, "A passkey was added"
	got := merge(burst)
	if got.Title != "A passkey was added, and 99 more" || got.Rank != Alarm || got.Head != "99" || got.Path != "/" {
		t.Errorf("got %+v", got)
	}
	if !strings.HasPrefix(got.Body, "A passkey was added\nRequest 0 (5 times)\n") || !strings.HasSuffix(got.Body, "\n64 more are on the page.") {
		t.Errorf("got body\n%s", got.Body)
	}
	if got.ID != merge(burst).ID || got.ID == merge(burst[:99]).ID {
		t.Error("a folded message's id must follow from its burst")
	}
}
