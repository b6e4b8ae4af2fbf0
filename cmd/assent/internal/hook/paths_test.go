package hook

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestPathsAreReadAsEachProgramReadsThem(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("HOME", "/home/dev")
	t.Setenv("GEMINI_CLI_IDE_SERVER_PORT", "")
	t.Setenv("GEMINI_CLI_IDE_WORKSPACE_PATH", "")
	for _, name := range []string{"@types/a", "top", "deep/er/key", "shot 1\u202fPM.png"} {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, nil, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	patch := func(name string) string { return `{"command":"*** Begin Patch\n*** Add File: ` + name + `"}` }
	for _, c := range []struct {
		program           Program
		tool, input, want string
	}{
		{Gemini, "write_file", `{"file_path":"@top"}`, "[{write top}]"},
		{Gemini, "write_file", `{"file_path":"@/\\new/a"}`, "[{write new/a}]"},
		{Gemini, "write_file", `{"file_path":"@types/new"}`, "[{write @types/new}]"},
		{Gemini, "write_file", `{"file_path":"@/types/new"}`, "[{write types/new}]"},
		{Gemini, "write_file", `{"file_path":"@%74op"}`, "[{write D/top}]"},
		{Gemini, "write_file", `{"file_path":"a%2F..%2Ftop"}`, "[{write D/top}]"},
		{Gemini, "write_file", `{"file_path":"100%/%74op"}`, "[{write 100%/%74op}]"},
		{Gemini, "write_file", `{"file_path":"100%/../%74op"}`, "[{write D/top}]"},
		{Gemini, "write_file", `{"file_path":"%ff%74op"}`, "[{write %ff%74op}]"},
		{Gemini, "write_file", `{"file_path":"%2574op"}`, "[{write D/%74op} {write D/top}] unclear"},
		{Gemini, "write_file", `{"file_path":"~/../top"}`, "[{write D/top}] unclear"},
		{Gemini, "read_file", `{"file_path":"link/../top"}`, "[{read D/top}]"},
		{Gemini, "replace", `{"file_path":"@top","old_string":"a"}`, "[{write top}]"},
		{Gemini, "replace", `{"file_path":"key","old_string":""}`, "[{write key}]"},
		{Gemini, "replace", `{"file_path":"er/key","old_string":"a"}`, "[{write er/key} {write D/deep/er/key}] unclear"},
		{Gemini, "grep_search", `{"dir_path":"%64eep","include_pattern":"k"}`, "[{read D/deep} {read D/deep/k}]"},
		{Gemini, "list_directory", `{"dir_path":"%64eep"}`, "[{read %64eep}]"},
		{Gemini, "read_many_files", `{"include":["deep\\er\\key"]}`, "[{read .} {read deep/er/key}]"},
		{Gemini, "read_many_files", `{"include":["**/k?y"]}`, "[{read .} {read **/k?y} {read D/deep/er/key}]"},
		{Gemini, "read_many_files", `{"include":["DEEP/*/{KEY,x}"]}`, "[{read .} {read DEEP/*/{KEY,x}} {read D/deep/er/key}]"},
		{Gemini, "read_many_files", `{"include":["**/[kt]??"],"exclude":["deep/**"]}`, "[{read .} {read **/[kt]??} {read D/top}]"},
		{Gemini, "read_many_files", `{"include":["t@(op|x)"]}`, "[{read .} {read t@(op|x)}] unclear"},
		{Gemini, "web_fetch", `{"prompt":"http://a.dev/\ufeffhttp://b.dev"}`, "[{fetch http://a.dev/} {fetch http://b.dev}]"},
		{Claude, "Grep", `{"path":" link/../deep\ufeff"}`, "[{read D/deep}]"},
		{Claude, "Grep", `{"glob":"a,.env *.{b,c}"}`, "[{read .} {read a} {read .env} {read *.{b,c}}]"},
		{Claude, "Glob", `{"path":" ~/.ssh"}`, "[{read /home/dev/.ssh}]"},
		{Claude, "Read", `{"file_path":"shot 1 PM.png"}`, "[{read shot 1\u202fPM.png}]"},
		{Claude, "Write", `{"file_path":"@%74op"}`, "[{write @%74op}]"},
		{Codex, "apply_patch", patch("link/../top"), "[{write D/top}]"},
		{Codex, "apply_patch", patch(" /../top"), "[{write D/top} {write /top}] unclear"},
		{Codex, "apply_patch", patch("~/top"), "[{write ~/top}] unclear"},
		{Codex, "view_image", `{"path":"link/../top"}`, "[{read D/top}]"},
		{Codex, "collaborationspawn_agent", `{}`, "[]"},
		{Codex, "collaborationdeploy", `{}`, "[{tool collaborationdeploy}]"},
		{Cursor, "Write", `{"path":"link/../top"}`, "[{write link/../top} {write D/top}]"},
		{Cursor, "List", `{"target_directory":"deep"}`, "[{read deep}]"},
		{Cursor, "ReadLints", `{"paths":["a","b"]}`, "[{read a} {read b}]"},
		{Cursor, "ReadLints", `{}`, "[{read .}]"},
	} {
		var input fields
		if err := json.Unmarshal([]byte(c.input), &input); err != nil {
			t.Fatal(err)
		}
		actions, unclear := c.program.toolActions(c.tool, input, dir)
		got := strings.ReplaceAll(fmt.Sprint(listed(actions)), dir, "D")
		if unclear != "" {
			got += " unclear"
		}
		if got != c.want {
			t.Errorf("%s %s %s: got %s, want %s", c.program, c.tool, c.input, got, c.want)
		}
	}

	t.Setenv("GEMINI_CLI_IDE_SERVER_PORT", "1")
	for path, want := range map[string]bool{`"top"`: true, `"/top"`: false} {
		if _, unclear := Gemini.toolActions("write_file", fields{"file_path": []byte(path)}, dir); (unclear != "") != want {
			t.Errorf("in an editor, %s: %q", path, unclear)
		}
	}
}

func TestAPatchIsShownForAFileThatItNamesIndirectly(t *testing.T) {
	call, err := read(Codex, strings.NewReader(`{"hook_event_name":"PreToolUse","cwd":"/p","tool_name":"apply_patch",
		"tool_input":{"command":"*** Begin Patch\n*** Add File: link/../a\n+text\n*** End Patch"}}`))
	changes := call.Carried().Changes
	if err != nil || len(changes) != 1 || changes[0].Text == nil || *changes[0].Text != "text\n" {
		t.Errorf("got %+v, %v", changes, err)
	}
}
