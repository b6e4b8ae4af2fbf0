package hook

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/assent/grants"
)

// A use is one call of a tool. Its methods turn paths into the files that the program would touch.
type use struct {
	name  string
	input fields
	dir   string
	// unclear says why the file cannot be known, and what to send instead.
	unclear string
}

// A table classifies a program's tools. Each row has names, as the hook is given them, and what a call would do.
type table []struct {
	names   string
	actions func(*use) []grants.Action
}

// bookkeeping touches only the session's own state. Starting or steering a local
// subagent counts as that, since its calls come to the hook one by one.
func bookkeeping(*use) []grants.Action { return nil }

// byName leaves the call to the rules for tools. A name that no table has is treated alike.
func byName(u *use) []grants.Action { return one(grants.KindTool, u.name) }

func shellCommand(u *use) []grants.Action { return one(grants.KindShell, u.input.text("command")) }

func fetchURL(u *use) []grants.Action { return one(grants.KindFetch, u.input.text("url")) }

func claudeTools() table {
	return table{
		{"Bash", shellCommand},
		// The gate reads POSIX shell, so a shell rule alone must not allow it.
		{"PowerShell", func(u *use) []grants.Action { return append(byName(u), shellCommand(u)...) }},
		{"Monitor", func(u *use) []grants.Action {
			if _, socket := u.input["ws"]; !socket {
				return shellCommand(u)
			}
			return append(byName(u), each(grants.KindShell, u.input.texts("command"))...)
		}},
		{"Read", func(u *use) []grants.Action { return one(grants.KindRead, u.screenshot(u.claudePath("file_path"))) }},
		{"Glob", func(u *use) []grants.Action { return search(u.claudePath("path"), u.input.texts("pattern")) }},
		{"Grep LS", func(u *use) []grants.Action { return search(u.claudePath("path"), splitGlobs(u.input.text("glob"))) }},
		{"Write Edit MultiEdit", func(u *use) []grants.Action { return one(grants.KindWrite, u.claudePath("file_path")) }},
		{"NotebookEdit", func(u *use) []grants.Action { return one(grants.KindWrite, u.claudePath("notebook_path")) }},
		{"WebFetch", fetchURL},
		{"Agent Task", func(u *use) []grants.Action {
			if u.input.text("isolation") == "remote" {
				return byName(u)
			}
			return nil
		}},
		{`TodoWrite TaskCreate TaskGet TaskUpdate TaskList TaskOutput TaskStop BashOutput KillShell AskUserQuestion EnterPlanMode
			ExitPlanMode ToolSearch ListAgents ReportFindings StructuredOutput ListMcpResourcesTool CronList ReadNotifications`, bookkeeping},
		// These reach beyond the session, start work later, or change files and branches that their input does not name.
		{"WebSearch Skill Workflow SendMessage CronCreate CronDelete ScheduleWakeup EnterWorktree ExitWorktree ReadMcpResourceTool", byName},
	}
}

// Codex joins most namespaces to their tools' names with nothing between.
func codexTools() table {
	return table{
		{"Bash", shellCommand},
		{"apply_patch", patchWrites},
		{"view_image", func(u *use) []grants.Action { return one(grants.KindRead, u.literalPath(u.input.text("path"))) }},
		{`update_plan tool_search list_mcp_resources list_mcp_resource_templates create_goal get_goal update_goal clocksleep clockcurr_time
			request_user_input request_user_input_async message_user send_message_to_user_async
			list_agent_models spawn_agent send_input wait_agent resume_agent close_agent
			multi_agent_v1send_input multi_agent_v1wait_agent multi_agent_v1resume_agent multi_agent_v1close_agent
			collaborationspawn_agent collaborationfollowup_task collaborationsend_message collaborationwait_agent
			collaborationinterrupt_agent collaborationlist_agents`, bookkeeping},
		{"read_mcp_resource", byName},
	}
}

func geminiTools() table {
	return table{
		{"run_shell_command", shellCommand},
		{"read_file", func(u *use) []grants.Action { return each(grants.KindRead, u.geminiFile()) }},
		{"write_file", func(u *use) []grants.Action { return each(grants.KindWrite, u.geminiFile()) }},
		{"replace", func(u *use) []grants.Action { return each(grants.KindWrite, u.geminiEdited()) }},
		{"read_many_files", (*use).geminiManyFiles},
		{"list_directory", func(u *use) []grants.Action { return search(u.literalPath(u.input.text("dir_path")), nil) }},
		{"glob", func(u *use) []grants.Action { return u.geminiSearch("pattern") }},
		{"grep_search search_file_content", func(u *use) []grants.Action { return u.geminiSearch("include_pattern") }},
		{"web_fetch", func(u *use) []grants.Action {
			if urls := append(u.input.texts("url"), addresses(u.input.text("prompt"))...); len(urls) > 0 {
				return each(grants.KindFetch, urls)
			}
			return byName(u)
		}},
		{`write_todos update_topic ask_user enter_plan_mode exit_plan_mode complete_task get_internal_docs list_background_processes
			read_background_output list_mcp_resources tracker_create_task tracker_update_task tracker_get_task tracker_list_tasks
			tracker_add_dependency tracker_visualize`, bookkeeping},
		// An agent that it invokes may be a remote one.
		{"google_web_search activate_skill invoke_agent read_mcp_resource", byName},
	}
}

// Cursor does not publish the names of its path fields. Where the guess fails,
// a read or write of one file has no target and is denied.
func cursorTools() table {
	path := func(u *use) string {
		in := u.input
		return cmp.Or(in.text("file_path"), in.text("path"), in.text("target_file"), in.text("target_directory"), in.text("directory"))
	}
	return table{
		{"Shell", shellCommand},
		{"Read", func(u *use) []grants.Action { return each(grants.KindRead, u.eitherWay(path(u))) }},
		{"Write Delete", func(u *use) []grants.Action { return each(grants.KindWrite, u.eitherWay(path(u))) }},
		{"Grep List ReadLints", func(u *use) (actions []grants.Action) {
			places := u.input.texts("paths")
			if len(places) == 0 || path(u) != "" {
				places = append(places, path(u))
			}
			for _, place := range places {
				for _, reading := range u.eitherWay(place) {
					actions = append(actions, search(reading, u.input.texts("glob"))...)
				}
			}
			return actions
		}},
		{"WebFetch", fetchURL},
		{"Task", bookkeeping},
	}
}

// classify returns what calls of the named tool do, and whether the program's table has it.
func (p Program) classify(name string) (actions func(*use) []grants.Action, known bool) {
	tools := map[Program]func() table{Claude: claudeTools, Codex: codexTools, Gemini: geminiTools, Cursor: cursorTools}
	for _, row := range tools[p]() {
		if slices.Contains(strings.Fields(row.names), name) {
			return row.actions, true
		}
	}
	return byName, false
}

// Knows reports whether a tool of the program has been classified.
func (p Program) Knows(tool string) bool {
	_, known := p.classify(tool)
	return known
}

// toolActions says what a call in dir would do. If unclear is set, the actions are only what it might do.
func (p Program) toolActions(name string, input fields, dir string) (actions []grants.Action, unclear string) {
	u := &use{name: name, input: input, dir: dir}
	describe, _ := p.classify(name)
	actions = describe(u)
	return actions, u.unclear
}

func one(kind grants.Kind, target string) []grants.Action {
	return []grants.Action{{Kind: kind, Target: target}}
}

func each(kind grants.Kind, targets []string) []grants.Action {
	var actions []grants.Action
	for _, target := range targets {
		actions = append(actions, grants.Action{Kind: kind, Target: target})
	}
	return actions
}

// mcpTool gives an MCP tool the one name that team files use for every program.
func mcpTool(server, tool string) []grants.Action {
	if tool != "" {
		tool = "mcp__" + server + "__" + tool
	}
	return one(grants.KindTool, tool)
}

// search reads a folder, and each file pattern as if it were a path. That catches
// a pattern that leaves the folder or spells out a denied name.
func search(dir string, patterns []string) []grants.Action {
	actions := one(grants.KindRead, cmp.Or(dir, "."))
	for _, pattern := range patterns {
		actions = append(actions, grants.Action{Kind: grants.KindRead, Target: within(dir, pattern)})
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
	for word := range strings.FieldsFuncSeq(prompt, isScriptSpace) {
		if strings.Contains(word, "://") {
			urls = append(urls, word)
		}
	}
	return urls
}

// splitGlobs divides a list of patterns as Claude Code does: at spaces, and at commas in a word without braces.
func splitGlobs(list string) (patterns []string) {
	for _, word := range strings.FieldsFunc(list, isScriptSpace) {
		if strings.Contains(word, "{") && strings.Contains(word, "}") {
			patterns = append(patterns, word)
		} else {
			patterns = append(patterns, strings.FieldsFunc(word, func(r rune) bool { return r == ',' })...)
		}
	}
	return patterns
}

// patchWrites gives a patch that cannot be read a write with no target, which is denied.
func patchWrites(u *use) []grants.Action {
	writes, err := grants.PatchWrites(u.input.text("command"), "")
	if err != nil || len(writes) == 0 {
		return one(grants.KindWrite, "")
	}
	var files []string
	for _, write := range writes {
		if write.Target != strings.TrimSpace(write.Target) {
			u.unclear = fmt.Sprintf("the space before %q would become part of the file's name. Put one space after the colon.", strings.TrimSpace(write.Target))
		}
		if file := u.literalPath(write.Target); !slices.ContainsFunc(files, func(have string) bool { return within(u.dir, have) == within(u.dir, file) }) {
			files = append(files, file)
		}
	}
	return each(grants.KindWrite, files)
}
