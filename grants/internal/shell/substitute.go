package shell

import (
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// substitute expands a variable, a substitution or arithmetic.
func (w *walker) substitute(f *fields, part syntax.WordPart, whole bool, s *state) {
	var value string
	var known bool
	switch part := part.(type) {
	case *syntax.ParamExp:
		if plainParam(part) && part.Param.Value == "@" && s.args != nil && whole {
			if w.words += len(s.args); !w.spent() {
				spread(f, s.args)
			}
			return
		}
		value, known = w.parameter(part, s)
		whole = whole && (known || !strings.Contains(w.text(part), "@"))
		// zsh neither splits a variable nor matches it against files, unless told to.
		if w.zsh && known && value != "" {
			whole = part.Split != syntax.OptOn && (whole || part.GlobSubst != syntax.OptOn)
		}
	case *syntax.CmdSubst:
		value, known = w.output(part, *s)
	case *syntax.ProcSubst:
		before := w.input
		w.input = input{fed: part.Op == syntax.CmdOut}
		w.stmts(part.Stmts, *s)
		w.input = before
		w.noteNames(w.into.Runs)
		value, known = "/dev/fd/63", true
	case *syntax.ArithmExp:
		w.sideEffects(part, s)
		value, known = someNumber, true
	}
	if whole {
		w.words += len(value) / bytesPerWord
	} else {
		w.words += len(value) / 2 // the most words that it can split into
	}
	switch {
	case !known || w.words > maxWords || !whole && s.opaque:
		f.unknown(w.text(part), !whole)
	case whole:
		f.quoted(value)
	default:
		f.split(value)
	}
}

// someNumber stands for $$, $? and arithmetic, which can name no program, option or folder.
const someNumber = "NUMBER"

func spread(f *fields, args []Word) {
	for i, arg := range args {
		if i > 0 {
			f.end()
		}
		if arg.Unknown {
			f.unknown(arg.Text, arg.Splits)
		} else {
			f.quoted(arg.Text)
		}
	}
}

func plainParam(p *syntax.ParamExp) bool {
	return p.Exp == nil && len(p.Modifiers) == 0 && unmodified(p)
}

func unmodified(p *syntax.ParamExp) bool {
	return p.Param != nil && !p.Excl && !p.Length && p.Index == nil && p.Slice == nil && p.Repl == nil && p.Names == 0 &&
		p.Flags == nil && !p.IsSet
}

func (w *walker) parameter(p *syntax.ParamExp, s *state) (string, bool) {
	if plainParam(p) {
		return s.lookup(p.Param.Value)
	}
	w.sideEffects(p, s)
	if !unmodified(p) {
		return "", false
	}
	value, known := s.lookup(p.Param.Value)
	if p.Exp == nil {
		for _, modifier := range p.Modifiers {
			changed, rest, ok := modified(value, ":"+modifier.Value)
			value, known = changed, known && ok && rest == ""
		}
		return value, known
	}
	known = known && len(p.Modifiers) == 0
	operand := ""
	if p.Exp.Word != nil {
		operand = p.Exp.Word.Lit()
	}
	literal := operand != "" && !strings.ContainsAny(operand, `*?[\`)
	switch p.Exp.Op {
	case syntax.DefaultUnset, syntax.DefaultUnsetOrNull:
		return value, known && value != ""
	case syntax.RemSmallSuffix, syntax.RemLargeSuffix:
		return strings.TrimSuffix(value, operand), known && literal
	case syntax.RemSmallPrefix, syntax.RemLargePrefix:
		return strings.TrimPrefix(value, operand), known && literal
	}
	return "", false
}

func (s state) lookup(name string) (string, bool) {
	if value, ok := s.vars[name]; ok {
		return value, true
	}
	if among(name, "$ ? ! # RANDOM") {
		return someNumber, true
	}
	if name == "PWD" {
		return s.dir(), s.dir() != "" && !s.opaque
	}
	if n, err := strconv.Atoi(name); err == nil && n >= 1 && n <= len(s.args) && allKnown(s.args[:n]) {
		return s.args[n-1].Text, true
	}
	return "", false
}

// catOfHereDocument recognises $(cat <<EOF … EOF), which is a way to write a string.
func (w *walker) catOfHereDocument(node *syntax.CmdSubst, s state) (Word, bool) {
	if _, redefined := s.funcs["cat"]; redefined || len(node.Stmts) != 1 || len(node.Stmts[0].Redirs) != 1 {
		return Word{}, false
	}
	call, ok := node.Stmts[0].Cmd.(*syntax.CallExpr)
	here := node.Stmts[0].Redirs[0]
	if !ok || len(call.Assigns) > 0 || len(call.Args) != 1 || call.Args[0].Lit() != "cat" ||
		here.N != nil || here.Op != syntax.Hdoc && here.Op != syntax.DashHdoc {
		return Word{}, false
	}
	return w.hereText(here, &s), true
}

// sideEffects follows the commands inside a node whose value is not needed, and
// forgets the variables that it may assign.
func (w *walker) sideEffects(node syntax.Node, s *state) {
	forget := func(target syntax.ArithmExpr) {
		if word, ok := target.(*syntax.Word); ok {
			*s = w.assign(word.Lit(), Word{Text: someNumber}, *s)
		}
	}
	syntax.Walk(node, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.CmdSubst:
			w.output(node, *s)
			return false
		case *syntax.ProcSubst:
			w.stmts(node.Stmts, *s)
			return false
		case *syntax.ParamExp:
			w.parameterEffects(node, s)
		case *syntax.BinaryArithm:
			if op := node.Op.String(); strings.HasSuffix(op, "=") && !among(op, "== != <= >=") {
				forget(node.X)
			}
		case *syntax.UnaryArithm:
			if node.Op == syntax.Inc || node.Op == syntax.Dec {
				forget(node.X)
			}
		case *syntax.Word:
			w.hiddenSubscript(s.vars[node.Lit()])
		case *syntax.SglQuoted:
			w.hiddenSubscript(node.Value)
		}
		return !w.spent()
	})
}

func (w *walker) parameterEffects(p *syntax.ParamExp, s *state) {
	if p.Param == nil {
		return
	}
	w.hiddenSubscript(s.vars[p.Param.Value])
	switch {
	case p.Exp == nil:
	case p.Exp.Op == syntax.AssignUnset || p.Exp.Op == syntax.AssignUnsetOrNull:
		*s = w.assign(p.Param.Value, Word{Text: "…", Unknown: true}, *s)
	case p.Exp.Op == syntax.OtherParamOps && p.Exp.Word != nil && p.Exp.Word.Lit() == "P":
		w.into.doubt("it expands a variable as a prompt, which can run commands")
	}
}

// hiddenSubscript notices text like a[$(cmd)], which bash runs when it reads the
// text as a number or as the name of a variable.
func (rec *recorder) hiddenSubscript(text string) {
	if _, subscript, ok := strings.Cut(text, "["); ok && (strings.Contains(subscript, "$(") || strings.Contains(subscript, "`")) {
		rec.into.doubt("it may run a command hidden in an array subscript")
	}
}
