package settings

import (
	"slices"
	"strings"

	"example.com/assent/cmd/assent/internal/hook"
)

// skillShellOff is the setting without which Claude Code runs the !`command` lines
// of skills and commands, and calls no hook for them.
const skillShellOff = "disableSkillShellExecution"

// What the setting was before an install is noted as a shell comment on the start-up
// hook's line. There it lasts as long as the hook does, whoever rewrites the file.
const (
	wasUnset = " # " + skillShellOff + " was unset"
	wasFalse = " # " + skillShellOff + " was false"
)

// switchSkillShell turns the setting on for the wanted entries, which it returns
// with the note. With none wanted, it puts the setting back.
func (f File) switchSkillShell(d *document, want []entry) []entry {
	if f.Program != hook.Claude {
		return want
	}
	note, setting := f.skillShellNote(d), member(d.root, skillShellOff)
	switch on := literalOf(setting) == "true"; {
	case len(want) == 0:
		if on && note == wasUnset {
			d.remove(d.root, setting)
		} else if on && note == wasFalse {
			d.replace(setting, false)
		}
	case setting == nil:
		note = wasUnset
		d.add(d.root, skillShellOff, true)
	case !on:
		note = wasFalse
		d.replace(setting, true)
	}
	want = slices.Clone(want)
	for i := range want {
		if want[i].event == "SessionStart" {
			want[i].handler.Command += note
		}
	}
	return want
}

func (f File) skillShellNote(d *document) string {
	for _, ours := range f.find(d) {
		for _, note := range []string{wasUnset, wasFalse} {
			if strings.HasSuffix(literalOf(member(ours.path[0], "command")), note) {
				return note
			}
		}
	}
	return ""
}

// openSkillShell reports that skills can run commands past this hook. One file that
// has the setting on is enough, whatever the others say.
func (h Installed) openSkillShell(dir string) []Problem {
	if h.Program != hook.Claude {
		return nil
	}
	for _, f := range append(Files(h.Program, dir), companions(h.Program, dir)...) {
		text, _ := f.read()
		if d, err := f.parse(text); err == nil && f.checkDialect(d) == nil && literalOf(member(d.root, skillShellOff)) == "true" {
			return nil
		}
	}
	return []Problem{{
		What: "skills and commands can run shell lines that the hook never sees, since " + h.Path + ` does not set "` + skillShellOff + `"`,
		Next: "Run: assent hook install " + string(h.Program) + h.Flag(),
	}}
}
