package oneoff

import (
	"crypto/sha256"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"

	"mvdan.cc/sh/v3/syntax"

	"example.com/assent/approve/api"
	"example.com/assent/cmd/assent/internal/files"
	"example.com/assent/cmd/assent/internal/lazy"
)

// An interpreter opens its script only after it has started, and a shell reads on while it runs. So the
// signed text travels in a variable, which no write or rename can reach, and the path serves as its name.
// A private mount would not do: a rename outside undoes it, and its user namespace breaks sudo and ssh.
const (
	carrier = "ASSENT_SCRIPT"
	maxHeld = 120 << 10 // Linux allows one variable 128 KiB
)

type start struct {
	program   string
	args, env []string
	makefile  string // if set, the text that make is to read
}

// A language says how its interpreter runs the carrier's text as if it were the file named next.
type language struct {
	programs func() *regexp.Regexp
	// options matches those before the script that do not change how it is found or read.
	options func() *regexp.Regexp
	boot    []string
	// adapt, if set, returns the text to carry, or false for a script that would behave differently.
	adapt func(text string) (string, bool)
}

const (
	shellOptions = `^( [-+][aeEfuvxCT]+| [-+][aeEfuvxCT]*o [a-z]+)*$`
	shellBoot    = `eval "unset ASSENT_SCRIPT; ${ASSENT_SCRIPT?}"`

	pythonBoot = `def _assent():
    import os, sys
    main = globals()
    del main["_assent"], sys.argv[0]
    main["__file__"], main["__cached__"] = os.path.join(os.getcwd(), sys.argv[0]), None
    if sys.path[0] == "":
        sys.path[0] = os.path.dirname(os.path.realpath(sys.argv[0]))
    return compile(getattr(os, "environb", os.environ).pop(b"ASSENT_SCRIPT"), main["__file__"], "exec")
exec(_assent())`

	// Node has one loader for CommonJS and one for modules. Before 18.19 the second has no hook, so it is not used.
	nodeBoot = `{
  const Module = require("module"), source = process.env.ASSENT_SCRIPT, { _compile } = Module.prototype;
  delete process.env.ASSENT_SCRIPT;
  process.execArgv.splice(-2);
  process.argv[1] = require("path").resolve(process.argv[1]);
  Module.prototype._compile = function (text, ...rest) { return _compile.call(this, this.id === "." ? source : text, ...rest) };
  if (Module.registerHooks) {
    let entry;
    const hooks = Module.registerHooks({
      resolve(name, context, next) { const found = next(name, context); if (context.parentURL) hooks.deregister(); else entry = found.url; return found },
      load(url, context, next) { const got = next(url, context); return url === entry ? { ...got, source } : got },
    });
  } else if (Module.register) {
    Module.register("data:text/javascript," + encodeURIComponent("let entry; const source = " + JSON.stringify(source) + ";" +
      "export async function resolve(name, context, next) { const found = await next(name, context); if (!context.parentURL) entry ??= found.url; return found }" +
      "export async function load(url, context, next) { const got = await next(url, context); return url === entry && got.source ? { ...got, source } : got }"));
  }
  for (const name of ["require", "module", "exports", "__filename", "__dirname"]) delete globalThis[name];
  process.nextTick(Module.register ? Module.runMain : () => Module._load(process.argv[1], null, true));
}`
)

var languages = []language{
	{lazy.Regexp(`^(sh|dash|ash|bash)$`), lazy.Regexp(shellOptions), []string{"-c", shellBoot}, keepBashSource},
	{lazy.Regexp(`^zsh$`), lazy.Regexp(shellOptions), []string{"-c", shellBoot}, func(text string) (string, bool) {
		// Zsh parses all of an eval at once, and gives it no file's name.
		return text, !regexp.MustCompile(`%[xN]|\balias |ZSH_SCRIPT|ZSH_EVAL_CONTEXT|zsh_eval_context`).MatchString(text)
	}},
	{lazy.Regexp(`^python[0-9.]*$`), lazy.Regexp(`^( -[bBEIOPqsSu]+)*$`), []string{"-c", pythonBoot}, nil},
	{lazy.Regexp(`^node(js)?$`), lazy.Regexp(`^( --(no-warnings|no-deprecation|enable-source-maps|max-old-space-size=\d+))*$`), []string{"-e", nodeBoot}, nil},
}

// hold changes the start so that the script runs from the signed bytes, where its language allows. It returns the script's path if so.
func (s *start) hold(signed api.Command) string {
	program, args := s.program, s.args
	l, at := interpreterIn(args)
	if at < 0 {
		words := interpreterLine(signedText(signed.Program))
		if l, at = interpreterIn(words); at < 0 {
			return ""
		}
		program, args = words[0], slices.Concat(words, []string{s.program}, args[1:])
	}
	for i := at + 1; i < len(args); i++ {
		options := strings.Join(slices.Concat([]string{""}, args[at+1:i]), " ")
		if strings.HasPrefix(args[i], "-") || !l.options().MatchString(options) {
			continue
		}
		path, _ := files.Path(args[i])
		all := append(slices.Clip(signed.Files), signed.Program)
		found := slices.IndexFunc(all, func(f api.File) bool { return f.Path == path })
		if found < 0 {
			return ""
		}
		text, fits := signedText(all[found])
		if fits && l.adapt != nil {
			text, fits = l.adapt(text)
		}
		if !fits {
			return ""
		}
		s.program, s.args = program, slices.Concat(args[:i], l.boot, args[i:])
		s.env = append(slices.DeleteFunc(slices.Clone(s.env), func(v string) bool { return nameOf(v) == carrier }), carrier+"="+text)
		return path
	}
	return ""
}

// interpreterIn returns the place of the interpreter, which may follow `env NAME=VALUE…`, or -1.
func interpreterIn(args []string) (language, int) {
	for at, arg := range args {
		if at == 0 && filepath.Base(arg) == "env" || at > 0 && strings.Index(arg, "=") > 0 && arg[0] != '-' {
			continue
		}
		if i := slices.IndexFunc(languages, func(l language) bool { return l.programs().MatchString(filepath.Base(arg)) }); i >= 0 {
			return languages[i], at
		}
		break
	}
	return language{}, -1
}

// interpreterLine returns the words after #!, unless systems would split them differently.
func interpreterLine(text string, _ bool) []string {
	line, _, _ := strings.Cut(text, "\n")
	line, isScript := strings.CutPrefix(line, "#!")
	words := strings.Fields(line)
	switch {
	case !isScript || strings.ContainsAny(line, "\"'\\$#\r"):
	case len(words) > 2 && words[1] == "-S":
		return slices.Delete(words, 1, 2)
	case len(words) <= 2:
		return words
	}
	return nil
}

// signedText reads a file again, since one that holds a secret is signed without its text.
func signedText(file api.File) (text string, fits bool) {
	if file.Size > maxHeld {
		return "", false
	}
	opened, err := os.OpenFile(file.Path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return "", false
	}
	defer opened.Close()
	data, err := io.ReadAll(io.LimitReader(opened, maxHeld))
	if err != nil || sha256.Sum256(data) != file.SHA256 || slices.Contains(data, 0) {
		return "", false
	}
	return string(data), true
}

// keepBashSource lets a script find itself. Bash fills BASH_SOURCE only from a file and lets no one set it,
// so the script's own uses of it read another variable.
func keepBashSource(text string) (string, bool) {
	const name, standIn, mostBrackets = "BASH_SOURCE", "ASSENT_SELF", 5000
	if !strings.Contains(text, name) {
		return text, true
	}
	// The parser has no limit on nesting, and an exported function would not find the stand-in.
	if strings.Count(text, "(")+strings.Count(text, "{") > mostBrackets || strings.Contains(text, "export -f") {
		return "", false
	}
	parsed, err := syntax.NewParser().Parse(strings.NewReader(text), "")
	if err != nil {
		return "", false
	}
	adapted, onlyItself := []byte(text), true
	for node := range syntax.Preorder(parsed) {
		if use, ok := node.(*syntax.ParamExp); ok && use.Param != nil && use.Param.Value == name {
			index, _ := use.Index.(*syntax.Word)
			at := use.Param.Pos().Offset()
			if onlyItself = onlyItself && (use.Index == nil || index != nil && index.Lit() == "0") && strings.HasPrefix(text[at:], name); onlyItself {
				copy(adapted[at:], standIn)
			}
		}
	}
	// Without bash it stays unset, as BASH_SOURCE would be.
	return `[ -z "${BASH_VERSION-}" ] || ` + standIn + `=$0; ` + string(adapted), onlyItself
}
