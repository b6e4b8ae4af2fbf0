package effects

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"example.com/assent/grants/internal/shell"
)

// Entries for what is not a program.
const (
	ownProgram = "./*"    // a program that is named by its path, and is not an installed one
	variables  = "export" // a variable that is set, as NAME=value
	mcpTool    = "mcp__*" // the words in the name of an MCP tool
)

// Index is a set of tables, compiled. It is safe for concurrent use.
type Index struct{ programs map[string]*program }

type program struct {
	valued []string
	rows   []row
}

// Compile reads entries of the form "names = row; row". Of two entries for a program, the first comes first.
func Compile(entries []string) (*Index, error) {
	x := &Index{programs: map[string]*program{}}
	for _, entry := range entries {
		names, rows, _ := strings.Cut(entry, " = ")
		var p program
		for text := range strings.SplitSeq(rows, "; ") {
			effect, rest, _ := strings.Cut(text, " ")
			if effect == "takes" {
				p.valued = append(p.valued, strings.Fields(rest)...)
				continue
			}
			r, err := parseRow(Effect(effect), strings.Fields(rest))
			if err != nil {
				return nil, fmt.Errorf("the entry for %s: %w", names, err)
			}
			p.rows = append(p.rows, r)
		}
		for name := range strings.FieldsSeq(names) {
			if first := x.programs[name]; first != nil {
				x.programs[name] = &program{slices.Concat(first.valued, p.valued), slices.Concat(first.rows, p.rows)}
			} else {
				x.programs[name] = &p
			}
		}
	}
	return x, nil
}

// Finding is what the tables say of one command.
type Finding struct {
	Effect Effect
	// Task is set if it also runs a task or script of the project.
	Task bool
	// ByPath is set if no table names the program, so that only its path was looked up.
	ByPath bool
	// Remote is set, with ByPath, if a word has another machine's URL in it.
	Remote bool
	// At is, for Runs, the word at which the inner command begins.
	At int
	// Addresses are, for Fetches, what it reads.
	Addresses []shell.Word
}

// Of looks up a command with words. line is the whole line that it stands in, and root the checkout.
func (x *Index) Of(c *shell.Command, line, root string) Finding {
	name := nameOf(c.Words[0])
	found := x.find(x.programs[name], c, line)
	installed := isInstalled(c, root)
	switch {
	case installed && (asksForHelp(c, found) || found.Effect == Unknown && !found.Task && x.Knows(c) && asksForVersion(c)):
		return Finding{Effect: Looks}
	case installed || found.Effect.Consequence() != "" || x.programs["./"+name] != nil:
		return found
	}
	found = x.find(x.programs[ownProgram], c, line)
	found.ByPath, found.Remote = true, (&arguments{command: c}).namesRemote()
	return found
}

// Knows reports whether a table has the command's program.
func (x *Index) Knows(c *shell.Command) bool {
	return len(c.Words) > 0 && x.programs[nameOf(c.Words[0])] != nil
}

// OfVariable looks up an assignment, NAME=value.
func (x *Index) OfVariable(assignment shell.Word) Effect {
	return x.find(x.programs[variables], &shell.Command{Words: append(shell.Known(variables), assignment)}, "").Effect
}

// OfTool looks up an MCP tool by the words in its own name, without its server's.
func (x *Index) OfTool(name string) Effect {
	parts := strings.SplitN(name, "__", 3)
	if len(parts) < 3 || parts[0] != "mcp" {
		return Unknown
	}
	var spaced strings.Builder
	previous := ' '
	for _, r := range parts[2] {
		if 'A' <= r && r <= 'Z' && 'a' <= previous && previous <= 'z' {
			spaced.WriteByte('_')
		}
		spaced.WriteRune(r)
		previous = r
	}
	words := strings.FieldsFunc(strings.ToLower(spaced.String()), func(r rune) bool { return strings.ContainsRune("_-./: ", r) })
	return x.find(x.programs[mcpTool], &shell.Command{Words: shell.Known(append([]string{parts[1]}, words...)...)}, "").Effect
}

func (x *Index) find(p *program, c *shell.Command, line string) Finding {
	found := Finding{Effect: Unknown}
	if p == nil {
		return found
	}
	a := readArguments(c, line, p.valued)
	for _, r := range p.rows {
		used, ok := r.match(a)
		if !ok {
			continue
		}
		rest := a.operands[used:]
		switch r.effect {
		case Task:
			found.Task = true
			continue
		case Wraps:
			if !slices.ContainsFunc(c.Runs, func(inner *shell.Command) bool { return !inner.Guess }) {
				continue
			}
		case Runs, Hands:
			if len(rest) == 0 || r.effect == Hands && !x.namesProgram(c.Words[rest[0].at]) {
				continue
			}
			return Finding{Effect: Runs, Task: found.Task, At: rest[0].at}
		case Fetches:
			for _, address := range rest {
				if !isLocal(address.text) {
					found.Addresses = append(found.Addresses, c.Words[address.at])
				}
			}
		default:
		}
		found.Effect = r.effect
		break
	}
	return found
}

// namesProgram tells a known program from a file or folder of the same name.
func (x *Index) namesProgram(word shell.Word) bool {
	name, folder := nameOf(word), path.Dir(word.Text)
	return x.programs[name] != nil && (folder == "." || strings.HasSuffix(folder, "bin") || x.programs["./"+name] != nil)
}

// IsCommonWord reports whether a program's name, among another program's arguments, is more likely a subcommand.
func IsCommonWord(name string) bool {
	return slices.Contains(strings.Fields("at convex declare defaults env export http k kill mail migrate mount op pass port remove "+
		"sdk security service set snap stripe task truncate unlink vault"), name)
}

// nameOf is the name under which a program is listed: without its folder, version or package scope.
func nameOf(word shell.Word) string {
	if word.Unknown {
		return ""
	}
	name, _, _ := strings.Cut(strings.ToLower(path.Base(word.Text)), "@")
	if scope := path.Dir(word.Text); name == "cli" && strings.HasPrefix(scope, "@") {
		return scope + "/cli" // only its scope says which it is
	}
	return shell.Family(strings.TrimSuffix(name, ".exe"))
}

// isInstalled tells a program that a package manager put there from a file that merely has its name.
func isInstalled(c *shell.Command, root string) bool {
	name := c.Words[0].Text
	if !strings.Contains(name, "/") || strings.HasPrefix(name, "@") {
		return true
	}
	folder := path.Dir(name)
	if !path.IsAbs(folder) {
		folder = path.Join(c.Dir, folder)
	}
	switch last, above := path.Base(folder), path.Base(path.Dir(folder)); {
	case strings.Contains("/"+folder, "/node_modules/"), strings.HasPrefix(folder, "/Applications/"):
		return true
	case strings.Contains(folder, "/.") && (strings.Contains(folder, "/skills/") || strings.Contains(folder, "/plugins/")) && !strings.Contains(above, "env"):
		return false
	case last != "bin" && last != "sbin" && last != "shims" && last != "Scripts":
		return false
	default:
		inProject := !path.IsAbs(folder) || strings.HasPrefix(folder, root+"/")
		return !inProject || strings.Contains(above, "env") || above == "vendor" || strings.Contains(folder, "/.tox/")
	}
}

func asksForVersion(c *shell.Command) bool {
	return len(c.Words) == 2 && slices.Contains([]string{"-v", "-V", "-version", "version", "-h", "help"}, c.Words[1].Text)
}

// asksForHelp reports whether the program only prints its help or version. One that
// hands its words on to something else may not.
func asksForHelp(c *shell.Command, found Finding) bool {
	args := c.Words[1:]
	if len(args) == 0 || !slices.Contains([]string{"--help", "--version"}, args[len(args)-1].Text) {
		return false
	}
	handsOn := found.Task || len(c.Runs) > 0 && !c.Runs[0].Guess ||
		slices.Contains([]Effect{Runs, Discards, "seems", "code", "remote", "admin", "kills"}, found.Effect)
	return len(args) == 1 || !handsOn && !slices.ContainsFunc(args[:len(args)-1], func(arg shell.Word) bool {
		return arg.Unknown || strings.HasPrefix(arg.Text, "-")
	})
}
