package contain

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"

	"example.com/assent/cmd/assent/internal/seat/contain/bubblewrap"
)

// Rehearsed is [Rehearse], unless that has gone well since the machine started, with the same bubblewrap and the same Assent.
// A note that is out of date weakens nothing, since each sandbox tries its guard before its program starts.
func Rehearsed(ctx context.Context, state string) Support {
	note, now := rehearsalNote(state), circumstances()
	if noted, _ := os.ReadFile(note); now != "" && string(noted) == now {
		return Support{AbstractSockets: bubblewrap.ScopesSockets()}
	}
	support := Rehearse(ctx)
	if support.Problem == "" && !support.Unguarded {
		_ = os.WriteFile(note, []byte(now), 0o600) // or the next run rehearses too
	}
	return support
}

// ForgetRehearsal has [Rehearsed] try again.
func ForgetRehearsal(state string) { _ = os.Remove(rehearsalNote(state)) }

func rehearsalNote(state string) string { return filepath.Join(state, "rehearsed") }

// circumstances is empty if any of them is unknown.
func circumstances() string {
	boot, _ := os.ReadFile("/proc/sys/kernel/random/boot_id")
	backEnd, _ := bubblewrap.Find()
	self, _ := os.Executable()
	text := string(boot)
	for _, program := range []string{string(backEnd), self} {
		var stat unix.Stat_t
		if len(boot) == 0 || unix.Stat(program, &stat) != nil {
			return ""
		}
		text += fmt.Sprintln(program, stat.Ino, stat.Ctim.Nano())
	}
	return text
}
