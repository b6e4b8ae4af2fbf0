package launch

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/assent/cmd/assent/internal/lazy"
	"example.com/assent/cmd/assent/internal/seat/contain"
	"example.com/assent/grants"
)

// What follows an option.
type operand int

const (
	nothing operand = iota
	session         // perhaps a conversation's name
	model
	word
	prompt
)

// options are, by program, those that choose a conversation, a model, a prompt or the form of the answer.
// Each does what could be typed into the program; none changes its permissions, settings or hooks.
func options(program string) map[string]operand {
	return map[string]map[string]operand{
		"claude": {
			"--resume": session, "-r": session, "--continue": nothing, "-c": nothing, "--fork-session": nothing, "--session-id": word,
			"--model": model, "--print": nothing, "-p": nothing, "--output-format": word, "--verbose": nothing, "--max-turns": word,
		},
		"codex": {"resume": session, "exec": nothing, "--last": nothing, "--model": model, "-m": model, "--json": nothing},
		"gemini": {
			"--resume": session, "-r": session, "--model": model, "-m": model, "--output-format": word, "-o": word,
			"--prompt": prompt, "-p": prompt, "--prompt-interactive": prompt, "-i": prompt,
		},
	}[program]
}

var plainWord = lazy.Regexp(`^\w[\w.:@/\[\]-]*$`)

// Command is the seat's launch command with the arguments of one run, if the agreement leaves room for them.
func Command(seat grants.Seat, args []string) ([]string, error) {
	if len(args) == 0 {
		return seat.Launch, nil
	}
	program, _ := contain.ProgramIn(seat.Launch)
	known := options(program)
	direct := slices.ContainsFunc(seat.Launch, func(word string) bool {
		named, _ := contain.ProgramIn([]string{word})
		return named == program && !strings.ContainsAny(word, " \t\n")
	})
	if known == nil || !direct || slices.Contains(seat.Launch, "--") {
		return nil, errors.New("arguments can be added only where `launch` itself starts Claude Code, Codex or Gemini CLI")
	}
	command, asked := slices.Clone(seat.Launch), []string(nil)
	for len(args) > 0 {
		name, value, joined := strings.Cut(args[0], "=")
		takes, isOption := known[name]
		used := 1
		switch {
		case !isOption && strings.HasPrefix(name, "-") || isOption && joined && (takes == nothing || !strings.HasPrefix(name, "--")):
			return nil, fmt.Errorf("%.80q is not among the arguments that need no signature, which choose a conversation, a model or a prompt", args[0])
		case !isOption:
			asked, args = append(asked, args[0]), args[1:]
			continue
		case joined || takes == nothing:
		case len(args) > 1 && !strings.HasPrefix(args[1], "-"):
			value, used = args[1], 2
		case takes != session:
			return nil, fmt.Errorf("%s needs a value", name)
		}
		if err := checkOperand(seat, known, takes, value); err != nil {
			return nil, err
		}
		command, args = append(command, args[:used]...), args[used:]
	}
	return withPrompt(command, program, asked, len(command) == len(seat.Launch))
}

func checkOperand(seat grants.Seat, known map[string]operand, takes operand, value string) error {
	setsModel := func(arg string) bool {
		name, _, _ := strings.Cut(arg, "=")
		return known[name] == model
	}
	switch {
	case (takes == model || takes == word) && !plainWord().MatchString(value):
		return fmt.Errorf("%.80q is not a plain word", value)
	case takes != model:
	case slices.ContainsFunc(seat.Launch, setsModel):
		return errors.New("the seat's `launch` command already names its model")
	case seat.Model != "" && seat.Model != value:
		return fmt.Errorf("the seat is agreed with the model %s", seat.Model)
	}
	return nil
}

// withPrompt adds the prompt so that it is neither a subcommand nor one more value of the launch command's last option.
func withPrompt(command []string, program string, asked []string, followsLaunch bool) ([]string, error) {
	if len(asked) == 0 {
		return command, nil
	}
	if len(asked) > 1 {
		return nil, errors.New("a prompt is one argument, so put it in quotes")
	}
	text := asked[0]
	if !strings.Contains(text, " ") {
		text += " "
	}
	switch {
	case !followsLaunch || !slices.ContainsFunc(command, func(arg string) bool { return strings.HasPrefix(arg, "-") }):
		return append(command, text), nil
	case program == "gemini":
		return append(command, "--prompt-interactive", text), nil
	}
	return append(command, "--", text), nil
}
