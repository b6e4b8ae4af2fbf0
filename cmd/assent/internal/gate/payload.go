package gate

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"example.com/assent/approve/api"
	"example.com/assent/approve/reported"
	"example.com/assent/cmd/assent/internal/files"
	"example.com/assent/grants"
	"example.com/assent/grants/secrets"
)

// A Payload gives what actions carry besides their targets, with nothing yet read from
// the disk or left out. It is called only for a tool, a fetch or a question.
type Payload func() reported.Call

func (p Payload) forLog(actions []grants.Action) string {
	if !slices.ContainsFunc(actions, func(a grants.Action) bool { return a.Kind == grants.KindTool || a.Kind == grants.KindFetch }) {
		return ""
	}
	arguments := p().Arguments
	return strings.ToValidUTF8(arguments[:min(len(arguments), reported.MaxLoggedArguments)], "")
}

// describe adds each written file as it is now, and leaves out what cannot be shown.
// The digest is taken first, so a yes binds that too.
func (p Payload) describe(seen grants.Observation, hidden []string) *reported.Call {
	call, room := p(), reported.MaxCallText
	fits := func(size int, texts ...string) bool {
		if size > min(room, api.MaxText) || slices.ContainsFunc(texts, isBinary) {
			return false
		}
		room -= size
		return true
	}
	if call.Arguments != "" || call.Changes != nil {
		call.Digest = digest(call)
	}
	call.Description = strings.ToValidUTF8(call.Description[:min(len(call.Description), reported.MaxLoggedArguments)], "")
	if !fits(len(call.Arguments), call.Arguments) {
		call.Arguments, call.Omitted = "", int64(len(call.Arguments))
	}
	call.Changes = slices.Clone(call.Changes)
	for i, change := range call.Changes {
		if !fits(change.Size(), textsOf(change)...) {
			call.Changes[i] = reported.Change{Target: change.Target, Cell: change.Cell, Omitted: int64(change.Size())}
		}
	}
	for i := range call.Changes {
		change := &call.Changes[i]
		file, content := present(locate(seen, change.Target))
		if len(change.Edits) > 0 && !bytes.Contains(content, []byte(change.Edits[0].Old)) {
			// Gemini CLI has a model mend an edit that does not fit, by its description.
			call.Digest = sha256.Sum256(append(call.Digest[:], call.Description...))
		}
		if change.Before = file; content == nil || change.Omitted > 0 || change.Patch != "" || slices.Contains(hidden, change.Target) ||
			secrets.IsSecretFile(change.Target) || secrets.IsSecretFile(file.Path) {
			continue
		}
		text, found := string(content), true
		if change.Cell != "" {
			text, found = cellSource(content, change.Cell)
		}
		if found && fits(len(text), text) {
			file.Text = &text
		}
	}
	return &call
}

func isBinary(text string) bool { return !utf8.ValidString(text) || strings.ContainsRune(text, 0) }

func textsOf(change reported.Change) []string {
	texts := []string{change.Patch}
	if change.Text != nil {
		texts = append(texts, *change.Text)
	}
	for _, edit := range change.Edits {
		texts = append(texts, edit.Old, edit.New)
	}
	return texts
}

// digest quotes the texts, since JSON would make one character of all invalid bytes.
func digest(call reported.Call) (sum [sha256.Size]byte) {
	hash := sha256.New()
	_, _ = fmt.Fprintf(hash, "%x %q", call.Digest[:], call.Arguments)
	for _, change := range call.Changes {
		_, _ = fmt.Fprintf(hash, " %q %q %t %q", change.Target, change.Cell, change.Remove, textsOf(change))
		for _, edit := range change.Edits {
			_, _ = fmt.Fprint(hash, edit.All)
		}
	}
	return [sha256.Size]byte(hash.Sum(nil))
}

// locate finds a write's file as the gate does.
func locate(seen grants.Observation, target string) string {
	at := slices.IndexFunc(seen.Actions, func(a grants.Action) bool { return a.Target == target })
	switch {
	case strings.HasPrefix(target, "~/") && seen.Place.Home != "":
		return seen.Place.Home + target[1:]
	case filepath.IsAbs(target) || at < 0:
		return target
	}
	return seen.Actions[at].Dir + "/" + target
}

// present returns nil for a file that does not exist, and no content for one that is large or unreadable.
func present(name string) (*reported.File, []byte) {
	if _, err := os.Stat(name); errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if real, err := filepath.EvalSymlinks(name); err == nil {
		name = real
	}
	file, content, err := files.Content(name)
	if err != nil {
		return &reported.File{Path: strings.ToValidUTF8(name, "")}, nil
	}
	return (*reported.File)(&file), content
}

// cellSource finds a notebook's cell by its id, or else by a name such as cell-0.
func cellSource(content []byte, id string) (string, bool) {
	type cell struct {
		ID     string
		Source json.RawMessage
	}
	var notebook struct{ Cells []cell }
	if json.Unmarshal(content, &notebook) != nil {
		return "", false
	}
	at := slices.IndexFunc(notebook.Cells, func(c cell) bool { return c.ID == id })
	if number, err := strconv.Atoi(strings.TrimPrefix(id, "cell-")); at < 0 && err == nil && strings.HasPrefix(id, "cell-") {
		at = number
	}
	if at < 0 || at >= len(notebook.Cells) {
		return "", false
	}
	lines := make([]string, 1)
	source := notebook.Cells[at].Source
	found := json.Unmarshal(source, &lines[0]) == nil || json.Unmarshal(source, &lines) == nil
	return strings.Join(lines, ""), found
}
