package oneoff

import (
	"errors"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/shell"

	"example.com/assent/cmd/assent/internal/lazy"
	"example.com/assent/grants/secrets"
)

var (
	// plainAssignment has a value that can be no command, as in `env TOKEN=… CMD` and `make TOKEN=…`.
	plainAssignment = lazy.Regexp(`^\w+=[\w+/=.:@~-]+$`)
	plainWord       = lazy.Regexp(`^[\w+/=.:@-]+$`)
)

// HideArguments returns a command as it may be shown and stored and, if that leaves out a secret, the command itself.
// hidden must not leave this process.
func HideArguments(args []string) (shown, hidden []string, err error) {
	var hider secrets.Hider
	words := slices.Clone(args)
	for i, arg := range args {
		if i > 0 && plainAssignment().MatchString(arg) {
			arg = secrets.Redact(arg)
		} else if strings.ContainsAny(arg, " \n") {
			arg = hider.Command(arg) // it may be a line for another shell
		}
		if words[i] = arg; !plainWord().MatchString(arg) {
			words[i] = "'" + strings.ReplaceAll(arg, "'", `'"'"'`) + "'"
		}
	}
	// As one line, since a secret is often known only by the word before it.
	line := hider.Command(strings.Join(words, " "))
	if hider.Count() == 0 && !slices.ContainsFunc(args[1:], func(arg string) bool { return plainAssignment().MatchString(arg) && secrets.Redact(arg) != arg }) {
		return args, nil, nil
	}
	if shown, err = shell.Fields(line, func(string) string { return "" }); err != nil || len(shown) != len(args) {
		return nil, nil, errors.New("the command holds a secret that cannot be told apart from its other words; pass it in a variable")
	}
	return shown, args, nil
}
