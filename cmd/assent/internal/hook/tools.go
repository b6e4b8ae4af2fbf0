package hook

import (
	"cmp"
	"strings"

	"example.com/assent/grants"
)

// Each function here maps one program's tools onto actions. Bookkeeping tools,
// which touch only the session's own state, map onto none. So does starting a
// local subagent, whose calls come to the hook one by one. Every other name is a
// tool action.

func claudeTool(tool string, input fields) []Action {
	switch tool {
	case "Bash":
		return one(grants.KindShell, input.text("command"))
	case "PowerShell":
		// The gate reads POSIX shell, so a shell rule alone must not allow it.
		return append(one(grants.KindTool, tool), Action{grants.KindShell, input.text("command")})
	case "Monitor":
		if _, socket := input["ws"]; !socket {
			return one(grants.KindShell, input.text("command"))
		}
		return append(one(grants.KindTool, tool), each(grants.KindShell, input.texts("command"))...)
	case "Read":
		return one(grants.KindRead, input.text("file_path"))
	case "Glob":
		return search(input.text("path"), input.texts("pattern"))
	case "Grep", "LS":
		return search(input.text("path"), input.texts("glob"))
	case "Write", "Edit", "MultiEdit":
		return one(grants.KindWrite, input.text("file_path"))
	case "NotebookEdit":
		return one(grants.KindWrite, input.text("notebook_path"))
	case "WebFetch":
		return one(grants.KindFetch, input.text("url"))
	case "Agent", "Task":
		if input.text("isolation") != "remote" {
			return nil
		}
	case "TodoWrite", "TaskCreate", "TaskGet", "TaskUpdate", "TaskList", "TaskOutput", "TaskStop", "BashOutput", "KillShell",
		"AskUserQuestion", "EnterPlanMode", "ExitPlanMode", "ToolSearch", "ListAgents", "ReportFindings", "StructuredOutput",
		"ListMcpResourcesTool", "CronList", "ReadNotifications":
		return nil
	}
	return one(grants.KindTool, tool)
}

func codexTool(tool string, input fields) []Action {
	switch tool {
	case "Bash":
		return one(grants.KindShell, input.text("command"))
	case "apply_patch":
		return patchWrites(input.text("command"))
	case "view_image":
		return one(grants.KindRead, input.text("path"))
	case "update_plan", "request_user_input", "message_user", "tool_search", "list_mcp_resources", "list_mcp_resource_templates",
		"spawn_agent", "send_input", "wait_agent", "resume_agent", "close_agent", "list_agent_models",
		"create_goal", "get_goal", "update_goal":
		return nil
	}
	return one(grants.KindTool, tool)
}

func geminiTool(tool string, input fields) []Action {
	switch tool {
	case "run_shell_command":
		return one(grants.KindShell, input.text("command"))
	case "read_file":
		return one(grants.KindRead, input.text("file_path"))
	case "read_many_files":
		return search("", withStems(append(input.texts("include"), input.texts("paths")...)))
	case "list_directory":
		return search(input.text("dir_path"), nil)
	case "glob":
		return search(input.text("dir_path"), input.texts("pattern"))
	case "grep_search", "search_file_content":
		return search(input.text("dir_path"), input.texts("include_pattern"))
	case "write_file", "replace":
		return one(grants.KindWrite, input.text("file_path"))
	case "web_fetch":
		if urls := append(input.texts("url"), addresses(input.text("prompt"))...); len(urls) > 0 {
			return each(grants.KindFetch, urls)
		}
	case "write_todos", "update_topic", "ask_user", "enter_plan_mode", "exit_plan_mode", "complete_task", "get_internal_docs",
		"list_background_processes", "read_background_output", "list_mcp_resources", "tracker_create_task", "tracker_update_task",
		"tracker_get_task", "tracker_list_tasks", "tracker_add_dependency", "tracker_visualize":
		return nil
	}
	return one(grants.KindTool, tool)
}

// cursorTool guesses the names of path fields, which Cursor does not publish.
// Where the guess fails, the call has no target and is denied.
func cursorTool(tool string, input fields) []Action {
	path := cmp.Or(input.text("file_path"), input.text("path"), input.text("target_file"))
	switch tool {
	case "Shell":
		return one(grants.KindShell, input.text("command"))
	case "Read":
		return one(grants.KindRead, path)
	case "Grep":
		return search(path, input.texts("glob"))
	case "Write", "Delete":
		return one(grants.KindWrite, path)
	case "WebFetch":
		return one(grants.KindFetch, input.text("url"))
	case "Task":
		return nil
	}
	return one(grants.KindTool, tool)
}

func one(kind grants.Kind, target string) []Action { return []Action{{kind, target}} }

func each(kind grants.Kind, targets []string) []Action {
	var actions []Action
	for _, target := range targets {
		actions = append(actions, Action{kind, target})
	}
	return actions
}

// mcpTool gives an MCP tool the one name that team files use for every program.
func mcpTool(server, tool string) []Action {
	if tool != "" {
		tool = "mcp__" + server + "__" + tool
	}
	return one(grants.KindTool, tool)
}

// search reads a folder, and each file pattern as if it were a path. That catches
// a pattern that leaves the folder or spells out a denied name.
func search(dir string, patterns []string) []Action {
	actions := one(grants.KindRead, cmp.Or(dir, "."))
	for _, pattern := range patterns {
		actions = append(actions, Action{grants.KindRead, within(dir, pattern)})
	}
	return actions
}

// withStems adds what each pattern matches at the least, such as .env for .env*.
func withStems(patterns []string) []string {
	for _, pattern := range patterns {
		if stem := strings.TrimRight(pattern, "*/"); stem != pattern && stem != "" {
			patterns = append(patterns, stem)
		}
	}
	return patterns
}

// addresses finds the URLs in a prompt as Gemini CLI does: every word with "://".
func addresses(prompt string) []string {
	var urls []string
	for word := range strings.FieldsSeq(prompt) {
		if strings.Contains(word, "://") {
			urls = append(urls, word)
		}
	}
	return urls
}

// patchWrites gives a patch that cannot be read a write with no target, which is denied.
func patchWrites(patch string) []Action {
	writes, err := grants.PatchWrites(patch, "")
	if err != nil || len(writes) == 0 {
		return one(grants.KindWrite, "")
	}
	var actions []Action
	for _, write := range writes {
		actions = append(actions, Action{write.Kind, write.Target})
	}
	return actions
}
