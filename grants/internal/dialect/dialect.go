// Package dialect reads a rule that is written the way an agent program's own
// settings spell it, such as Bash(git push:*), as the patterns that its writer meant.
package dialect

import (
	"strings"

	"example.com/assent/grants/internal/lazy"
)

// The kinds of action, as a team file names them.
const (
	shell = "shell"
	read  = "read"
	write = "write"
	fetch = "fetch"
	tool  = "tool"
	team  = "team"
)

// Pattern is a rule in Assent's own spelling.
type Pattern struct{ Kind, Match string }

// Reading is what a rule stands for: its patterns, or else why it can match nothing.
type Reading struct {
	Patterns []Pattern
	// Void gives the cause, and what to write instead.
	Void string
}

func patterns(kind string, matches ...string) (r Reading) {
	for _, match := range matches {
		r.Patterns = append(r.Patterns, Pattern{kind, match})
	}
	return r
}

func void(why string) Reading { return Reading{Void: why} }

var (
	call     = lazy.Regexp(`(?s)^([A-Za-z][\w-]*)\((.*)\)$`)
	toolName = lazy.Regexp(`^(mcp__[^()]*|[\w*?\[][\w*?\[\]^.:/@-]*)$`)
)

// IsCall reports whether a rule has the form Tool(argument).
func IsCall(text string) bool { return call().MatchString(text) }

// Read reads a rule that is listed under a kind of action. Where it could mean two
// things, a generous reading takes both, and a strict one the likelier.
func Read(kind, text string, generous bool) Reading {
	if (kind == shell || kind == tool) && brokenCall().MatchString(text) {
		return void("it is not quite a tool with its pattern. Write it like Bash(git push *) or Read(.env)")
	}
	if parts := call().FindStringSubmatch(text); parts != nil {
		if generous {
			parts[1] = usualName(parts[1])
		}
		if r, known := readCall(parts[1], strings.TrimSpace(parts[2]), generous); known {
			return r
		}
		if kind == tool || kind == shell {
			return void("a tool is matched by its name alone. To cover every use of it, write " + parts[1] + " under tool")
		}
	}
	if strings.HasPrefix(text, "mcp__") || kind == tool {
		return readTool(text, generous)
	}
	// In lower case, a tool's name may as well be that of a program or a file.
	if (kindOf(text) == kind || generous && kindOf(text) == fetch) && (text != strings.ToLower(text) || strings.Contains(text, "_")) {
		return everyUse(text)
	}
	switch kind {
	case shell:
		return readCommand(text, generous, false)
	case read, write:
		return readPath(kind, text, generous, false)
	case fetch:
		return readHost(text, generous)
	case team:
		if name, _, more := strings.Cut(text, " "); more {
			return void("a team command is matched by its name alone. Write " + name)
		}
	}
	return patterns(kind, text)
}

// kindOf is the kind of action that the hook makes of a tool's calls, if not a tool action.
func kindOf(name string) string {
	switch name {
	case "Bash", "Shell", "run_shell_command", "ShellTool":
		return shell
	case "Read", "read_file", "read_many_files", "ReadFileTool", "ReadFile":
		return read
	case "Edit", "Write", "MultiEdit", "NotebookEdit", "Delete", "write_file", "replace", "apply_patch", "WriteFileTool", "WriteFile", "EditTool":
		return write
	case "WebFetch", "web_fetch", "WebFetchTool":
		return fetch
	}
	return ""
}

// isPartOfReading reports whether the gate cannot tell a tool's calls from any other read.
func isPartOfReading(name string) bool {
	return among(name, "Glob Grep LS NotebookRead view_image glob grep_search search_file_content list_directory")
}

func everyUse(name string) Reading {
	switch kind := kindOf(name); {
	case name == "NotebookEdit":
		return patterns(write, "/**/*.ipynb")
	case kind == read || kind == write:
		return patterns(kind, "/**")
	default:
		return patterns(kind, "*")
	}
}

func readCall(name, argument string, generous bool) (r Reading, known bool) {
	switch kind := kindOf(name); {
	case argument == "" || argument == "*" || argument == ":*":
		return readTool(name, generous), true
	case name == "prefix_rule":
		return readPrefixRule(argument, generous), true
	case name == "Mcp":
		return readTool("mcp__"+strings.Replace(argument, ":", "__", 1), generous), true
	case name == "PowerShell" && !generous:
		return void("PowerShell is not read as a shell is. Allow the tool PowerShell, and the command under shell"), true
	case name == "Bash" || name == "PowerShell":
		return readCommand(argument, generous, true), true
	case kind == shell: // Gemini CLI and Cursor name how a command begins.
		if !strings.HasSuffix(argument, "*") {
			argument += ":*"
		}
		return readCommand(argument, generous, true), true
	case kind == fetch:
		return readHost(argument, generous), true
	case kind != "":
		return readPath(kind, argument, generous, true), true
	case isPartOfReading(name):
		return readPath(read, argument, generous, true), true
	}
	return Reading{}, false
}

func readHost(text string, generous bool) Reading {
	host := strings.TrimSpace(strings.TrimPrefix(text, "domain:"))
	switch {
	case !strings.HasPrefix(host, "."):
		return patterns(fetch, host)
	case generous:
		return patterns(fetch, host[1:], "*"+host)
	}
	return void("no host starts with a dot. For its subdomains, write *" + host)
}

func readTool(name string, generous bool) Reading {
	if generous {
		name = serverEnd().ReplaceAllString(usualName(name), "$1")
	}
	server, isMCP := strings.CutPrefix(name, "mcp__")
	switch {
	case kindOf(name) != "":
		return everyUse(name)
	case isPartOfReading(name):
		return void("searching and listing are judged as reads. Name the files under read")
	case among(name, "TodoWrite write_todos update_plan AskUserQuestion ExitPlanMode"), generous && among(name, "Task Agent"):
		return void("this tool needs no permission on this machine; what it leads to is judged. Turn it off in the agent program's own settings")
	case !toolName().MatchString(name), !isMCP && strings.Contains(name, "/*"):
		return void("it is not a tool's name. Put a command under shell, and a path under read or write")
	case strings.ContainsAny(name, "|{,") || serverEnd().MatchString(name):
		return void("a rule names one tool, with * for any text. Write each like mcp__billing__refund or mcp__billing__*")
	case generous && !isMCP && strings.HasPrefix(name, "mcp_"):
		return patterns(tool, fromGemini(name)...)
	case isMCP && !strings.Contains(server, "__") && !strings.HasSuffix(server, "*"):
		return patterns(tool, name+"__*")
	}
	return patterns(tool, name)
}

func among(word, words string) bool {
	return word != "" && !strings.Contains(word, " ") && strings.Contains(" "+words+" ", " "+word+" ")
}

var homeVariable = lazy.Regexp(`(^| )"?\$(?:HOME\b|\{HOME\})"?(/|$| )`)

func withTilde(text string) string {
	if tilde := homeVariable().ReplaceAllString(text, "$1~$2"); strings.Count(tilde, `"`)%2 == 0 {
		return tilde
	}
	return text
}
