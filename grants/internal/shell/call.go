package shell

import (
	"maps"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"example.com/assent/grants/internal/paths"
)

func (w *walker) call(node *syntax.CallExpr, s state) outcome {
	words := w.expand(node.Args, &s)
	if w.zsh {
		words = zshWords(words)
	}
	if len(words) == 0 {
		for _, assign := range node.Assigns {
			if w.charge(1) {
				break
			}
			value := w.assigned(assign, &s)
			s = w.assign(assign.Name.Value, value, s)
		}
		return either(s)
	}
	c := &Command{Words: words}
	decl, isFunc := s.funcs[words[0].Text]
	for _, assign := range node.Assigns {
		if w.spent() {
			break
		}
		name, value := assign.Name.Value, w.assigned(assign, &s)
		if isFunc || among(c.Program(), "eval cd pushd") {
			w.setting(name, value, s)
			s = s.without(name)
			continue
		}
		w.prefix(c, name, value, c.Program(), s)
	}
	if decl != nil {
		return w.function(decl, words[1:], s)
	}
	c.leading, c.exported = slices.Clip(c.vars), w.exported
	w.into.Runs = append(w.into.Runs, c)
	if isFunc {
		c.doubt("whether " + words[0].Text + " is a function cannot be known without running it")
	}
	w.inspect(c, s)
	return w.builtin(c, s)
}

// prefix notes a variable that is set for one command.
func (w *walker) prefix(c *Command, name string, value Word, program string, s state) {
	c.vars = append(c.vars, assignment(name, value))
	if w.harmless(name, value, program, s) {
		return
	}
	c.Env = append(c.Env, assignment(name, value))
	w.mention(c, []Word{value}, s)
	w.variableRuns(c, name, value, s)
}

func (w *walker) function(decl *syntax.FuncDecl, args []Word, s state) outcome {
	w.uncalled = slices.DeleteFunc(w.uncalled, func(f uncalledFunc) bool { return f.decl == decl })
	inside, mark := s, len(w.escapes)
	inside.args = args
	after := w.escaped(mark, w.stmt(decl.Body, inside).any())
	w.escapes = w.escapes[:mark]
	// A variable that changed may have been local.
	kept := merge(state{vars: s.vars}, state{vars: after.vars})
	after.vars, after.args = kept.vars, s.args
	return either(after)
}

// builtin follows the commands that change the shell itself.
func (w *walker) builtin(c *Command, s state) outcome {
	words := c.Words
	if len(words) == 0 {
		return either(s)
	}
	for len(words) > 1 && among(words[0].Text, "command builtin") {
		words = words[1:]
	}
	args := words[1:]
	name := words[0].Text
	switch name {
	case "cd", "pushd", "popd":
		return w.changeDir(name, args, s)
	case "eval":
		return w.within(c, 1, false, func() outcome { return w.scriptWord(joined(args), s) })
	case "git":
		if done := s; among(gitVerb(c), "checkout switch") {
			done.after = append(slices.Clip(s.after), c)
			return outcome{done, s}
		}
	case "exit":
		s.ended = true
	case "break", "continue", "return":
		if w.escapes = append(w.escapes, s); len(w.escapes) > maxNames {
			w.steps = maxSteps
			w.spent()
		}
	case "shift", "set":
		s.args = nil
	case "shopt", "setopt", "enable", "hash":
		if len(args) > 0 && args[0].Text != "-r" {
			c.doubt("“" + name + "” changes how the shell reads later commands")
		}
	case "source", ".":
		if len(args) == 0 || path.Base(args[0].Text) != "activate" {
			s.vars, s.args, w.exported = w.newShell(nil).vars, nil, true
		}
	case "export", "declare", "typeset", "local", "readonly", "let":
		c.doubt("which variables " + name + " sets cannot be known without running it")
	case "read", "readarray", "mapfile", "getopts", "unset":
		s = w.overwrite(args, s)
	case "printf", "test", "[":
		if len(args) > 1 && args[0].Text == "-v" {
			s = w.overwrite(args[1:2], s)
		}
	}
	if w.zsh {
		return w.zshBuiltin(c, name, args, s)
	}
	return either(s)
}

// overwrite forgets the variables and functions that names may name.
func (w *walker) overwrite(names []Word, s state) state {
	for _, name := range names {
		w.hiddenSubscript(name.Text)
		if name.Unknown {
			s.vars = nil
		}
		if _, ok := s.funcs[name.Text]; ok {
			s = s.withFunc(name.Text, nil)
		}
		s = w.assign(name.Text, Word{Text: "…", Unknown: true}, s)
	}
	return s
}

func (rec *recorder) changeDir(verb string, args []Word, s state) outcome {
	physical := false
	for len(args) > 0 && among(args[0].Text, "-L -P --") {
		physical, args = physical || args[0].Text == "-P", args[1:]
	}
	moved, certain := s, true
	moved.back, moved.dirs = s.dirs, nil
	home, hasHome := s.vars["HOME"]
	switch {
	case verb == "popd":
		if last := len(s.stack) - 1; last >= 0 && len(args) == 0 {
			moved.dirs, moved.stack = s.stack[last], s.stack[:last]
		}
	case len(args) == 0 && verb == "cd" && hasHome:
		moved.dirs = []string{home}
	case len(args) != 1 || args[0].Unknown:
	case args[0].Text == "-":
		moved.dirs = s.back
	case !strings.HasPrefix(args[0].Text, "-") && !strings.HasPrefix(args[0].Text, "+"):
		moved.dirs, certain = rec.enter(s.dirs, args[0].Text, physical)
	}
	if verb == "pushd" {
		moved.stack = append(slices.Clone(s.stack[max(len(s.stack)-maxDepth, 0):]), s.dirs)
	}
	if certain {
		return either(moved)
	}
	return outcome{moved, s}
}

// enter returns the folders that cd leads to, and whether they all exist.
func (rec *recorder) enter(from []string, target string, physical bool) (dirs []string, exist bool) {
	if path.IsAbs(target) {
		from = []string{"/"}
	}
	exist = true
	for _, dir := range from {
		dir = paths.Join(dir, target)
		if !physical {
			dir = path.Clean(dir)
		}
		if len(dir) > maxPath || rec.charge(pathWeight(dir)) {
			return nil, false
		}
		real, isDir, ok := rec.host.Resolve(dir)
		if !ok {
			return nil, false
		}
		if physical {
			dir = real
		}
		dirs, exist = append(dirs, dir), exist && isDir
	}
	return dirs, exist
}

// within runs follow with the commands it finds filed under parent.
func (rec *recorder) within(parent *Command, offset int, guess bool, follow func() outcome) outcome {
	defer func(into *Command) { rec.into = into }(rec.into)
	rec.into = &Command{Offset: offset, Guess: guess}
	parent.Runs = append(parent.Runs, rec.into)
	return follow()
}

func (w *walker) scriptWord(script Word, s state) outcome {
	if script.Unknown {
		w.into.doubt("the commands in " + script.Text + " cannot be known without running it")
		return either(s)
	}
	return w.script(script.Text, s)
}

// subshell follows a script that c hands to a new shell, with args as $1 and on.
func (w *walker) subshell(c *Command, offset int, script Word, args []Word, s state) {
	fresh := w.newShell(s.dirs)
	// Whether a variable was exported is not tracked, so a changed one is unknown.
	maps.DeleteFunc(fresh.vars, func(name, value string) bool { return s.vars[name] != value || len(c.Env) > 0 })
	fresh.args = args
	defer func(zsh bool) { w.zsh = zsh }(w.zsh)
	w.zsh = w.zsh && c.Program() != "bash"
	w.within(c, offset, false, func() outcome { return w.scriptWord(script, fresh) })
}

// guessScript follows text that c might hand to a shell.
func (w *walker) guessScript(c *Command, script Word, s state) {
	w.within(c, len(c.Words), true, func() outcome { return w.scriptWord(script, w.newShell(s.dirs)) })
}

func joined(words []Word) Word {
	texts := make([]string, len(words))
	for i, word := range words {
		texts[i] = word.Text
	}
	return Word{Text: strings.Join(texts, " "), Unknown: !allKnown(words)}
}
