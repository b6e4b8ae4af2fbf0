package tasks

import (
	"path/filepath"
	"strings"

	"example.com/assent/cmd/assent/internal/lazy"
	"example.com/assent/grants"
)

// soundsHarmless fits the names of scripts that the presets would otherwise take at their word.
var soundsHarmless = lazy.Regexp(`(?i)^(check|verify|validate|inspect|analy[sz]e|list|show|count)[\w-]*\.\w+$`)

// asCodeOnTheLine spells such a script as a here-document, so that the gate searches it like any other code.
// The text has no File, since editing a script and running it on one line is everyday work.
func asCodeOnTheLine(dir string, script Script) []grants.TaskText {
	const end = "END_OF_THE_SCRIPT"
	program := map[string]string{
		".py": "python", ".js": "node", ".cjs": "node", ".mjs": "node", ".ts": "node", ".mts": "node", ".rb": "ruby", ".pl": "perl", ".php": "php",
	}[filepath.Ext(script.File)]
	if program == "" || !soundsHarmless().MatchString(filepath.Base(script.File)) {
		return nil
	}
	return []grants.TaskText{{Dir: dir, Text: program + " <<'" + end + "'\n" + strings.ReplaceAll(script.Text, end, "") + "\n" + end + "\n"}}
}
