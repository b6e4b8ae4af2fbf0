package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// walker follows a command line in the order the shell would run it.
type walker struct {
	recorder
	source string // the text that the current syntax tree came from
	task   bool   // the text is a project's script or task

	escapes  []state             // states at break, continue and return
	uncalled []uncalledFunc      // functions defined and not yet called
	listers  map[string]*Command // the search whose names a loop's variable holds
	exported bool                // the line has changed the environment
	parsed   int
}

type uncalledFunc struct {
	decl   *syntax.FuncDecl
	source string
}

// input is a command's standard input. Text is set for a here-document or string.
type input struct {
	file string // if it is known to be one
	fed  bool
	text *Word
	// lister is the search whose names of files it is.
	lister *Command
	// source is as in Command.
	source *Command
	// handed and splitsNames are as in Command.
	handed      []Search
	splitsNames bool
}

// Analyse returns a command without words that runs every command in line.
func Analyse(line string, start Start, host Host) *Command {
	top := follow(line, start, host, false)
	if !readsAlike(line) {
		addReading(top, follow(line, start, host, true))
	}
	return top
}

func follow(line string, start Start, host Host, zsh bool) *Command {
	top := &Command{}
	w := &walker{recorder: recorder{host: host, start: start, top: top, into: top, zsh: zsh}}
	w.script(line, w.newShell([]string{start.Dir}))
	w.callUncalled()
	return top
}

// callUncalled follows the functions that were only defined. The shell may outlive this line, and call them later.
func (w *walker) callUncalled() {
	for len(w.uncalled) > 0 {
		next := w.uncalled[0]
		w.uncalled, w.source = w.uncalled[1:], next.source
		w.stmt(next.decl.Body, w.newShell(nil))
	}
}

func (w *walker) script(text string, s state) outcome {
	// Text in a script that holds a script is parsed twice, as with bash -c.
	w.parsed += len(text)
	if len(text) > maxParsed || w.parsed > 2*maxParsed || w.spent() {
		w.into.doubt("it is too long to follow")
		return either(s)
	}
	file, err := parse(text, w.zsh)
	if err != nil {
		w.into.doubt("it cannot be read as a shell command (" + err.Error() + ")")
		return either(s)
	}
	defer func(source string) { w.source = source }(w.source)
	w.source = text
	return w.stmts(file.Stmts, s)
}

func (w *walker) stmts(list []*syntax.Stmt, s state) outcome {
	after := either(s)
	for _, stmt := range list {
		if w.charge(0) {
			break
		}
		after = w.stmt(stmt, after.any())
	}
	return after
}

func (w *walker) stmt(stmt *syntax.Stmt, s state) outcome {
	if stmt == nil || w.spent() || w.charge(s.weight()) {
		return either(s)
	}
	w.depth++
	defer func(in input) { w.input = in; w.depth-- }(w.input)
	for _, redirect := range stmt.Redirs {
		if !w.spent() {
			w.redirect(redirect, fateUnder(stmt.Cmd), &s)
		}
	}
	after := w.command(stmt.Cmd, s)
	switch {
	case stmt.Background:
		w.top.unordered = true
		return either(s)
	case stmt.Negated:
		return outcome{after.failed, after.ok}
	}
	return after
}

func (w *walker) command(node syntax.Command, s state) outcome {
	switch node := node.(type) {
	case nil:
	case *syntax.CallExpr:
		if args, repeated := zshCall(node.Args); w.zsh && len(args) < len(node.Args) {
			bare := &syntax.CallExpr{Assigns: node.Assigns, Args: args}
			if repeated {
				return either(w.repeat([]*syntax.Stmt{{Cmd: bare}}, s))
			}
			return w.call(bare, s)
		}
		return w.call(node, s)
	case *syntax.BinaryCmd:
		return w.binary(node, s)
	case *syntax.Block:
		return w.stmts(node.Stmts, s)
	case *syntax.Subshell:
		w.stmts(node.Stmts, s)
	case *syntax.IfClause:
		return w.conditional(node, s)
	case *syntax.CaseClause:
		return either(w.cases(node, s))
	case *syntax.WhileClause:
		return either(w.repeat(slices.Concat(node.Cond, node.Do), s))
	case *syntax.ForClause:
		return either(w.loop(node, s))
	case *syntax.DeclClause:
		return either(w.declare(node, s))
	case *syntax.FuncDecl:
		if node.Name == nil || len(s.funcs) >= maxNames {
			w.into.doubt("it defines a function without a name, or too many")
			break
		}
		w.uncalled = append(w.uncalled, uncalledFunc{node, w.source})
		s = s.withFunc(node.Name.Value, node)
	case *syntax.TimeClause:
		return w.stmt(node.Stmt, s)
	case *syntax.CoprocClause:
		w.top.unordered = true
		w.stmt(node.Stmt, s)
	case *syntax.TestClause, *syntax.ArithmCmd, *syntax.LetClause:
		w.sideEffects(node, &s)
	default:
		w.into.doubt("it uses shell syntax that is not understood")
	}
	return either(s)
}

// binary follows a chain of &&, || or | without recursing down its length.
func (w *walker) binary(node *syntax.BinaryCmd, s state) outcome {
	chain := []*syntax.BinaryCmd{node}
	for !w.charge(1) {
		first := chain[len(chain)-1].X
		inner, ok := first.Cmd.(*syntax.BinaryCmd)
		if !ok || first.Negated || len(first.Redirs) > 0 {
			break
		}
		chain = append(chain, inner)
	}
	after := w.stmt(chain[len(chain)-1].X, s)
	for _, link := range slices.Backward(chain) {
		if w.charge(0) {
			break
		}
		switch link.Op {
		case syntax.AndStmt:
			next := w.stmt(link.Y, after.ok)
			after = outcome{next.ok, merge(after.failed, next.failed)}
		case syntax.OrStmt:
			next := w.stmt(link.Y, after.failed)
			after = outcome{merge(after.ok, next.ok), next.failed}
		default:
			before := w.input
			w.input = input{fed: true, file: catted(w.into.Runs), handed: namesFrom(w.into.Runs)}
			if isPlainPipe(link.X) {
				w.input.lister, w.input.source = listerOf(w.into.Runs), passingOn(link, w.into.Runs)
			}
			// zsh runs the end of a pipe in the shell itself, and bash does not.
			after = either(merge(s, w.stmt(link.Y, s).any()))
			w.input = before
		}
	}
	return after
}

func (w *walker) conditional(node *syntax.IfClause, s state) outcome {
	after := state{ended: true}
	for ; node != nil && !w.charge(1); node = node.Else {
		tested := w.stmts(node.Cond, s)
		after = merge(after, w.stmts(node.Then, tested.ok).any())
		if len(node.Cond) == 0 {
			return either(after)
		}
		s = tested.failed
	}
	return either(merge(after, s))
}

func (w *walker) cases(node *syntax.CaseClause, s state) state {
	w.sideEffects(node.Word, &s)
	for _, item := range node.Items {
		for _, pattern := range item.Patterns {
			if w.charge(1 + s.weight()) {
				return s
			}
			w.sideEffects(pattern, &s)
		}
		s = merge(s, w.stmts(item.Stmts, s).any())
	}
	return s
}

func (w *walker) loop(node *syntax.ForClause, s state) state {
	iter, ok := node.Loop.(*syntax.WordIter)
	if !ok {
		w.sideEffects(node.Loop, &s)
		return w.repeat(node.Do, s)
	}
	name, items := iter.Name.Value, w.expand(iter.Items, &s)
	if node.Select || len(items) == 0 || len(items) > maxUnrolled || !allKnown(items) {
		lister := w.loopLister(iter.Items)
		w.mention(w.group(), items, s)
		s = w.assign(name, Word{Text: "…", Unknown: true}, s)
		if lister != nil {
			if w.listers == nil {
				w.listers = map[string]*Command{}
			}
			w.listers[name] = lister
			defer delete(w.listers, name)
		}
		return w.repeat(node.Do, s)
	}
	mark := len(w.escapes)
	for _, item := range items {
		if w.charge(1) {
			break
		}
		s = w.escaped(mark, w.stmts(node.Do, w.assign(name, item, s)).any())
	}
	return s
}

// repeat follows a loop's body until another round would teach nothing new.
func (w *walker) repeat(body []*syntax.Stmt, s state) state {
	mark := len(w.escapes)
	s.ended, w.top.unordered = false, true
	for !w.spent() {
		next := merge(s, w.escaped(mark, w.stmts(body, s).any()))
		if next.same(s) {
			break
		}
		s = next
	}
	return s
}

// escaped merges into s every state that left a loop or function early. They are
// kept, as one, since "break 2" and "return" also leave what lies around the loop.
func (w *walker) escaped(mark int, s state) state {
	if len(w.escapes) == mark {
		return s
	}
	all := w.escapes[mark]
	for _, escape := range w.escapes[mark+1:] {
		all = merge(all, escape)
	}
	w.escapes = append(w.escapes[:mark], all)
	return merge(s, all)
}

func (w *walker) redirect(node *syntax.Redirect, fate string, s *state) {
	feeds := node.N == nil || node.N.Value == "0"
	switch node.Op {
	case syntax.Hdoc, syntax.DashHdoc, syntax.WordHdoc:
		if text := w.hereText(node, s); feeds {
			w.input = input{fed: true, text: &text}
		}
		return
	}
	for _, target := range w.expand([]*syntax.Word{node.Word}, s) {
		duplicates := node.Op == syntax.DplIn || node.Op == syntax.DplOut
		if duplicates && !target.Unknown && strings.Trim(target.Text, "0123456789-") == "" {
			continue
		}
		c := w.group()
		if node.Op == syntax.RdrIn || node.Op == syntax.DplIn || node.Op == syntax.RdrInOut {
			w.use(c, Read, target, false, *s)
			w.input = input{fed: target.Text != "/dev/null", file: soleFile(c)}
		}
		if node.Op != syntax.RdrIn && node.Op != syntax.DplIn {
			w.use(c, Write, target, false, *s)
		}
		if among(node.Op.String(), "> >| &> >&") {
			setFate(c.Files, fate)
		}
		if slices.ContainsFunc(c.Files, func(f File) bool { return f.Real == "" }) {
			c.doubt("where the redirection to " + target.Text + " leads cannot be known without running it")
		}
	}
}
