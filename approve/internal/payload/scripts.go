package payload

import (
	"path"
	"slices"

	"example.com/assent/approve/internal/display"
	"example.com/assent/approve/reported"
	"example.com/assent/grants"
	"example.com/assent/grants/secrets"
)

// AddScripts shows the scripts of a call. readable says, by File, which the seat may read.
// unsought is set if the asker did not look for any.
func (v *View) AddScripts(scripts []reported.Script, readable map[string]bool, unsought bool) {
	if unsought {
		v.unsent = append(v.unsent, "The program that asks did not look for scripts. If the command runs one, a yes covers whatever it says by then.")
	}
	hidden := v.hider.Count()
	mayShow := func(file string) bool { return readable[file] && !secrets.IsSecretFile(file) }
	for _, script := range scripts {
		// Even its name comes from a text that is not to be shown.
		if slices.ContainsFunc(script.Via, func(file string) bool { return !mayShow(file) }) {
			continue
		}
		name := v.Message(script.Title)
		switch {
		case script.File == "":
			v.leftOut("warn", "Not shown: %s, since %s. A yes covers whatever runs there.", name, script.Withheld)
			continue
		case !readable[script.File]:
			name = path.Base(script.File)
			v.leftOut("warn", "%s is not shown, since the seat may not read it unasked. You cannot see what it runs.", name)
		case secrets.IsSecretFile(script.File) || secrets.IsSecretFile(script.Real):
			v.leftOut("warn", "%s is not shown, since such a file holds secrets.", name)
		case script.Withheld != "" && script.Digest == "":
			v.leftOut("warn", "%s is not shown, since %s. A yes covers whatever is there when the command runs.", name, v.Message(script.Withheld))
		case script.Withheld != "":
			v.leftOut("warn", "%s is not shown, since %s. You cannot see what it runs.", name, v.Message(script.Withheld))
		default:
			v.Blocks = append(v.Blocks, display.Block{Title: "Script, as it is now: " + name, Format: "code", Text: v.hider.File(script.File, v.own(script.Text))})
		}
		if script.Rewritten {
			v.leftOut("warn", "This line writes %s before it runs it. What runs is what the line puts there, not what is there now.", name)
		} else if script.Unsure {
			v.leftOut("warn", "Another command in this line could change %s before it runs.", name)
		}
	}
	if v.hider.Count() > hidden {
		v.leftOut("info", "In a script, %sN] stands for what looks like a secret, which is neither shown nor stored.", secrets.HiddenPrefix)
	}
}

// LastingCommands says what rules for commands cover.
func LastingCommands(rules []grants.Permit, runsScripts bool) (notes []display.Note) {
	add := func(applies bool, tone, text string) {
		if applies {
			notes = append(notes, display.Note{Tone: tone, Text: text})
		}
	}
	has := func(scope grants.Scope) bool {
		return slices.ContainsFunc(rules, func(p grants.Permit) bool { return p.Kind == grants.KindShell && p.Scope == scope && p.Dir == "" })
	}
	add(runsScripts, "widen", "This covers the script by its name, whatever it is changed to say, even before its first run. Choose Once to sign only its present text.")
	add(has(grants.ScopePattern), "info", "A rule that names no folder covers a script or task only at the top of this checkout.")
	add(has(grants.ScopePush), "widen", "This covers pushing any commits to that branch. It never covers force, deletion, tags or another branch.")
	return notes
}
