package settings

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"mvdan.cc/sh/v3/syntax"

	"example.com/assent/cmd/assent/internal/hook"
	"example.com/assent/grants"
)

// An installed hook waits this long for the owner, and the program is told to
// wait longer, since some run the tool when a hook times out.
const (
	installedWait    = "9m"
	installedTimeout = 10 * time.Minute
)

// failClosed turns a missing binary, a kill or a crash into the one failure that
// Claude Code, Codex and Gemini CLI all take for a denial.
const failClosed = ` || { echo 'The Assent hook failed, so this call is refused. Ask the owner to run: assent doctor' >&2; exit 2; }`

// letStop hides a failure of the hook at the end of a turn, which only reports.
// A program takes that failure for an order to go on, and would never stop.
const letStop = " || true"

// status is what the program shows while the hook runs. It is fixed, so it cannot hold a link.
const status = "Assent is checking this, or waiting for your signature"

// Command says how a program is to start the hook.
type Command struct {
	// Binary is the absolute path of assent.
	Binary string
	// Home, if set, fixes $ASSENT_HOME. A program started from the desktop does not
	// have the shell's variables, and its hook would find no agreed project.
	Home string
	Seat string
}

// handler is one hook in a settings file.
type handler struct {
	Type       string `json:"type,omitempty" toml:"type"`
	Command    string `json:"command" toml:"command"`
	Timeout    int64  `json:"timeout" toml:"timeout"`
	OnFailure  string `json:"onFailure,omitempty" toml:"onFailure,omitempty"`
	Status     string `json:"statusMessage,omitempty" toml:"statusMessage,omitempty"`
	FailClosed bool   `json:"failClosed,omitempty" toml:"-"`
}

type entry struct {
	event   string
	handler handler
}

// gateEvent is the event without which the program is not gated at all.
func gateEvent(program hook.Program) string {
	switch program {
	case hook.Gemini:
		return "BeforeTool"
	case hook.Cursor:
		return "preToolUse"
	}
	return "PreToolUse"
}

func (c Command) entries(program hook.Program) []entry {
	line := grants.ShellLine(c.Binary) + " hook " + string(program)
	if c.Home != "" {
		line = "ASSENT_HOME=" + grants.ShellLine(c.Home) + " " + line
	}
	if c.Seat != "" {
		line += " --seat " + grants.ShellLine(c.Seat)
	}
	waiting, brief := line+" --wait "+installedWait, line+" --wait 20s"
	long, short := int64(installedTimeout.Seconds()), int64(30)
	switch program {
	case hook.Gemini:
		return []entry{
			{"BeforeTool", handler{Type: "command", Command: waiting + failClosed, Timeout: long * 1000}},
			{"SessionStart", handler{Type: "command", Command: brief, Timeout: short * 1000}},
			{"AfterAgent", handler{Type: "command", Command: brief + letStop, Timeout: short * 1000}},
		}
	case hook.Cursor:
		return []entry{
			{"beforeShellExecution", handler{Command: waiting, Timeout: long, FailClosed: true}},
			{"beforeMCPExecution", handler{Command: waiting, Timeout: long, FailClosed: true}},
			{"preToolUse", handler{Command: waiting + " --paired", Timeout: long, FailClosed: true}},
			{"sessionStart", handler{Command: brief, Timeout: short}},
		}
	}
	return []entry{
		{"PreToolUse", handler{Type: "command", Command: waiting + failClosed, Timeout: long, OnFailure: "block", Status: status}},
		{"PermissionRequest", handler{Type: "command", Command: waiting, Timeout: long, Status: status}},
		{"SessionStart", handler{Type: "command", Command: brief, Timeout: short}},
		{"Stop", handler{Type: "command", Command: brief + letStop, Timeout: short}},
	}
}

// parseCommand recognises a line that starts Assent's hook for the program, as
// this or an earlier install, or a person, wrote it.
func parseCommand(program hook.Program, line string) (Command, bool) {
	file, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	if err != nil || len(file.Stmts) != 1 {
		return Command{}, false
	}
	first := file.Stmts[0].Cmd
	if list, ok := first.(*syntax.BinaryCmd); ok && list.Op == syntax.OrStmt {
		first = list.X.Cmd
	}
	call, ok := first.(*syntax.CallExpr)
	if !ok || len(call.Args) < 3 {
		return Command{}, false
	}
	var words []string
	for _, arg := range call.Args {
		words = append(words, literal(arg.Parts))
	}
	command := Command{Binary: words[0]}
	for _, assign := range call.Assigns {
		if assign.Name != nil && assign.Name.Value == "ASSENT_HOME" && assign.Value != nil {
			command.Home = literal(assign.Value.Parts)
		}
	}
	if i := slices.Index(words, "--seat"); i > 0 && i+1 < len(words) {
		command.Seat = words[i+1]
	}
	return command, words[1] == "hook" && words[2] == string(program) && isAssent(words[0])
}

func isAssent(binary string) bool {
	self, _ := os.Executable()
	return strings.HasPrefix(filepath.Base(binary), "assent") || binary == self
}

// literal is a word without its quotes, and without what only a shell could fill in.
func literal(parts []syntax.WordPart) string {
	var text strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			text.WriteString(strings.ReplaceAll(part.Value, `\`, ""))
		case *syntax.SglQuoted:
			text.WriteString(part.Value)
		case *syntax.DblQuoted:
			text.WriteString(literal(part.Parts))
		}
	}
	return text.String()
}
