package answer

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"example.com/assent/approve"
	"example.com/assent/cmd/assent/internal/hook"
	"example.com/assent/ui"
)

// notifyEvery keeps a busy team from covering the desktop.
const notifyEvery = 10 * time.Minute

// refuse denies a call. If the verifier is down it tells the owner, since the
// agent can do nothing about that: its own try at starting one would be refused too.
func (c *check) refuse(err error) hook.Reply {
	refusal, refused := errors.AsType[*approve.Refusal](err)
	if !refused || refusal.Reason != approve.Unreachable {
		return denial(err)
	}
	reply := denial(refusal.Reason.Refuse("You cannot mend this, and every call is refused meanwhile. Stop, and tell the owner that Assent needs them.", "%s", refusal.Message))
	reply.ForOwner = "Assent refuses every call, because " + ui.Line(refusal.Message) + ". Use a terminal of your own, not the agent's. " + ui.Line(strings.ReplaceAll(refusal.Next, "`", `"`))
	if c.state != "" && isTimeToNotify(filepath.Join(c.state, "down")) {
		notifyDesktop("Assent's verifier does not answer", reply.ForOwner)
	}
	return reply
}

// isTimeToNotify keeps the time of the last notification as that of an empty file.
func isTimeToNotify(marker string) bool {
	if last, err := os.Stat(marker); err == nil && time.Since(last.ModTime()).Abs() < notifyEvery {
		return false
	}
	return os.WriteFile(marker, nil, 0o600) == nil
}
