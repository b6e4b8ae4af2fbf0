package shell

import (
	"slices"
	"strings"
)

// soleFile is the one file that c uses, or "".
func soleFile(c *Command) string {
	if len(c.Files) != 1 || c.Files[0].Real == "" || strings.HasPrefix(c.Files[0].Real, "/dev/") {
		return ""
	}
	return c.Files[0].Name
}

// catted is the file that the last of the commands prints as it is, or "".
func catted(commands []*Command) string {
	if last := len(commands) - 1; last >= 0 && commands[last].Program() == "cat" {
		return soleFile(commands[last])
	}
	return ""
}

// fedScript spells, as the arguments of a Run, the file that c takes its program from. It is nil if the input is only data.
func (c *Command) fedScript() []string {
	if c.inputFile == "" {
		return nil
	}
	program, args := c.Program(), c.Words[1:]
	namesNoScript := len(operands(args, "-o -O")) == 0 || slices.Contains(args, Word{Text: "-"})
	switch {
	case among(program, shells) && (namesNoScript || hasOption(args, "s", "")):
		return []string{"sh", c.inputFile}
	case isInterpreter(program) && namesNoScript, strings.HasSuffix(c.inputFile, ".sql"),
		program == "ssh" && runsItsInput(operands(args, "-p -i -o -l -F -J")):
		return []string{"<", c.inputFile}
	}
	return nil
}
