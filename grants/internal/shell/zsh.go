package shell

import (
	"path"
	"slices"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"

	"example.com/assent/grants/internal/lazy"
	"example.com/assent/grants/internal/paths"
)

// Agents on a Mac run zsh, and no hook says which shell a line is for. So a line is
// followed as bash, and again as zsh, and whatever only zsh would do is added.

var zshParsers = sync.Pool{New: func() any { return syntax.NewParser(syntax.Variant(syntax.LangZsh)) }}

// zshPrefixes run the command that follows them in the shell itself.
const zshPrefixes = "noglob nocorrect -"

// readsAlike spares a plain line its second reading.
func readsAlike(line string) bool {
	return !strings.ContainsAny(line, `$!={(<\`) && !slices.ContainsFunc(
		[]string{"**", "noglob", "nocorrect", "- ", "repeat", "chdir", "emulate", "set", "print", "autoload", "zmodload", "eval"},
		func(text string) bool { return strings.Contains(line, text) })
}

// addReading adds to top what another reading of the line finds beyond it. The files
// count in full. The commands are guesses, so a rule written for bash still allows the line.
func addReading(top, other *Command) {
	known := map[any]bool{}
	note := func(fact any) (isNew bool) {
		isNew, known[fact] = !known[fact], true
		return isNew
	}
	type spelling struct{ dir, text string }
	type use struct {
		File
		guess bool
	}
	sure, guesses := &Command{}, &Command{Guess: true}
	var visit func(c *Command, guess, add bool)
	visit = func(c *Command, guess, add bool) {
		if guess = guess || c.Guess; len(c.Words) > 0 && note(spelling{c.Dir, c.Exactly()}) && add {
			alone := *c
			alone.Runs, alone.Files, alone.Doubts = nil, nil, nil
			guesses.Runs = append(guesses.Runs, &alone)
		}
		into := map[bool]*Command{false: sure, true: guesses}[guess]
		for _, file := range c.Files {
			if note(use{file, guess}) && add {
				into.Files = append(into.Files, file)
			}
		}
		for _, why := range c.Doubts {
			if note(why) && add {
				sure.Doubts = append(sure.Doubts, "in zsh, "+why)
			}
		}
		for _, inner := range c.Runs {
			visit(inner, guess, add)
		}
	}
	visit(top, false, false)
	visit(other, false, true)
	top.Runs = append(top.Runs, sure, guesses)
}

// zshCall drops the words that only say how the rest is run. repeated is set if that may be any number of times.
func zshCall(args []*syntax.Word) (rest []*syntax.Word, repeated bool) {
	for len(args) > 1 {
		switch first := args[0].Lit(); {
		case among(first, zshPrefixes):
			args = args[1:]
		case first == "repeat" && len(args) > 2:
			args, repeated = args[2:], true
		default:
			return args, repeated
		}
	}
	return args, repeated
}

// zshWords reads =git as the program git, and {git push} as the command inside.
func zshWords(words []Word) []Word {
	for i, word := range words {
		if name, ok := strings.CutPrefix(word.Text, "="); ok && name != "" && name[0] != '=' && !word.Unknown && !strings.ContainsAny(name, " \n") {
			words[i].Text = name
		}
	}
	if last := len(words) - 1; last >= 0 && len(words[0].Text) > 1 && words[0].Text[0] == '{' {
		words[0].Text = words[0].Text[1:]
		words[last].Text = strings.TrimSuffix(words[last].Text, "}")
	}
	return words
}

// zshBuiltin follows the builtins that only zsh has.
func (w *walker) zshBuiltin(c *Command, name string, args []Word, s state) outcome {
	switch {
	case name == "chdir":
		return w.changeDir("cd", args, s)
	case among(name, "emulate unsetopt autoload zmodload"), name == "set" && slices.ContainsFunc(optionValues(args, "-o +o"), func(option Word) bool {
		return !among(option.Text, "pipefail errexit nounset xtrace verbose noclobber")
	}):
		c.doubt("“" + name + "” changes how the shell reads later commands")
	case name == "print":
		s = w.overwrite(optionValues(args, "-v"), s)
	case among(name, "integer float"), name == "set" && hasOption(args, "A", ""):
		s.vars = w.newShell(nil).vars
	}
	return either(s)
}

// zshSteers reports whether assigning to a name, as a whole list or by element, changes what later commands run.
func zshSteers(node *syntax.Assign) bool {
	return (node.Array != nil || node.Index != nil) && node.Name != nil &&
		among(node.Name.Value, "path fpath cdpath commands functions aliases galiases saliases options")
}

// modified applies the modifiers that text starts with, as in $file:h, and returns the rest of text.
func modified(value, text string) (result, rest string, known bool) {
	for len(text) > 1 && text[0] == ':' {
		switch text[1] {
		case 'h':
			value = path.Dir(path.Clean(value))
		case 't':
			value = value[strings.LastIndexByte(strings.TrimRight(value, "/"), '/')+1:]
		case 'r':
			value = strings.TrimSuffix(value, path.Ext(value))
		case 'e':
			value = strings.TrimPrefix(path.Ext(value), ".")
		case 'l':
			value = strings.ToLower(value)
		case 'u':
			value = strings.ToUpper(value)
		case 'a', 'A', 'c', 'P', 'q', 'Q', 's', 'S', '&':
			return "", "", false
		default:
			return value, text, true
		}
		text = text[2:]
	}
	return value, text, true
}

// withModifiers moves the modifiers after each $name into it, where the parser leaves them as text.
func withModifiers(parts []syntax.WordPart) []syntax.WordPart {
	parts = slices.Clone(parts)
	for i := 1; i < len(parts); i++ {
		param, isParam := parts[i-1].(*syntax.ParamExp)
		lit, isLit := parts[i].(*syntax.Lit)
		if !isParam || !isLit || !param.Short {
			continue
		}
		if _, rest, _ := modified("", lit.Value); rest != lit.Value {
			changed := *param
			changed.Modifiers = []*syntax.Lit{{Value: lit.Value[1 : len(lit.Value)-len(rest)]}}
			parts[i-1], parts[i] = &changed, &syntax.Lit{Value: rest}
		}
	}
	return parts
}

var (
	numberRange = lazy.Regexp(`<[0-9]*-[0-9]*>`)
	qualifiers  = lazy.Regexp(`\(([^|()]*)\)$`)
)

// zshPattern turns a wildcard of zsh into one for the host that matches at least the same files.
func (rec *recorder) zshPattern(pattern string) string {
	if found := qualifiers().FindStringSubmatch(pattern); found != nil && paths.HasWildcard(pattern) {
		// Others run code, or reach files that the wildcard alone would not.
		if strings.Trim(found[1], "./@*^N") != "" {
			rec.into.doubt("what the qualifiers " + found[0] + " do cannot be known without running it")
		}
		pattern = strings.TrimSuffix(pattern, found[0])
	}
	parts := strings.Split(pattern, "/")
	for i, part := range parts[:len(parts)-1] {
		switch part {
		case "**":
			parts[i] = paths.AnyDepth
		case "***":
			rec.into.doubt("the files that " + pattern + " stands for could not all be listed")
		}
	}
	return strings.Join(parts, "/")
}
