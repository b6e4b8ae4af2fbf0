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

// openSkillShell reports that skills can run commands past this hook. Managed settings decide
// first, then local ones. Of the user's and the project's, either can turn the setting on.
func (h Installed) openSkillShell(dir string) []Problem {
	if h.Program != hook.Claude {
		return nil
	}
	const open = "skills and commands can run shell lines that the hook never sees, since "
	deciding := append([]File{ManagedFile(h.Program)}, companions(h.Program, dir)...)
	for i, f := range slices.Concat(deciding, Files(h.Program, dir)) {
		text, _ := f.read()
		d, err := f.parse(text)
		if err != nil || f.checkDialect(d) != nil {
			continue // Inspect reports it
		}
		switch setting := literalOf(member(d.root, skillShellOff)); {
		case setting == "true":
			return nil
		case setting == "false" && i < len(deciding):
			return []Problem{{What: open + f.Path + ` sets "` + skillShellOff + `" to false`, Next: "Set it to true in that file."}}
		}
	}
	return []Problem{{What: open + h.Path + ` does not turn on "` + skillShellOff + `"`, Next: "Run: assent hook install " + string(h.Program) + h.Flag()}}
}
