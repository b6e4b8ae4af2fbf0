package main

import (
	"bufio"
	"fmt"
	"os"
	"strconv"
	"strings"
)

// A dialogue asks about set-up. An agent could type the answers, so none of
// them ever grants anything.
type dialogue struct {
	app *app
	// possible is false without a terminal, and for scripts.
	possible bool
	input    *bufio.Reader
}

func (a *app) newDialogue(wanted bool) dialogue {
	return dialogue{a, wanted && !a.json && isTerminal(os.Stdin) && isTerminal(a.stderr), bufio.NewReader(os.Stdin)}
}

func (d dialogue) ask(prompt string) (string, error) {
	fmt.Fprint(d.app.stderr, format(hasColour(d.app.stderr), "%s ", paint(bold, prompt)))
	answer, err := d.input.ReadString('\n')
	if err != nil {
		d.app.say("")
		return "", usagef("Run it again to go on from here.", "the input ended before an answer")
	}
	return strings.TrimSpace(answer), nil
}

// confirm takes Enter for yes, and no answer at all for no.
func (d dialogue) confirm(question string) bool {
	for d.possible {
		answer, err := d.ask(question + " [Y/n]")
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

// choose returns the index of a choice, given by its number or its first
// letters. Enter takes the first.
func (d dialogue) choose(question string, choices ...string) (int, error) {
	d.app.say("\n%s", paint(bold, question))
	for i, choice := range choices {
		d.app.say("  %d  %s", i+1, choice)
	}
	for {
		answer, err := d.ask("Choose [1]:")
		if err != nil {
			return 0, err
		}
		for i, choice := range choices {
			if answer == strconv.Itoa(i+1) || strings.HasPrefix(strings.ToLower(choice), strings.ToLower(answer)) {
				return i, nil
			}
		}
		d.app.say("Type a number from 1 to %d.", len(choices))
	}
}
