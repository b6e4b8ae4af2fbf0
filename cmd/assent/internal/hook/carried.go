package hook

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"example.com/assent/approve/reported"
	"example.com/assent/cmd/assent/internal/files"
	"example.com/assent/grants"
)

// input is a tool's input as it came. It is read only when the gate wants it.
type input struct {
	program Program
	tool    string
	raw     json.RawMessage
}

// unquoted undoes Cursor's sending an MCP tool's input as a string of JSON.
func (in input) unquoted() json.RawMessage {
	var quoted string
	if in.program == Cursor && json.Unmarshal(in.raw, &quoted) == nil {
		return json.RawMessage(quoted)
	}
	return in.raw
}

// Carried returns what the call carries besides its actions' targets. Whatever is not
// understood as a target, a change or a description stays among the arguments.
func (c Call) Carried() reported.Call {
	raw := c.input.unquoted()
	var rest fields
	if len(raw) > 0 && (!jsontext.Value(raw).IsValid(jsontext.AllowInvalidUTF8(true)) || json.Unmarshal(raw, &rest) != nil) {
		return reported.Call{Arguments: string(raw), Changes: c.toEachWrite(reported.Change{})}
	}
	if rest == nil {
		rest = fields{}
	}
	var call reported.Call
	if !c.usesMCP() {
		if c.input.program == Gemini {
			rest.take("wait_for_previous", new(bool)) // only orders the calls of one turn
		}
		call.Description = rest.takeDescription(c.input.tool)
		call.Digest = sha256.Sum256([]byte(c.input.tool + " " + rest.canonical()))
		call.Changes = c.takeChanges(rest)
		maps.DeleteFunc(rest, func(name string, _ json.RawMessage) bool {
			isTarget := func(a grants.Action) bool { return a.Kind != grants.KindTool && a.Target == rest.text(name) }
			return slices.Contains([]string{"command", "file_path", "notebook_path", "url"}, name) && slices.ContainsFunc(c.Actions, isTarget)
		})
	}
	call.Arguments = rest.canonical()
	return call
}

// canonical sorts the keys, so that a second try need not repeat their order. Numbers stay as they are.
func (f fields) canonical() string {
	if len(f) == 0 {
		return "{}"
	}
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(f) // it was decoded from JSON
	sorted := jsontext.Value(out.String())
	if !sorted.IsValid() || sorted.Format(jsontext.ReorderRawObjects(true)) != nil {
		return strings.TrimSpace(out.String())
	}
	return string(sorted)
}

// take removes a field if it holds a value of into's type.
func (f fields) take(key string, into any) bool {
	raw, ok := f[key]
	if ok = ok && string(raw) != "null" && json.Unmarshal(raw, into) == nil; ok {
		delete(f, key)
	}
	return ok
}

// takeDescription knows the tools whose description only explains. For any other it may be what gets published.
func (f fields) takeDescription(tool string) (description string) {
	switch tool {
	case "Bash", "PowerShell", "Monitor", "Agent", "Task", "run_shell_command", "Shell", "apply_patch":
		f.take("description", &description)
	case "replace":
		f.take("instruction", &description)
	}
	return description
}

func (c Call) takeChanges(rest fields) []reported.Change {
	var change reported.Change
	switch c.input.tool {
	case "apply_patch":
		var patch string
		_ = json.Unmarshal(rest["command"], &patch)
		changes, unplaced := c.patchChanges(patch)
		if delete(rest, "command"); strings.TrimSpace(unplaced) != "*** Begin Patch" {
			rest["rest of the patch"], _ = json.Marshal(unplaced)
		}
		return changes
	case "Write", "write_file":
		if !rest.take("content", &change.Text) && !rest.take("contents", &change.Text) {
			change.Text = nil
		}
	case "Edit", "replace":
		if edit, ok := rest.takeEdit(); ok {
			change.Edits = []reported.Edit{edit}
		}
	case "MultiEdit":
		var list []fields
		_ = json.Unmarshal(rest["edits"], &list)
		for _, item := range list {
			edit, ok := item.takeEdit()
			if !ok || len(item) > 0 {
				return c.toEachWrite(reported.Change{})
			}
			change.Edits = append(change.Edits, edit)
		}
		if len(list) > 0 {
			delete(rest, "edits")
		}
	case "NotebookEdit":
		// A new cell replaces nothing, and its arguments say all.
		if mode, cell := cmp.Or(rest.text("edit_mode"), "replace"), rest.text("cell_id"); cell != "" && mode == "delete" {
			change.Cell, change.Remove = cell, true
		} else if text := new(string); cell != "" && mode == "replace" && rest.take("new_source", text) {
			change.Cell, change.Text = cell, text
		}
	case "Delete":
		change.Remove = true
	}
	changes := c.toEachWrite(change)
	if c.input.program == Claude && len(changes) == 1 && slices.ContainsFunc(change.Edits, func(edit reported.Edit) bool { return edit.New == "" }) {
		takeLineBreaks(within(c.Dir, fromHome(changes[0].Target)), change.Edits)
	}
	return changes
}

// takeLineBreaks follows Claude Code, which deletes the line break after a text that it deletes.
func takeLineBreaks(file string, edits []reported.Edit) {
	_, content, _ := files.Content(file)
	text := string(content)
	for i, edit := range edits {
		if edit.New == "" && !strings.HasSuffix(edit.Old, "\n") && strings.Contains(text, edit.Old+"\n") {
			edits[i].Old += "\n"
		}
		if len(text)+strings.Count(text, edit.Old)*len(edit.New) > reported.MaxCallText {
			return
		}
		text = strings.ReplaceAll(text, edits[i].Old, edit.New)
	}
}

func (f fields) takeEdit() (edit reported.Edit, ok bool) {
	if json.Unmarshal(f["old_string"], &edit.Old) != nil || !f.take("new_string", &edit.New) {
		return edit, false
	}
	delete(f, "old_string")
	_ = f.take("replace_all", &edit.All) || f.take("allow_multiple", &edit.All)
	return edit, true
}

func (c Call) toEachWrite(change reported.Change) (changes []reported.Change) {
	for _, a := range c.Actions {
		if change.Target = a.Target; a.Kind == grants.KindWrite {
			changes = append(changes, change)
		}
	}
	return changes
}

// patchChanges splits a patch by file. Adding or deleting a file becomes a plain change,
// so that the owner also sees the text that is lost. rest is what belongs to no write.
func (c Call) patchChanges(patch string) (changes []reported.Change, rest string) {
	parts, movedFrom := map[string]*strings.Builder{"": {}}, map[string]string{}
	// A target may be spelt otherwise than its header.
	key := func(name string) string { return filepath.Clean(within(c.Dir, name)) }
	var file, fileName string
	for line := range strings.Lines(patch) {
		verb, name, _ := strings.Cut(strings.TrimSpace(line), ":")
		switch name = strings.TrimSpace(name); verb {
		case "*** Add File", "*** Update File", "*** Delete File":
			file, fileName = key(name), name
		case "*** Move to":
			movedFrom[key(name)] += "*** Whatever is here is replaced by " + fileName + "\n"
		}
		if parts[file] == nil {
			parts[file] = &strings.Builder{}
		}
		if strings.TrimSpace(line) != "*** End Patch" {
			parts[file].WriteString(line)
		}
	}
	changes = c.toEachWrite(reported.Change{})
	for i, change := range changes {
		target := key(change.Target)
		if changes[i].Patch = movedFrom[target]; parts[target] != nil {
			changes[i].Patch += parts[target].String()
		}
		header, body, _ := strings.Cut(changes[i].Patch, "\n")
		switch added := strings.ReplaceAll("\n"+body, "\n+", "\n")[1:]; {
		case strings.HasPrefix(header, "*** Delete File") && strings.TrimSpace(body) == "":
			changes[i].Patch, changes[i].Remove = "", true
		case strings.HasPrefix(header, "*** Add File") && len(body)-len(added) == strings.Count(body, "\n") && !strings.Contains(body, "+*** "):
			changes[i].Patch, changes[i].Text = "", &added
		}
	}
	for _, name := range slices.Sorted(maps.Keys(parts)) {
		if !slices.ContainsFunc(changes, func(change reported.Change) bool { return key(change.Target) == name }) {
			rest += parts[name].String()
		}
	}
	return changes, rest
}
