package answer

import (
	"html"
	"os/exec"
	"runtime"
)

// notifyDesktop shows a notification if this machine has a way to, and does not
// wait for it. The texts travel as arguments, never as a script or markup.
func notifyDesktop(title, body string) {
	cmd := exec.Command("notify-send", "--app-name=Assent", "--", title, html.EscapeString(body))
	if runtime.GOOS == "darwin" {
		cmd = exec.Command("osascript", "-e", "on run argv",
			"-e", "display notification (item 2 of argv) with title (item 1 of argv)", "-e", "end run", "--", title, body)
	}
	if cmd.Start() == nil {
		go func() { _ = cmd.Wait() }()
	}
}
