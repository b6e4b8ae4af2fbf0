package tasks

import (
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"example.com/assent/cmd/assent/internal/lazy"
)

const (
	shells = "sh bash zsh dash ksh ash source ."
	// wrappers run a command that stands somewhere among their arguments.
	wrappers = "env sudo doas nohup setsid command builtin exec time nice ionice stdbuf timeout gtimeout caffeinate chronic unbuffer " +
		"busybox xargs npx bunx pnpx uvx dotenv cross-env"
	// environments do so after "run" or "exec".
	environments = "uv poetry pdm pipenv hatch pipx conda bundle direnv mise doppler op"
)

// An interpreter runs the file that is its first operand.
type interpreter struct {
	valued string // options that take the next word
	inline string // options with which the program is no file
	loads  string // options whose value is a further file to run
}

func interpreterOf(program string) (interpreter, bool) {
	switch {
	case among(program, shells+" fish csh tcsh"):
		return interpreter{inline: "-s -n", loads: "--rcfile --init-file"}, true
	case among(program, "python pypy py"):
		return interpreter{valued: "-W -X", inline: "-c"}, true
	case among(program, "node nodejs tsx ts-node bun deno"):
		return interpreter{valued: "--env-file --loader --conditions --config --project --tsconfig", inline: "-e -p --eval --print", loads: "-r --require --import --preload"}, true
	case among(program, "ruby perl"):
		return interpreter{valued: "-I -r", inline: "-e -E -ne -pe -le -lne -ane -lane"}, true
	case among(program, "php lua rscript julia osascript pwsh powershell tclsh expect"):
		return interpreter{valued: "-d", inline: "-r -e -c -Command"}, true
	}
	return interpreter{}, false
}

func (f *finder) command(at site, argv []string) {
	if f.steps++; f.steps > maxSteps {
		f.cut = true
	}
	if len(argv) == 0 || f.cut {
		return
	}
	program, args := strings.ToLower(filepath.Base(argv[0])), argv[1:]
	if program != "." {
		program = strings.TrimRight(program, "0123456789.")
	}
	how, interprets := interpreterOf(program)
	known := interprets || among(program, wrappers+" "+environments+" npm pnpm yarn make gmake just")
	if strings.Contains(argv[0], "/") && !strings.ContainsAny(argv[0], "=$") {
		f.program(at, argv, known)
	}
	switch {
	case among(program, "npm pnpm yarn bun") && f.packageScripts(at, program, args):
	case among(program, "make gmake"):
		f.make(at, args)
	case program == "just":
		f.just(at, args)
	case among(program, "run-s run-p npm-run-all turbo lerna"):
		f.runners(at, program, args)
	case program == "nx":
		f.nx(at, args)
	case program == "<" && len(args) == 1:
		f.file(at, args[:1], false)
	case among(program, "psql mysql mariadb sqlite duckdb"):
		f.named(at, args, ".sql")
	case program == "go" && len(args) > 0 && args[0] == "run":
		f.named(at, args, ".go")
	case among(program, wrappers):
		f.wrapped(at, args)
	case among(program, environments):
		if verb := slices.IndexFunc(args, func(arg string) bool { return arg == "run" || arg == "exec" }); verb >= 0 {
			f.wrapped(at.in(value(args[:verb], "--directory")), args[verb+1:])
		}
	case interprets:
		f.interpreted(at, program, how, args)
	}
}

// program adds a file that is run by its path, unless it is an installed program.
func (f *finder) program(at site, argv []string, known bool) {
	name := argv[0]
	if known && filepath.IsAbs(name) {
		return
	}
	if text, err := f.script(at.path(name)); err != nil || isText(text) || !known && !filepath.IsAbs(name) {
		f.file(at, argv, !strings.HasPrefix(text, "#!") && among("x"+filepath.Ext(name), "x x.sh x.bash x.zsh") || shellLine().MatchString(text))
	}
}

var shellLine = lazy.Regexp(`^#!.*\b(ba|z|da|k|a)?sh\b`)

// file adds the script that argv starts with.
func (f *finder) file(at site, argv []string, isShell bool) {
	name := argv[0]
	file := at.path(name)
	text, err := f.script(file)
	if f.add(at, Script{File: file, Title: strings.TrimPrefix(name, "./"), shell: isShell && isText(text)}, text, text, err) && isShell {
		f.run(at, file, text, argv)
	}
}

// named adds the files with this ending that arguments name, as FILE or --option=FILE.
func (f *finder) named(at site, args []string, ending string) {
	for _, arg := range args {
		if name := arg[strings.LastIndexByte(arg, '=')+1:]; strings.HasSuffix(name, ending) {
			f.firstFile(at, name)
		}
	}
}

// wrapped takes the first word that leads to a script for the start of the command.
func (f *finder) wrapped(at site, args []string) {
	for i, before := 0, f.met; i < len(args) && f.met == before; i++ {
		name, here := args[i], at.in(value(args[:i], "-C --chdir --directory"))
		switch {
		case strings.HasPrefix(name, "-"), strings.Contains(name, "="):
		case i > 0 && among(args[i-1], "-C --chdir --directory --project --env-file -e -u -o -a --with --python -p --package"):
		case strings.HasSuffix(name, ".py"):
			f.file(here, args[i:], false)
		default:
			f.command(here, args[i:])
			// A duration or an option's value may still come before the command. Anything else was the command.
			if strings.Trim(name, "0123456789.smhd") != "" && (i == 0 || args[i-1] == "--" || !strings.HasPrefix(args[i-1], "-")) {
				return
			}
		}
	}
}

var (
	runsText   = lazy.Regexp(`^-[a-z]*c[a-z]*$`)
	setsOption = lazy.Regexp(`^[-+][a-zA-Z]*[oO]$`)
)

func (f *finder) interpreted(at site, program string, how interpreter, args []string) {
	isShell := among(program, shells)
	for i := 0; i < len(args); i++ {
		arg, next := args[i], ""
		if i+1 < len(args) {
			next = args[i+1]
		}
		switch {
		case isShell && runsText().MatchString(arg):
			f.lines(at, next)
			return
		case arg == "-", among(arg, how.inline):
			return
		case arg == "-m" && among(program, "python pypy py"):
			module := strings.ReplaceAll(next, ".", "/")
			f.firstFile(at, module+"/__main__.py", module+".py")
			return
		case arg == "--run" && program == "node":
			f.packageScripts(at, "node", []string{"run", next})
			return
		case among(arg, how.loads):
			f.firstFile(at, next)
			i++
		case among(arg, how.valued), isShell && setsOption().MatchString(arg):
			i++
		case strings.HasPrefix(arg, "-"), isShell && strings.HasPrefix(arg, "+"), among(program, "deno bun tsx") && among(arg, "run watch"):
		case strings.Contains(arg, "$"):
			return
		case program == "node" && at.first(false, arg) == "" && f.firstFile(at, arg+".js", arg+"/index.js"):
			return
		default:
			if !f.firstFile(at, arg+"/__main__.py") && (isShell || strings.ContainsAny(arg, "./") || at.first(false, arg) != "") {
				f.file(at, args[i:], isShell)
			}
			return
		}
	}
}

func (f *finder) firstFile(at site, names ...string) bool {
	found := slices.IndexFunc(names, func(name string) bool { return at.first(false, name) != "" })
	if found >= 0 {
		f.file(at, names[found:found+1], false)
	}
	return found >= 0
}

// lines follows the commands that shell text spells out.
func (f *finder) lines(at site, text string) {
	const mostBrackets = 2000 // the parser has no limit on nesting
	if len(text) > MaxText || strings.Count(text, "(")+strings.Count(text, "{") > mostBrackets {
		return
	}
	if parsed, err := syntax.NewParser().Parse(strings.NewReader(text), ""); err == nil {
		f.walk(at, parsed)
	}
}

func (f *finder) walk(at site, root syntax.Node) {
	lost := false // after a cd to a folder that only running would tell
	syntax.Walk(root, func(node syntax.Node) bool {
		if _, apart := node.(*syntax.Subshell); lost || apart && node != root {
			if !lost {
				f.walk(at, node)
			}
			return false
		}
		call, ok := node.(*syntax.CallExpr)
		if !ok || len(call.Args) == 0 {
			return true
		}
		argv := make([]string, len(call.Args))
		for i, word := range call.Args {
			argv[i] = literal(word)
		}
		if !among(argv[0], "cd pushd popd") {
			f.command(at, argv)
		} else if lost = len(argv) != 2 || argv[1] == "-" || argv[1] == unknown; !lost {
			at = at.in(argv[1])
		}
		return true
	})
}

// unknown stands for a word that only running would tell.
const unknown = "$"

func literal(word *syntax.Word) string {
	plain := !strings.HasPrefix(word.Lit(), "~") && !strings.ContainsAny(word.Lit(), "*?")
	syntax.Walk(word, func(node syntax.Node) bool {
		switch node.(type) {
		case nil, *syntax.Word, *syntax.Lit, *syntax.SglQuoted, *syntax.DblQuoted:
		default:
			plain = false
		}
		return plain
	})
	if plain {
		if text, err := expand.Literal(&expand.Config{}, word); err == nil {
			return text
		}
	}
	return unknown
}

// values returns what is given to any of the named options.
func values(args []string, names string) (given []string) {
	for i, arg := range args {
		name, attached, has := strings.Cut(arg, "=")
		switch {
		case arg == "--":
			return given
		case has && among(name, names):
			given = append(given, attached)
		case among(arg, names):
			given = append(given, args[i+1:min(i+2, len(args))]...)
		case len(arg) > 2 && among(arg[:2], names):
			given = append(given, arg[2:])
		}
	}
	return given
}

func value(args []string, names string) string {
	if given := values(args, names); len(given) > 0 {
		return given[len(given)-1]
	}
	return ""
}

// operands returns the places of the words that are neither options nor the values of the valued ones.
func operands(args []string, valued string) (places []int) {
	for i := 0; i < len(args); i++ {
		if among(args[i], valued) {
			i++
		} else if !strings.HasPrefix(args[i], "-") {
			places = append(places, i)
		}
	}
	return places
}
