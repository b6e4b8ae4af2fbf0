package shell

import (
	"net/url"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"example.com/assent/grants/internal/paths"
)

// harmlessVariables change how a program reports or what it builds for, not what runs.
const harmlessVariables = "CI DEBUG VERBOSE LOG_LEVEL NO_COLOR FORCE_COLOR CLICOLOR TERM COLUMNS LINES TZ LANG LC_ALL LC_CTYPE LC_COLLATE " +
	"PORT HOST CGO_ENABLED GOOS GOARCH GOARM GOAMD64 GOMAXPROCS GOMEMLIMIT GOGC GODEBUG GOEXPERIMENT GO111MODULE GOTRACEBACK " +
	"GOCACHE GOMODCACHE GOTMPDIR GOLANGCI_LINT_CACHE UV_CACHE_DIR NODE_ENV NODE_NO_WARNINGS NEXT_TELEMETRY_DISABLED " +
	"PYTHONUNBUFFERED PYTHONDONTWRITEBYTECODE PYTHONHASHSEED PYTHONIOENCODING PYTHONUTF8 PYTHONFAULTHANDLER " +
	"DJANGO_SETTINGS_MODULE PYTEST_DISABLE_PLUGIN_AUTOLOAD MPLBACKEND OMP_NUM_THREADS CUDA_VISIBLE_DEVICES RUST_BACKTRACE RUST_LOG " +
	"CARGO_TERM_COLOR DEBIAN_FRONTEND GIT_TERMINAL_PROMPT GIT_AUTHOR_NAME GIT_AUTHOR_EMAIL GIT_AUTHOR_DATE " +
	"HYPOTHESIS_PROFILE GOPATH TMPDIR XDG_CACHE_HOME PIP_CACHE_DIR npm_config_cache " +
	"PYTHONWARNINGS QT_QPA_PLATFORM TS_NODE_TRANSPILE_ONLY TS_NODE_PROJECT BABEL_ENV DO_NOT_TRACK COVERAGE_FILE " +
	"GIT_COMMITTER_NAME GIT_COMMITTER_EMAIL GIT_COMMITTER_DATE"

// steers reports whether a variable is likely to be exported already, so that a
// plain assignment changes what later commands run.
func steers(name string) bool {
	for _, prefix := range [...]string{"LD_", "DYLD_", "GIT_", "BASH", "XDG_", "SSH_", "PYTHON", "NODE_", "NPM_", "ASSENT_"} {
		if strings.HasPrefix(name, prefix) {
			return true
		}
	}
	return among(name, "PATH HOME ENV SHELL SHELLOPTS CDPATH GLOBIGNORE PS4 PROMPT_COMMAND PAGER EDITOR VISUAL BROWSER "+
		"GOFLAGS GOROOT GOPROXY CC CXX MAKEFLAGS PERL5OPT RUBYOPT JAVA_HOME VIRTUAL_ENV")
}

// harmless reports whether program does the same thing with this variable set.
// An empty program stands for whatever runs later.
func (rec *recorder) harmless(name string, value Word, program string, s state) bool {
	switch name {
	case "IFS":
		return program == "read"
	case "PAGER", "GIT_PAGER", "GH_PAGER", "GIT_EDITOR", "GIT_SEQUENCE_EDITOR", "EDITOR":
		return !value.Unknown && (value.Text == "" || among(value.Text, "cat true :"))
	case "GOWORK", "GOPROXY", "GOTOOLCHAIN":
		return !value.Unknown && among(value.Text, "off local auto direct")
	case "GOFLAGS":
		return onlyFlags(value, "-mod=mod -mod=vendor -mod=readonly -count= -p= -race -buildvcs=false")
	case "NODE_OPTIONS":
		return onlyFlags(value, "--max-old-space-size= --max_old_space_size= --experimental-vm-modules --no-warnings --trace-warnings --openssl-legacy-provider")
	case "PYTHONPATH":
		// These programs run the project's code anyway.
		return (isPython(program) || among(program, "pytest uv poetry timeout env mypy coverage")) && rec.inProject(value, s)
	}
	return among(name, harmlessVariables) || !steers(name) && (namedAsHarmless(name) || rec.pointsAtLocalService(name, value, s))
}

// pointsAtLocalService recognises a project's own address for a database or server on this machine.
func (rec *recorder) pointsAtLocalService(name string, value Word, s state) bool {
	last := name[strings.LastIndexByte(name, '_')+1:]
	for part := range strings.SplitSeq(name, "_") {
		// These say where programs are fetched from, or who runs them.
		if among(strings.ToUpper(part), "INDEX REGISTRY MIRROR PROXY DOWNLOAD INSTALL PIP UV NPM YARN DOCKER") {
			return false
		}
	}
	switch {
	case value.Unknown:
		return false
	case last == "PORT":
		return strings.Trim(value.Text, "0123456789") == ""
	case !among(last, "URL URI DSN"):
		return false
	}
	if file, ok := strings.CutPrefix(value.Text, "sqlite:///"); ok {
		return rec.inProject(Word{Text: file}, s) || paths.Within(rec.start.Temp, path.Clean(file))
	}
	address, err := url.Parse(value.Text)
	// Some drivers take another host from the query.
	return err == nil && !strings.Contains(strings.ToLower(address.RawQuery), "host") && among(address.Hostname(), loopbackNames)
}

// namedAsHarmless recognises a project's own switches for logging and for tests.
func namedAsHarmless(name string) bool {
	last := name[strings.LastIndexByte(name, '_')+1:]
	return among(last, "DEBUG VERBOSE GOLDEN GOLDENS SNAPSHOT SNAPSHOTS SEED TIMEOUT THREADS") ||
		strings.HasSuffix(name, "_LOG_LEVEL") || strings.HasSuffix(name, "_TELEMETRY_DISABLED")
}

// onlyFlags reports whether each word of the value is one of the flags, less any number at its end.
func onlyFlags(value Word, flags string) bool {
	for flag := range strings.FieldsSeq(value.Text) {
		if !among(strings.TrimRight(flag, "0123456789"), flags) {
			return false
		}
	}
	return !value.Unknown
}

func (rec *recorder) inProject(list Word, s state) bool {
	for entry := range strings.SplitSeq(list.Text, ":") {
		if entry == "$PYTHONPATH" {
			continue
		}
		if strings.ContainsAny(entry, "$`~") || s.dir() == "" || !paths.Within(rec.start.Root, path.Clean(paths.Join(s.dir(), entry))) {
			return false
		}
	}
	return true
}

func assignment(name string, value Word) Word {
	value.Text, value.Prefix = name+"="+value.Text, name+"="+value.Prefix
	return value
}

// setting records a change to the environment as a command of its own, which a
// rule must name before it is allowed.
func (w *walker) setting(name string, value Word, s state) {
	if w.exported = true; w.harmless(name, value, "", s) {
		return
	}
	c := w.group()
	c.Words, c.Dir, c.Setting = []Word{{Text: "export"}, assignment(name, value)}, s.dir(), true
	w.variableRuns(c, name, value, s)
}

// variableRuns follows the variables whose value is a command or a git setting.
func (w *walker) variableRuns(c *Command, name string, value Word, s state) {
	switch {
	case strings.HasPrefix(name, "GIT_CONFIG_KEY_"), name == "GIT_CONFIG_PARAMETERS":
		c.doubt("“" + name + "” can make git run another command")
	case strings.HasSuffix(name, "PAGER"), strings.HasSuffix(name, "EDITOR"), strings.HasSuffix(name, "_COMMAND"), name == "GIT_EXTERNAL_DIFF":
		w.guessScript(c, value, s)
	}
}

func (w *walker) assign(name string, value Word, s state) state {
	delete(w.listers, name)
	if w.spent() || w.charge(s.weight()) {
		return s
	}
	if steers(name) {
		w.setting(name, value, s)
	}
	switch name {
	case "IFS":
		s.opaque = true
	case "CDPATH", "OLDPWD", "PWD":
		s.dirs, s.back = nil, nil
	}
	return s.with(name, value)
}

func (w *walker) assigned(node *syntax.Assign, s *state) Word {
	if w.zsh && zshSteers(node) {
		w.into.doubt("setting " + node.Name.Value + " changes what later commands run")
	}
	if node.Array != nil || node.Index != nil {
		w.sideEffects(node, s)
		return Word{Text: "…", Unknown: true}
	}
	value := w.value(node.Value, s)
	if node.Append {
		before, known := s.vars[node.Name.Value]
		value = Word{Text: before + value.Text, Unknown: value.Unknown || !known}
	}
	return value
}

// declare follows export, local, declare and readonly.
func (w *walker) declare(node *syntax.DeclClause, s state) state {
	exports := node.Variant.Value == "export"
	// With no name, it prints every variable.
	if !slices.ContainsFunc(node.Args, func(arg *syntax.Assign) bool {
		return arg.Name != nil || !among(arg.Value.Lit(), "-p -x -px -xp")
	}) {
		w.group().Words = Known(node.Variant.Value)
	}
	for _, arg := range node.Args {
		if w.charge(1) {
			break
		}
		if arg.Name == nil {
			flag := w.value(arg.Value, &s)
			if flag.Unknown || !strings.HasPrefix(flag.Text, "-") || strings.ContainsAny(flag.Text, "nilu") {
				w.into.doubt("which variables " + node.Variant.Value + " " + flag.Text + " sets cannot be known without running it")
				s.vars, s.opaque = nil, true
			}
			exports = exports || strings.Contains(flag.Text, "x")
			continue
		}
		name := arg.Name.Value
		text, known := s.vars[name]
		value := Word{Text: text, Unknown: !known}
		if !arg.Naked {
			value = w.assigned(arg, &s)
		} else if !exports {
			value = Word{Unknown: true}
		}
		if exports && !steers(name) {
			w.setting(name, value, s)
		}
		s = w.assign(name, value, s)
	}
	return s
}
