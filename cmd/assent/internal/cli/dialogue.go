package cli

import (
	"bufio"
	"fmt"
	"os"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"example.com/assent/cmd/assent/internal/exit"
)

// A Dialogue asks about set-up. An agent could type the answers, so none of
// them ever grants anything.
type Dialogue struct {
	app *App
	// Possible is false without a terminal, and for scripts.
	Possible bool
	input    *bufio.Reader
}

func (a *App) NewDialogue(wanted bool) Dialogue {
	return Dialogue{a, wanted && !a.JSON && IsTerminal(os.Stdin) && IsTerminal(a.Stderr), bufio.NewReader(os.Stdin)}
}

func (d Dialogue) Ask(prompt string) (string, error) {
	fmt.Fprint(d.app.Stderr, Format(hasColour(d.app.Stderr), "%s ", Paint(Bold, prompt)))
	answer, err := d.input.ReadString('\n')
	if err != nil {
		d.app.Say("")
		return "", exit.Usagef("Run it again to go on from here.", "the input ended before an answer")
	}
	return strings.TrimSpace(answer), nil
}

// Confirm takes Enter for yes, and no answer at all for no.
func (d Dialogue) Confirm(question string) bool {
	for d.Possible {
		answer, err := d.Ask(question + " [Y/n]")
		if err != nil {
			break
		}
		switch strings.ToLower(answer) {
		case "", "y", "yes":
			return true
		case "n", "no":
			return false
		}
	}
	return false
}

// Await reports whether done came true before the person pressed Enter to skip it.
func (d Dialogue) Await(done func() bool) bool {
	d.app.Say("%s", Paint(Bold, "Waiting for that. Press Enter to skip it."))
	for !done() {
		var keys unix.FdSet
		keys.Set(unix.Stdin)
		// On macOS, poll does not work on terminals.
		if typed, _ := unix.Select(unix.Stdin+1, &keys, nil, nil, &unix.Timeval{Usec: 500_000}); typed > 0 {
			_, _ = d.input.ReadString('\n') // The end of the input skips too.
			return done()
		}
	}
	return true
}

// Choose returns the index of a choice, given by its number or its first
// letters. Enter takes the first.
func (d Dialogue) Choose(question string, choices ...string) (int, error) {
	d.app.Say("\n%s", Paint(Bold, question))
	for i, choice := range choices {
		d.app.Say("  %d  %s", i+1, choice)
	}
	for {
		answer, err := d.Ask("Choose [1]:")
		if err != nil {
			return 0, err
		}
		for i, choice := range choices {
			if answer == strconv.Itoa(i+1) || strings.HasPrefix(strings.ToLower(choice), strings.ToLower(answer)) {
				return i, nil
			}
		}
		d.app.Say("Type a number from 1 to %d.", len(choices))
	}
}
