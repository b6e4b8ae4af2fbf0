package oneoff

import (
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"example.com/assent/cmd/assent/internal/lazy"
	"example.com/assent/grants/secrets"
	"example.com/assent/ui"
)

const (
	hiddenValue = "[hidden: it may be a secret]"
	maxValue    = 4 << 10
)

// Any variable may steer a program, so all count but these, which differ from one try to the next or describe the seat at the keyboard.
const (
	neverBound = "_ SHLVL PWD OLDPWD ASSENT_*"
	ambient    = "USER LOGNAME SHELL HOSTNAME MAIL TZ LANG LANGUAGE LC_* PS1 PS2 HIST*SIZE HISTFILE HISTCONTROL COLUMNS LINES " +
		"TERM TERM_* TERMINFO* COLORTERM COLORFGBG NO_COLOR CLICOLOR LS_COLORS LSCOLORS TTY GPG_TTY SSH_TTY SSH_CLIENT SSH_CONNECTION " +
		"TMUX TMUX_PANE STY WINDOW WINDOWID ITERM_* KITTY_* WEZTERM_* ALACRITTY_* GHOSTTY_* GNOME_* KONSOLE_* VTE_VERSION WT_* VSCODE_* STARSHIP_* ATUIN_* " +
		"DISPLAY WAYLAND_DISPLAY DESKTOP_SESSION SESSION_MANAGER XDG_SESSION_* XDG_CURRENT_DESKTOP XDG_SEAT XDG_VTNR XPC_* __CF* SECURITYSESSIONID " +
		"INVOCATION_ID JOURNAL_STREAM SYSTEMD_EXEC_PID TRACEPARENT TRACESTATE " +
		"GITHUB_ACTION GITHUB_ENV GITHUB_OUTPUT GITHUB_PATH GITHUB_STATE GITHUB_STEP_SUMMARY " +
		"CLAUDECODE CLAUDE_CODE_* CODEX_*_ID CODEX_SANDBOX* GEMINI_CLI CURSOR_AGENT CURSOR_TRACE_ID"
)

func matchesAny(patterns, name string) bool {
	return slices.ContainsFunc(strings.Fields(patterns), func(pattern string) bool {
		matches, _ := path.Match(pattern, name)
		return matches
	})
}

// addVariables puts first those that the command and its scripts name.
func (p *Plan) addVariables(env []string) {
	words := p.wordsRead()
	var named, others []string
	// Stable, since the order of two values for one name decides which a program takes.
	for _, variable := range slices.SortedStableFunc(slices.Values(env), func(a, b string) int { return strings.Compare(nameOf(a), nameOf(b)) }) {
		name, value, _ := strings.Cut(variable, "=")
		if matchesAny(neverBound, name) || matchesAny(ambient, name) && !words[name] {
			continue
		}
		shown := showValue(name, value)
		if shown != value {
			p.Hidden = append(p.Hidden, variable)
		}
		if line := ui.Line(strings.ToValidUTF8(name, "\ufffd") + "=" + shown); words[name] {
			named = append(named, line)
		} else {
			others = append(others, line)
		}
	}
	p.bind("variables that the command or its scripts name", named...)
	p.bind("inherited variables, apart from those of the terminal, the login and Assent", others...)
}

func nameOf(variable string) string {
	name, _, _ := strings.Cut(variable, "=")
	return name
}

var (
	word = lazy.Regexp(`\w+`)
	// A name such as TOKEN_FILE says where a secret is, which the owner needs to see.
	secretName = lazy.Regexp(`(?i)pass|pwd|secret|token|cred|cookie|private|webhook|mnemonic|bearer|keys?($|_)|(^|_)(auth|authorization|pw|pat|pin|otp|dsn|jwt|salt|seed|sk|session|signature|license)($|_)`)
	placeName  = lazy.Regexp(`(?i)_(file|dir|path|sock|home)$`)
	longWord   = lazy.Regexp(`[\w+-]{16,}`)
	// Random text changes between digits, small letters and capitals far more often than a name does.
	jumble = lazy.Regexp(`[0-9][A-Za-z]|[a-z][A-Z]`)
)

func (p *Plan) wordsRead() map[string]bool {
	texts := slices.Clone(p.Command.Args)
	for _, bind := range p.Command.Binds {
		texts = append(texts, bind.Value)
	}
	for _, file := range append(slices.Clip(p.Command.Files), p.Command.Program) {
		if file.Text != nil {
			texts = append(texts, *file.Text)
		}
	}
	words := map[string]bool{}
	for _, found := range word().FindAllString(strings.Join(texts, " "), -1) {
		words[found] = true
	}
	return words
}

// showValue errs towards hiding: the verifier keeps for good what it is sent.
func showValue(name, value string) string {
	switch {
	case value == "":
		return value
	case secretName().MatchString(name) && !placeName().MatchString(name):
		return hiddenValue
	case len(value) > maxValue || !utf8.ValidString(value):
		return "[hidden: it is too long, or not text]"
	}
	if _, _, found := secrets.Find([]byte(value)); found {
		return hiddenValue
	}
	if value = secrets.Redact(value); strings.HasPrefix(value, "/") {
		return value
	}
	return longWord().ReplaceAllStringFunc(value, func(long string) string {
		if len(jumble().FindAllString(long, -1)) >= 3 {
			return hiddenValue
		}
		return long
	})
}
