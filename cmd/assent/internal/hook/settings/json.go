package settings

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/tailscale/hujson"

	"example.com/assent/cmd/assent/internal/hook"
)

const byteOrderMark = "\ufeff"

// found is a handler of ours in a JSON file.
type found struct {
	event string
	// path leads from the handler out to the file's root, through each container.
	path []*hujson.Value
	// narrowed says that a matcher keeps some tools from the handler.
	narrowed bool
	// position is "GROUP:HANDLER", by which Codex remembers trust.
	position string
}

func (f File) parse(text []byte) (*document, error) {
	text = bytes.TrimPrefix(text, []byte(byteOrderMark))
	if len(bytes.TrimSpace(text)) == 0 {
		text = []byte("{}\n")
	}
	return parseDocument(text)
}

// checkDialect refuses a file that the program would ignore, hook and all.
func (f File) checkDialect(d *document) error {
	if f.Program != hook.Gemini && !d.root.IsStandard() {
		return fmt.Errorf("it has a comment or a trailing comma, and %s needs plain JSON; remove that first", f.Program.Title())
	}
	return nil
}

func (f File) editJSON(text []byte, want []entry) ([]byte, error) {
	d, err := f.parse(text)
	if err != nil {
		return nil, err
	}
	if len(want) == 0 && len(f.find(d)) == 0 {
		return text, nil
	}
	if len(want) > 0 {
		if err := f.checkDialect(d); err != nil {
			return nil, err
		}
		f.addSwitches(d)
	}
	want = f.switchSkillShell(d, want)
	for _, e := range want {
		if err := f.put(d, e); err != nil {
			return nil, err
		}
	}
	for d.err == nil && f.removeOneUnwanted(d, want) {
	}
	// Codex ignores a file that starts with the mark; Claude Code reads it.
	if bytes.HasPrefix(text, []byte(byteOrderMark)) && (f.Program == hook.Claude || len(want) == 0) {
		return append([]byte(byteOrderMark), d.text...), d.err
	}
	return d.text, d.err
}

// addSwitches sets what the program needs beside the entries.
func (f File) addSwitches(d *document) {
	if f.Program == hook.Cursor && member(d.root, "version") == nil {
		d.add(d.root, "version", 1)
	}
	if f.Program != hook.Gemini || f.Scope != Managed {
		return
	}
	// Unless it is pinned here, a user's own setting switches managed hooks off.
	if config := member(d.root, "hooksConfig"); config == nil {
		d.add(d.root, "hooksConfig", map[string]bool{"enabled": true})
	} else if config.Value.Kind() == '{' && member(config, "enabled") == nil {
		d.add(config, "enabled", true)
	}
}

// put adds the entry, or rewrites ours where it stands.
func (f File) put(d *document, e entry) error {
	for _, old := range f.find(d) {
		if old.event == e.event && !old.narrowed {
			var current handler
			if decode(old.path[0], &current) != nil || current != e.handler {
				d.replace(old.path[0], e.handler)
			}
			return nil
		}
	}
	var item any = e.handler
	if f.Program != hook.Cursor {
		item = map[string]any{"hooks": []handler{e.handler}}
	}
	switch hooks, list := member(d.root, "hooks"), member(d.root, "hooks", e.event); {
	case hooks == nil:
		d.add(d.root, "hooks", map[string]any{e.event: []any{item}})
	case hooks.Value.Kind() == 'n':
		d.replace(hooks, map[string]any{e.event: []any{item}})
	case hooks.Value.Kind() != '{':
		return fmt.Errorf(`its "hooks" is not an object`)
	case list == nil:
		d.add(hooks, e.event, []any{item})
	case list.Value.Kind() != '[':
		return fmt.Errorf(`its "hooks.%s" is not a list`, e.event)
	default:
		d.add(list, "", item)
	}
	return nil
}

// removeOneUnwanted removes a handler of ours that is not wanted or is there
// twice, with the containers that this leaves empty. It reports whether it did.
func (f File) removeOneUnwanted(d *document, want []entry) bool {
	var kept []string
	for _, old := range f.find(d) {
		wanted := slices.ContainsFunc(want, func(e entry) bool { return e.event == old.event })
		if wanted && !old.narrowed && !slices.Contains(kept, old.event) {
			kept = append(kept, old.event)
			continue
		}
		path := old.path
		if f.Program == hook.Cursor {
			path = path[:len(path)-1] // its file always has "hooks"
		}
		// A group is there for its list of handlers, whatever else it says.
		for len(path) > 2 && (len(children(path[1])) == 1 || len(path) == 5) {
			path = path[1:]
		}
		d.remove(path[1], path[0])
		return true
	}
	return false
}

func (f File) find(d *document) []found {
	var all []found
	hooks := member(d.root, "hooks")
	for _, event := range children(hooks) {
		if member(hooks, event.key) != event.value {
			continue // a later key of that name hides it
		}
		for g, group := range children(event.value) {
			outer := []*hujson.Value{group.value, event.value, hooks, d.root}
			narrowed := !slices.Contains([]string{"", "*", ".*"}, literalOf(member(group.value, "matcher")))
			if f.Program == hook.Cursor {
				if f.ours(group.value) {
					all = append(all, found{event: event.key, path: outer, narrowed: narrowed})
				}
				continue
			}
			list := member(group.value, "hooks")
			for h, c := range children(list) {
				if f.ours(c.value) {
					path := append([]*hujson.Value{c.value, list}, outer...)
					all = append(all, found{event.key, path, narrowed, fmt.Sprintf("%d:%d", g, h)})
				}
			}
		}
	}
	return all
}

func (f File) ours(handler *hujson.Value) bool {
	_, ok := parseCommand(f.Program, literalOf(member(handler, "command")))
	return ok
}
