package contain

import (
	"context"
	"errors"
	"os"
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
	// Unguarded is true if no mount can be added once a sandbox stands, as under Ubuntu's AppArmor profile for
	// bubblewrap. A protected link is then only watched, and to replace a protected file ends the seat.
	Unguarded bool
}

// RehearsalCommand is the argument on which Assent must call [bubblewrap.Act].
const RehearsalCommand = "seat-rehearsal"

// UnguardedWhy and UnguardedNext explain [Support.Unguarded].
const (
	UnguardedWhy = "This system denies a sandbox the right to add mounts, as Ubuntu's AppArmor profile for bubblewrap does. So a seat is ended " +
		"when you replace a protected file, it can change a protected link before it is ended, and it cannot add a worktree or check out other instructions."
	UnguardedNext = "Let bubblewrap's children keep the capability sys_admin; docs/containment.md says how."
)

// Probe starts an empty sandbox to see whether that works.
func Probe(ctx context.Context) Support {
	return probe(ctx, func(ctx context.Context, backEnd bubblewrap.Program) (bool, error) { return false, backEnd.Try(ctx) })
}

// Rehearse is [Probe] with all that a run does: this program starts in the sandbox, guards one file and tries to read a masked one.
func Rehearse(ctx context.Context) Support {
	return probe(ctx, func(ctx context.Context, backEnd bubblewrap.Program) (bool, error) {
		self, err := os.Executable()
		if err != nil {
			return false, err
		}
		found, err := backEnd.Rehearse(ctx, self, RehearsalCommand)
		if err == nil && !found.Masks {
			err = errors.New("a file that the sandbox masks could be read in it")
		}
		return !found.Mounts, err
	})
}

func probe(ctx context.Context, try func(context.Context, bubblewrap.Program) (unguarded bool, err error)) Support {
	if runtime.GOOS != "linux" {
		return Support{Problem: "containment needs Linux", Next: "Run the seats on Linux, such as in a virtual machine."}
	}
	backEnd, err := bubblewrap.Find()
	if err != nil {
		return Support{Problem: err.Error(), Next: "Install the package bubblewrap, as with `sudo apt install bubblewrap`."}
	}
	ctx, cancel := context.WithTimeout(ctx, 20*time.Second)
	defer cancel()
	unguarded, err := try(ctx, backEnd)
	if err != nil {
		return Support{
			Problem: err.Error(),
			Next:    "Allow unprivileged user namespaces for bwrap: by an AppArmor profile on Ubuntu, or in the settings of the container that this runs in.",
		}
	}
	return Support{AbstractSockets: bubblewrap.ScopesSockets(), Unguarded: unguarded}
}
