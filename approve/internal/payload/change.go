package payload

import (
	"fmt"
	"strings"

	"example.com/assent/approve/internal/diff"
	"example.com/assent/approve/internal/display"
	"example.com/assent/approve/reported"
	"example.com/assent/grants/secrets"
)

// Access says how much of a file's present text a request may show. The asker can
// read its own request, so a diff must not tell it what the gate would not.
type Access int

// The levels of access, from least to most.
const (
	// Secret text is not shown, even where the call quotes it.
	Secret Access = iota
	// Unread text is shown only as far as the call quotes it.
	Unread
	Readable
)

func accessTo(change reported.Change, access map[string]Access) Access {
	if secrets.IsSecretFile(change.Target) || change.Before != nil && secrets.IsSecretFile(change.Before.Path) {
		return Secret
	}
	return access[change.Target]
}

func (v *View) change(c reported.Change, access Access) {
	name := c.Target
	if c.Cell != "" {
		name += ", cell " + c.Cell
	}
	file := c.Target
	if c.Before != nil && secrets.IsSecretFile(c.Before.Path) {
		file = c.Before.Path
	}
	hide := func(text string) string { return v.hider.File(file, v.own(text)) }
	block := func(title, text string) {
		v.Blocks = append(v.Blocks, display.Block{Title: title, Format: "diff", Text: text})
	}
	if c.Omitted > 0 {
		v.leftOut("warn", "The change to %s is not shown: its %d bytes are not text, or pass the limit of %d MiB for a file and %d MiB for a call. You cannot see what it writes.",
			name, c.Omitted, reported.MaxText>>20, reported.MaxCallText>>20)
		return
	}
	if c.Patch != "" {
		block("Patch for "+name, v.patch(name, c.Patch, access, hide))
		return
	}
	if c.Text == nil && c.Edits == nil && !c.Remove {
		return
	}
	old, known := v.present(name, c.Before, access)
	after, fits := apply(old, c)
	switch {
	case known && fits && c.Remove:
		block("Delete "+name, diff.Unified(hide(old), ""))
	case known && fits && c.Before == nil:
		block("New file "+name, diff.Unified("", hide(after)))
	case known && fits && old == after:
		v.note("info", "This leaves the text of %s as it is.", name)
	case known && fits:
		block("Change to "+name, diff.Unified(hide(old), hide(after)))
	case c.Remove:
		v.note("warn", "This deletes %s.", name)
	case c.Text != nil:
		block("Replace all of "+name+" with", diff.Unified("", hide(*c.Text)))
	default:
		if known {
			v.leftOut("warn", "The text to replace is not in %s exactly once, so the result cannot be shown. The agent's program may refuse the edit, or fit it in where it sees fit.", name)
		}
		for _, edit := range c.Edits {
			title := "Replace in " + name
			if edit.All {
				title = "Replace everywhere in " + name
			}
			removed := fmt.Sprintf("(%d lines of the present text, not shown)\n", strings.Count(strings.TrimSuffix(edit.Old, "\n"), "\n")+1)
			if access != Secret || edit.Old == "" {
				removed = marked("-", hide(edit.Old))
			}
			block(title, removed+marked("+", hide(edit.New)))
		}
	}
}

// present returns the file's text if it may be shown, and otherwise says why not.
func (v *View) present(name string, before *reported.File, access Access) (text string, known bool) {
	switch {
	case before == nil:
		return "", true
	case before.SHA256.IsZero():
		v.leftOut("warn", "%s cannot be read, so its present text is not shown, and a change to it while you decide goes unnoticed.", name)
	case access != Readable && (secrets.IsSecretFile(name) || secrets.IsSecretFile(before.Path)):
		v.leftOut("info", "The present text of %s is not shown, since such a file holds secrets.", name)
	case access != Readable:
		v.leftOut("info", "The present text of %s is not shown, since the seat may not read it.", name)
	case before.Text == nil:
		v.leftOut("info", "The present content of %s is not shown: it is not text, or passes the limit of %d MiB for a file and %d MiB for a call.", name, reported.MaxText>>20, reported.MaxCallText>>20)
	default:
		return *before.Text, true
	}
	return "", false
}

// apply reports false unless every agent program would make the same of the change.
func apply(text string, c reported.Change) (string, bool) {
	if c.Text != nil {
		return *c.Text, true
	}
	const mostEdits = 200
	for i, edit := range c.Edits {
		count := strings.Count(text, edit.Old)
		if i >= mostEdits || count == 0 || count > 1 && (!edit.All || edit.Old == "") || len(text)+count*len(edit.New) > 2*reported.MaxCallText {
			return "", false
		}
		text = strings.ReplaceAll(text, edit.Old, edit.New)
	}
	return text, true
}

func marked(mark, text string) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		out.WriteString(mark + strings.TrimSuffix(line, "\n") + "\n")
	}
	return out.String()
}

// patch hides secrets as they would stand in the file, without the patch's marks.
func (v *View) patch(name, patch string, access Access, hide func(string) string) string {
	var marks []string
	var text strings.Builder
	for line := range strings.Lines(patch) {
		switch {
		case strings.HasPrefix(strings.TrimSpace(line), "*** "):
			marks, line = append(marks, v.hider.Text(strings.TrimSuffix(line, "\n"))), "\n"
		case access == Secret && line[0] != '+':
			v.leftOut("info", "The lines that the patch quotes from %s are not shown, since its text is secret.", name)
			stands := "(a line that stays, not shown)"
			if line[0] == '-' {
				stands = "-(not shown)"
			}
			marks, line = append(marks, stands), "\n"
		case strings.ContainsAny(line[:1], "+- "):
			marks, line = append(marks, line[:1]), line[1:]
		default:
			marks = append(marks, "")
		}
		text.WriteString(strings.TrimSuffix(line, "\n") + "\n")
	}
	var out strings.Builder
	for line := range strings.Lines(hide(text.String())) {
		out.WriteString(marks[0] + line)
		marks = marks[1:]
	}
	return out.String()
}
