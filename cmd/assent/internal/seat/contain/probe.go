package contain

import (
	"context"
	"runtime"
	"time"

	"example.com/assent/cmd/assent/internal/seat/contain/bubblewrap"
)

// Support says what containment can do on this machine now.
type Support struct {
	// Problem says why no sandbox can start, and Next what would change that. Both are empty if one can.
	Problem, Next string
	// AbstractSockets is true if a seat is also kept from abstract Unix sockets,
	// which some desktop buses and X11 use. That takes Landlock in Linux 6.12.
	AbstractSockets bool
}

// Probe starts an empty sandbox to see whether that works.
func Probe(ctx context.Context) Support {
	if runtime.GOOS != "linux" {
		return Support{Problem: "containment needs Linux", Next: "Run the seats on Linux, such as in a virtual machine."}
	}
	backEnd, err := bubblewrap.Find()
	if err != nil {
		return Support{Problem: err.Error(), Next: "Install the package bubblewrap, as with `sudo apt install bubblewrap`."}
	}
	ctx, cancel := context.WithTimeout(ctx, 20*time.Second)
	defer cancel()
	if err := backEnd.Try(ctx); err != nil {
		return Support{
			Problem: err.Error(),
			Next:    "Allow unprivileged user namespaces for bwrap: by an AppArmor profile on Ubuntu, or in the settings of the container that this runs in.",
		}
	}
	return Support{AbstractSockets: bubblewrap.ScopesSockets()}
}
