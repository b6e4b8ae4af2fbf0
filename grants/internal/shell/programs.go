package shell

import "strings"

// What is known of programs by name. Any other program may be a wrapper.
const (
	shells = "sh bash zsh dash ksh ash fish csh tcsh"

	// interpreters run code given on the command line or standard input.
	interpreters = shells + " node nodejs deno bun tsx ts-node ruby perl php lua rscript r julia osascript pwsh powershell " +
		"awk gawk mawk sed eval source . ipython irb expect tclsh java"

	// apiClients can do anything that their credentials can.
	apiClients = "curl wget http https xh httpie grpcurl nc ncat socat telnet ssh scp sftp rsync psql mysql mariadb sqlite3 duckdb " +
		"mongo mongosh redis-cli aws gcloud gsutil az doctl vault op stripe ansible ansible-playbook claude codex gemini cursor-agent"

	// plainTools take files and text, and have no subcommands.
	plainTools = "echo printf cat tac head tail less more wc nl sort uniq cut tr paste join comm column fold rev diff cmp " +
		"grep egrep fgrep rg ag ack bat jq yq ls tree stat file du df basename dirname realpath readlink pwd cd pushd popd " +
		"test [ true false : sleep seq date which type whereis whoami id uname hostname man help printenv ps pgrep lsof " +
		"xxd od hexdump strings base64 md5sum shasum sha1sum sha256sum mkdir touch tee cp mv ln mktemp read set exit return " +
		"unset wait kill gzip gunzip zip unzip pytest py.test mypy pyright flake8 pylint black isort gofmt goimports gofumpt " +
		"staticcheck tsc eslint prettier jest vitest mocha shellcheck unittest py_compile compileall pyflakes json.tool"

	// runNothing lists the other programs whose arguments are never a command.
	runNothing = "git gh glab go make just rm rmdir chmod chown pip pip3 apt apt-get brew curl wget sed awk gawk mawk find " +
		"tar pkill killall playwright biome ruff golangci-lint apply_patch applypatch dd truncate install patch assent"

	// anyOrder programs give no meaning to the place of an operand.
	anyOrder = plainTools + " make gmake just task setup.py tox nox rake mvn mvnw gradle gradlew rm rmdir chmod chown curl wget find dd"

	// longDash programs spell long options with one dash.
	longDash = "find go java terraform tofu openssl ffmpeg xcodebuild"
)

func isPython(program string) bool {
	version, ok := strings.CutPrefix(program, "python")
	return ok && strings.Trim(version, "0123456789.") == "" || among(program, "py pypy pypy3")
}

func isInterpreter(program string) bool {
	return among(program, interpreters) || isPython(program)
}

// takesNoCommand reports whether the arguments are known not to be a command.
func takesNoCommand(words []Word) bool {
	program := programName(words[0])
	if among(program, "npm pnpm yarn bun uv poetry cargo") && len(words) > 1 {
		return among(words[1].Text, "install i add remove uninstall update view info show ls list why test pip build check")
	}
	if program == "go" && len(words) > 1 && among(words[1].Text, "run tool") {
		return false
	}
	return among(program, plainTools) || among(program, runNothing)
}

// wrapper describes a program that runs the command in its arguments.
type wrapper struct {
	valued   string // the options that take the next word
	operands int    // how many words come between the options and the command
}

func knownWrapper(program string) (wrapper, bool) {
	switch program {
	case "nohup", "setsid", "builtin", "command", "busybox", "unbuffer", "caffeinate", "chronic":
		return wrapper{}, true
	case "env":
		return wrapper{valued: "-u --unset -C --chdir"}, true
	case "exec":
		return wrapper{valued: "-a"}, true
	case "time":
		return wrapper{valued: "-f -o --format --output"}, true
	case "nice", "ionice":
		return wrapper{valued: "-n -c --adjustment"}, true
	case "stdbuf":
		return wrapper{valued: "-i -o -e"}, true
	case "timeout", "gtimeout":
		return wrapper{valued: "-k -s --kill-after --signal", operands: 1}, true
	case "sudo", "doas":
		return wrapper{valued: "-u -g -h -p -C -D -R -T -U --user --group --chdir"}, true
	case "xargs":
		return wrapper{valued: "-a -d -E -I -J -L -n -P -s --arg-file --delimiter --max-args --max-procs --max-lines"}, true
	}
	return wrapper{}, false
}

// commandAt finds where the wrapped command begins; len(words) if there is none.
func (wrap wrapper) commandAt(words []Word) int {
	at := 1
	for at < len(words) && !words[at].Splits && strings.HasPrefix(words[at].Text, "-") {
		option := words[at].Text
		at++
		if option == "--" {
			break
		}
		// In a cluster such as -0n, the last letter may take the value.
		cluster := len(option) == 3 && option[1] != '-' && !among(option[:2], wrap.valued) && among("-"+option[2:], wrap.valued)
		if cluster || among(option, wrap.valued) {
			at++
		}
	}
	return min(at+wrap.operands, len(words))
}

// isOption reports whether the word is known to be an option.
func isOption(word Word) bool {
	text := word.Text
	if word.Unknown {
		text = word.Prefix
	}
	name, _, _ := strings.Cut(text, "=")
	return len(text) > 1 && text[0] == '-' && !strings.ContainsAny(name, " \n")
}

// hasOption reports whether args has one of the short options in letters, alone or
// in a cluster, or one of the long ones.
func hasOption(args []Word, letters, long string) bool {
	for _, arg := range args {
		name, _, _ := strings.Cut(arg.Text, "=")
		switch {
		case arg.Text == "--":
			return false
		case !isOption(arg):
		case among(name, long), !strings.HasPrefix(name, "--") && strings.ContainsAny(name, letters):
			return true
		}
	}
	return false
}

// operands returns the arguments that are neither options nor values of the valued ones.
func operands(args []Word, valued string) (rest []Word) {
	for i := 0; i < len(args); i++ {
		switch {
		case args[i].Text == "--":
			return append(rest, args[i+1:]...)
		case !isOption(args[i]):
			rest = append(rest, args[i])
		case among(args[i].Text, valued):
			i++
		}
	}
	return rest
}

// optionValues returns what is given to any of the options in names.
func optionValues(args []Word, names string) (values []Word) {
	for i, arg := range args {
		name, value, attached := strings.Cut(arg.Text, "=")
		switch {
		case !isOption(arg):
		case attached && among(name, names):
			values = append(values, Word{Text: value, Unknown: arg.Unknown})
		case among(name, names):
			values = append(values, args[i+1:min(i+2, len(args))]...)
		case among(arg.Text[:2], names):
			values = append(values, Word{Text: arg.Text[2:], Unknown: arg.Unknown})
		}
	}
	return values
}

// Family is one name for the versions of a program: "python" for "python3.12".
func Family(program string) string {
	if isPython(program) {
		return "python"
	}
	if version, ok := strings.CutPrefix(program, "pip"); ok && strings.Trim(version, "0123456789.") == "" {
		return "pip"
	}
	return program
}

// clusterValues returns what is given to one of the valued letters, alone or after flags, as in -sSo FILE.
func clusterValues(args []Word, flags, valued string) (values []Word) {
	for i, arg := range args {
		if !isOption(arg) {
			continue
		}
		switch rest := strings.TrimLeft(arg.Text[1:], flags); {
		case rest == "" || !strings.Contains(valued, rest[:1]):
		case len(rest) > 1:
			values = append(values, Word{Text: rest[1:], Unknown: arg.Unknown})
		default:
			values = append(values, args[i+1:min(i+2, len(args))]...)
		}
	}
	return values
}
