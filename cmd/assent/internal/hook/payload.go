package hook

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"example.com/assent/grants"
)

// maxPayload bounds a payload, which can hold the whole of a file being written.
const maxPayload = 64 << 20

// Event is the moment at which a program calls the hook.
type Event int

// The events that the hook answers.
const (
	BeforeTool Event = iota
	// DeskPrompt follows BeforeTool when the program is about to ask at the keyboard.
	DeskPrompt
	SessionStart
	// WorkDone is the end of the agent's answer to a prompt. Nothing is decided there.
	WorkDone
)

// Call is a payload in terms that are the same for every program.
type Call struct {
	// Program made the call. It is Cursor for a Borrowed one.
	Program Program
	Event   Event
	// Dir is the folder that the tool works in.
	Dir string
	// Workspace is the folder that the session was opened on, if the program says.
	Workspace string
	// otherRoots are the further folders of a workspace that has several.
	otherRoots []string
	// Session tells one run of the program from another.
	Session string
	// Transcript is the program's own record of the session.
	Transcript string
	// Actions is empty for a program's bookkeeping tools.
	Actions []grants.Action
	// Repeated marks a shell or MCP call that Cursor also announces by an event of its own.
	Repeated bool
	// Invalid says why the actions are unknown. Inside a project that is a denial.
	Invalid error
	// Unclear says why the tool's file cannot be known, and what to send instead. Actions
	// then holds what it might touch, and if that is in a project the call is denied.
	Unclear string
	// Routine is set if the program would ask about the call only because nothing of its own allows it:
	// it is in an everyday permission mode, and the call is no request to leave its sandbox.
	Routine bool
	// Borrowed marks a call of Cursor's, which also runs the hooks in Claude Code's settings.
	Borrowed bool

	input input
}

// fields is a JSON object. Unlike a struct it matches keys in their exact case,
// as the programs do, so a "Command" cannot stand in for the "command" that runs.
type fields map[string]json.RawMessage

// text returns a string field, or "" if it is absent or something else.
func (f fields) text(key string) string {
	var s string
	if raw, ok := f[key]; ok {
		_ = json.Unmarshal(raw, &s)
	}
	return s
}

// texts returns a field that is a string or a list of strings.
func (f fields) texts(key string) []string {
	if s := f.text(key); s != "" {
		return []string{s}
	}
	var list []string
	if raw, ok := f[key]; !ok || json.Unmarshal(raw, &list) != nil {
		return nil
	}
	return list
}

func (f fields) object(key string) fields {
	var inner fields
	if raw, ok := f[key]; ok {
		_ = json.Unmarshal(raw, &inner)
	}
	return inner
}

// Read reads one payload, with what the program says through the hook's environment.
func Read(program Program, in io.Reader) (Call, error) {
	call, err := read(program, in)
	if err != nil {
		return call, err
	}
	err = call.locate(call.Program)
	return call, err
}

func read(program Program, in io.Reader) (Call, error) {
	data, err := io.ReadAll(io.LimitReader(in, maxPayload+1))
	if err != nil {
		return Call{}, err
	}
	if len(data) > maxPayload {
		return Call{}, fmt.Errorf("the hook's input is over %d MiB", maxPayload>>20)
	}
	var payload fields
	if err := json.Unmarshal(data, &payload); err != nil {
		return Call{}, fmt.Errorf("the hook's input is not a JSON object (%w)", err)
	}
	event := payload.text("hook_event_name")
	if event == "" {
		return Call{}, errors.New("the hook's input has no hook_event_name")
	}
	call := Call{Dir: payload.text("cwd"), Transcript: payload.text("transcript_path")}
	call.Session = cmp.Or(payload.text("session_id"), payload.text("conversation_id"))
	if roots := payload.texts("workspace_roots"); len(roots) > 0 {
		call.Workspace, call.otherRoots = roots[0], roots[1:min(len(roots), maxFolders)]
		call.Dir = cmp.Or(call.Dir, roots[0])
	}
	if program == Claude && (payload.text("cursor_version") != "" || event == "preToolUse" || event == "sessionStart") {
		program, call.Borrowed = Cursor, true
		event = strings.ToLower(event[:1]) + event[1:]
	}
	call.Program = program
	call.input = input{program, payload.text("tool_name"), payload["tool_input"]}
	call.Invalid = call.describe(program, event, payload)
	call.Actions = append(call.Actions, call.secretsGiven()...)
	return call, nil
}

// describe fills in the event and the actions.
func (c *Call) describe(program Program, event string, payload fields) error {
	switch string(program) + " " + event {
	case "claude SessionStart", "codex SessionStart", "gemini SessionStart", "cursor sessionStart":
		c.Event = SessionStart
		return nil
	case "claude Stop", "codex Stop", "gemini AfterAgent", "cursor stop":
		c.Event = WorkDone
		return nil
	case "claude PermissionRequest", "codex PermissionRequest":
		c.Event = DeskPrompt
		return c.describeTool(program, payload)
	case "claude PreToolUse", "codex PreToolUse", "gemini BeforeTool", "cursor preToolUse":
		return c.describeTool(program, payload)
	case "cursor beforeShellExecution":
		c.Actions = one(grants.KindShell, payload.text("command"))
	case "cursor beforeReadFile":
		c.Actions = one(grants.KindRead, payload.text("file_path"))
	case "cursor beforeMCPExecution":
		c.Actions = mcpTool(payload.text("mcp_server_name"), payload.text("tool_name"))
	default:
		return fmt.Errorf("%s has no event %q that this hook answers", program.Title(), event)
	}
	return complete(event, c.Actions)
}

func (c *Call) describeTool(program Program, payload fields) error {
	tool, input := payload.text("tool_name"), payload.object("tool_input")
	if tool == "" {
		return errors.New("the hook's input has no tool_name")
	}
	c.Actions, c.Unclear = program.toolActions(tool, input, c.Dir)
	switch program {
	case Claude:
		mode, leaves := payload.text("permission_mode"), input["dangerouslyDisableSandbox"]
		c.Routine = (mode == "default" || mode == "auto" || mode == "acceptEdits") && (leaves == nil || string(leaves) == "false")
	case Codex:
		// It asks about a command or a patch only to leave its sandbox, or by a rule.
		c.Routine = strings.HasPrefix(tool, "mcp__")
		if string(payload["tool_target_is_remote"]) == "true" {
			// Its paths are not this machine's, so the path rules alone must not allow it.
			c.Actions = append(c.Actions, grants.Action{Kind: grants.KindTool, Target: "remote_" + tool})
		}
	case Gemini:
		if mcp := payload.object("mcp_context"); mcp != nil {
			c.Actions = mcpTool(mcp.text("server_name"), mcp.text("tool_name"))
		} else if tool == "run_shell_command" {
			c.Dir = filepath.Clean(within(c.Dir, input.text("dir_path")))
		}
	case Cursor:
		c.Repeated = tool == "Shell" || strings.HasPrefix(tool, "MCP:")
		if tool == "Shell" {
			c.Dir = within(c.Dir, input.text("working_directory"))
		}
	}
	return complete(tool, c.Actions)
}

func complete(name string, actions []grants.Action) error {
	for _, action := range actions {
		if action.Target == "" || strings.ContainsRune(action.Target, 0) {
			return fmt.Errorf("the input of %s has no readable target for its %s action", name, action.Kind)
		}
	}
	return nil
}

// within places path in dir. It does not clean the result: ".." after a link is
// for the gate to resolve.
func within(dir, path string) string {
	if dir == "" || path == "" || filepath.IsAbs(path) {
		return cmp.Or(path, dir)
	}
	return dir + "/" + path
}
