package answer

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"example.com/assent/cmd/assent/internal/caller"
	"example.com/assent/cmd/assent/internal/hook"
)

func payload(t testing.TB, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("..", "testdata", name+".json"))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestEveryFailureIsADenial(t *testing.T) {
	allow := func(context.Context, hook.Call) hook.Reply { return hook.Reply{Decision: hook.Signed} }
	silent, _ := io.Pipe()
	defer silent.Close()
	for _, program := range hook.Programs() {
		good := func() io.Reader { return bytes.NewReader(payload(t, string(program)+"-shell")) }
		for _, c := range []struct {
			in    io.Reader
			reply func(context.Context, hook.Call) hook.Reply
			grace time.Duration
			want  string
		}{
			{strings.NewReader(""), allow, time.Minute, "not a JSON object"},
			{strings.NewReader("null"), allow, time.Minute, "no hook_event_name"},
			{good(), func(context.Context, hook.Call) hook.Reply { panic("oops") }, time.Minute, "internal error: oops"},
			{good(), func(context.Context, hook.Call) hook.Reply { return hook.Reply{} }, time.Minute, "Assent refused"},
			{good(), func(context.Context, hook.Call) hook.Reply { <-t.Context().Done(); return hook.Reply{} }, 0, "no answer within"},
			{silent, allow, 0, "no answer within"},
		} {
			got := string(Hook{Program: program, Wait: time.Millisecond}.inTime(t.Context(), c.in, c.grace, c.reply))
			if !strings.Contains(got, `:"deny"`) || !strings.Contains(got, c.want) {
				t.Errorf("%s: got %s, want a denial with %q", program, got, c.want)
			}
		}
	}
}

func FuzzAnswer(f *testing.F) {
	names, _ := filepath.Glob("../testdata/*.json")
	if len(names) == 0 {
		f.Fatal("no seeds")
	}
	for _, name := range names {
		f.Add(payload(f, strings.TrimSuffix(filepath.Base(name), ".json")))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, program := range hook.Programs() {
			call, err := hook.Read(program, bytes.NewReader(data))
			got := Hook{Program: program, Wait: time.Minute}.inTime(t.Context(), bytes.NewReader(data), time.Minute, func(context.Context, hook.Call) hook.Reply { return hook.Reply{} })
			starting := err == nil && call.Event == hook.SessionStart
			if !json.Valid(got) || !starting && !bytes.Contains(got, []byte(`:"deny"`)) {
				t.Fatalf("%s: %s is no denial", program, got)
			}
		}
	})
}

func TestTheHookStandsAsideOutsideAgreedProjects(t *testing.T) {
	t.Setenv("ASSENT_HOME", t.TempDir())
	t.Setenv(caller.SeatTokenVariable, "")
	t.Setenv("CLAUDE_PROJECT_DIR", "")
	call := fmt.Sprintf(`{"hook_event_name":"PreToolUse","cwd":%q,"tool_name":"Bash","tool_input":{"command":"ls"}}`, t.TempDir())
	if got := (Hook{Program: hook.Claude, Wait: time.Minute}).Answer(t.Context(), strings.NewReader(call)); string(got) != "{}\n" {
		t.Errorf("got %s", got)
	}
}
